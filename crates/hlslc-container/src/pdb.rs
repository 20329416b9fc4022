//! A shader's PDB: a multi-stream file that holds the shader's hash, and a container with its debug information.

use crate::{PutBytes, ReadError};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK: usize = 512;
/// The header and two maps of free blocks come before it.
const FIRST_BLOCK: usize = 3;
const CONTAINER_STREAM: usize = 5;
const VERSION: u32 = 20_000_404;

pub fn write_pdb(hash: &[u8; 16], container: &[u8]) -> Vec<u8> {
    let mut identity = Vec::new();
    identity.put_u32s(&[VERSION, 0, 1]);
    identity.extend(hash);
    // A table of named streams, with room for one and none in it.
    identity.put_u32s(&[0, 0, 1, 0, 0, 0, 0]);
    let streams = [&[], &identity[..], &[], &[], &[], container];

    let blocks_for = |bytes: usize| bytes.div_ceil(BLOCK);
    let stream_blocks: usize = streams.iter().map(|stream| blocks_for(stream.len())).sum();
    let directory_size = 4 * (1 + streams.len() + stream_blocks);
    let first_of_directory = FIRST_BLOCK + blocks_for(4 * blocks_for(directory_size));
    let first_of_streams = first_of_directory + blocks_for(directory_size);
    let end = first_of_streams + stream_blocks;

    let mut bytes = MAGIC.to_vec();
    let put = |bytes: &mut Vec<u8>, numbers: &mut dyn Iterator<Item = usize>| {
        numbers.for_each(|number| bytes.put_u32(number as u32));
        bytes.resize(bytes.len().next_multiple_of(BLOCK), 0);
    };
    put(&mut bytes, &mut [BLOCK, 1, end, directory_size, 0, FIRST_BLOCK].into_iter());
    bytes.resize(FIRST_BLOCK * BLOCK, 0);
    put(&mut bytes, &mut (first_of_directory..first_of_streams));
    put(&mut bytes, &mut [streams.len()].into_iter().chain(streams.map(<[u8]>::len)).chain(first_of_streams..end));
    for stream in streams {
        bytes.extend(stream);
        bytes.resize(bytes.len().next_multiple_of(BLOCK), 0);
    }
    bytes
}

/// The container in a PDB, or `None` if `bytes` are not a PDB.
pub fn read_pdb(bytes: &[u8]) -> Option<Result<Vec<u8>, ReadError>> {
    bytes
        .starts_with(MAGIC)
        .then(|| container_in(bytes).ok_or_else(|| ReadError("the PDB is damaged, or is not a shader's".into())))
}

fn container_in(bytes: &[u8]) -> Option<Vec<u8>> {
    let word = |bytes: &[u8], index: usize| Some(u32::from_le_bytes(*bytes.as_chunks().0.get(index)?) as usize);
    let header = |index| word(&bytes[MAGIC.len()..], index);
    let (block, directory_size) = (header(0).filter(|&size| size >= BLOCK)?, header(3)?);
    // The `size` bytes of the blocks whose numbers are listed from word `first` of `list` on.
    let gather = |list: &[u8], first: usize, size: usize| {
        let mut gathered = Vec::with_capacity(Some(size).filter(|&size| size <= bytes.len())?);
        for index in 0..size.div_ceil(block) {
            let rest = bytes.get(word(list, first.checked_add(index)?)?.checked_mul(block)?..)?;
            gathered.extend(rest.get(..block.min(size - gathered.len()))?);
        }
        Some(gathered)
    };
    let directory = gather(bytes.get(header(5)?.checked_mul(block)?..)?, 0, directory_size)?;
    let stream_count = word(&directory, 0).filter(|&count| count > CONTAINER_STREAM)?;
    let size_of =
        |stream: usize| word(&directory, 1 + stream).map(|size| if size == u32::MAX as usize { 0 } else { size });
    let earlier = (0..CONTAINER_STREAM).map(|stream| Some(size_of(stream)?.div_ceil(block))).sum::<Option<usize>>()?;
    gather(&directory, stream_count.checked_add(1 + earlier)?, size_of(CONTAINER_STREAM)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_container_of_any_size_comes_back() {
        for size in [0, 1, BLOCK, 200 * BLOCK + 7, 20_000 * BLOCK] {
            let container: Vec<u8> = (0..size).map(|index| (index % 251) as u8).collect();
            assert!(read_pdb(&write_pdb(&[7; 16], &container)).unwrap().unwrap() == container, "{size} bytes");
        }
    }

    #[test]
    fn damage_is_an_error() {
        let pdb = write_pdb(&[7; 16], &[1; 600]);
        assert!(read_pdb(b"DXBC").is_none());
        assert!(read_pdb(&pdb[..pdb.len() - BLOCK]).unwrap().is_err());
        for word in [0, 3, 5] {
            let mut damaged = pdb.clone();
            damaged.set_u32(MAGIC.len() + 4 * word, u32::MAX);
            assert!(read_pdb(&damaged).unwrap().is_err());
        }
    }
}
