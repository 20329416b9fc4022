//! Reading sources from the disk.

use std::fs::File;
use std::io::{self, Read};

/// Far above any real shader, and it stops a read of an endless device.
const MAX_FILE_SIZE: u64 = 256 << 20;

/// The file that the command line names, which may be a pipe, or `-` for standard input.
pub(crate) fn read(name: &str) -> Result<Vec<u8>, String> {
    read_named(name).map_err(|error| format!("cannot read '{name}': {error}"))
}

fn read_named(name: &str) -> io::Result<Vec<u8>> {
    if name == "-" {
        return read_limited(io::stdin().lock(), 0);
    }
    let file = File::open(name)?;
    read_limited(&file, file.metadata()?.len())
}

fn read_limited(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 256 MiB");
    if expected_size > MAX_FILE_SIZE {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    let size = reader.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    if size as u64 > MAX_FILE_SIZE { Err(too_large()) } else { Ok(bytes) }
}
