//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use serde::Serialize;

use crate::Result;

/// A command's result, for people and for scripts.
pub struct Reply {
    text: String,
    json: String,
    status: ExitCode,
}

impl Reply {
    pub fn new(text: impl Display, json: impl Serialize) -> Result<Self> {
        Ok(Self { text: text.to_string(), json: serde_json::to_string(&json)?, status: ExitCode::SUCCESS })
    }

    pub fn failed_if(self, failed: bool) -> Self {
        Self { status: if failed { ExitCode::FAILURE } else { self.status }, ..self }
    }

    pub fn print(self, as_json: bool) -> Result<ExitCode> {
        match writeln!(io::stdout(), "{}", if as_json { &self.json } else { self.text.trim_end() }) {
            // A reader such as `head` has all that it wants.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(format!("cannot write to standard output: {cause}").into())
            }
            _ => Ok(self.status),
        }
    }
}

/// Unlike `eprintln!`, this does not panic if nobody is reading.
pub fn remark(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
