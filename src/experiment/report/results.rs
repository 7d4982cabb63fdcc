//! A sweep's runs, by task and arm.

use std::collections::BTreeMap;
use std::path::Path;

use super::Progress;
use crate::experiment::SweepError;
use crate::experiment::folder::{self, Listing, Record, Score, State};

pub(super) struct Results {
    pub runs: Vec<(Listing, State)>,
    /// In the order of the sweep. The first is the one that the others are compared with.
    pub arms: Vec<String>,
    pub tasks: Vec<TaskResults>,
}

pub(super) struct TaskResults {
    pub name: String,
    /// The visits that count as 1 when tasks are pooled.
    pub reference: f64,
    pub is_reference_known: bool,
    /// For each arm that has any, the places in `runs` of those that are complete or failed.
    pub ended: BTreeMap<usize, Vec<usize>>,
}

impl Results {
    pub fn read(folder: &Path) -> Result<Self, SweepError> {
        let mut results = Self { runs: Vec::new(), arms: Vec::new(), tasks: Vec::new() };
        let mut arm_numbers = BTreeMap::new();
        for listing in folder::listings(folder)? {
            let state = Record::new(folder, &listing.name).state()?;
            let arm = *arm_numbers.entry(listing.arm.clone()).or_insert_with(|| {
                results.arms.push(listing.arm.clone());
                results.arms.len() - 1
            });
            let mut task = results.tasks.pop_if(|task| task.name == listing.task).unwrap_or(TaskResults {
                name: listing.task.clone(),
                reference: listing.reference.unwrap_or(f64::MIN_POSITIVE),
                is_reference_known: listing.reference.is_some(),
                ended: BTreeMap::new(),
            });
            if !matches!(state, State::Unfinished) {
                task.ended.entry(arm).or_default().push(results.runs.len());
            }
            if let (State::Complete(score), None) = (&state, listing.reference) {
                task.reference = task.reference.max(score.visits);
            }
            results.tasks.push(task);
            results.runs.push((listing, state));
        }
        Ok(results)
    }

    /// The runs of an arm on a task that have ended; `None` stands for one that failed.
    pub fn ended(&self, task: &TaskResults, arm: usize) -> Vec<Option<&Score>> {
        let score = |&place: &usize| match &self.runs[place].1 {
            State::Complete(score) => Some(score),
            _ => None,
        };
        task.ended.get(&arm).into_iter().flatten().map(score).collect()
    }

    pub fn progress(&self) -> Progress {
        let count = |test: fn(&State) -> bool| self.runs.iter().filter(|(_, state)| test(state)).count();
        Progress {
            runs: self.runs.len(),
            failed: count(|state| matches!(state, State::Failed(_))),
            unfinished: count(|state| matches!(state, State::Unfinished)),
        }
    }
}
