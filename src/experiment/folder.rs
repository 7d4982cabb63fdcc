//! What a sweep keeps on disk.
//!
//! A run's state lies in its own folder alone, so that processes on many machines share no file.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Report, Sweep, SweepError};
use crate::observe::RunFolder;
use crate::observe::file::{replace, unwritable};
use crate::storage::{Fault, FileError, at_path};

const INDEX: &str = "sweep.json";
pub(super) const COPY: &str = "sweep.used.toml";
const RUNS: &str = "runs";
const DEFINITION: &str = "definition.json";
const SCORE: &str = "score.json";
const FAILURE: &str = "failure.txt";

/// What a report needs to know of a run before looking at its folder.
#[derive(Serialize, Deserialize)]
pub(super) struct Listing {
    pub name: String,
    pub task: String,
    pub reference: Option<f64>,
    pub arm: String,
    pub method: String,
    pub demonstrations: usize,
    pub seed: u64,
}

/// The result of a complete run.
#[derive(Serialize, Deserialize)]
pub(super) struct Score {
    pub visits: f64,
    pub violation_rate: f64,
    /// The visits of the last policy, which need not be the kept one.
    pub last_visits: f64,
    pub steps: u64,
    pub seconds: f64,
    /// Visits against steps.
    pub curve: Vec<[f64; 2]>,
}

pub(super) enum State {
    Complete(Score),
    Failed(String),
    Unfinished,
}

/// Makes `folder` the sweep's, unless it holds a run that the sweep defines differently.
pub(super) fn prepare(folder: &Path, sweep: &Sweep) -> Result<(), SweepError> {
    if read_json::<Vec<Listing>>(&folder.join(INDEX))?.is_none()
        && let Some(path) = Report::FILES.iter().map(|name| folder.join(name)).find(|path| path.exists())
    {
        return Err(SweepError::Taken { path });
    }
    sweep.runs().iter().try_for_each(|run| Record::new(folder, run.name()).check(&run.definition()))?;
    let listings = sweep.runs().iter().zip(sweep.labels()).map(|(run, arm)| Listing {
        name: run.name().to_owned(),
        task: run.task.name.clone(),
        reference: run.task.reference,
        arm,
        method: run.arm.method(),
        demonstrations: run.arm.demonstrations,
        seed: run.seed,
    });
    fs::create_dir_all(folder).map_err(unwritable(folder))?;
    write_json(&folder.join(INDEX), &listings.collect::<Vec<_>>())?;
    Ok(replace(&folder.join(COPY), &sweep.text)?)
}

/// The runs of the sweep that last used `folder`.
pub(super) fn listings(folder: &Path) -> Result<Vec<Listing>, SweepError> {
    read_json(&folder.join(INDEX))?.ok_or_else(|| SweepError::NoSweep { path: folder.to_owned() })
}

/// The files that a sweep adds to a run's folder.
pub(super) struct Record(PathBuf);

impl Record {
    pub fn new(sweep_folder: &Path, name: &str) -> Self {
        Self(sweep_folder.join(RUNS).join(name))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_complete(&self) -> bool {
        self.0.join(SCORE).exists()
    }

    pub fn state(&self) -> Result<State, FileError> {
        Ok(match read_json(&self.0.join(SCORE))? {
            Some(score) => State::Complete(score),
            None => read(&self.0.join(FAILURE))?.map_or(State::Unfinished, State::Failed),
        })
    }

    /// A run that failed before its first checkpoint has nothing to mix, so it may change.
    pub fn check(&self, now: &Value) -> Result<(), SweepError> {
        if !self.is_complete() && RunFolder::open(&self.0).is_err() {
            return Ok(());
        }
        let was = read_json(&self.0.join(DEFINITION))?;
        match difference("", &was.ok_or_else(|| SweepError::Taken { path: self.0.clone() })?, now) {
            Some([key, was, now]) => Err(SweepError::Changed { path: self.0.clone(), key, was, now }),
            None => Ok(()),
        }
    }

    pub fn begin(&self, definition: &Value) -> Result<(), SweepError> {
        // Another process may have begun the run differently since the sweep was checked.
        self.check(definition)?;
        fs::create_dir_all(&self.0).map_err(unwritable(&self.0))?;
        let failure = self.0.join(FAILURE);
        if failure.exists() {
            fs::remove_file(&failure).map_err(unwritable(&failure))?;
        }
        Ok(write_json(&self.0.join(DEFINITION), definition)?)
    }

    pub fn complete(&self, score: &Score) -> Result<(), FileError> {
        write_json(&self.0.join(SCORE), score)
    }

    pub fn fail(&self, message: &str) -> Result<(), FileError> {
        replace(&self.0.join(FAILURE), &format!("{message}\n"))
    }
}

/// The first key under which two trees differ, and what each has there.
fn difference(key: &str, was: &Value, now: &Value) -> Option<[String; 3]> {
    let (Some(old), Some(new)) = (was.as_object(), now.as_object()) else {
        let key = key.trim_start_matches(".settings").trim_start_matches('.');
        return (was != now).then(|| [key.to_owned(), was.to_string(), now.to_string()]);
    };
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    names.into_iter().find_map(|name| difference(&format!("{key}.{name}"), &was[name], &now[name]))
}

fn read(path: &Path) -> Result<Option<String>, FileError> {
    at_path(path, |path| match fs::read_to_string(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).map_err(Fault::Read),
    })
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, FileError> {
    let parse = |text: String| at_path(path, |_| serde_json::from_str(&text).map_err(Fault::invalid));
    read(path)?.map(parse).transpose()
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    replace(path, &format!("{}\n", json!(value)))
}
