//! From a file to a list of runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::file::{Entry, Layer, MAX_RUNS, Section, SweepFile};
use super::run::{Arm, Run};
use super::task::SweepTask;
use crate::agent::toml::{Located, line_breaks, plain, read};
use crate::agent::{Config, SettingsError, SettingsProblem};
use crate::tasks;

/// The runs that a sweep's file asks for: tasks x variants x methods x settings x demonstrations x seeds.
pub struct Sweep {
    pub(super) text: String,
    runs: Vec<Run>,
}

impl Sweep {
    /// Reads a sweep's file, which may name built-in tasks and `own` ones. Without `tasks`, it means
    /// all of `own`.
    ///
    /// Spelling is as free as in [`Config::with_file`]. The settings of every run are checked here.
    pub fn read(path: impl AsRef<Path>, own: &[SweepTask]) -> Result<Self, SettingsError> {
        let name = path.as_ref().display().to_string();
        let text = read(path.as_ref()).map_err(|problem| SettingsError { place: name.clone(), problem })?;
        Self::from_toml(&text, own)
            .map_err(|error| SettingsError { place: format!("{name}, {}", error.place), ..error })
    }

    /// [`read`](Self::read) on text.
    ///
    /// ```
    /// let text = "tasks = ['carlo']\ndemonstrations = [1, 5]\nseeds = 3";
    /// let sweep = tiloil::experiment::Sweep::from_toml(text, &[])?;
    /// assert_eq!(sweep.runs().len(), 6);
    /// assert_eq!(sweep.runs()[0].name(), "carlo/tiloil,demos=1/seed-0");
    /// # Ok::<(), tiloil::agent::SettingsError>(())
    /// ```
    pub fn from_toml(text: &str, own: &[SweepTask]) -> Result<Self, SettingsError> {
        let plain = plain(text);
        match SweepFile::parse(&plain).and_then(|file| multiply(&file, own)) {
            Ok(runs) => Ok(Self { text: text.to_owned(), runs }),
            Err((offset, problem)) => {
                Err(SettingsError { place: format!("line {}", 1 + line_breaks(&plain, offset)), problem })
            }
        }
    }

    /// Every run, task by task.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// A label for each run's arm. It leaves out what is the same in all runs of a task, so that an
    /// arm keeps its label across tasks that differ in it.
    pub(super) fn labels(&self) -> impl Iterator<Item = String> {
        let varies = |part: fn(&Arm) -> String| {
            let mut first = BTreeMap::new();
            self.runs
                .iter()
                .any(|run| *first.entry(&run.task.name).or_insert(part(&run.arm)) != part(&run.arm))
        };
        let (methods, counts) = (varies(Arm::method), varies(|arm| arm.demonstrations.to_string()));
        self.runs.iter().map(move |run| run.arm.label(methods, counts))
    }
}

fn multiply(file: &SweepFile<'_>, own: &[SweepTask]) -> Result<Vec<Run>, Located> {
    let no_section = Layer::default();
    let mut variants: Vec<_> = file.variants.iter().map(|(name, layer)| (Some(&name.key), layer)).collect();
    if variants.is_empty() {
        variants.push((None, &no_section));
    }
    let mut runs = Vec::new();
    for (task, section) in chosen_tasks(file, own)? {
        for &(variant, layer) in &variants {
            let layers = [&file.top, section.map_or(&no_section, |(_, layer)| layer), layer];
            let seeds = last(layers, |layer| &layer.seeds).map_or(&[0][..], Vec::as_slice);
            let room = (MAX_RUNS - runs.len()) / seeds.len();
            for arm in arms(&task, variant.cloned(), layers, &file.varied, room)? {
                let arm = Arc::new(arm);
                runs.extend(seeds.iter().map(|&seed| Run::new(task.clone(), arm.clone(), seed)));
            }
        }
    }
    let mut names = BTreeSet::new();
    match runs.iter().find(|run| !names.insert(run.name())) {
        Some(run) => Err((0, SettingsProblem::Syntax(format!("the run {} is asked for twice", run.name())))),
        None => Ok(runs),
    }
}

