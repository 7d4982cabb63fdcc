use crate::demos::DemoError;
use crate::env::SimulationError;
use crate::ltl::LtlError;

/// The most states in one recording, which keeps it within about a gigabyte.
const MAX_STATES: usize = 10_000_000;

/// A task's environment could not be started. Only a robot's can fail to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// Python or a simulator is missing, or failed.
    #[cfg(feature = "gym")]
    #[error(transparent)]
    Python(#[from] crate::gym::GymError),
}

/// A task's scripted controller could not be recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum RecordingError {
    /// More states were asked for than a recording may hold.
    #[error("{count} episodes of {steps} steps are too many to record; the limit is {MAX_STATES} states")]
    TooLarge { count: usize, steps: usize },
    /// Expert runs were asked of a robot.
    #[error("the robots have a demonstrator, but no expert")]
    NoExpert,
    /// A robot's demonstrator kept failing.
    #[error("the demonstrator failed to satisfy the formula in {attempts} episodes in a row")]
    Fumbled { attempts: usize },
    /// The formula has no automaton.
    #[error(transparent)]
    Formula(#[from] LtlError),
    /// The environment did not start.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The environment failed.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
    /// The recording failed.
    #[error(transparent)]
    Demonstrations(#[from] DemoError),
}

impl RecordingError {
    pub(super) fn check_size(count: usize, steps: usize) -> Result<(), Self> {
        let fits = count.saturating_mul(steps.saturating_add(1)) <= MAX_STATES;
        fits.ok_or(Self::TooLarge { count, steps })
    }
}
