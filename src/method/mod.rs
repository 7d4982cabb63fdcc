//! The parts that make a method: a critic's target, a reward, and a rule for drawing batches.

mod baseline;
mod experience;
mod inverse;
mod mix;
mod reward;
mod stretch;
mod target;
#[cfg(test)]
mod worked;

pub use baseline::BaselineConfig;
pub(crate) use experience::{Experience, Row, options};
pub(crate) use mix::Mix;
pub use mix::ReplayConfig;
pub(crate) use reward::{Headway, Reward};
pub use reward::{RewardConfig, StageReward};
pub(crate) use stretch::{Stretch, Valuation};
pub use target::{Backup, Target};

use serde::{Deserialize, Serialize};

use self::mix::Recipe;
use self::reward::{Cycles, Filing, Imitation, Potential, Signal, Stages, Transport};
use crate::discriminator::Discriminator;
use crate::learner::Cloning;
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
    /// A reward for each accepting visit, and replay from every automaton state.
    Lcer,
    /// LCER, shaped by what each automaton state is believed to be worth.
    Drl2,
    /// A reward for each edge on a way to acceptance, and episodes rerun from every automaton state.
    Cycler,
    /// A reward for states that a discriminator takes for demonstrated ones.
    Gail,
    /// A reward for coming near demonstrated states that the episode has not yet used up.
    Pwil,
    /// A reward of 1 for demonstrated moves, which fill half of each batch.
    Sqil,
    /// Behavioural cloning of the actions that an inverse model sees in the demonstrations.
    Bc,
}

/// A method that cannot be used on a task.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MethodError {
    /// The method has nothing to imitate.
    #[error("this method learns from demonstrations alone, and none with a move was given")]
    NeedsDemonstrations,
    /// CyclER cannot list the ways to acceptance.
    #[error("the automaton has over {0} paths towards acceptance, which is too many for CyclER")]
    TooManyPaths(usize),
    /// One of the method's networks could not be built.
    #[error(transparent)]
    Network(#[from] NetworkError),
}

/// Builds a network from its inputs, hidden layers and outputs.
pub(crate) type Builder<'a> =
    dyn FnMut(usize, &[usize], usize) -> Result<Box<dyn Network>, NetworkError> + 'a;

impl Method {
    /// Whether twin automaton states share a code. They cannot if their rewards or targets differ.
    pub(crate) fn shares_codes(self) -> bool {
        matches!(self, Self::Tiloil | Self::Lcer) || self.only_imitates()
    }

    pub(crate) fn cloning(self, pull: f32) -> Cloning {
        match self {
            Self::Tiloil => Cloning::Pull(pull),
            Self::Bc => Cloning::Only,
            _ => Cloning::default(),
        }
    }

    /// The most accepting steps in a row that are kept of a demonstration. A long rest in a goal
    /// would crowd out the way there, and teach the discriminator to like standing still.
    fn longest_rest(self) -> usize {
        if self == Self::Tiloil { 64 } else { usize::MAX }
    }

    fn only_imitates(self) -> bool {
        matches!(self, Self::Gail | Self::Pwil | Self::Sqil | Self::Bc)
    }

    pub(crate) fn target(self, carry: f32, baselines: &BaselineConfig) -> Target {
        match self {
            Self::Tiloil => Target::Carry(carry),
            Self::Printed | Self::NoStage => Target::Pinned,
            Self::Lcer | Self::Drl2 | Self::Cycler if baselines.eventual => Target::Eventual,
            Self::NoSegment | Self::Lcer | Self::Drl2 | Self::Cycler => Target::Plain,
            Self::Gail | Self::Pwil | Self::Sqil | Self::Bc => Target::Blind,
        }
    }

    pub(crate) fn reward(
        self,
        (config, baselines): (&RewardConfig, &BaselineConfig),
        (gamma, episode_steps): (f32, usize),
        experience: &Experience,
        build: &mut Builder<'_>,
    ) -> Result<Reward, MethodError> {
        if self.only_imitates() && experience.demonstrations.moves() == 0 {
            return Err(MethodError::NeedsDemonstrations);
        }
        let mut stages = |form, filing| {
            Stages::new(form, filing, config, experience, build).map(|stages| Signal::Stages(stages.into()))
        };
        let signal = match self {
            Self::Tiloil => stages(StageReward::Softened, Filing::Segments)?,
            Self::Printed => stages(StageReward::Printed, Filing::Segments)?,
            Self::NoSegment => stages(StageReward::Printed, Filing::Episodes)?,
            Self::NoStage | Self::Gail => {
                let discriminator = Discriminator::new(build(experience.encoder.width(), &config.hidden, 1)?);
                Signal::Imitation(Imitation::new(discriminator).into())
            }
            Self::Lcer => Signal::None,
            Self::Drl2 => Signal::Potential(Potential::new(&experience.ldba, baselines, gamma).into()),
            Self::Cycler => Signal::Cycles(Cycles::new(&experience.ldba)?.into()),
            Self::Pwil => Signal::Transport(Transport::new(experience, episode_steps).into()),
            Self::Sqil => Signal::Origin,
            Self::Bc => Signal::Survival,
        };
        let per_visit = match self {
            Self::Lcer | Self::Drl2 => 1.0,
            Self::Gail | Self::Pwil => baselines.accepting_bonus,
            _ => 0.0,
        };
        Ok(Reward { per_visit, signal })
    }

    /// The reward's weight when the share `success` of recent episodes succeed.
    pub(crate) fn reward_weight(self, weight: f32, fades: bool, success: f32) -> f32 {
        match self {
            Self::Tiloil if fades => weight * (1.0 - 2.0 * success).max(0.0),
            Self::Tiloil => weight,
            _ => 1.0,
        }
    }

    /// The weight of [`Headway`] when the share `success` of recent episodes succeed.
    pub(crate) fn headway_weight(self, weight: f32, success: f32) -> f32 {
        if self == Self::Tiloil { weight * (1.0 - success) } else { 0.0 }
    }

    pub(crate) fn recipe(self, config: &ReplayConfig) -> Recipe {
        let real = Recipe { recent: config.recent, ..Recipe::default() };
        match self {
            Self::Tiloil => Recipe {
                demonstrations: config.demonstrations,
                fades: true,
                guides: config.guided != Some(0.0),
                other_states: config.other_states,
                ..real
            },
            Self::Lcer | Self::Drl2 => Recipe { other_states: 1.0, ..real },
            Self::Sqil => Recipe { demonstrations: 0.5, ..real },
            Self::Bc => Recipe { demonstrations: 0.5, other_states: 1.0, ..real },
            Self::Printed | Self::NoSegment | Self::NoStage | Self::Cycler | Self::Gail | Self::Pwil => real,
        }
    }
}
