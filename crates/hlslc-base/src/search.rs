//! Finding the first of a few bytes.
//!
//! On x86-64, `memchr`'s own functions first ask the processor what it has, which in a virtual machine takes a
//! twenty-fifth of a small shader's time. Lines and comments are short, so SSE2, which is always there, does as well.

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub use memchr::{memchr, memchr2, memchr3};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use self::sse2::{memchr, memchr2, memchr3};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2 {
    use memchr::arch::x86_64::sse2::memchr::{One, Three, Two};

    const PRESENT: &str = "the target has SSE2";

    #[inline]
    pub fn memchr(first: u8, bytes: &[u8]) -> Option<usize> {
        One::new(first).expect(PRESENT).find(bytes)
    }

    #[inline]
    pub fn memchr2(first: u8, second: u8, bytes: &[u8]) -> Option<usize> {
        Two::new(first, second).expect(PRESENT).find(bytes)
    }

    #[inline]
    pub fn memchr3(first: u8, second: u8, third: u8, bytes: &[u8]) -> Option<usize> {
        Three::new(first, second, third).expect(PRESENT).find(bytes)
    }
}
