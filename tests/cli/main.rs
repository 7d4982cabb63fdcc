//! The `tiloil` command, run as a process.
#![cfg(feature = "cli")]

mod inspection;
#[cfg(unix)]
mod interruptions;
mod runs;
mod support;
