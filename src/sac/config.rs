use serde::{Deserialize, Serialize};

use crate::learner::Ramp;

/// The settings of [`Sac`](super::Sac).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SacConfig {
    /// Critics end in a sigmoid and learn by cross-entropy, and the actor climbs their logit.
    /// Otherwise they are linear and learn by squared error. Default: true.
    pub bounded_values: bool,
    /// Trust the lower of the two critics instead of their mean. Default: false.
    pub pessimistic: bool,
    /// Add the entropy bonus to values as well as to the actor's loss. Default: false.
    pub entropy_in_backup: bool,
    /// The first weight of entropy, from 1e-6 to 100. Default: 0.05.
    pub temperature: f32,
    /// Adjust the temperature so that the policy has the entropy below. Default: true.
    pub learn_temperature: bool,
    /// The entropy wanted per action element, from -10 to 0.69. For `n` discrete actions, the
    /// setting `h` asks for `exp(h) ln n`. Default: from -1 to -2.5.
    pub entropy: Ramp,
    /// How far the target critics move towards the critics per update, from 1e-6 to 1. Default: 0.02.
    pub target_rate: f32,
}

impl Default for SacConfig {
    fn default() -> Self {
        Self {
            bounded_values: true,
            pessimistic: false,
            entropy_in_backup: false,
            temperature: 0.05,
            learn_temperature: true,
            entropy: Ramp { from: -1.0, to: -2.5 },
            target_rate: 0.02,
        }
    }
}

impl SacConfig {
    /// Textbook SAC, with the fixed temperature and the target rate of the TiLoIL paper.
    pub fn paper() -> Self {
        Self {
            bounded_values: false,
            pessimistic: true,
            entropy_in_backup: true,
            temperature: 0.2,
            learn_temperature: false,
            target_rate: 1e-4,
            ..Self::default()
        }
    }
}
