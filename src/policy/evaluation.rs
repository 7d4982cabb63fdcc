use std::fmt;

use serde::{Deserialize, Serialize};

use super::{EvaluationError, Policy, Rollout};
use crate::argmax::argmax;
use crate::ldba::Ldba;
use crate::product::ProductMdp;

/// A long run lasts this many training episodes.
pub(crate) const LONG_RUN_FACTOR: usize = 10;

/// How a policy did over some episodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many episodes were run.
    pub episodes: usize,
    /// The most steps in each.
    pub horizon: usize,
    /// The mean number of steps that end in an accepting state. For a patrol, these are laps.
    pub visits: f64,
    /// The share of episodes that violate the formula.
    pub violation_rate: f64,
    /// The upper end of the 95% Wilson interval of `violation_rate`.
    pub violation_bound: f64,
    /// The share of episodes that never violate, and visit within the last training episode's
    /// worth of steps.
    pub success_rate: f64,
    /// Where most of the other episodes ended, if there are any.
    pub stuck: Option<Stuck>,
}

/// The automaton state in which failing episodes most often end or violate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stuck {
    /// The automaton state.
    pub state: usize,
    /// Its stage, SIDX.
    pub stage: usize,
    /// What it waits for, in words.
    pub description: String,
    /// How many episodes failed there.
    pub episodes: usize,
}

/// Whether to trust a policy: its scores at the training length, and at ten times that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Episodes as long as in training.
    pub episodes: Evaluation,
    /// Episodes ten times as long, since most formulas say "for ever".
    pub long_run: Evaluation,
}

impl Policy {
    /// Runs `episodes` episodes of up to `horizon` steps, on seeds that training never uses.
    pub fn evaluate(
        &self,
        product: &mut ProductMdp,
        episodes: usize,
        horizon: usize,
        seed: u64,
    ) -> Result<Evaluation, EvaluationError> {
        let rollouts = self.play(product, (seed, "evaluation"), episodes, horizon, |_| ())?;
        Ok(Evaluation::of(&rollouts, horizon, &self.ldba))
    }

    /// Runs `episodes` episodes of the training length, and a tenth as many long ones.
    pub fn verify(
        &self,
        product: &mut ProductMdp,
        episodes: usize,
        seed: u64,
    ) -> Result<Verdict, EvaluationError> {
        let horizon = product.spec().episode_steps;
        let (long_runs, long_horizon) = (episodes.div_ceil(LONG_RUN_FACTOR), LONG_RUN_FACTOR * horizon);
        let long = self.play(product, (seed, "long evaluation"), long_runs, long_horizon, |_| ())?;
        Ok(Verdict {
            episodes: self.evaluate(product, episodes, horizon, seed)?,
            long_run: Evaluation::of(&long, long_horizon, &self.ldba),
        })
    }

    /// The states of the first episode that [`evaluate`](Self::evaluate) would run.
    pub fn trace(
        &self,
        product: &mut ProductMdp,
        horizon: usize,
        seed: u64,
    ) -> Result<Vec<Vec<f32>>, EvaluationError> {
        let mut states = Vec::new();
        self.play(product, (seed, "evaluation"), 1, horizon, |state| states.push(state.to_vec()))?;
        Ok(states)
    }

    fn play(
        &self,
        product: &mut ProductMdp,
        stream: (u64, &'static str),
        episodes: usize,
        horizon: usize,
        watch: impl FnMut(&[f32]),
    ) -> Result<Vec<Rollout>, EvaluationError> {
        self.check_fits(product.spec())?;
        if self.ldba != *product.ldba() {
            return Err(EvaluationError::OtherTask);
        }
        if episodes == 0 || horizon == 0 {
            return Err(EvaluationError::Empty);
        }
        Rollout::play_all(&mut self.start(), product, stream, 0..episodes, horizon, watch)
    }
}

impl Evaluation {
    pub(crate) fn of(rollouts: &[Rollout], horizon: usize, ldba: &Ldba) -> Self {
        let mean = |measure: fn(&Rollout) -> usize| {
            rollouts.iter().map(|rollout| measure(rollout) as f64).sum::<f64>() / rollouts.len() as f64
        };
        let mut failures = vec![0; ldba.state_count()];
        rollouts
            .iter()
            .filter(|rollout| !rollout.succeeded)
            .for_each(|rollout| failures[rollout.last_state] += 1);
        let state = argmax(failures.iter().map(|&count| count as f32));
        let violation_rate = mean(|rollout| rollout.violated.into());
        Self {
            episodes: rollouts.len(),
            horizon,
            visits: mean(|rollout| rollout.visits),
            violation_rate,
            violation_bound: wilson_upper_bound(violation_rate, rollouts.len()),
            success_rate: mean(|rollout| rollout.succeeded.into()),
            stuck: (failures[state] > 0).then(|| Stuck {
                state,
                stage: ldba.stage(state).index,
                description: ldba.describe(state).to_string(),
                episodes: failures[state],
            }),
        }
    }
}

impl Verdict {
    /// Whether every episode, short and long, kept visiting and never violated.
    pub fn is_satisfying(&self) -> bool {
        self.episodes.stuck.is_none() && self.long_run.stuck.is_none()
    }

    /// Whether no episode of the training length satisfied the formula.
    pub fn is_failure(&self) -> bool {
        self.episodes.success_rate == 0.0
    }
}

fn wilson_upper_bound(share: f64, trials: usize) -> f64 {
    let pull = 1.96_f64.powi(2) / trials as f64;
    ((share + pull / 2.0 + (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt()) / (1.0 + pull)).min(1.0)
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { episodes, horizon, visits, .. } = self;
        let (rate, bound) = (100.0 * self.violation_rate, 100.0 * self.violation_bound);
        write!(
            f,
            "{episodes} x {horizon} steps: {visits:.2} visits, {rate:.1}% violate (95% bound {bound:.1}%)"
        )?;
        match &self.stuck {
            Some(Stuck { stage, description, episodes, .. }) => {
                write!(f, "; {episodes} failed at stage {stage}, {description}")
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = if self.is_satisfying() {
            "The policy satisfied the formula in every episode."
        } else if self.is_failure() {
            "No policy that satisfies the formula was found."
        } else {
            "The policy does not always satisfy the formula."
        };
        write!(f, "{summary}\n  {}\n  {}", self.episodes, self.long_run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_the_upper_end_of_the_wilson_interval() {
        assert!((wilson_upper_bound(0.0, 100) - 0.0370).abs() < 1e-4);
        assert!((wilson_upper_bound(0.5, 100) - 0.5962).abs() < 1e-4);
        assert!((wilson_upper_bound(1.0, 3) - 1.0).abs() < 1e-12);
    }
}
