//! The rewards. A discriminator's are computed when a batch is drawn, since it keeps changing.

mod cycles;
mod headway;
mod imitation;
mod ledger;
mod potential;
mod stage;
mod transport;

pub(crate) use headway::Headway;
pub use stage::StageReward;
pub(super) use {
    cycles::Cycles,
    imitation::Imitation,
    potential::Potential,
    stage::{Filing, Stages},
    transport::Transport,
};

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Experience, Row};
use crate::ldba::Ldba;
use crate::learner::Generator;
use crate::nn::Matrix;
use crate::product::{Arrival, Edge, Transition};

/// The settings of the reward and its discriminators.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RewardConfig {
    /// The discriminator's weight within a stage, from 0 to 0.5. Default: 1/3.
    pub beta: f32,
    /// The weight `w` of the default method's reward, from 0 to 1. Other methods keep a weight of 1.
    /// Default: 0.1, or 1 for a large task.
    pub weight: Option<f32>,
    /// Whether `w` fades to nothing as half of the episodes come to succeed, so that the
    /// demonstrations do not cap the result. Default: true, or false for a large task.
    pub fades: Option<bool>,
    /// A discriminator's hidden layers. Default: one of 32.
    pub hidden: Vec<usize>,
    /// Updates of the learner per step of the discriminators, at least 1. Default: 4.
    pub every: u64,
    /// What the default method pays for the whole demonstrated way to a visit once a run has stalled,
    /// from 0 to 10. It fades with the share of episodes that succeed. Default: 0, or 1.5 for a large task.
    pub headway: Option<f32>,
    /// A run has stalled if under a tenth of its episodes make a visit after this many steps. Default: 50,000.
    #[serde(default)]
    pub stalled_after: u64,
}

impl Default for RewardConfig {
    fn default() -> Self {
        Self {
            beta: 1.0 / 3.0,
            weight: None,
            fades: None,
            hidden: vec![32],
            every: 4,
            headway: None,
            stalled_after: 50_000,
        }
    }
}

/// What a method pays: something for each accepting visit, and a signal of its own.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reward {
    pub(super) per_visit: f32,
    pub(super) signal: Signal,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Signal {
    None,
    Stages(Box<Stages>),
    Imitation(Box<Imitation>),
    Potential(Box<Potential>),
    Cycles(Box<Cycles>),
    Transport(Box<Transport>),
    /// 1 for a demonstrated move, and 0 for the agent's.
    Origin,
    /// Most for a move that survives with no jump left to take. It only serves to choose jumps.
    Survival,
}

impl Reward {
    /// The rewards that, if they lasted for ever, would give the least and the greatest value.
    pub(crate) fn range(&self) -> RangeInclusive<f32> {
        let (least, greatest) = match &self.signal {
            Signal::None => (0.0, 0.0),
            Signal::Stages(stages) => (stages.least(), 1.0),
            Signal::Imitation(_) => (-1.0, 1.0),
            Signal::Potential(potential) => (potential.least(), 0.0),
            Signal::Transport(_) => (0.0, Transport::GREATEST),
            Signal::Cycles(_) | Signal::Origin | Signal::Survival => (0.0, 1.0),
        };
        least..=greatest + self.per_visit
    }

    /// Hears of the move that the agent just made from the state `id`.
    pub(crate) fn record(&mut self, id: u64, transition: Transition, experience: &Experience) {
        match &mut self.signal {
            Signal::Stages(stages) => {
                stages.record(id, transition, &experience.ldba);
                if transition.is_last {
                    stages.forget_before(experience.own.ids().start);
                }
            }
            Signal::Potential(potential) => potential.record(transition, &experience.ldba),
            Signal::Cycles(cycles) => cycles.record(id, transition.is_last, experience),
            Signal::Transport(transport) => transport.record(id, experience),
            Signal::None | Signal::Imitation(_) | Signal::Origin | Signal::Survival => {}
        }
    }

    /// The automaton state in which to replay the agent's move `id`, which was made in `real`, or
    /// `None` while its reward is unknown.
    pub(super) fn replay_state(&self, id: u64, real: usize, rng: &mut Generator) -> Option<usize> {
        if let Signal::Cycles(cycles) = &self.signal { cycles.choose_rerun(id, rng) } else { Some(real) }
    }

    /// One step of the discriminators.
    pub(crate) fn learn(
        &mut self,
        experience: &Experience,
        batch: usize,
        learning_rate: f32,
        rng: &mut Generator,
    ) {
        match &mut self.signal {
            Signal::Stages(stages) => stages.learn(experience, batch, learning_rate, rng),
            Signal::Imitation(imitation) => imitation.learn(experience, batch, learning_rate, rng),
            _ => {}
        }
    }

    /// Writes the discriminators' reward `R(s, b)` of each of `rows`, whose observations are given.
    pub(crate) fn evaluate(
        &mut self,
        rows: &[Row],
        observations: &Matrix,
        experience: &Experience,
        rewards: &mut [f32],
    ) {
        match &mut self.signal {
            Signal::Stages(stages) => stages.evaluate(rows, observations, experience, rewards),
            Signal::Imitation(imitation) => imitation.evaluate(rows, experience, rewards),
            _ => {}
        }
    }

    /// The rest of the reward of the move of `row`, whose target applies this `discount`.
    #[inline]
    pub(super) fn paid(&self, row: Row, edge: Edge, discount: f32, ldba: &Ldba) -> f32 {
        let signal = match &self.signal {
            Signal::None | Signal::Stages(_) | Signal::Imitation(_) => 0.0,
            Signal::Potential(potential) => potential.paid(edge, discount),
            Signal::Cycles(cycles) => cycles.paid(row),
            Signal::Transport(transport) => transport.paid(row.id),
            Signal::Origin => row.demonstrated.into(),
            Signal::Survival if edge.arrival == Arrival::Violated => 0.0,
            Signal::Survival if ldba.jumps(edge.from).is_empty() => 1.0,
            Signal::Survival => 0.5,
        };
        signal + self.per_visit * f32::from(edge.arrival.is_accepting())
    }
}
