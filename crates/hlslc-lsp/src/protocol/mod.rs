//! The wire: framed JSON, positions and URIs.

mod text;
mod uri;

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

pub(crate) use self::text::{Encoding, Text};
pub(crate) use self::uri::{path_of, uri_of};

/// Far above a message with the largest shader in it.
const MAX_MESSAGE_BYTES: u64 = 1 << 30;
const MAX_HEADER_BYTES: u64 = 4096;

/// Why a request has no result.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) code: i32,
    pub(crate) message: String,
}

impl Failure {
    pub(crate) const NOT_JSON: i32 = -32700;
    pub(crate) const INVALID_REQUEST: i32 = -32600;
    pub(crate) const UNKNOWN_METHOD: i32 = -32601;
    pub(crate) const INVALID_PARAMETERS: i32 = -32602;
    pub(crate) const INTERNAL: i32 = -32603;
    pub(crate) const NOT_INITIALIZED: i32 = -32002;
    pub(crate) const CANCELLED: i32 = -32800;
    pub(crate) const REFUSED: i32 = -32803;

    pub(crate) fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(Self::CANCELLED, "the request was cancelled")
    }
}

pub(crate) type Answer = Result<Value, Failure>;

/// `None` at the end of the input. After the inner error, which is a body that is not JSON, reading can go on.
pub fn read_message(input: &mut impl BufRead) -> io::Result<Option<serde_json::Result<Value>>> {
    let (mut length, mut line, mut has_headers) = (None, String::new(), false);
    loop {
        line.clear();
        if input.take(MAX_HEADER_BYTES).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            None if line.trim().is_empty() && !has_headers => continue,
            None => break,
            Some(_) => {}
        }
        has_headers = true;
    }
    let length = length.filter(|&length| length <= MAX_MESSAGE_BYTES && line.trim().is_empty());
    let length = length.ok_or_else(|| io::Error::other("a message has no valid Content-Length header"))?;
    let mut body = Vec::new();
    let is_whole = input.take(length).read_to_end(&mut body)? as u64 == length;
    Ok(is_whole.then(|| serde_json::from_slice(&body)))
}

pub fn write_message(output: &mut dyn Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

/// The elements of an array, or none.
pub(crate) fn elements(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}
