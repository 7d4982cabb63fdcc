use super::{DemoError, Demonstrations};
use crate::env::{ActionSpace, EnvError, Moment, Numbers, SimulationError, Simulator};

impl Demonstrations {
    /// Records the states that `controller` leads to.
    ///
    /// Episode `i` is reset with `seed + i` and lasts until the environment ends it, or for
    /// [`Spec::episode_steps`](crate::Spec::episode_steps). The controller is given the state, as any
    /// type that fits its numbers, and the [`Moment`], whose step is 0 when an episode begins.
    /// Continuous actions are clamped to their bounds.
    pub fn record<S: Numbers, A: Numbers>(
        simulator: &mut Simulator,
        episodes: usize,
        seed: u64,
        mut controller: impl FnMut(&S, Moment) -> A,
    ) -> Result<Self, DemoError> {
        Self::try_record(simulator, episodes, seed, |state, at| Ok(controller(state, at)))
    }

    /// Like [`record`](Self::record), for a controller that can fail.
    pub fn try_record<S: Numbers, A: Numbers>(
        simulator: &mut Simulator,
        episodes: usize,
        seed: u64,
        mut controller: impl FnMut(&S, Moment) -> Result<A, EnvError>,
    ) -> Result<Self, DemoError> {
        simulator.spec().validate()?;
        let (mut recorded, mut action) = (Vec::new(), Vec::new());
        for episode in 0..episodes as u64 {
            simulator.reset(seed.wrapping_add(episode), Moment::start("demonstration", episode))?;
            let mut states = vec![simulator.state().to_vec()];
            for _ in 0..simulator.spec().episode_steps {
                let at = simulator.moment();
                let state = S::read(simulator.state()).ok_or_else(|| SimulationError::Conversion {
                    at,
                    numbers: simulator.state().to_vec(),
                    type_name: std::any::type_name::<S>(),
                })?;
                action.clear();
                controller(&state, at)
                    .map_err(|cause| DemoError::Controller { at, cause })?
                    .write(&mut action);
                if !fit(&mut action, &simulator.spec().actions) {
                    return Err(DemoError::Action { at, action, space: simulator.spec().actions.clone() });
                }
                let ending = simulator.step(&action)?;
                states.push(simulator.state().to_vec());
                if ending.is_some() {
                    break;
                }
            }
            recorded.push(states);
        }
        Self::new(recorded)
    }
}

/// Brings `action` within `space`, and says whether that was possible.
fn fit(action: &mut [f32], space: &ActionSpace) -> bool {
    match space {
        ActionSpace::Discrete(count) => usize::read(action).is_some_and(|choice| choice < *count),
        ActionSpace::Continuous(bounds) => {
            for (element, range) in action.iter_mut().zip(bounds) {
                *element = element.clamp(*range.start(), *range.end());
            }
            action.len() == bounds.len() && !action.iter().any(|element| element.is_nan())
        }
    }
}
