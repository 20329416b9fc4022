//! How a call ends: with an `HRESULT`, and never with a panic.

use std::fmt;
use std::io;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};

/// Without a value, this is an `HRESULT`: Rust guarantees that `Ok(())` is passed as 0, and an error as its code.
pub type HResult<T = ()> = Result<T, Error>;

/// Any `HRESULT` but `S_OK`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Error(NonZero<u32>);

impl Error {
    /// `S_FALSE`, which hosts take for success.
    pub const FALSE: Self = Self::new(1);
    pub const BOUNDS: Self = Self::new(0x8000_000b);
    pub const NOT_IMPLEMENTED: Self = Self::new(0x8000_4001);
    pub const NO_INTERFACE: Self = Self::new(0x8000_4002);
    pub const POINTER: Self = Self::new(0x8000_4003);
    pub const FAIL: Self = Self::new(0x8000_4005);
    pub const UNEXPECTED: Self = Self::new(0x8000_ffff);
    pub const FILE_NOT_FOUND: Self = Self::new(0x8007_0002);
    pub const ACCESS_DENIED: Self = Self::new(0x8007_0005);
    pub const OUT_OF_MEMORY: Self = Self::new(0x8007_000e);
    pub const INVALID_ARGUMENT: Self = Self::new(0x8007_0057);
    pub const NOT_FOUND: Self = Self::new(0x8007_0490);
    pub const INVALID_STATE: Self = Self::new(0x8007_139f);

    pub const fn new(code: u32) -> Self {
        Self(NonZero::new(code).expect("0 is success"))
    }

    /// False for `S_FALSE` and its like.
    pub fn is_failure(self) -> bool {
        self.0.get() >> 31 == 1
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}", self.0)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::FILE_NOT_FOUND,
            io::ErrorKind::PermissionDenied => Self::ACCESS_DENIED,
            _ => Self::FAIL,
        }
    }
}

/// Runs the body of a function that a host calls.
pub fn contain<T: Fallback>(body: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(T::FALLBACK)
}

/// What a function returns if it panics.
pub trait Fallback {
    const FALLBACK: Self;
}

macro_rules! fallbacks {
    ($($(<$parameter:ident>)? for $type:ty = $value:expr;)*) => {
        $(impl$(<$parameter>)? Fallback for $type {
            const FALLBACK: Self = $value;
        })*
    };
}

fallbacks! {
    for HResult = Err(Error::UNEXPECTED);
    for () = ();
    for i32 = 0;
    for u32 = 0;
    for u64 = 0;
    for usize = 0;
    <T> for *const T = std::ptr::null();
    <T> for *mut T = std::ptr::null_mut();
    <T> for Option<T> = None;
}
