//! What a run tells about itself, while it lasts and at its end.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::TiLoIL;
use crate::learner::Diagnostics;
use crate::policy::{Policy, Verdict};

/// Whether a run goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// There are steps left to take.
    Running,
    /// The run is over, and [`TiLoIL::finish`] gives its result.
    Stopped(StopReason),
}

impl Status {
    /// Whether there are steps left to take.
    pub fn is_running(self) -> bool {
        self == Self::Running
    }
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// The step budget is used up.
    Steps,
    /// The time limit has passed.
    Time,
    /// A policy reached the score asked for.
    Score,
    /// An observer or the caller ended the run.
    Request,
}

/// One evaluation during a run, on the few episodes that a candidate first gets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// Training steps so far.
    pub step: u64,
    /// Seconds of training so far.
    pub seconds: f64,
    /// Mean accepting visits per episode.
    pub visits: f64,
    /// The share of episodes that violate the formula.
    pub violation_rate: f64,
    /// The share of episodes that visit and never violate.
    pub success_rate: f64,
    /// The furthest stage, by SIDX, that any training episode has reached.
    pub stage: usize,
    /// The learner's last update.
    pub diagnostics: Diagnostics,
}

/// The result of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The best policy of the run.
    pub policy: Policy,
    /// How it does on fresh episodes.
    pub verdict: Verdict,
    /// The step at which it was kept.
    pub kept_at: u64,
    /// The training steps taken.
    pub steps: u64,
    /// The seconds spent training and evaluating.
    pub seconds: f64,
    /// The learning curve.
    pub curve: Vec<CurvePoint>,
    /// Why training stopped.
    pub stop: StopReason,
}

/// What an [`Observer`] is told. Events come between episodes, when a checkpoint can be taken.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The policy was evaluated, and the curve has a new point.
    Evaluated(&'a CurvePoint),
    /// A training episode ended. Any evaluation that was due has been reported.
    EpisodeEnded,
    /// Training is over, and the policy to keep is about to be chosen.
    Stopped,
    /// The run has its result.
    Finished(&'a Outcome),
}

/// A failure inside an [`Observer`]. It ends the run.
pub type ObserverError = Box<dyn std::error::Error + Send + Sync>;

/// Something that watches a run, such as a progress bar, a log or a closure.
pub trait Observer {
    /// Reacts to an event. [`ControlFlow::Break`] stops training.
    fn observe(&mut self, event: Event<'_>, agent: &TiLoIL) -> Result<ControlFlow<()>, ObserverError>;
}

impl<F: FnMut(Event<'_>, &TiLoIL) -> ControlFlow<()>> Observer for F {
    fn observe(&mut self, event: Event<'_>, agent: &TiLoIL) -> Result<ControlFlow<()>, ObserverError> {
        Ok(self(event, agent))
    }
}
