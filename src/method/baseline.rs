use serde::{Deserialize, Serialize};

/// The settings that only the baselines read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaselineConfig {
    /// LCER, DRL2 and CyclER discount only at accepting visits. Default: false.
    pub eventual: bool,
    /// What GAIL and PWIL earn for an accepting visit, from 0 to 100. Default: 0.
    pub accepting_bonus: f32,
    /// The strength `kappa` of DRL2's prior, from 0.001 to 1e9. Default: 1,000.
    pub prior: f32,
    /// The weight `eta` of DRL2's shaping, from 0 to 1. Default: 0.1.
    pub shaping: f32,
}

impl Default for BaselineConfig {
    fn default() -> Self {
        Self { eventual: false, accepting_bonus: 0.0, prior: 1000.0, shaping: 0.1 }
    }
}
