//! Having the kernel cache this program's code in huge pages.
//!
//! Read from a disk, it is cached in small ones, and mapping those is up to two fifths of a small shader's time. Joining them
//! takes some ten milliseconds once, and then serves every later process. If the kernel declines, nothing changes.

use std::ffi::c_int;

use super::madvise;

const MADV_COLLAPSE: c_int = 25;
/// Asking takes a lock that the whole machine shares, even when there is nothing to join, so few processes do.
const ONE_IN: u32 = 32;

unsafe extern "C" {
    // The linker's names for the start of the program, and the end of its code.
    static __ehdr_start: u8;
    static etext: u8;
}

pub(super) fn sometimes_join_pages() {
    // A build tool's children may have ids at a fixed stride.
    let scattered = std::process::id().wrapping_mul(0x9e37_79b9);
    if scattered <= u32::MAX / ONE_IN && !cfg!(debug_assertions) {
        let (start, end) = (&raw const __ehdr_start, &raw const etext);
        // SAFETY: this advice changes neither the contents nor the protection of any memory.
        unsafe { madvise(start.cast_mut().cast(), end.addr() - start.addr(), MADV_COLLAPSE) };
    }
}