/// Every way to train on one task under one variant, if there are no more than `room`.
fn arms(
    task: &SweepTask,
    variant: Option<String>,
    layers: [&Layer<'_>; 3],
    varied: &[Vec<Entry<'_>>],
    room: usize,
) -> Result<Vec<Arm>, Located> {
    let methods = last(layers, |layer| &layer.methods);
    let counts = last(layers, |layer| &layer.demonstrations);
    let axes = methods.into_iter().chain(varied).chain(counts);
    if axes.fold(1_usize, |size, axis| size.saturating_mul(axis.len())) > room {
        return Err((0, SettingsProblem::Syntax(format!("the sweep passes the limit of {MAX_RUNS} runs"))));
    }

    let mut config = last(layers, |layer| &layer.preset).cloned().unwrap_or_else(Config::default);
    config.steps = config.steps.or(task.steps);
    layers.iter().flat_map(|layer| &layer.settings).try_for_each(|setting| setting.apply(&mut config))?;
    let mut arms = vec![Arm { config, variant, varied: Vec::new(), demonstrations: task.usual_count() }];
    if let Some(methods) = methods {
        arms = cross(&arms, methods, |arm, method| method.apply(&mut arm.config))?;
    }
    for values in varied {
        arms = cross(&arms, values, |arm, value| {
            arm.varied.push(format!("{}={}", value.key, value.spelling()));
            value.apply(&mut arm.config)
        })?;
    }
    let Some(counts) = counts else { return Ok(arms) };
    cross(&arms, counts, |arm, count| {
        arm.demonstrations = count.get()?;
        match task.available().filter(|&available| available < arm.demonstrations) {
            Some(available) => Err(count.refused(format!("the task {:?} has only {available}", task.name))),
            None => Ok(()),
        }
    })
}

/// Each arm, changed by each value.
fn cross(
    arms: &[Arm],
    values: &[Entry<'_>],
    change: impl Fn(&mut Arm, &Entry<'_>) -> Result<(), Located>,
) -> Result<Vec<Arm>, Located> {
    let pairs = arms.iter().flat_map(|arm| values.iter().map(|value| (arm.clone(), value)));
    pairs.map(|(mut arm, value)| change(&mut arm, value).map(|()| arm)).collect()
}

/// What the last layer that speaks of something says.
fn last<'a, 'b, T>(layers: [&'a Layer<'b>; 3], part: fn(&'a Layer<'b>) -> &'a Option<T>) -> Option<&'a T> {
    layers.into_iter().rev().find_map(|layer| part(layer).as_ref())
}

type Chosen<'a> = (Arc<SweepTask>, Option<&'a Section<'a>>);

/// The tasks to run, each with its section if it has one.
fn chosen_tasks<'a>(file: &'a SweepFile<'a>, own: &[SweepTask]) -> Result<Vec<Chosen<'a>>, Located> {
    let simple = |name: &str| plain(name.trim()).replace(['_', ' '], "-");
    let find =
        |name: &str, entry: &Entry<'_>| match own.iter().find(|task| simple(&task.name) == simple(name)) {
            Some(task) => Ok(task.clone()),
            None => tasks::find(name).map(SweepTask::built_in).map_err(|unknown| entry.refused(unknown)),
        };
    let listed = file.tasks.iter().map(|entry| find(&entry.spelling(), entry));
    let tasks = if file.tasks.is_empty() { own.to_vec() } else { listed.collect::<Result<_, _>>()? };
    if tasks.is_empty() {
        // A misspelled `tasks` is the likelier fault, and makes the better message.
        file.top.settings.iter().try_for_each(|setting| setting.apply(&mut Config::default()))?;
        let advice = "the sweep has no task; begin the file with a line such as tasks = [\"carlo\"]";
        return Err((0, SettingsProblem::Syntax(advice.to_owned())));
    }

    let mut chosen: Vec<Chosen<'a>> = tasks.into_iter().map(|task| (Arc::new(task), None)).collect();
    for section @ (heading, _) in &file.task_sections {
        match chosen.iter_mut().find(|(task, _)| simple(&task.name) == simple(&heading.key)) {
            Some((_, slot @ None)) => *slot = Some(section),
            Some(_) => return Err(heading.refused("this task has a section already")),
            None => return Err(heading.refused("no task of this name is listed in `tasks`")),
        }
    }
    Ok(chosen)
}
