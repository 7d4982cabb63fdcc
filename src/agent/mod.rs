//! The training loop and its settings.

pub mod checkpoint;
mod config;
mod derived;
mod detour;
mod error;
mod keeper;
mod limits;
mod patience;
mod report;
mod success;
pub(crate) mod toml;
mod trainee;

pub use self::toml::{SettingsError, SettingsProblem};
pub use config::{
    Config, EvaluationConfig, LearnerKind, NetworkConfig, SafetyConfig, StopConfig, TargetConfig,
};
pub use error::TrainError;
pub use limits::OutOfRange;
pub use report::{CurvePoint, Event, Observer, ObserverError, Outcome, Status, StopReason};

use std::time::Instant;

use serde::{Deserialize, Serialize};

use self::keeper::Keeper;
use self::trainee::Trainee;
use crate::demos::Demonstrations;
use crate::env::Moment;
use crate::learner::Diagnostics;
use crate::policy::Policy;
use crate::product::ProductMdp;

/// How many starts in a row may violate the formula before the task is taken to be impossible.
const MAX_FAILED_STARTS: u64 = 1000;

/// A training run.
///
/// [`train`](Self::train) runs it to its end. To own the loop, call [`step`](Self::step) while it
/// is running, and then [`finish`](Self::finish).
pub struct TiLoIL {
    product: ProductMdp,
    trainee: Trainee,
    history: History,
    observers: Vec<Box<dyn Observer>>,
    status: Status,
    in_episode: bool,
    /// When this process took the run up, and the seconds that it had run before.
    clock: (Instant, f64),
}

/// What a run has seen of itself. Nothing in it affects learning.
#[derive(Default, Serialize, Deserialize)]
struct History {
    episodes: u64,
    furthest_stage: usize,
    diagnostics: Diagnostics,
    curve: Vec<CurvePoint>,
    keeper: Keeper,
}

impl TiLoIL {
    /// Prepares a run. To train without demonstrations, pass [`Demonstrations::default`].
    pub fn new(
        mut product: ProductMdp,
        demonstrations: &Demonstrations,
        config: Config,
    ) -> Result<Self, TrainError> {
        let trainee = Trainee::new(&mut product, demonstrations, config)?;
        Ok(Self::from_parts(product, trainee, History::default(), 0.0))
    }

    fn from_parts(product: ProductMdp, trainee: Trainee, history: History, seconds: f64) -> Self {
        let is_done = trainee.steps >= trainee.derived.steps;
        let status = if is_done { Status::Stopped(StopReason::Steps) } else { Status::Running };
        Self {
            product,
            trainee,
            history,
            observers: Vec::new(),
            status,
            in_episode: false,
            clock: (Instant::now(), seconds),
        }
    }

    /// Attaches an observer. Observers hear of each event in the order that they were attached.
    pub fn with_observer(mut self, observer: impl Observer + 'static) -> Self {
        self.observers.push(Box::new(observer));
        self
    }

    /// Trains until the run stops, and returns its best policy.
    pub fn train(&mut self) -> Result<Outcome, TrainError> {
        while self.step()?.is_running() {}
        self.finish()
    }

    /// Takes one step in the environment, and learns from one batch.
    ///
    /// After an error of the environment, the next call starts a new episode; nothing learned is lost.
    pub fn step(&mut self) -> Result<Status, TrainError> {
        if !self.status.is_running() {
            return Ok(self.status);
        }
        if self.has_diverged() {
            return Err(TrainError::Diverged(self.steps()));
        }
        if !std::mem::take(&mut self.in_episode) {
            self.start_episode()?;
        }
        let transition = self.trainee.act(&mut self.product)?;
        self.history.diagnostics = self.trainee.learn().unwrap_or_default();
        if self.has_diverged() {
            return Err(TrainError::Diverged(self.steps()));
        }
        let stage = self.product.ldba().stage(transition.edge.to).index;
        self.history.furthest_stage = self.history.furthest_stage.max(stage);
        self.in_episode = !transition.is_last;
        if transition.is_last {
            self.end_episode()?;
        }
        Ok(self.status)
    }

    /// Confirms the best policy so far, and judges it on fresh episodes. It ends any episode under way.
    pub fn finish(&mut self) -> Result<Outcome, TrainError> {
        self.in_episode = false;
        self.notify(Event::Stopped)?;
        // Confirming a copy leaves the run as it was, so that it can go on as if never asked.
        let chosen = self.history.keeper.clone().choose(&self.trainee, &mut self.product)?;
        let (kept_at, rule) =
            chosen.map_or_else(|| (self.steps(), self.trainee.rule()), |kept| (kept.step, kept.rule));
        let policy = self.trainee.policy(rule);
        let Config { seed, evaluation, .. } = &self.trainee.config;
        let outcome = Outcome {
            verdict: policy.verify(&mut self.product, evaluation.episodes, *seed)?,
            policy,
            kept_at,
            steps: self.steps(),
            seconds: self.seconds(),
            curve: self.history.curve.clone(),
            stop: if let Status::Stopped(reason) = self.status { reason } else { StopReason::Request },
        };
        self.notify(Event::Finished(&outcome))?;
        Ok(outcome)
    }

