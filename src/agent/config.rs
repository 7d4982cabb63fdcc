use serde::{Deserialize, Serialize};

use crate::method::{BaselineConfig, Method, ReplayConfig, RewardConfig};
use crate::nn::EngineKind;
use crate::sac::SacConfig;
use crate::tabular::TableConfig;

/// Every setting of a run. The default is meant for any task.
///
/// A setting left at `None` is derived from the environment and the demonstrations;
/// [`TiLoIL::config`](super::TiLoIL::config) shows the result. Below, a task is *large* if a state
/// and an action have over 16 numbers. `L` is the mean length of a demonstrated segment, or a third
/// of an episode if none is complete.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// Decides every random choice of the run. Default: 0.
    pub seed: u64,
    /// The training steps in the environment, at least 1. Default: 400 episodes' worth, but no
    /// fewer than 20,000 and no more than 500,000.
    pub steps: Option<u64>,
    /// Default: [`Method::Tiloil`].
    pub method: Method,
    /// Default: a table for finite states with discrete actions, and SAC otherwise.
    pub learner: Option<LearnerKind>,
    /// What computes the networks. Default: the fused engine.
    pub engine: EngineKind,
    /// The most threads to use, from 1 to 256. The result does not depend on it. Default: 1.
    pub threads: usize,
    /// Steps of random actions before learning starts, at least 1. Default: 1,000, or half of a
    /// shorter run.
    pub warm_up: Option<u64>,
    /// Moves per update, from 1 to 65,536. Default: 64.
    pub batch: usize,
    /// The share of episodes with random detours while none succeeds, from 0 to 1. It fades to
    /// nothing as a quarter of them do. Default: 0.75.
    pub detours: f32,
    /// Nine in ten training episodes end after this many steps in one waiting automaton state, at
    /// least 1. Default: `3 L`, and at least 64.
    pub patience: Option<usize>,
    /// What the critics are taught.
    pub target: TargetConfig,
    /// How violations are kept rare.
    pub safety: SafetyConfig,
    /// The stage reward.
    pub reward: RewardConfig,
    /// What batches are drawn from.
    pub replay: ReplayConfig,
    /// What only the baselines read.
    pub baselines: BaselineConfig,
    /// The networks' shapes and learning rate.
    pub networks: NetworkConfig,
    /// Soft actor-critic.
    pub sac: SacConfig,
    /// Tabular Q-learning.
    pub table: TableConfig,
    /// How the policy to keep is chosen and judged.
    pub evaluation: EvaluationConfig,
    /// Reasons to stop before the steps are used up.
    pub stop: StopConfig,
}

/// The two learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LearnerKind {
    /// Soft actor-critic.
    Sac,
    /// Tabular Q-learning, for discrete actions.
    Table,
}

/// The settings of the critics' target. Here `L` is at least 32.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TargetConfig {
    /// The discount `gamma`, from 0 to 0.99999. Default: `1 - 8 / L`, or `1 - 4 / L` for a large task
    /// and where an accepting state may both repeat and be left.
    pub discount: Option<f32>,
    /// The most steps in a backup, from 1 to 1,000. Default: `L / 50`, from 1 to 8.
    pub backup_steps: Option<usize>,
    /// The share of a visit's value that depends on what follows, from 0 to 1. Default: 0.85, or
    /// 0.5 for a large task.
    pub carry: Option<f32>,
}

/// The settings of caution, which makes rare disasters weigh more on the critics.
///
/// It comes late in a run, and in step with the share of episodes that succeed, since an agent that
/// is cautious from the start never leaves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SafetyConfig {
    /// The most extra weight on a disaster, from 0 to 10,000. Default: 100, or 0 if a few trial
    /// episodes show neither noise nor random starts.
    pub caution: Option<f32>,
    /// The share of the run after which caution grows, over a tenth of the run; from 0 to 1.
    /// Default: what leaves 20,000 steps, but from 0.5 to 0.75.
    pub after: Option<f32>,
}

