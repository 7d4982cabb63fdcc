//! The one place that knows where an environment comes from.

use clap::Args;
use tiloil::env::Simulator;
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

#[derive(Args)]
#[group(id = GROUP, multiple = false)]
pub struct Choice {
    /// A built-in task, from `tiloil tasks`
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
}

pub enum Source {
    Task(&'static Task),
}

impl Choice {
    pub fn optional(&self) -> Result<Option<Source>> {
        Ok(self.task.as_deref().map(tasks::find).transpose()?.map(Source::Task))
    }

    pub fn required(&self) -> Result<Source> {
        Ok(self.optional()?.ok_or("no environment was chosen")?)
    }
}

impl Source {
    /// The environment of an earlier run.
    pub fn of(folder: &RunFolder) -> Result<Self> {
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
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Task(task) => task.name,
        }
    }

    pub fn simulator(&self) -> Result<Simulator> {
        match self {
            Self::Task(task) => Ok(task.simulator()),
        }
    }

    pub fn scene(&self) -> Result<Scene> {
        match self {
            Self::Task(task) => Ok(task.scene()),
        }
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
        let recorded = self.task().map(|task| task.demonstrations(DEMONSTRATIONS, seed));
        Ok(recorded.transpose()?.unwrap_or_default())
    }

    /// Only a built-in task brings a formula, a step budget and demonstrations.
    fn task(&self) -> Option<&'static Task> {
        match self {
            Self::Task(task) => Some(task),
        }
    }
}
