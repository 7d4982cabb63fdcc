use std::hash::Hasher;

use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use super::{ControlError, Controller, Mismatch};
use crate::env::{Moment, SimulationError};
use crate::product::{Arrival, ProductError, ProductMdp};

/// What a policy did in one episode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rollout {
    /// Steps that ended in an accepting state. Once the formula is satisfied, all later ones count.
    pub(crate) visits: usize,
    pub(crate) violated: bool,
    /// No violation, and a visit within the last training episode's worth of steps.
    pub(crate) succeeded: bool,
    /// The automaton state from which the last move was made.
    pub(crate) last_state: usize,
    /// A hash of the states passed, which tells whether two episodes were the same.
    pub(crate) fingerprint: u64,
}

/// A policy could not be run on an environment.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluationError {
    /// The environment is not the policy's.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// The task is not the policy's.
    #[error("the policy was trained for another formula; build the product with `policy.ldba().clone()`")]
    OtherTask,
    /// Nothing was to be run.
    #[error("an evaluation needs at least one episode of at least one step")]
    Empty,
    /// The environment failed.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
    /// The policy could not act.
    #[error(transparent)]
    Control(#[from] ControlError),
    /// The product refused the policy's jump.
    #[error(transparent)]
    Product(#[from] ProductError),
}

impl Rollout {
    /// Plays the episode that `product` was just reset to, and shows each state to `watch`.
    fn play(
        controller: &mut Controller,
        product: &mut ProductMdp,
        horizon: usize,
        mut watch: impl FnMut(&[f32]),
    ) -> Result<Self, EvaluationError> {
        let (mut visits, mut last_visit, mut last_state, mut steps) = (0, None, 0, 0);
        let mut violated = product.ldba().is_sink(product.automaton_state());
        let mut hasher = FxHasher::default();
        controller.restart();
        watch(product.state());

        let mut is_over = violated;
        while !is_over {
            controller.act_on_slice(product.state(), product.label())?;
            product.jump(controller.automaton_state())?;
            let transition = product.step(controller.last_action())?;
            watch(product.state());
            hasher.write(bytemuck::cast_slice(product.state()));
            (steps, last_state, is_over) = (steps + 1, transition.edge.from, transition.is_last);
            match transition.edge.arrival {
                Arrival::Ordinary => {}
                Arrival::Violated => violated = true,
                Arrival::Visit | Arrival::Stay => (visits, last_visit) = (visits + 1, Some(steps)),
                Arrival::Satisfied => (visits, last_visit) = (visits + 1 + horizon - steps, Some(steps)),
            }
        }
        let still_visits = last_visit.is_some_and(|step| steps - step < product.spec().episode_steps);
        Ok(Self {
            visits,
            violated,
            succeeded: still_visits && !violated,
            last_state,
            fingerprint: hasher.finish(),
        })
    }

    /// Plays the numbered `episodes` of the seed stream that `seed` and `purpose` name.
    pub(crate) fn play_all(
        controller: &mut Controller,
        product: &mut ProductMdp,
        (seed, purpose): (u64, &'static str),
        episodes: std::ops::Range<usize>,
        horizon: usize,
        mut watch: impl FnMut(&[f32]),
    ) -> Result<Vec<Self>, EvaluationError> {
        let play = |episode| {
            product.reset(seed, Moment::start(purpose, episode as u64), horizon)?;
            Self::play(controller, product, horizon, &mut watch)
        };
        episodes.map(play).collect()
    }
}
