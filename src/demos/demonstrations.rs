use super::DemoError;
use crate::env::{Numbers, Spec};

/// Episodes of finite states, all of one width. The default is no demonstration at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demonstrations {
    pub(super) episodes: Vec<Episode>,
}

/// The states of one demonstration, in order. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    pub(super) width: usize,
    pub(super) numbers: Vec<f32>,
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

    /// Checks that the states are as wide as the environment's.
    pub fn check_width(&self, spec: &Spec) -> Result<(), DemoError> {
        match self.width() {
            Some(found) if found != spec.state_width => {
                Err(DemoError::EnvironmentWidth { found, expected: spec.state_width })
            }
            _ => Ok(()),
        }
    }
}

impl Episode {
    /// The states, from the first on.
    pub fn states(&self) -> std::slice::ChunksExact<'_, f32> {
        self.numbers.chunks_exact(self.width)
    }
}
