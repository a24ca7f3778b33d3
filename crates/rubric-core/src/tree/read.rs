//! Reads one file of the disk, and decodes it.

use std::fs::Metadata;
use std::io::{self, Read};
use std::path::Path;

use crate::file::{File, ReadError};
use crate::limits::max_bytes_of;

/// Reads a file within the size limit. `name` is what errors call it.
pub(crate) fn read_file(real: &Path, name: &str) -> Result<Vec<u8>, ReadError> {
    read_entry(real, &real.metadata().map_err(|error| not_read(name, error))?, name)
}

pub(super) fn read_entry(real: &Path, metadata: &Metadata, name: &str) -> Result<Vec<u8>, ReadError> {
    if !metadata.is_file() {
        return Err(ReadError::new(name, "it is not a regular file"));
    }
    if metadata.len() > max_bytes_of(name) {
        return Err(ReadError::too_large(name, metadata.len()));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    let file = std::fs::File::open(real).map_err(|error| not_read(name, error))?;
    // A bare file would ask for its size again.
    file.take(u64::MAX).read_to_end(&mut bytes).map_err(|error| not_read(name, error))?;
    Ok(bytes)
}

fn not_read(name: &str, error: io::Error) -> ReadError {
    if is_absent(&error) { ReadError::missing(name) } else { ReadError::new(name, error) }
}

pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

pub(crate) fn decode(path: &str, bytes: Vec<u8>) -> Result<File, ReadError> {
    let refuse = |before: &[u8]| {
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        ReadError::new(path, "it is not UTF-8 text; save it as UTF-8").at_line(line)
    };
    let text =
        String::from_utf8(bytes).map_err(|error| refuse(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?;
    // UTF-16 without a mark is valid UTF-8, and no pattern would ever match it.
    if text.as_bytes().iter().take(2).any(|&byte| byte == 0) {
        return Err(refuse(&[]));
    }
    Ok(File::new(path, text))
}
