//! The language server behind `hlslc lsp`.
//!
//! Every edit runs the compiler's own front end over the whole shader, with its notes for an editor turned on. That is
//! an analysis, and nothing of it is kept for the next one but the tokens of unchanged files. The final code is made on
//! a second thread once typing pauses.
//!
//! `protocol` knows the wire, `workspace` decides which shader and flags a file is seen through, `analysis` runs the
//! compiler, `features` answer requests from an analysis, and `server` holds the open documents and the queue.
//!
//! This crate is internal to hlslc and has no stable API.

mod analysis;
mod features;
mod glossary;
mod protocol;
mod server;
mod workspace;

use std::panic::{self, AssertUnwindSafe};

pub use protocol::{read_message, write_message};
pub use server::serve;

/// A bug of ours must cost one answer, not the session.
fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("internal error: {}; this is a bug in hlslc", cause.unwrap_or("unknown cause"))
    })
}
