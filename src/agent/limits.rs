//! The range of each setting.

use std::ops::RangeInclusive;

use super::Config;
use crate::learner::Ramp;

const MAX_LAYERS: usize = 16;
const MAX_UNITS: f64 = 8192.0;

/// A setting outside its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the setting `{key}` is {value}, but must lie between {} and {}", range.start(), range.end())]
pub struct OutOfRange {
    /// The setting, as it is written in TOML.
    pub key: &'static str,
    /// The value found.
    pub value: f64,
    /// The values allowed.
    pub range: RangeInclusive<f64>,
}

impl Config {
    /// Checks every setting against its documented range.
    pub fn validate(&self) -> Result<(), OutOfRange> {
        let Self {
            target, safety, reward, replay, baselines, networks, sac, table, evaluation, stop, ..
        } = self;
        let count = |count: u64| count as f64;
        let size = |size: usize| size as f64;
        check("steps", self.steps.map(count), 1.0..=1e15)?;
        check("threads", [size(self.threads)], 1.0..=256.0)?;
        check("warm_up", self.warm_up.map(count), 1.0..=1e15)?;
        check("batch", [size(self.batch)], 1.0..=65_536.0)?;
        check("detours", [decimal(self.detours)], 0.0..=1.0)?;
        check("patience", self.patience.map(size), 1.0..=1e9)?;
        check("target.discount", target.discount.map(decimal), 0.0..=0.99999)?;
        check("target.backup_steps", target.backup_steps.map(size), 1.0..=1000.0)?;
        check("target.carry", target.carry.map(decimal), 0.0..=1.0)?;
        check("safety.caution", safety.caution.map(decimal), 0.0..=1e4)?;
        check("safety.after", safety.after.map(decimal), 0.0..=1.0)?;
        check("reward.beta", [decimal(reward.beta)], 0.0..=0.5)?;
        check("reward.weight", reward.weight.map(decimal), 0.0..=1.0)?;
        check("reward.every", [count(reward.every)], 1.0..=1e6)?;
        check("reward.headway", reward.headway.map(decimal), 0.0..=10.0)?;
        check("reward.stalled_after", [count(reward.stalled_after)], 0.0..=1e15)?;
        check("replay.capacity", [size(replay.capacity)], 2.0..=4e9)?;
        check("replay.demonstrations", [decimal(replay.demonstrations)], 0.0..=1.0)?;
        check("replay.cloning", replay.cloning.map(decimal), 0.0..=1e6)?;
        check("replay.guided", replay.guided.map(decimal), 0.0..=1.0)?;
        check("replay.recent", [decimal(replay.recent)], 0.0..=1.0)?;
        check("replay.other_states", [decimal(replay.other_states)], 0.0..=1.0)?;
        check("baselines.accepting_bonus", [decimal(baselines.accepting_bonus)], 0.0..=100.0)?;
        check("baselines.prior", [decimal(baselines.prior)], 1e-3..=1e9)?;
        check("baselines.shaping", [decimal(baselines.shaping)], 0.0..=1.0)?;
        check("networks.learning_rate", networks.learning_rate.map(decimal), 1e-8..=1.0)?;
        check("networks.final_rate", [decimal(networks.final_rate)], 0.0..=1.0)?;
        check("networks.input_scale", networks.input_scale.map(decimal), 1e-3..=1e3)?;
        check("networks.waves", networks.waves.map(size), 0.0..=8.0)?;
        check("networks.overshoot", [decimal(networks.overshoot)], 0.0..=1.0)?;
        check("sac.temperature", [decimal(sac.temperature)], 1e-6..=100.0)?;
        check("sac.first_entropy", sac.first_entropy.map(decimal), -10.0..=0.69)?;
        check("sac.last_entropy", sac.last_entropy.map(decimal), -10.0..=0.69)?;
        check("sac.target_rate", [decimal(sac.target_rate)], 1e-6..=1.0)?;
        check("sac.actor_rate", [decimal(sac.actor_rate)], 1e-6..=1.0)?;
        check("table.step_size", ends(table.step_size), 1e-6..=1.0)?;
        check("table.exploration", ends(table.exploration), 0.0..=1.0)?;
        check("evaluation.times", evaluation.times.map(count), 0.0..=1e4)?;
        check("evaluation.confirmation_episodes", evaluation.confirmation_episodes.map(size), 0.0..=1e6)?;
        check("evaluation.episodes", [size(evaluation.episodes)], 1.0..=1e6)?;
        check("stop.seconds", stop.seconds, 0.0..=1e9)?;
        check("stop.visits", stop.visits, 0.0..=1e9)?;
        for (units_key, layers_key, layers) in [
            ("reward.hidden", "reward.hidden (its length)", Some(&reward.hidden)),
            ("networks.actor", "networks.actor (its length)", networks.actor.as_ref()),
            ("networks.critic", "networks.critic (its length)", networks.critic.as_ref()),
        ] {
            check(layers_key, layers.map(|layers| size(layers.len())), 1.0..=size(MAX_LAYERS))?;
            check(units_key, layers.into_iter().flatten().copied().map(size), 1.0..=MAX_UNITS)?;
        }
        Ok(())
    }
}

fn check(
    key: &'static str,
    values: impl IntoIterator<Item = f64>,
    range: RangeInclusive<f64>,
) -> Result<(), OutOfRange> {
    values
        .into_iter()
        .find(|value| !range.contains(value))
        .map_or(Ok(()), |value| Err(OutOfRange { key, value, range }))
}

/// The number as the user wrote it: plain widening would turn 0.1 into 0.10000000149.
fn decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

fn ends(ramp: Ramp) -> [f64; 2] {
    [ramp.from, ramp.to].map(decimal)
}
