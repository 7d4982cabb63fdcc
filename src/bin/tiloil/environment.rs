//! The one place that knows where an environment comes from.

use std::borrow::Cow;
use std::path::{self, Path, PathBuf};

use clap::Args;
use tiloil::env::Simulator;
use tiloil::gym::{Gym, Python};
use tiloil::observe::RunFolder;
use tiloil::plot::Scene;
use tiloil::product::Objective;
use tiloil::tasks::{self, Task};
use tiloil::{Demonstrations, Ldba, ProductMdp};

use crate::Result;
use crate::arguments::Goal;

/// The id of the group of flags in [`Choice`], for commands that require one of them.
pub const GROUP: &str = "environment";

/// As many as the paper uses.
const DEMONSTRATIONS: usize = 5;

const TASK_NOTE: &str = "task";
const FILE_NOTE: &str = "python";

#[derive(Args)]
#[group(id = GROUP, multiple = false)]
pub struct Choice {
    /// A built-in task, from `tiloil tasks`
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// A Python file that defines make_env(), PROPOSITIONS and label(observation)
    #[arg(long, value_name = "FILE")]
    python: Option<PathBuf>,
}

pub enum Source {
    Task(&'static Task),
    File { path: PathBuf, gym: Gym },
}

impl Choice {
    pub fn optional(&self) -> Result<Option<Source>> {
        if let Some(file) = &self.python {
            return Source::file(file).map(Some);
        }
        Ok(self.task.as_deref().map(tasks::find).transpose()?.map(Source::Task))
    }

    pub fn required(&self) -> Result<Source> {
        Ok(self.optional()?.ok_or("no environment was chosen")?)
    }
}

impl Source {
    fn file(path: &Path) -> Result<Self> {
        Ok(Self::File { gym: Python::from_env()?.with_echo().open(path)?, path: path::absolute(path)? })
    }

    /// The environment of an earlier run.
    pub fn of(folder: &RunFolder) -> Result<Self> {
        if let Some(file) = folder.note(FILE_NOTE) {
            return Self::file(file.as_ref());
        }
        let task = folder.note(TASK_NOTE).ok_or_else(|| {
            let path = folder.path().display();
            format!("the run in {path} was made by a Rust program, and only that has its environment")
        })?;
        Ok(Self::Task(tasks::find(task)?))
    }

    /// Leaves in `folder` what [`Self::of`] needs.
    pub fn note_in(&self, folder: RunFolder) -> RunFolder {
        match self {
            Self::Task(task) => folder.with_note(TASK_NOTE, task.name),
            Self::File { path, .. } => folder.with_note(FILE_NOTE, path.to_string_lossy()),
        }
    }

    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Task(task) => task.name.into(),
            Self::File { path, .. } => path.file_stem().unwrap_or_default().to_string_lossy(),
        }
    }

    pub fn simulator(&self) -> Result<Simulator> {
        match self {
            Self::Task(task) => Ok(task.simulator()?),
            Self::File { gym, .. } => Ok(gym.share().into()),
        }
    }

    /// The environment, if it runs in Python.
    pub fn gym(&self) -> Result<Option<Gym>> {
        match self {
            Self::Task(task) => Ok(task.gym()?),
            Self::File { gym, .. } => Ok(Some(gym.share())),
        }
    }

    pub fn scene(&self) -> Option<Scene> {
        self.task()?.scene()
    }

    /// Joins the environment with the goal that was typed, or else with its own, and names that goal.
    pub fn join(&self, goal: &Goal) -> Result<(ProductMdp, String)> {
        let (objective, name) = match &goal.automaton {
            Some(path) => (Objective::from(Ldba::read_hoa(path)?), path.display().to_string()),
            None => {
                let formula = goal.formula.as_deref().or(self.task().map(|task| task.formula));
                let formula = formula.ok_or("this environment needs --formula or --automaton")?;
                (formula.into(), formula.to_owned())
            }
        };
        Ok((ProductMdp::new(self.simulator()?, objective)?, name))
    }

    pub fn steps(&self) -> Option<u64> {
        self.task().map(|task| task.steps as u64)
    }

    pub fn demonstrations(&self, seed: u64) -> Result<Demonstrations> {
        Ok(match self {
            Self::Task(task) => task.demonstrations(DEMONSTRATIONS, seed)?,
            Self::File { gym, .. } if gym.has_demonstrator() => {
                gym.share().demonstrations(DEMONSTRATIONS, seed)?
            }
            Self::File { .. } => Demonstrations::default(),
        })
    }

    /// Only a built-in task brings a formula, a step budget and a map.
    fn task(&self) -> Option<&'static Task> {
        match self {
            Self::Task(task) => Some(task),
            Self::File { .. } => None,
        }
    }
}
