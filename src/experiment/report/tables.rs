//! What the tables hold.

use super::results::{Results, TaskResults};
use super::table::{Cell, Table};
use crate::experiment::folder::{Score, State};
use crate::experiment::statistics::{
    RESAMPLES, bootstrap, deviation, interquartile_mean, mean, probability_of_improvement,
};

/// With fewer runs on a task, resampling says too little to name a winner.
const MIN_RUNS: usize = 3;

/// One task, or all of them pooled.
struct Scope<'a> {
    name: &'a str,
    tasks: &'a [TaskResults],
}

impl<'a> Scope<'a> {
    fn all(results: &'a Results) -> impl Iterator<Item = Self> {
        let pooled = (results.tasks.len() > 1).then_some(Self { name: "all tasks", tasks: &results.tasks });
        let single = |task: &'a TaskResults| Self { name: &task.name, tasks: std::slice::from_ref(task) };
        results.tasks.iter().map(single).chain(pooled)
    }

    /// The arms that have a run on every task.
    fn arms(&self) -> impl Iterator<Item = usize> {
        let candidates = self.tasks.iter().take(1).flat_map(|task| task.ended.keys().copied());
        candidates.filter(|arm| self.tasks.iter().all(|task| task.ended.contains_key(arm)))
    }

    /// An arm's visits, task by task. Leaving out a failed run would flatter the arm, so it has none.
    fn strata(&self, results: &Results, arm: usize, visits: fn(&Score) -> f64) -> Vec<Vec<f64>> {
        let stratum = |task: &TaskResults| {
            let unit = if self.tasks.len() > 1 { task.reference } else { 1.0 };
            results.ended(task, arm).into_iter().map(|run| run.map_or(0.0, visits) / unit).collect()
        };
        self.tasks.iter().map(stratum).collect()
    }
}

pub(super) fn scores(results: &Results) -> Table {
    let mut note = "A score is the kept policy's mean accepting visits per fresh episode. IQM is the \
                    interquartile mean, and brackets hold 95% bootstrap intervals."
        .to_owned();
    if results.tasks.len() > 1 {
        let unit = |task: &TaskResults| {
            let origin = if task.is_reference_known { "" } else { ", its best run" };
            format!("{} ({:.2}{origin})", task.name, task.reference)
        };
        let units: Vec<_> = results.tasks.iter().map(unit).collect();
        note += &format!(" Over all tasks, scores are shares of a reference: {}.", units.join(", "));
    }
    let columns =
        &["Task", "Arm", "Runs", "Mean", "IQM", "Scored 0", "Failed", "Violation rate", "Last policy"];
    let mut rows = Vec::new();
    for scope in Scope::all(results) {
        for arm in scope.arms() {
            let strata = scope.strata(results, arm, |score| score.visits);
            let scores = strata.concat();
            let complete = scope.tasks.iter().flat_map(|task| results.ended(task, arm)).flatten();
            let violations: Vec<_> = complete.map(|score| score.violation_rate).collect();
            rows.push(vec![
                scope.name.into(),
                results.arms[arm].as_str().into(),
                Cell::Count(scores.len() as u64),
                Cell::Spread(mean(&scores), deviation(&scores)),
                Cell::Interval(bootstrap(&strata, RESAMPLES, |strata| interquartile_mean(&strata.concat()))),
                Cell::Count(scores.iter().filter(|&&score| score == 0.0).count() as u64),
                Cell::Count((scores.len() - violations.len()) as u64),
                if violations.is_empty() { Cell::Empty } else { Cell::Share(mean(&violations)) },
                Cell::Number(mean(&scope.strata(results, arm, |score| score.last_visits).concat())),
            ]);
        }
    }
    Table { title: "Scores", note, columns, rows }
}

pub(super) fn comparisons(results: &Results) -> Table {
    let note = "The probability that a run of the first arm scores more than a run of its rival; a tie \
                counts one half. An arm is better only if the whole interval lies on its side of 0.5.";
    let mut rows = Vec::new();
    for scope in Scope::all(results) {
        let mut arms = scope.arms();
        let Some(first) = arms.next() else { continue };
        for rival in arms {
            let strata = [first, rival].map(|arm| scope.strata(results, arm, |score| score.visits)).concat();
            let chance = bootstrap(&strata, RESAMPLES, |strata| {
                let (ours, theirs) = strata.split_at(scope.tasks.len());
                probability_of_improvement(ours, theirs)
            });
            let [first, rival] = [first, rival].map(|arm| results.arms[arm].as_str());
            let better = match chance {
                _ if strata.iter().any(|runs| runs.len() < MIN_RUNS) => "too few runs",
                _ if chance.low > 0.5 => first,
                _ if chance.high < 0.5 => rival,
                _ => "undecided",
            };
            rows.push(vec![
                scope.name.into(),
                first.into(),
                rival.into(),
                Cell::Interval(chance),
                better.into(),
            ]);
        }
    }
    let columns = &["Task", "Arm", "Rival", "Probability", "Better"];
    Table { title: "Probability of improvement", note: note.to_owned(), columns, rows }
}

pub(super) fn runs(results: &Results) -> Table {
    let columns = &[
        "Task",
        "Arm",
        "Method",
        "Demos",
        "Seed",
        "Status",
        "Score",
        "Violation rate",
        "Last policy",
        "Steps",
        "Seconds",
    ];
    let mut rows = Vec::new();
    for (run, state) in &results.runs {
        let mut row = [&run.task, &run.arm, &run.method].map(|text| text.as_str().into()).to_vec();
        row.extend([Cell::Count(run.demonstrations as u64), Cell::Count(run.seed)]);
        match state {
            State::Unfinished => row.push("unfinished".into()),
            State::Failed(message) => row.push(Cell::Text(format!("failed: {}", message.trim()))),
            State::Complete(score) => row.extend([
                "complete".into(),
                Cell::Number(score.visits),
                Cell::Share(score.violation_rate),
                Cell::Number(score.last_visits),
                Cell::Count(score.steps),
                Cell::Number(score.seconds),
            ]),
        }
        row.resize(columns.len(), Cell::Empty);
        rows.push(row);
    }
    let note = "Each run has a folder below runs, with its policy, settings and logs.";
    Table { title: "Runs", note: note.to_owned(), columns, rows }
}
