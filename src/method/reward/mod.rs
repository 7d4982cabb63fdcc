//! The rewards `R(s, b)`. They are computed when a batch is drawn, since discriminators keep changing.

mod imitation;
mod stage;

pub(super) use imitation::Imitation;
pub use stage::StageReward;
pub(super) use stage::{Filing, Stages};

use serde::{Deserialize, Serialize};

use super::{Experience, Row};
use crate::learner::Generator;
use crate::nn::Matrix;
use crate::product::Transition;

/// The settings of the reward and its discriminators.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RewardConfig {
    /// The discriminator's weight within a stage, from 0 to 0.5. Default: 1/3.
    pub beta: f32,
    /// The weight `w` of the default method's reward while no episode succeeds, from 0 to 1. It
    /// fades to nothing as half of them do. Other methods keep a weight of 1. Default: 0.1.
    pub weight: f32,
    /// A discriminator's hidden layers. Default: one of 32.
    pub hidden: Vec<usize>,
    /// Updates of the learner per step of the discriminators, at least 1. Default: 4.
    pub every: u64,
}

impl Default for RewardConfig {
    fn default() -> Self {
        Self { beta: 1.0 / 3.0, weight: 0.1, hidden: vec![32], every: 4 }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reward {
    Stages(Box<Stages>),
    Imitation(Box<Imitation>),
}

impl Reward {
    /// The lowest reward there can be, or 0 if that is lower.
    pub(crate) fn least(&self) -> f32 {
        match self {
            Self::Stages(stages) => stages.least(),
            Self::Imitation(_) => -1.0,
        }
    }

    /// Hears of the move that the agent just made from the state `id`.
    pub(crate) fn record(&mut self, id: u64, transition: Transition, experience: &Experience) {
        if let Self::Stages(stages) = self {
            stages.record(id, transition, &experience.ldba);
            if transition.is_last {
                stages.forget_before(experience.own.ids().start);
            }
        }
    }

    /// One step of the discriminators.
    pub(crate) fn learn(
        &mut self,
        experience: &Experience,
        batch: usize,
        learning_rate: f32,
        rng: &mut Generator,
    ) {
        match self {
            Self::Stages(stages) => stages.learn(experience, batch, learning_rate, rng),
            Self::Imitation(imitation) => imitation.learn(experience, batch, learning_rate, rng),
        }
    }

    /// Writes the reward of each of `rows`, whose observations are given.
    pub(crate) fn evaluate(
        &mut self,
        rows: &[Row],
        observations: &Matrix,
        experience: &Experience,
        rewards: &mut [f32],
    ) {
        match self {
            Self::Stages(stages) => stages.evaluate(rows, observations, experience, rewards),
            Self::Imitation(imitation) => imitation.evaluate(rows, experience, rewards),
        }
    }
}
