use serde::Serialize;

use crate::agent::{CurvePoint, Outcome, StopReason};
use crate::policy::Evaluation;

/// An [`Outcome`] without its policy, in the shape of a run's `result.json`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary<'a> {
    satisfying: bool,
    #[serde(flatten)]
    episodes: &'a Evaluation,
    long_run: &'a Evaluation,
    steps: u64,
    seconds: f64,
    kept_at: u64,
    stop: StopReason,
    curve: &'a [CurvePoint],
}

impl<'a> From<&'a Outcome> for Summary<'a> {
    fn from(outcome: &'a Outcome) -> Self {
        Self {
            satisfying: outcome.verdict.is_satisfying(),
            episodes: &outcome.verdict.episodes,
            long_run: &outcome.verdict.long_run,
            steps: outcome.steps,
            seconds: outcome.seconds,
            kept_at: outcome.kept_at,
            stop: outcome.stop,
            curve: &outcome.curve,
        }
    }
}

/// One line on how training went.
impl std::fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { steps, seconds, kept_at, .. } = self;
        let until = match self.stop {
            StopReason::Steps => "",
            StopReason::Time => ", until the time limit",
            StopReason::Score => ", until the score was reached",
            StopReason::Request => ", until asked to stop",
        };
        write!(f, "Trained for {steps} steps in {seconds:.1} s{until}; kept the policy of step {kept_at}.")
    }
}
