//! MD5, and the container's checksum, which differs from it only in how it pads the last block.

const INITIAL_STATE: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
/// The first 32 bits of the sines of 1 to 64.
const SINES: [u32; 64] = [
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501, 0x698098d8,
    0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340,
    0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87,
    0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c,
    0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039,
    0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92,
    0xffeff47d, 0x85845dd1, 0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
    0xeb86d391,
];

pub fn md5(message: &[u8]) -> [u8; 16] {
    digest(message, |rest, padding| {
        let end = if rest.len() < 56 { 64 } else { 128 };
        padding[..rest.len()].copy_from_slice(rest);
        padding[rest.len()] = 0x80;
        padding[end - 8..end].copy_from_slice(&(message.len() as u64 * 8).to_le_bytes());
        end
    })
}

/// What signs a container, given all that follows the checksum's own place.
pub fn checksum(message: &[u8]) -> [u8; 16] {
    digest(message, |rest, padding| {
        // The length goes at both ends of the last block.
        let bits = (message.len() as u32).wrapping_mul(8);
        let (rest_start, end) = if rest.len() < 56 { (4, 64) } else { (0, 128) };
        padding[rest_start..][..rest.len()].copy_from_slice(rest);
        padding[rest_start + rest.len()] = 0x80;
        padding[end - 64..end - 60].copy_from_slice(&bits.to_le_bytes());
        padding[end - 4..end].copy_from_slice(&(bits >> 2 | 1).to_le_bytes());
        end
    })
}

/// `pad` makes the last one or two blocks from the bytes that are left over, and returns their size.
fn digest(message: &[u8], pad: impl FnOnce(&[u8], &mut [u8; 128]) -> usize) -> [u8; 16] {
    let (blocks, rest) = message.as_chunks();
    let mut padding = [0; 128];
    let size = pad(rest, &mut padding);
    let [a, b, c, d] = blocks.iter().chain(padding[..size].as_chunks().0).fold(INITIAL_STATE, compress).map(u128::from);
    (a | b << 32 | c << 64 | d << 96).to_le_bytes()
}

fn compress(before: [u32; 4], block: &[u8; 64]) -> [u32; 4] {
    let words = block.as_chunks().0;
    let mut state = before;
    round(&mut state, words, 0, |step| step, |b, c, d| d ^ (b & (c ^ d)));
    round(&mut state, words, 1, |step| 5 * step + 1, |b, c, d| (c & !d).wrapping_add(b & d));
    round(&mut state, words, 2, |step| 3 * step + 5, |b, c, d| b ^ (c ^ d));
    round(&mut state, words, 3, |step| 7 * step, |b, c, d| c ^ (b | !d));
    std::array::from_fn(|index| before[index].wrapping_add(state[index]))
}

#[inline(always)]
fn round(
    state: &mut [u32; 4],
    words: &[[u8; 4]],
    round: usize,
    pick: impl Fn(usize) -> usize,
    mix: impl Fn(u32, u32, u32) -> u32,
) {
    for step in 0..16 {
        let [a, b, c, d] = *state;
        let input = u32::from_le_bytes(words[pick(step) % 16]).wrapping_add(SINES[16 * round + step]);
        let sum = a.wrapping_add(input).wrapping_add(mix(b, c, d));
        *state = [d, b.wrapping_add(sum.rotate_left(SHIFTS[round][step % 4])), b, c];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn md5_gives_the_known_digests() {
        assert_eq!(u128::from_be_bytes(md5(b"abc")), 0x900150983cd24fb0d6963f7d28e17f72);
        assert_eq!(u128::from_be_bytes(md5(&[b'a'; 120])), 0x5f61c0ccad4cac44c75ff505e1f1e537);
    }

    #[test]
    fn the_checksum_pads_to_one_block_or_two() {
        assert_eq!(u128::from_be_bytes(checksum(&[b'a'; 55])), 0xf979840fe348e7c4c941bcd3981d64aa);
        assert_eq!(u128::from_be_bytes(checksum(&[b'a'; 120])), 0x8494475beb358bdc4982d3ffa10571e0);
    }
}
