//! The trait that a simulator implements, and the checks on what it returns.

mod error;
mod numbers;
mod simulator;
mod spec;

pub use error::{EnvError, Moment, SimulationError};
pub use numbers::Numbers;
pub use simulator::Simulator;
pub use spec::{ActionSpace, Spec, SpecError};

use crate::ldba::Label;

/// A world to act in. It has no reward: the formula says what is wanted.
pub trait Environment {
    /// What the policy sees: an array, a `Vec<f32>`, or any type that implements [`Numbers`].
    type State: Numbers;

    /// An array or `Vec<f32>` for continuous actions, a `usize` for discrete ones.
    type Action: Numbers;

    /// The sizes, bounds and names that never change.
    fn spec(&self) -> Spec;

    /// Starts an episode. Whatever is random in it must follow from `seed`.
    fn reset(&mut self, seed: u64) -> Result<Self::State, EnvError>;

    /// Applies an action, which lies within the bounds of the [`Spec`].
    ///
    /// There is no need to count steps: the caller ends the episode, and
    /// evaluation runs past [`Spec::episode_steps`] to test "for ever".
    fn step(&mut self, action: &Self::Action) -> Result<Step<Self::State>, EnvError>;

    /// The propositions that hold in `state`.
    ///
    /// It must depend on `state` alone, since it also labels demonstrations.
    fn label(&self, state: &Self::State) -> Result<Label, EnvError>;
}

/// Where an action led.
#[derive(Clone, Debug, PartialEq)]
pub struct Step<S> {
    /// The state after the action.
    pub state: S,
    /// Why the environment cannot go on, if it cannot.
    pub ending: Option<Ending>,
}

/// Why an environment cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The world stopped, as after a crash. Its last label is read as repeating for ever.
    Terminated,
    /// The simulator ran out of time, though the world could have gone on.
    Truncated,
}

impl<S> Step<S> {
    /// An ordinary step: the episode goes on from `state`.
    pub fn to(state: S) -> Self {
        Self { state, ending: None }
    }

    /// Marks the step as the last one when `terminated` is true. See [`Ending::Terminated`].
    pub fn terminated_if(self, terminated: bool) -> Self {
        let ending = terminated.then_some(Ending::Terminated).or(self.ending);
        Self { ending, ..self }
    }

    /// Marks the step as cut short when `truncated` is true. See [`Ending::Truncated`].
    pub fn truncated_if(self, truncated: bool) -> Self {
        let ending = self.ending.or(truncated.then_some(Ending::Truncated));
        Self { ending, ..self }
    }
}
