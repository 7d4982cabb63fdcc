//! One run of a sweep: what it is, and taking it as far as it goes.

use std::fmt;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::folder::{Record, Score};
use super::task::SweepTask;
use crate::agent::{Config, Event, StopReason, TiLoIL};
use crate::env::EnvError;
use crate::observe::{FolderError, RunFolder};
use crate::product::ProductMdp;

/// A part of a run's name stays well within what file systems allow.
const MAX_NAME_BYTES: usize = 160;

/// Says whether training should stop.
pub(super) type Stop = Arc<dyn Fn() -> bool + Send + Sync>;

/// One way to train, which is tried with several seeds.
#[derive(Clone)]
pub(super) struct Arm {
    pub config: Config,
    pub variant: Option<String>,
    /// The `key=value` of each setting that varies.
    pub varied: Vec<String>,
    pub demonstrations: usize,
}

/// One task, method, set of settings, number of demonstrations and seed.
pub struct Run {
    name: String,
    pub(super) task: Arc<SweepTask>,
    pub(super) arm: Arc<Arm>,
    pub(super) seed: u64,
}

/// What became of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum End {
    /// It was complete already.
    Skipped,
    /// It is complete now.
    Finished {
        /// The kept policy's mean visits per episode.
        score: f64,
        /// The step from which it was taken up, or 0.
        resumed_at: u64,
    },
    /// It was asked to stop, and will go on from its checkpoint.
    Cut,
    /// Another process is working on it.
    Busy,
    /// An error or a panic ended it, with this message. It will be tried again.
    Failed(String),
}

impl Arm {
    pub fn method(&self) -> String {
        json!(self.config.method).as_str().unwrap_or_default().to_owned()
    }

    pub fn label(&self, with_method: bool, with_count: bool) -> String {
        let plural = if self.demonstrations == 1 { "" } else { "s" };
        let count = with_count.then(|| format!("{} demo{plural}", self.demonstrations));
        let parts: Vec<_> = self.changes().chain(count).collect();
        let is_named = self.variant.as_ref() == Some(&self.method());
        let method = ((with_method && !is_named) || parts.is_empty()).then(|| self.method());
        method.into_iter().chain(parts).collect::<Vec<_>>().join(", ")
    }

    fn changes(&self) -> impl Iterator<Item = String> {
        self.variant.iter().chain(&self.varied).cloned()
    }
}

impl Run {
    pub(super) fn new(task: Arc<SweepTask>, arm: Arc<Arm>, seed: u64) -> Self {
        let count = format!("demos={}", arm.demonstrations);
        let parts: Vec<_> = [arm.method()].into_iter().chain(arm.changes()).chain([count]).collect();
        let name = format!("{}/{}/seed-{seed}", file_name(&task.name), file_name(&parts.join(",")));
        Self { name, task, arm, seed }
    }

    /// The run's folder below the sweep's `runs`. It stays the same when the sweep grows.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The run's settings.
    pub fn config(&self) -> Config {
        self.arm.config.clone().with_seed(self.seed)
    }

    /// All that decides the result, which the number of threads does not.
    pub(super) fn definition(&self) -> Value {
        // By way of text, an `f32` stays 0.85 and does not become 0.8500000238418579.
        let settings = serde_json::to_string(&Config { threads: 1, ..self.config() });
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "task": self.task.definition(self.arm.demonstrations),
            "settings": settings.and_then(|text| serde_json::from_str::<Value>(&text)).ok(),
        })
    }

    pub(super) fn advance(&self, sweep_folder: &Path, stop: &Stop) -> End {
        let record = Record::new(sweep_folder, &self.name);
        let message = match panic::catch_unwind(AssertUnwindSafe(|| self.train(&record, stop.clone()))) {
            Ok(Ok(end)) => return end,
            Ok(Err(error)) if matches!(error.downcast_ref(), Some(FolderError::Busy { .. })) => {
                return End::Busy;
            }
            // Slurm signals a job's every process, which may end a simulator before its run.
            Ok(Err(_)) if stop() => return End::Cut,
            Ok(Err(error)) => error.to_string(),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                format!("it panicked: {}", text.or(panic.downcast_ref().copied()).unwrap_or("no message"))
            }
        };
        match record.fail(&message) {
            Ok(()) => End::Failed(message),
            Err(error) => End::Failed(format!("{message}; then {error}")),
        }
    }

    fn train(&self, record: &Record, stop: Stop) -> Result<End, EnvError> {
        if record.is_complete() {
            return Ok(End::Skipped);
        }
        if stop() {
            return Ok(End::Cut);
        }
        record.begin(&self.definition())?;
        let (task, environment) = (&self.task, (self.task.environment)()?);
        let (agent, folder) = match RunFolder::open(record.path()) {
            Err(FolderError::NoRun { path }) => {
                let product = ProductMdp::new(environment, task.objective.clone())?;
                let demonstrations = task.demonstrations(self.arm.demonstrations, self.seed)?;
                let folder =
                    RunFolder::new(path).with_note("demonstrations", self.arm.demonstrations.to_string());
                (TiLoIL::new(product, &demonstrations, self.config())?, task.note_in(folder))
            }
            opened => {
                let folder = opened?;
                (folder.checkpoint()?.resume(environment)?, folder)
            }
        };
        let resumed_at = agent.steps();
        let mut agent = folder.record(agent)?.with_observer(move |_: Event<'_>, _: &TiLoIL| match stop() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        let outcome = agent.train()?;
        if outcome.stop == StopReason::Request {
            return Ok(End::Cut);
        }

        let (kept, last_policy) = (&outcome.verdict.episodes, agent.current_policy());
        let last = last_policy.evaluate(&mut agent.into_product(), kept.episodes, kept.horizon, self.seed)?;
        record.complete(&Score {
            visits: kept.visits,
            violation_rate: kept.violation_rate,
            last_visits: last.visits,
            steps: outcome.steps,
            seconds: outcome.seconds,
            curve: outcome.curve.iter().map(|point| [point.step as f64, point.visits]).collect(),
        })?;
        Ok(End::Finished { score: kept.visits, resumed_at })
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skipped => write!(f, "done before"),
            Self::Finished { score, resumed_at: 0 } => write!(f, "{score:.2} visits"),
            Self::Finished { score, resumed_at } => {
                write!(f, "{score:.2} visits, resumed at step {resumed_at}")
            }
            Self::Cut => write!(f, "stopped"),
            Self::Busy => write!(f, "left to another process"),
            Self::Failed(message) => write!(f, "failed: {message}"),
        }
    }
}

/// `text` as one harmless part of a path. If that loses anything, a checksum keeps it apart from others.
fn file_name(text: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.,=".contains(character);
    let characters = text.trim_matches(['.', '-']).chars().take(MAX_NAME_BYTES);
    let name: String =
        characters.map(|character| if is_plain(character) { character } else { '_' }).collect();
    if name == text && !name.is_empty() {
        name
    } else {
        format!("{name}_{:08x}", crc32fast::hash(text.as_bytes()))
    }
}
