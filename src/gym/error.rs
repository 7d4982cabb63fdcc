use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use super::INSTALL;
use crate::env::{ActionSpace, SpecError};

/// Python, or the environment in it, failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum GymError {
    /// The interpreter cannot be run.
    #[error(
        "cannot run {}: {cause}; set TILOIL_PYTHON to a Python that has Gymnasium, or make one:\n{}",
        interpreter.display(),
        INSTALL.trim_end()
    )]
    Start { interpreter: PathBuf, cause: io::Error },
    /// A simulator, or a package that it needs, is not installed.
    #[error(
        "{} lacks the package `{package}`; set TILOIL_PYTHON to a Python that has it, or make one:\n{}",
        interpreter.display(),
        INSTALL.trim_end()
    )]
    MissingPackage { interpreter: PathBuf, package: String },
    /// The file, or the environment that it makes, is not as the bridge needs it.
    #[error("{0}")]
    Unfit(String),
    /// Python code raised an exception. The environment can still be reset.
    #[error("Python raised an exception\n{traceback}")]
    Exception { traceback: String },
    /// The process ended by itself.
    #[error("Python ended unexpectedly ({status}){}", last_words(output))]
    Ended { status: ExitStatus, output: String },
    /// The process took too long over one request, and was ended.
    #[error(
        "Python gave no answer within {timeout:?} and was ended; \
         TILOIL_PYTHON_TIMEOUT sets that limit, in seconds{}",
        last_words(output)
    )]
    Unresponsive { timeout: Duration, output: String },
    /// The process is gone, as an earlier error said.
    #[error("Python ended after an earlier error")]
    Closed,
    /// The process answered with something that is no answer of the bridge's.
    #[error("Python's answer cannot be understood")]
    Garbled,
    /// `TILOIL_PYTHON_TIMEOUT` is not a length of time.
    #[error("TILOIL_PYTHON_TIMEOUT is {0:?}; it must be a positive number of seconds")]
    Timeout(String),
    /// An action is not finite, or does not fit the space.
    #[error("{action:?} is not one of the environment's actions, which are {space:?}")]
    Action { action: Vec<f32>, space: ActionSpace },
    /// A state to be labelled has another width than the observations.
    #[error("a state of {found} numbers cannot be labelled; an observation has {expected}")]
    StateWidth { found: usize, expected: usize },
    /// The environment's sizes, bounds or names are out of range.
    #[error(transparent)]
    Spec(#[from] SpecError),
}

fn last_words(output: &str) -> String {
    match output.trim_end() {
        "" => String::new(),
        output => format!("\nIts last output:\n{output}"),
    }
}
