//! Why a module cannot be read or imported.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Boxed, so that a `Result` is no larger than its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    offset: Option<u32>,
    context: Option<String>,
    source_line: Option<SourceLine>,
}

/// A place in the program that the module was compiled from, as its debug information tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), offset: None, context: None, source_line: None }))
    }

    /// Places the error at a byte of the module's text, unless it has a place.
    #[must_use]
    pub fn at(mut self, offset: Option<u32>) -> Self {
        self.0.offset = self.0.offset.or(offset);
        self
    }

    /// Says which function and instruction is at fault, unless that has been said.
    #[must_use]
    pub fn within(mut self, context: impl FnOnce() -> String) -> Self {
        self.0.context.get_or_insert_with(context);
        self
    }

    /// Gives the error a line of the original program, unless it has one.
    #[must_use]
    pub fn with_line(mut self, line: Option<SourceLine>) -> Self {
        self.0.source_line = self.0.source_line.take().or(line);
        self
    }

    pub fn offset(&self) -> Option<u32> {
        self.0.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        if let Some(context) = &self.0.context {
            write!(f, ", in {context}")?;
        }
        match &self.0.source_line {
            Some(SourceLine { file, line, column }) => write!(f, ", from {file}:{line}:{column}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
#[macro_export]
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format!($($message)*)))
    };
}