    /// The settings, with all derived ones filled in.
    pub fn config(&self) -> &Config {
        &self.trainee.config
    }

    /// The environment and the automaton.
    pub fn product(&self) -> &ProductMdp {
        &self.product
    }

    /// Gives the environment and the automaton back, to run a policy on them.
    pub fn into_product(self) -> ProductMdp {
        self.product
    }

    /// The policy as it is now, which need not be the best so far.
    pub fn current_policy(&self) -> Policy {
        self.trainee.policy(self.trainee.rule())
    }

    /// The training steps taken.
    pub fn steps(&self) -> u64 {
        self.trainee.steps
    }

    /// The training steps that the run may take in all.
    pub fn budget(&self) -> u64 {
        self.trainee.derived.steps
    }

    /// The seconds that the run has lasted.
    pub fn seconds(&self) -> f64 {
        self.clock.1 + self.clock.0.elapsed().as_secs_f64()
    }

    /// The furthest stage, by SIDX, that a training episode has reached.
    pub fn furthest_stage(&self) -> usize {
        self.history.furthest_stage
    }

    /// The evaluations so far.
    pub fn curve(&self) -> &[CurvePoint] {
        &self.history.curve
    }

    fn has_diverged(&self) -> bool {
        let Diagnostics { critic_error, entropy, .. } = self.history.diagnostics;
        !(critic_error + entropy).is_finite()
    }

    fn start_episode(&mut self) -> Result<(), TrainError> {
        for _ in 0..MAX_FAILED_STARTS {
            let start = Moment::start("training", self.history.episodes);
            self.history.episodes += 1;
            self.product.reset(self.trainee.config.seed, start, self.trainee.spec.episode_steps)?;
            if !self.product.ldba().is_sink(self.product.automaton_state()) {
                self.trainee.start_episode(self.product.state());
                return Ok(());
            }
        }
        Err(TrainError::AlwaysViolatedAtStart(MAX_FAILED_STARTS))
    }

    fn end_episode(&mut self) -> Result<(), TrainError> {
        if self.steps() >= self.budget() {
            self.stop(StopReason::Steps);
        }
        if self.is_evaluation_due() {
            self.evaluate()?;
        }
        if self.config().stop.seconds.is_some_and(|limit| self.clock.0.elapsed().as_secs_f64() >= limit) {
            self.stop(StopReason::Time);
        }
        self.notify(Event::EpisodeEnded)
    }

    fn is_evaluation_due(&self) -> bool {
        let due_by = |step: u64| {
            u128::from(step) * u128::from(self.trainee.derived.evaluations) / u128::from(self.budget())
        };
        let last = self.history.curve.last().map_or(0, |point| point.step);
        self.steps() >= self.trainee.derived.warm_up && due_by(self.steps()) > due_by(last)
    }

    fn evaluate(&mut self) -> Result<(), TrainError> {
        let evaluation = self.history.keeper.audition(&self.trainee, &mut self.product)?;
        let point = CurvePoint {
            step: self.steps(),
            seconds: self.seconds(),
            visits: evaluation.visits,
            violation_rate: evaluation.violation_rate,
            success_rate: evaluation.success_rate,
            stage: self.history.furthest_stage,
            diagnostics: self.history.diagnostics,
        };
        self.history.curve.push(point.clone());
        if let Some(visits) = self.config().stop.visits
            && self.history.keeper.newest_reaches(visits, &self.trainee, &mut self.product)?
        {
            self.stop(StopReason::Score);
        }
        self.notify(Event::Evaluated(&point))
    }

    /// The first reason to stop stands.
    fn stop(&mut self, reason: StopReason) {
        if self.status.is_running() {
            self.status = Status::Stopped(reason);
        }
    }

    fn notify(&mut self, event: Event<'_>) -> Result<(), TrainError> {
        let mut observers = std::mem::take(&mut self.observers);
        let answers = observers
            .iter_mut()
            .try_fold(false, |stop, observer| Ok(observer.observe(event, self)?.is_break() || stop));
        self.observers = observers;
        if answers.map_err(TrainError::Observer)? && !matches!(event, Event::Stopped | Event::Finished(_)) {
            self.stop(StopReason::Request);
        }
        Ok(())
    }
}
