//! Setting up glibc's heap for one short compile.
//!
//! A shader with an engine's headers touches several megabytes once, and faulting them in a small page at a time takes a
//! quarter of the run. So the heap is kept in one piece, and all but its start, which is enough for a small shader, is
//! offered to the kernel for huge pages. If the kernel declines, nothing changes.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::hint::black_box;

const HUGE_PAGE: usize = 2 << 20;
const SMALL_START: usize = 384 << 10;
/// Just under the largest block that glibc can be told to take from the heap.
const RESERVE: usize = 31 << 20;

const M_TRIM_THRESHOLD: c_int = -1;
const M_MMAP_THRESHOLD: c_int = -3;
const MADV_HUGEPAGE: c_int = 14;

unsafe extern "C" {
    fn mallopt(parameter: c_int, value: c_int) -> c_int;
    fn madvise(address: *mut c_void, len: usize, advice: c_int) -> c_int;
}

/// Must be called before there is a second thread.
pub(crate) fn prepare() {
    // SAFETY: these only tune the allocator, which nothing else is using yet.
    unsafe {
        mallopt(M_MMAP_THRESHOLD, (RESERVE + (1 << 20)) as c_int);
        mallopt(M_TRIM_THRESHOLD, c_int::MAX);
    }
    let mut reserve = black_box(Vec::<u8>::new());
    if reserve.try_reserve_exact(RESERVE).is_err() {
        return;
    }
    let start = reserve.as_ptr().addr();
    let gap = (start + SMALL_START).next_multiple_of(HUGE_PAGE) - start;
    // SAFETY: the range lies inside `reserve`, and this advice changes neither its contents nor its protection.
    unsafe { madvise(reserve.as_mut_ptr().wrapping_add(gap).cast(), RESERVE - gap, MADV_HUGEPAGE) };
    // What stays allocated is never touched. It only moves the free space up to the first huge page.
    reserve.shrink_to((gap - SMALL_START).max(1));
    std::mem::forget(black_box(reserve));
}
