use std::sync::Arc;

use serde_json::{Value, json};

use crate::demos::Demonstrations;
use crate::env::{EnvError, Simulator};
use crate::observe::RunFolder;
use crate::product::Objective;
use crate::tasks::Task;

/// What a built-in task gets unless the sweep says otherwise: as many as the paper uses.
const DEMONSTRATIONS: usize = 5;

/// A task of your own, which a sweep's file can then name beside the built-in ones.
#[derive(Clone)]
pub struct SweepTask {
    pub(super) name: String,
    pub(super) objective: Objective,
    pub(super) environment: Arc<dyn Fn() -> Result<Simulator, EnvError> + Send + Sync>,
    pub(super) steps: Option<u64>,
    pub(super) reference: Option<f64>,
    source: Source,
}

/// Where demonstrations come from.
#[derive(Clone)]
enum Source {
    BuiltIn(&'static Task),
    /// The checksums are those of the first 0, 1, 2 and so on episodes.
    Given {
        demonstrations: Arc<Demonstrations>,
        checksums: Vec<u32>,
    },
}

impl SweepTask {
    /// A task without demonstrations. Each run calls `environment` once, on the run's own thread.
    pub fn new<E: Into<Simulator>>(
        name: impl Into<String>,
        objective: impl Into<Objective>,
        environment: impl Fn() -> Result<E, EnvError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            objective: objective.into(),
            environment: Arc::new(move || environment().map(Into::into)),
            steps: None,
            reference: None,
            source: Source::given(Demonstrations::default()),
        }
    }

    /// Sets the demonstrations. A run that is to have fewer gets the first ones.
    pub fn with_demonstrations(self, demonstrations: Demonstrations) -> Self {
        Self { source: Source::given(demonstrations), ..self }
    }

    /// Sets the score that counts as 1 when tasks are pooled, such as the most visits possible.
    ///
    /// Without a positive one, the report takes the score of the task's best run.
    pub fn with_reference(self, visits: f64) -> Self {
        Self { reference: Some(visits).filter(|visits| visits.is_finite() && *visits > 0.0), ..self }
    }

    pub(super) fn built_in(task: &'static Task) -> Self {
        let plain = Self::new(task.name, task.formula, || Ok(task.simulator()?));
        Self {
            steps: Some(task.steps as u64),
            reference: task.best_known,
            source: Source::BuiltIn(task),
            ..plain
        }
    }

    /// How many demonstrations there are, unless any number can be recorded.
    pub(super) fn available(&self) -> Option<usize> {
        match &self.source {
            Source::BuiltIn(_) => None,
            Source::Given { demonstrations, .. } => Some(demonstrations.episodes().len()),
        }
    }

    pub(super) fn usual_count(&self) -> usize {
        self.available().unwrap_or(DEMONSTRATIONS)
    }

    pub(super) fn demonstrations(&self, count: usize, seed: u64) -> Result<Demonstrations, EnvError> {
        Ok(match &self.source {
            Source::BuiltIn(task) => task.demonstrations(count, seed)?,
            Source::Given { demonstrations, .. } => {
                let episodes = demonstrations.episodes().iter().take(count);
                Demonstrations::new(episodes.map(|episode| episode.states().map(<[f32]>::to_vec)))?
            }
        })
    }

    /// All that can be known of the task without running it.
    pub(super) fn definition(&self, count: usize) -> Value {
        let checksum = match &self.source {
            Source::BuiltIn(_) => None,
            Source::Given { checksums, .. } => checksums.get(count),
        };
        json!({ "objective": self.objective_text(), "demonstrations_checksum": checksum })
    }

    /// The note `task` lets the command line find a built-in task again.
    pub(super) fn note_in(&self, folder: RunFolder) -> RunFolder {
        let key = if matches!(self.source, Source::BuiltIn(_)) { "task" } else { "environment" };
        folder.with_note(key, &self.name).with_note("objective", self.objective_text())
    }

    fn objective_text(&self) -> String {
        match &self.objective {
            Objective::Formula(formula) => formula.clone(),
            Objective::Automaton(ldba) => ldba.to_hoa(),
        }
    }
}

impl Source {
    fn given(demonstrations: Demonstrations) -> Self {
        let (mut hasher, mut checksums) = (crc32fast::Hasher::new(), vec![0]);
        for episode in demonstrations.episodes() {
            hasher.update(&(episode.states().len() as u64).to_le_bytes());
            episode.states().flatten().for_each(|number| hasher.update(&number.to_le_bytes()));
            checksums.push(hasher.clone().finalize());
        }
        Self::Given { demonstrations: Arc::new(demonstrations), checksums }
    }
}
