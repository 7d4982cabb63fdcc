//! The parts that make a method: a critic's target, a reward, and a rule for drawing batches.

mod experience;
mod inverse;
mod mix;
mod reward;
mod target;

pub(crate) use experience::{Experience, Row, Stretch, options};
pub(crate) use mix::Mix;
pub use mix::ReplayConfig;
pub(crate) use reward::Reward;
pub use reward::{RewardConfig, StageReward};
pub use target::{Backup, Target};

use serde::{Deserialize, Serialize};

/// A way to learn. All run on the same loop and the same learner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Our default: a target with a carry, one shared discriminator whose reward fades, and
    /// replay of demonstrations and from other automaton states.
    #[default]
    Tiloil,
    /// The paper's: the pinned target, a discriminator per stage, and the agent's own moves alone.
    Printed,
}

/// Builds a network from its inputs, hidden layers and outputs.
pub(crate) type Builder<'a> =
    dyn FnMut(usize, &[usize], usize) -> Result<Box<dyn crate::nn::Network>, crate::nn::NetworkError> + 'a;
