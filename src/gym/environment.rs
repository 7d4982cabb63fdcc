use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;

use super::link::{Link, Request};
use super::{GymError, Python};
use crate::demos::{DemoError, Demonstrations};
use crate::env::{ActionSpace, EnvError, Environment, Numbers, Simulator, Spec, Step};
use crate::ldba::Label;

/// The bytes before the state in the answer to a reset or a step. The last two align it.
const LABEL_AND_FLAGS: usize = 12;

/// A Gymnasium environment in a Python child process, which ends when this is dropped.
///
/// A state is the observation, flattened. A discrete action is one number, counted from 0.
pub struct Gym {
    link: Arc<Mutex<Link>>,
    spec: Spec,
    has_demonstrator: bool,
    /// The latest state came with its label, so labelling it needs no second round trip.
    latest: Option<(Vec<f32>, Label)>,
}

/// The answer to [`Request::Open`].
#[derive(Deserialize)]
pub(super) struct Description {
    spec: Spec,
    has_demonstrator: bool,
}

impl Gym {
    /// Opens a file with [`Python::from_env`]. See [`Python::open`].
    pub fn open(file: impl AsRef<Path>) -> Result<Self, GymError> {
        Python::from_env()?.open(file)
    }

    pub(super) fn new(mut link: Link, description: Description) -> Result<Self, GymError> {
        let Description { spec, has_demonstrator } = description;
        spec.validate()?;
        let bytes = |numbers| numbers * size_of::<f32>();
        link.share_memory(bytes(spec.actions.width()), LABEL_AND_FLAGS + bytes(spec.state_width))?;
        Ok(Self { link: Arc::new(Mutex::new(link)), spec, has_demonstrator, latest: None })
    }

    /// Another handle on the same environment, to film or record it after handing this one over.
    pub fn share(&self) -> Self {
        Self { link: Arc::clone(&self.link), spec: self.spec.clone(), latest: None, ..*self }
    }

    /// Whether the file defines `make_demonstrator`.
    pub fn has_demonstrator(&self) -> bool {
        self.has_demonstrator
    }

    /// Records whole episodes of the file's demonstrator. Episode `i` is reset with `seed + i`.
    pub fn demonstrations(&mut self, count: usize, seed: u64) -> Result<Demonstrations, DemoError> {
        self.record(count, self.spec.episode_steps, seed)
    }

    /// Like [`demonstrations`](Self::demonstrations), with episodes of up to `steps` steps.
    pub(crate) fn record(
        &mut self,
        count: usize,
        steps: usize,
        seed: u64,
    ) -> Result<Demonstrations, DemoError> {
        let mut simulator = Simulator::from(self.share()).with_episode_steps(steps);
        Demonstrations::try_record(&mut simulator, count, seed, |_: &Vec<f32>, _| {
            Ok(numbers(self.link().ask(Request::Advise, &[])?))
        })
    }

    /// From now on, renders a frame after every reset and step.
    pub fn start_filming(&mut self) -> Result<(), GymError> {
        self.link().ask(Request::StartFilm, &[]).map(drop)
    }

    /// Stops filming, and writes an animation if `path` ends in `.gif`, or a sheet of twelve frames if
    /// it ends in `.png`. A film of more than 200 steps keeps every second frame, or fourth, and so on.
    pub fn save_film(&mut self, path: impl AsRef<Path>) -> Result<(), GymError> {
        self.link().ask(Request::SaveFilm, path.as_ref().to_string_lossy().as_bytes()).map(drop)
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks for a reset or a step. The answer is the label, the two flags and the state.
    fn advance(&mut self, request: Request, body: &[u8]) -> Result<Step<Vec<f32>>, GymError> {
        let mut link = self.link();
        let (label, [terminated, truncated, _, _, state @ ..]) = split_label(link.ask(request, body)?)?
        else {
            return Err(GymError::Garbled);
        };
        let (terminated, truncated, state) = (*terminated != 0, *truncated != 0, numbers(state));
        drop(link);
        let latest = self.latest.get_or_insert_default();
        latest.0.clone_from(&state);
        latest.1 = label;
        Ok(Step::to(state).terminated_if(terminated).truncated_if(truncated))
    }
}

impl Environment for Gym {
    type State = Vec<f32>;
    type Action = Vec<f32>;

    fn spec(&self) -> Spec {
        self.spec.clone()
    }

    fn reset(&mut self, seed: u64) -> Result<Vec<f32>, EnvError> {
        Ok(self.advance(Request::Reset, &seed.to_ne_bytes())?.state)
    }

    fn step(&mut self, action: &Vec<f32>) -> Result<Step<Vec<f32>>, EnvError> {
        // MuJoCo takes a NaN for zero, and goes on.
        let fits = match &self.spec.actions {
            ActionSpace::Discrete(count) => usize::read(action).is_some_and(|choice| choice < *count),
            space => action.len() == space.width() && action.iter().all(|element| element.is_finite()),
        };
        if !fits {
            return Err(GymError::Action { action: action.clone(), space: self.spec.actions.clone() }.into());
        }
        Ok(self.advance(Request::Step, bytemuck::cast_slice(action))?)
    }

    fn label(&self, state: &Vec<f32>) -> Result<Label, EnvError> {
        match &self.latest {
            Some((latest, label)) if latest == state => Ok(*label),
            _ if state.len() != self.spec.state_width => {
                Err(GymError::StateWidth { found: state.len(), expected: self.spec.state_width }.into())
            }
            _ => Ok(split_label(self.link().ask(Request::Label, bytemuck::cast_slice(state))?)?.0),
        }
    }
}

fn split_label(answer: &[u8]) -> Result<(Label, &[u8]), GymError> {
    let (bits, rest) = answer.split_first_chunk().ok_or(GymError::Garbled)?;
    Ok((Label::from_bits(u64::from_ne_bytes(*bits)), rest))
}

fn numbers(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
}
