use std::fmt;

/// A failure inside a user's environment. Any error converts to it with `?`, and a string with `into`.
pub type EnvError = Box<dyn std::error::Error + Send + Sync>;

/// The place of a state in a run or in the demonstrations. Step 0 is the state after the reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// What the episodes are for, such as `"training"`, `"evaluation"` or `"demonstration"`.
    pub purpose: &'static str,
    /// The episode, from 0.
    pub episode: u64,
    /// The steps taken in it.
    pub step: usize,
}

impl Moment {
    /// The start of an episode.
    pub fn start(purpose: &'static str, episode: u64) -> Self {
        Self { purpose, episode, step: 0 }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} episode {}, step {}", self.purpose, self.episode, self.step)
    }
}

/// An environment failed, or broke its own [`Spec`](super::Spec).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum SimulationError {
    /// The environment returned an error.
    #[error("the environment failed at {at}: {cause}")]
    Failed { at: Moment, cause: EnvError },
    /// A state holds a NaN or an infinity.
    #[error("element {element} of the state is {value} at {at}; states must be finite")]
    NotFinite { at: Moment, element: usize, value: f32 },
    /// A state has another width than the spec says.
    #[error("the state at {at} has {found} numbers, but the environment's spec says {expected}")]
    StateWidth { at: Moment, found: usize, expected: usize },
    /// Numbers do not convert to the environment's state or action type.
    #[error(
        "the numbers {numbers:?} at {at} do not make a `{type_name}`; check that type against the environment's spec"
    )]
    Conversion { at: Moment, numbers: Vec<f32>, type_name: &'static str },
    /// A label speaks of a proposition that has no name.
    #[error(
        "the label at {at} sets proposition {proposition}, but the environment's spec names only {count}"
    )]
    LabelRange { at: Moment, proposition: usize, count: usize },
}
