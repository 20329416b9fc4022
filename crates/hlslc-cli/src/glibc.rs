//! Starting and ending one short process cheaply, on GNU/Linux.
//!
//! A small shader is compiled in about a millisecond, and Rust's usual start, which prepares a message for stack
//! overflows, would add a tenth to that.
//!
//! A shader with an engine's headers touches several megabytes once, and faulting them in a small page at a time takes a
//! quarter of the run. So the heap is kept in one piece, and offered to the kernel for huge pages. If the kernel
//! declines, nothing changes.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::hint::black_box;

const HUGE_PAGE: usize = 2 << 20;
/// A huge page costs as much as fifty small ones, which is more than a tiny shader needs.
const SMALL_START: usize = 256 << 10;
/// Just under the largest block that glibc can be told to take from the heap.
const RESERVE: usize = 31 << 20;

const M_TRIM_THRESHOLD: c_int = -1;
const M_MMAP_THRESHOLD: c_int = -3;
const MADV_HUGEPAGE: c_int = 14;
const SIGPIPE: c_int = 13;
const SIG_IGN: usize = 1;

unsafe extern "C" {
    fn mallopt(parameter: c_int, value: c_int) -> c_int;
    fn madvise(address: *mut c_void, len: usize, advice: c_int) -> c_int;
    fn signal(number: c_int, handler: usize) -> usize;
    safe fn _exit(status: c_int) -> !;
}

// SAFETY: the crate is `no_main`, so this is the only `main`. glibc hands the arguments to `std` without its help.
#[cfg_attr(not(test), unsafe(no_mangle))]
extern "C" fn main() -> c_int {
    // SAFETY: ignoring a signal runs no code of ours. A closed pipe then gives an error, as in any Rust program.
    unsafe { signal(SIGPIPE, SIG_IGN) };
    // All that is printed has been flushed.
    _exit(c_int::from(!crate::start()))
}

/// Must be called before there is a second thread.
pub(crate) fn prepare_heap(is_shader_tiny: bool) {
    let small_start = if is_shader_tiny { SMALL_START } else { 0 };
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
    let gap = (start + small_start).next_multiple_of(HUGE_PAGE) - start;
    // SAFETY: the range lies inside `reserve`, and this advice changes neither its contents nor its protection.
    unsafe { madvise(reserve.as_mut_ptr().wrapping_add(gap).cast(), RESERVE - gap, MADV_HUGEPAGE) };
    // What stays allocated is never touched. It only moves the free space up to the first huge page.
    reserve.shrink_to((gap - small_start).max(1));
    std::mem::forget(black_box(reserve));
}
