use std::io;
use std::path::Path;

use crate::storage::{self, Fault, FileError};

/// Replaces a file whole or not at all.
pub(crate) fn replace(path: &Path, text: &str) -> Result<(), FileError> {
    storage::at_path(path, |path| storage::replace(path, |file| file.write_all(text.as_bytes())))
}

pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> FileError {
    |cause| FileError { path: path.to_owned(), fault: Fault::Write(cause) }
}
