use crate::env::{ActionSpace, EnvError, Moment, Numbers, SimulationError, SpecError};

/// Episodes of finite states, all of one width. The default is no demonstration at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demonstrations {
    episodes: Vec<Episode>,
}

/// The states of one demonstration, in order. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    width: usize,
    numbers: Vec<f32>,
}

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

impl Demonstrations {
    /// Collects episodes, each a sequence of states. Their lengths may differ.
    pub fn new<S: Numbers>(
        episodes: impl IntoIterator<Item = impl IntoIterator<Item = S>>,
    ) -> Result<Self, DemoError> {
        let mut all = Self::default();
        for (episode, states) in episodes.into_iter().enumerate() {
            let (mut width, mut numbers) = (all.width(), Vec::new());
            for (step, state) in states.into_iter().enumerate() {
                let start = numbers.len();
                state.write(&mut numbers);
                let state = &numbers[start..];
                let expected = *width.get_or_insert(state.len());
                if state.len() != expected {
                    return Err(DemoError::Width { episode, step, found: state.len(), expected });
                }
                if let Some(element) = state.iter().position(|value| !value.is_finite()) {
                    return Err(DemoError::NotFinite { episode, step, element, value: state[element] });
                }
            }
            let width = width.filter(|_| !numbers.is_empty()).ok_or(DemoError::Empty { episode })?;
            all.episodes.push(Episode { width, numbers });
        }
        Ok(all)
    }

    /// The episodes, in the order given.
    pub fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    /// How many numbers make a state; `None` without episodes.
    pub fn width(&self) -> Option<usize> {
        self.episodes.first().map(|episode| episode.width)
    }
}

impl Episode {
    /// The states, from the first on.
    pub fn states(&self) -> std::slice::ChunksExact<'_, f32> {
        self.numbers.chunks_exact(self.width)
    }
}
