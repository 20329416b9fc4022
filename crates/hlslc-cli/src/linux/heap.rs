//! Giving glibc's heap huge pages.
//!
//! Faulting it in a small page at a time takes a quarter of a large shader's run, and one huge page costs less than
//! even a small shader's. So the heap is kept in one piece, for all threads. If the kernel declines, nothing changes.

use std::ffi::c_int;
use std::hint::black_box;

use super::madvise;

const HUGE_PAGE: usize = 2 << 20;
/// Just under the largest block that glibc can be told to take from the heap.
const LARGEST_BLOCK: usize = 31 << 20;
/// Address space only: nothing is touched before it is used.
const RESERVE: usize = 256 << 20;

const M_TRIM_THRESHOLD: c_int = -1;
const M_TOP_PAD: c_int = -2;
const M_MMAP_THRESHOLD: c_int = -3;
const M_ARENA_MAX: c_int = -8;
const MADV_HUGEPAGE: c_int = 14;

unsafe extern "C" {
    fn mallopt(parameter: c_int, value: c_int) -> c_int;
}

/// # Safety
/// There must be no other thread.
pub(super) unsafe fn use_huge_pages() {
    let tune = |parameter, value: usize| {
        // SAFETY: this only tunes the allocator, which no other thread is using.
        unsafe { mallopt(parameter, value as c_int) };
    };
    tune(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    tune(M_TRIM_THRESHOLD, c_int::MAX as usize);
    tune(M_ARENA_MAX, 1);
    tune(M_TOP_PAD, RESERVE);
    let mut gap = black_box(Vec::<u8>::new());
    let has_grown = gap.try_reserve_exact(2 * HUGE_PAGE).is_ok();
    tune(M_TOP_PAD, HUGE_PAGE);
    if has_grown {
        let start = gap.as_ptr().addr();
        let size = (start + 1).next_multiple_of(HUGE_PAGE) - start;
        // SAFETY: this advice changes neither the contents nor the protection of any memory.
        unsafe { madvise(gap.as_mut_ptr().wrapping_add(size).cast(), RESERVE, MADV_HUGEPAGE) };
        // What stays allocated is never touched. It only moves the free space up to the first huge page.
        gap.shrink_to(size);
        std::mem::forget(black_box(gap));
    }
}
