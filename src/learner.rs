//! What the training loop asks of [`Sac`](crate::sac::Sac) and of [`Table`](crate::tabular::Table).

use serde::{Deserialize, Serialize};

use crate::nn::Matrix;

/// The generator behind every random choice. It is seeded, and stored in checkpoints.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// An off-policy learner. It knows nothing of rewards or discounts: it is told what to expect.
///
/// Continuous actions lie in [-1, 1]; a discrete action is its index.
pub trait Learner {
    /// Writes an exploring action for one observation.
    fn explore(&mut self, observation: &[f32], rng: &mut Generator, action: &mut [f32]);

    /// What following the policy is worth from each of the `observations`, one per column.
    fn values(&mut self, observations: &Matrix, rng: &mut Generator) -> &[f32];

    /// Moves the critic towards the batch's targets, and the policy towards the critic's choice.
    fn update(&mut self, batch: &Batch, pace: Pace, rng: &mut Generator) -> Diagnostics;
}

/// Moves to learn from, one per column.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Where each move started.
    pub observations: Matrix,
    /// The action taken.
    pub actions: Matrix,
    /// What that action turned out to be worth.
    pub targets: Vec<f32>,
    /// How many of the first moves are demonstrated ones.
    pub demonstrated: usize,
    /// What the policy makes of their actions.
    pub cloning: Cloning,
}

/// How far a policy copies demonstrated actions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cloning {
    /// It follows the critic. Continuous actions are also pulled towards the demonstrated ones, by
    /// this multiple of the temperature.
    Pull(f32),
    /// It ignores the critic, and makes the demonstrated actions as likely as it can.
    Only,
}

impl Default for Cloning {
    fn default() -> Self {
        Self::Pull(0.0)
    }
}

/// The settings that change in the course of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    /// The share of the run that is over, from 0 to 1.
    pub progress: f32,
    /// The step size of Adam.
    pub learning_rate: f32,
    /// How much more a target counts when it falls far short of the prediction. See [`weight`](Self::weight).
    pub caution: f32,
}

impl Pace {
    /// The weight of a target in the critic's loss: `1 + caution * max(0, 1 - target / prediction)^4`.
    ///
    /// A rare disaster thus lowers a value as if it were `1 + caution` times as likely, while an
    /// outcome that is certain is learned as it is.
    pub fn weight(self, prediction: f32, target: f32) -> f32 {
        let shortfall = ((prediction - target) / prediction.abs().max(1e-9)).clamp(0.0, 1.0);
        1.0 + self.caution * (shortfall * shortfall) * (shortfall * shortfall)
    }
}

/// How an update went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnostics {
    /// The mean squared distance of the critic's values from their targets, weighted as in its loss.
    pub critic_error: f32,
    /// The policy's mean entropy, in nats. A table reports 0.
    pub entropy: f32,
    /// The weight of entropy in the actor's loss. A table reports 0.
    pub temperature: f32,
}

/// A number that changes linearly over a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ramp {
    /// The number at the start.
    pub from: f32,
    /// The number at the end.
    pub to: f32,
}

impl Ramp {
    /// The number when the share `progress` of the run is over.
    pub fn at(self, progress: f32) -> f32 {
        self.from + (self.to - self.from) * progress.clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_target_below_the_prediction_weighs_more() {
        let pace = Pace { progress: 0.0, learning_rate: 0.0, caution: 16.0 };
        assert_eq!([1.0, 0.5, 0.25, 0.0].map(|target| pace.weight(0.5, target)), [1.0, 1.0, 2.0, 17.0]);
    }
}
