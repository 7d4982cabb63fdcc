use serde::{Deserialize, Serialize};

/// The settings of [`Sac`](super::Sac).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SacConfig {
    /// Critics end in a sigmoid and learn by cross-entropy, and the actor climbs their logit.
    /// Otherwise they are linear and learn by squared error. Default: true.
    pub bounded_values: bool,
    /// Trust the lower of the two critics instead of their mean. Default: false.
    pub pessimistic: bool,
    /// A state is worth a sampled action's value plus the entropy bonus. Otherwise there is no
    /// bonus, and a continuous action is taken without noise, as it will be deployed. Default: false.
    pub soft_values: bool,
    /// The first weight of entropy, from 1e-6 to 100. Default: 0.05.
    pub temperature: f32,
    /// Adjust the temperature so that the policy has the entropy below. Default: true.
    pub learn_temperature: bool,
    /// The entropy wanted per action element at the start, from -10 to 0.69. For `n` discrete actions,
    /// the setting `h` asks for `exp(h) ln n`. Default: -1.5, or -0.5 for a large task; -1 outside a
    /// [`TiLoIL`](crate::TiLoIL) run.
    pub first_entropy: Option<f32>,
    /// The same at the end. Default: -4, or -2.5 for a large task; -1 outside a run.
    pub last_entropy: Option<f32>,
    /// How far the target critics move towards the critics per update, from 1e-6 to 1. Default: 0.02.
    pub target_rate: f32,
    /// How far the deployed actor moves towards the learning one per update, from 1e-6 to 1. Default: 0.01.
    pub actor_rate: f32,
}

impl Default for SacConfig {
    fn default() -> Self {
        Self {
            bounded_values: true,
            pessimistic: false,
            soft_values: false,
            temperature: 0.05,
            learn_temperature: true,
            first_entropy: None,
            last_entropy: None,
            target_rate: 0.02,
            actor_rate: 0.01,
        }
    }
}

impl SacConfig {
    /// Textbook SAC, with the fixed temperature and the target rate of the TiLoIL paper.
    pub fn paper() -> Self {
        Self {
            bounded_values: false,
            pessimistic: true,
            soft_values: true,
            temperature: 0.2,
            learn_temperature: false,
            target_rate: 1e-4,
            actor_rate: 1.0,
            ..Self::default()
        }
    }
}