/// The settings of the networks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkConfig {
    /// The actor's hidden layers. Default: two of 64, or of 128 for a large task.
    pub actor: Option<Vec<usize>>,
    /// The hidden layers of each critic, and of the inverse model. Default: as for the actor.
    pub critic: Option<Vec<usize>>,
    /// Normalise the critics' hidden layers. Default: true.
    pub layer_norm: bool,
    /// The first learning rate, from 1e-8 to 1. Default: 0.003, or 0.001 for a large task.
    pub learning_rate: Option<f32>,
    /// The share of it that is left at the end, from 0 to 1. Default: 0.05.
    pub final_rate: f32,
    /// The standard deviation that states are scaled to, from 0.001 to 1,000. Default: 2, or 1 for a
    /// large task.
    pub input_scale: Option<f32>,
    /// Octaves of triangle waves that are added to the inputs, from 0 to 8. Default: 2 for states of
    /// up to three numbers, which experience covers densely, and otherwise 0.
    pub waves: Option<usize>,
    /// How far continuous actions reach past their bounds before they are clipped, from 0 to 1. Default: 0.15.
    pub overshoot: f32,
}

/// The settings of evaluation, which never changes what is learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EvaluationConfig {
    /// How often the policy is tried during a run, up to 10,000. At 0 the last policy is kept.
    /// Default: 50, or 20 for a large task.
    pub times: Option<u64>,
    /// The episodes that the kept policy must have been tried on, where episodes vary. Default: as
    /// many as take four times the training steps, from 100 to 1,000; or 60 for a large task.
    pub confirmation_episodes: Option<usize>,
    /// The fresh episodes of the final verdict, at least 1. Default: 100.
    pub episodes: usize,
}

/// Reasons to stop early. They are checked between episodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StopConfig {
    /// Stop after training for this long since the start or the last resume. Default: never.
    pub seconds: Option<f64>,
    /// Stop once a confirmed policy makes this many visits and never violates. Default: never.
    pub visits: Option<f64>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            seed: 0,
            steps: None,
            method: Method::Tiloil,
            learner: None,
            engine: EngineKind::Fused,
            threads: 1,
            warm_up: None,
            batch: 64,
            detours: 0.75,
            patience: None,
            target: TargetConfig { discount: None, backup_steps: None, carry: None },
            safety: SafetyConfig { caution: None, after: None },
            reward: RewardConfig::default(),
            replay: ReplayConfig::default(),
            baselines: BaselineConfig::default(),
            networks: NetworkConfig {
                actor: None,
                critic: None,
                layer_norm: true,
                learning_rate: None,
                final_rate: 0.05,
                input_scale: None,
                waves: None,
                overshoot: 0.15,
            },
            sac: SacConfig::default(),
            table: TableConfig::default(),
            evaluation: EvaluationConfig { times: None, confirmation_episodes: None, episodes: 100 },
            stop: StopConfig::default(),
        }
    }
}

impl Config {
    /// The method and the settings as the paper prints them.
    pub fn paper() -> Self {
        let default = Self::default();
        Self {
            method: Method::Printed,
            warm_up: Some(2000),
            detours: 0.0,
            patience: Some(1_000_000_000),
            target: TargetConfig { discount: Some(0.99), backup_steps: Some(1), ..default.target },
            safety: SafetyConfig { caution: Some(0.0), ..default.safety },
            reward: RewardConfig { every: 1, ..default.reward },
            replay: ReplayConfig { recent: 0.0, ..default.replay },
            networks: NetworkConfig {
                actor: Some(vec![256; 3]),
                critic: Some(vec![256; 2]),
                layer_norm: false,
                learning_rate: Some(3e-4),
                final_rate: 1.0,
                input_scale: Some(1.0),
                waves: Some(0),
                overshoot: 0.0,
            },
            sac: SacConfig::paper(),
            ..default
        }
    }

    /// These settings with another seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// These settings with another step budget.
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }
}
