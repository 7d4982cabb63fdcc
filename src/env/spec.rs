use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::ldba::Label;

/// The most numbers in a state or an action, and the most discrete actions.
const MAX_WIDTH: usize = 1 << 16;

/// What an environment looks like from outside.
///
/// ```
/// use tiloil::{ActionSpace, Spec};
///
/// let actions = ActionSpace::continuous([-1.0..=1.0, 0.0..=5.0]);
/// let spec = Spec::new(4, actions, ["goal", "wall"], 200);
/// assert!(spec.validate().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spec {
    /// How many numbers make a state.
    pub state_width: usize,
    /// The actions that [`Environment::step`](super::Environment::step) takes.
    pub actions: ActionSpace,
    /// The names that formulas use, in the order of a [`Label`]'s places.
    pub propositions: Vec<String>,
    /// The length of a training episode.
    pub episode_steps: usize,
    /// Whether states are so few that each can have a row in a table.
    pub finite_states: bool,
}

/// The actions of an environment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionSpace {
    /// A list of numbers, each within its own finite bounds.
    Continuous(Vec<RangeInclusive<f32>>),
    /// One of this many choices, counted from 0.
    Discrete(usize),
}

/// A [`Spec`] that no environment can have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// A size is zero or too large.
    #[error("the environment's spec has {found} {what}; it needs between {least} and {most}")]
    Size {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// The fewest allowed.
        least: usize,
        /// The most allowed.
        most: usize,
    },
    /// An action's bounds are infinite, crossed or equal.
    #[error(
        "action element {element} has the bounds [{low}, {high}]; \
         they must be finite, with the lower one below the upper"
    )]
    Bounds {
        /// The element's place in the action.
        element: usize,
        /// Its lower bound.
        low: f32,
        /// Its upper bound.
        high: f32,
    },
    /// Two propositions have one name.
    #[error("the proposition {0:?} is listed twice in the environment's spec")]
    RepeatedProposition(String),
    /// A proposition's name is the empty string.
    #[error("proposition {0} of the environment's spec has an empty name")]
    UnnamedProposition(usize),
}

impl Spec {
    /// Describes an environment whose states are `state_width` real numbers.
    pub fn new(
        state_width: usize,
        actions: ActionSpace,
        propositions: impl IntoIterator<Item = impl Into<String>>,
        episode_steps: usize,
    ) -> Self {
        let propositions = propositions.into_iter().map(Into::into).collect();
        Self { state_width, actions, propositions, episode_steps, finite_states: false }
    }

    /// Declares that states are few, as in a grid. With discrete actions a table then replaces the networks.
    pub fn with_finite_states(self) -> Self {
        Self { finite_states: true, ..self }
    }

    /// Checks sizes, bounds and names.
    pub fn validate(&self) -> Result<(), SpecError> {
        check_size("numbers in a state", self.state_width, 1..=MAX_WIDTH)?;
        check_size("propositions", self.propositions.len(), 0..=Label::CAPACITY)?;
        check_size("steps in an episode", self.episode_steps, 1..=100_000_000)?;
        for (place, name) in self.propositions.iter().enumerate() {
            if name.is_empty() {
                return Err(SpecError::UnnamedProposition(place));
            }
            if self.propositions[..place].contains(name) {
                return Err(SpecError::RepeatedProposition(name.clone()));
            }
        }
        self.actions.validate()
    }

    /// A proposition that holds in `label` but has no name here.
    pub(crate) fn unnamed_in(&self, label: Label) -> Option<usize> {
        let highest = label.bits().checked_ilog2()? as usize;
        (highest >= self.propositions.len()).then_some(highest)
    }
}

impl ActionSpace {
    /// Continuous actions, with one range per element.
    pub fn continuous(bounds: impl IntoIterator<Item = RangeInclusive<f32>>) -> Self {
        Self::Continuous(bounds.into_iter().collect())
    }

    /// How many numbers make an action. A discrete action is one number: its index.
    pub fn width(&self) -> usize {
        match self {
            Self::Continuous(bounds) => bounds.len(),
            Self::Discrete(_) => 1,
        }
    }

    /// Turns the learner's action, whose continuous elements lie in [-1, 1], into the environment's.
    pub fn rescale(&self, action: &mut [f32]) {
        if let Self::Continuous(bounds) = self {
            for (element, range) in action.iter_mut().zip(bounds) {
                let (low, high) = (*range.start(), *range.end());
                *element = (low.midpoint(high) + *element * (high / 2.0 - low / 2.0)).max(low).min(high);
            }
        }
    }

    /// Writes a uniformly random action, in the learner's units.
    #[cfg(feature = "train")]
    pub(crate) fn sample(&self, rng: &mut impl rand::RngExt, action: &mut [f32]) {
        match self {
            Self::Continuous(_) => action.fill_with(|| rng.random_range(-1.0..=1.0)),
            Self::Discrete(count) => action.fill_with(|| rng.random_range(0..*count) as f32),
        }
    }

    fn validate(&self) -> Result<(), SpecError> {
        let bounds = match self {
            Self::Discrete(count) => return check_size("discrete actions", *count, 1..=MAX_WIDTH),
            Self::Continuous(bounds) => bounds,
        };
        check_size("numbers in an action", bounds.len(), 1..=MAX_WIDTH)?;
        for (element, range) in bounds.iter().enumerate() {
            let (low, high) = (*range.start(), *range.end());
            if !(low.is_finite() && high.is_finite() && low < high) {
                return Err(SpecError::Bounds { element, low, high });
            }
        }
        Ok(())
    }
}

fn check_size(what: &'static str, found: usize, allowed: RangeInclusive<usize>) -> Result<(), SpecError> {
    if allowed.contains(&found) {
        return Ok(());
    }
    Err(SpecError::Size { what, found, least: *allowed.start(), most: *allowed.end() })
}
