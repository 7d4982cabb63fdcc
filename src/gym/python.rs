//! Starting an interpreter, and handing it the bridge's own Python.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::link::{Link, Request};
use super::{Gym, GymError};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

macro_rules! modules {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("python/", $name, ".py")))),*] };
}

/// The package that `boot.py` assembles in memory, so that no file has to be found or written.
const PACKAGE: &[(&str, &str)] = &modules![
    "__init__" "bridge" "codec" "film" "lifeline" "mailbox" "session"
    "cheetah_flip" "doggo" "doggo_avoid" "doggo_navigate" "planner"
    "fetch" "fetch_align" "fetch_avoid" "fetch_place" "fetch_place_button" "fetch_place_tray"
];

/// How to run Python.
#[derive(Clone, Debug)]
pub struct Python {
    pub(super) interpreter: PathBuf,
    pub(super) timeout: Duration,
    pub(super) echoes: bool,
}

impl Python {
    /// This interpreter, with a timeout of two minutes.
    pub fn new(interpreter: impl Into<PathBuf>) -> Self {
        Self { interpreter: interpreter.into(), timeout: DEFAULT_TIMEOUT, echoes: false }
    }

    /// The interpreter `TILOIL_PYTHON` or else `python3`, with the timeout `TILOIL_PYTHON_TIMEOUT`.
    pub fn from_env() -> Result<Self, GymError> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let python = Self::new(variable("TILOIL_PYTHON").unwrap_or("python3".into()));
        let Some(text) = variable("TILOIL_PYTHON_TIMEOUT") else { return Ok(python) };
        let text = text.to_string_lossy();
        let seconds = text.trim().parse().ok().filter(|&seconds| seconds > 0.0);
        let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Ok(python.with_timeout(timeout.ok_or_else(|| GymError::Timeout(text.into()))?))
    }

    /// The longest that Python may take to start, to reset or to step.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Shows what Python prints on standard error. Otherwise only an error quotes the last of it.
    pub fn with_echo(self) -> Self {
        Self { echoes: true, ..self }
    }

    /// Starts the environment of a file that defines `make_env`, `PROPOSITIONS` and `label`.
    pub fn open(&self, file: impl AsRef<Path>) -> Result<Gym, GymError> {
        self.start(json!({ "file": file.as_ref().to_string_lossy() }))
    }

    /// Starts the environment of a module in [`PACKAGE`], which defines the same.
    pub(crate) fn open_built_in(&self, module: &str) -> Result<Gym, GymError> {
        self.start(json!({ "module": module }))
    }

    fn start(&self, source: Value) -> Result<Gym, GymError> {
        let mut command = Command::new(&self.interpreter);
        // Passed in a variable, the code does not fill every listing of processes.
        command
            .args(["-u", "-c", "import os; exec(os.environ.pop('TILOIL_BOOT'))"])
            .env("TILOIL_BOOT", include_str!("python/boot.py"));
        let package = BTreeMap::from_iter(PACKAGE.iter().copied());
        let opening = json!({ "package": package, "timeout": self.timeout.as_secs_f64() });
        let mut link = Link::open(self, command, &opening.to_string())?;
        let description = serde_json::from_slice(link.ask(Request::Open, source.to_string().as_bytes())?);
        Gym::new(link, description.map_err(|_| GymError::Garbled)?)
    }
}
