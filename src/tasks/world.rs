//! What a task needs from its environment beyond [`Environment`].

use crate::env::{Environment, Simulator};
use crate::plot::Scene;

pub(super) type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A scripted controller for one episode: from a state of its own world to an action.
pub(super) type Pilot = Box<dyn FnMut(&[f32], &mut Random) -> Vec<f32>>;

/// How well a [`Pilot`] does its task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Skill {
    /// Slow, and wide of every hazard.
    Demonstrator,
    /// As fast as we know how to be without risk.
    Expert,
}

/// An environment with a map and scripted controllers.
pub(super) trait World: IntoSimulator {
    fn scene(&self) -> Scene;

    /// A controller for the episode of this number, which starts in `start`.
    fn pilot(&self, skill: Skill, episode: u64, start: &[f32]) -> Pilot;
}

pub(super) trait IntoSimulator {
    fn into_simulator(self: Box<Self>) -> Simulator;
}

impl<E: Environment + 'static> IntoSimulator for E {
    fn into_simulator(self: Box<Self>) -> Simulator {
        Simulator::from(*self)
    }
}
