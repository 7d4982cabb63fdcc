use std::{io, path::PathBuf, str::Utf8Error};

use crate::ldba::{LdbaError, LimitExceeded};

/// A HOA text could not be made into an automaton. Lines and columns count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum HoaError {
    /// The text breaks the format.
    #[error("line {line}, column {column}: {problem}")]
    Malformed { line: usize, column: usize, problem: String },
    /// The text holds a kind of automaton that does not convert.
    #[error("line {line}, column {column}: {problem}")]
    Unsupported { line: usize, column: usize, problem: String },
    /// The text is too large.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The finished automaton is too large.
    #[error(transparent)]
    Automaton(#[from] LdbaError),
    /// The file could not be read.
    #[error(transparent)]
    Io(io::Error),
    /// The file is not text in UTF-8.
    #[error("save the file as UTF-8 ({0})")]
    Encoding(Utf8Error),
    /// One of the other errors, in a file.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<HoaError> },
}

/// A place in the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn malformed(self, problem: impl Into<String>) -> HoaError {
        HoaError::Malformed { line: self.line, column: self.column, problem: problem.into() }
    }

    pub fn unsupported(self, problem: impl Into<String>) -> HoaError {
        HoaError::Unsupported { line: self.line, column: self.column, problem: problem.into() }
    }
}
