//! Keeping a bug of ours from unwinding into the caller.

use std::panic::{self, AssertUnwindSafe};

/// A panic in `work` becomes a message that begins with "internal error".
pub(crate) fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("internal error: {}; this is a bug in hlslc", cause.unwrap_or("unknown cause"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_a_message() {
        let result = super::contained(|| Vec::<u8>::new().remove(0));
        assert!(result.is_err_and(|message| message.starts_with("internal error: removal index")));
    }
}
