use std::io;
use std::path::PathBuf;

use super::FileError;
use crate::env::{ActionSpace, EnvError, Moment, SimulationError, SpecError};

/// Demonstrations that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum DemoError {
    /// An episode has no state, or its states have no numbers.
    #[error("demonstration {episode} is empty")]
    Empty { episode: usize },
    /// States differ in width.
    #[error(
        "state {step} of demonstration {episode} has {found} numbers, but the states before it have {expected}"
    )]
    Width { episode: usize, step: usize, found: usize, expected: usize },
    /// A state holds a NaN or an infinity.
    #[error("element {element} of state {step} of demonstration {episode} is {value}; states must be finite")]
    NotFinite { episode: usize, step: usize, element: usize, value: f32 },
    /// The states are not as wide as the environment's.
    #[error(
        "the demonstrations have {found} numbers in a state, but the environment has {expected}; if a file holds other columns too, name the state's with the option `state`"
    )]
    EnvironmentWidth { found: usize, expected: usize },
    /// A file or folder cannot be read as demonstrations.
    #[error("{}: {cause}", path.display())]
    Read { path: PathBuf, cause: FileError },
    /// A file cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// The controller being recorded returned an error.
    #[error("the controller failed at {at}: {cause}")]
    Controller { at: Moment, cause: EnvError },
    /// The controller being recorded chose an action that the environment does not have.
    #[error("the controller chose {action:?} at {at}, but the environment's actions are {space:?}")]
    Action { at: Moment, action: Vec<f32>, space: ActionSpace },
    /// The environment's description is invalid.
    #[error(transparent)]
    Spec(#[from] SpecError),
    /// The environment failed.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
}
