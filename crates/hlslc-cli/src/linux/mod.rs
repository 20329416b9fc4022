//! Starting and ending one short process cheaply, on GNU/Linux.
//!
//! A small shader is compiled in about a millisecond, and Rust's usual start, which prepares a message for stack
//! overflows, would add a tenth to that.

#![allow(unsafe_code)]

mod code;
mod heap;
mod pool;

use std::ffi::{c_int, c_void};

const SIGPIPE: c_int = 13;
const SIG_IGN: usize = 1;

unsafe extern "C" {
    fn signal(number: c_int, handler: usize) -> usize;
    fn madvise(address: *mut c_void, len: usize, advice: c_int) -> c_int;
    safe fn _exit(status: c_int) -> !;
}

// SAFETY: the crate is `no_main`, so this is the only `main`. glibc hands the arguments to `std` without its help.
#[cfg_attr(not(test), unsafe(no_mangle))]
extern "C" fn main() -> c_int {
    // SAFETY: ignoring a signal runs no code of ours. A closed pipe then gives an error, as in any Rust program.
    unsafe { signal(SIGPIPE, SIG_IGN) };
    if std::env::args_os().nth(1).is_none_or(|command| command != "lsp") {
        // SAFETY: there is no other thread yet.
        unsafe {
            heap::use_huge_pages();
            pool::enable();
        }
    }
    let status = c_int::from(!crate::start());
    code::sometimes_join_pages();
    // All that is printed has been flushed, so only a profile is left for the exit handlers.
    if cfg!(writes_profile) { status } else { _exit(status) }
}
