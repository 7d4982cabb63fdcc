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

use self::reward::{Filing, Imitation, Stages};
use crate::discriminator::Discriminator;
use crate::env::ActionSpace;
use crate::nn::{Network, NetworkError};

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
    /// An ablation of the printed method: the plain target, and episodes filed whole.
    NoSegment,
    /// An ablation of the printed method: one discriminator of demonstrations, which knows no stages.
    NoStage,
}

/// Builds a network from its inputs, hidden layers and outputs.
pub(crate) type Builder<'a> =
    dyn FnMut(usize, &[usize], usize) -> Result<Box<dyn Network>, NetworkError> + 'a;

impl Method {
    /// Whether twin automaton states share a code. A target that pays for being in an accepting
    /// state must tell it from its twin.
    pub(crate) fn shares_codes(self) -> bool {
        self == Self::Tiloil
    }

    pub(crate) fn target(self, carry: f32) -> Target {
        match self {
            Self::Tiloil => Target::Carry(carry),
            Self::Printed | Self::NoStage => Target::Pinned,
            Self::NoSegment => Target::Plain,
        }
    }

    pub(crate) fn reward(
        self,
        config: &RewardConfig,
        experience: &Experience,
        build: &mut Builder<'_>,
    ) -> Result<Reward, NetworkError> {
        let (form, filing) = match self {
            Self::Tiloil => (StageReward::Softened, Filing::Segments),
            Self::Printed => (StageReward::Printed, Filing::Segments),
            Self::NoSegment => (StageReward::Printed, Filing::Episodes),
            Self::NoStage => {
                let discriminator = Discriminator::new(build(experience.encoder.width(), &config.hidden, 1)?);
                return Ok(Reward::Imitation(Imitation::new(discriminator).into()));
            }
        };
        Ok(Reward::Stages(Stages::new(form, filing, config, experience, build)?.into()))
    }

    /// The reward's weight when the share `success` of recent episodes succeed. Ours fades, so
    /// that the demonstrations guide the search but do not cap the result.
    pub(crate) fn reward_weight(self, config: &RewardConfig, success: f32) -> f32 {
        if self == Self::Tiloil { config.weight * (1.0 - 2.0 * success).max(0.0) } else { 1.0 }
    }

    pub(crate) fn mix(
        self,
        config: &ReplayConfig,
        actions: &ActionSpace,
        experience: &Experience,
        hidden: &[usize],
        build: &mut Builder<'_>,
    ) -> Result<Mix, NetworkError> {
        if self == Self::Tiloil {
            Mix::enriched(config, actions, experience, hidden, build)
        } else {
            Ok(Mix::real())
        }
    }
}
