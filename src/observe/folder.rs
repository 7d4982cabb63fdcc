//! One folder for everything that a run leaves behind.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::file::{self, unwritable};
use super::{Checkpoints, CsvLog, Page, Summary, TensorBoardLog};
use crate::agent::checkpoint::Checkpoint;
use crate::agent::{Config, Event, Observer, ObserverError, SettingsError, TiLoIL};
use crate::policy::Policy;
use crate::storage::{Fault, FileError, at_path};

const CHECKPOINT: &str = "checkpoint.tiloil";
const POLICY: &str = "policy.safetensors";
const SETTINGS: &str = "settings.toml";
const RESULT: &str = "result.json";
const LOG: &str = "log.csv";
const PAGE: &str = "report.html";
/// These two come before the first checkpoint, so they alone do not make a run.
const NOTES: &str = "tiloil-notes.json";
const LOCK: &str = ".tiloil-lock";

/// A run's policy, checkpoint, settings, logs and page. The folder can be moved or copied.
#[derive(Clone, Debug)]
pub struct RunFolder {
    path: PathBuf,
    notes: BTreeMap<String, String>,
    is_new: bool,
    checkpoint_interval: Option<Duration>,
}

/// A run's folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum FolderError {
    /// A new run would overwrite a file.
    #[error("{} exists already; give the new run another folder, or resume the old one", path.display())]
    Taken { path: PathBuf },
    /// Another run is writing to the folder.
    #[error("{} is in use by a run that is still going on", path.display())]
    Busy { path: PathBuf },
    /// The folder holds no run.
    #[error("there is no run in {}", path.display())]
    NoRun { path: PathBuf },
    /// The run has not stopped yet, or was killed.
    #[error("the run in {} has no policy yet; let it finish, or resume it", path.display())]
    Unfinished { path: PathBuf },
    /// The settings cannot be read.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// Another file cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

impl RunFolder {
    /// The folder for a new run. It may exist, as long as the run would overwrite nothing in it.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), notes: BTreeMap::new(), is_new: true, checkpoint_interval: None }
    }

    /// Makes a new folder: for the stem `runs/room`, the first of `runs/room-1`, `runs/room-2` and
    /// so on that does not exist.
    pub fn numbered(stem: impl AsRef<Path>) -> Result<Self, FolderError> {
        let stem = stem.as_ref();
        if let Some(parent) = stem.parent() {
            fs::create_dir_all(parent).map_err(unwritable(parent))?;
        }
        let mut number = 0_u64;
        loop {
            number += 1;
            let mut path = stem.as_os_str().to_owned();
            path.push(format!("-{number}"));
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Self::new(path)),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(unwritable(path.as_ref())(cause).into()),
            }
        }
    }

    /// The folder of an earlier run, to resume it or to use its policy.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, FolderError> {
        let folder = Self::new(path);
        if !folder.has(CHECKPOINT) && !folder.has(POLICY) {
            return Err(FolderError::NoRun { path: folder.path });
        }
        let notes = at_path(&folder.path.join(NOTES), |path| {
            serde_json::from_slice(&fs::read(path).map_err(Fault::Read)?).map_err(Fault::invalid)
        })?;
        Ok(Self { notes, is_new: false, ..folder })
    }

    /// Adds a fact about the run, such as its formula. It is kept in the folder and shown on the page.
    pub fn with_note(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.notes.insert(name.into(), text.into());
        self
    }

    /// Sets the time between checkpoints. See [`Checkpoints`] for the default.
    pub fn with_checkpoints_every(self, interval: Duration) -> Self {
        Self { checkpoint_interval: Some(interval), ..self }
    }

    /// Saves `agent` as it is, so that it can be resumed from now on, and attaches the observers
    /// that fill the folder. No other run can use the folder until the agent is dropped.
    pub fn record(&self, agent: TiLoIL) -> Result<TiLoIL, FolderError> {
        if self.path.is_file() {
            return Err(FolderError::Taken { path: self.path.clone() });
        }
        fs::create_dir_all(&self.path).map_err(unwritable(&self.path))?;
        let lock = self.lock()?;
        let files = [CHECKPOINT, POLICY, SETTINGS, RESULT, LOG, PAGE, TensorBoardLog::FILE];
        if let Some(name) = files.iter().find(|name| self.is_new && self.has(name)) {
            return Err(FolderError::Taken { path: self.path.join(name) });
        }
        file::replace(&self.path.join(NOTES), &format!("{:#}\n", serde_json::json!(self.notes)))?;
        agent.save_checkpoint(self.path.join(CHECKPOINT))?;
        file::replace(&self.path.join(SETTINGS), &agent.config().to_toml())?;

        let mut checkpoints = Checkpoints::new(self.path.join(CHECKPOINT));
        if let Some(interval) = self.checkpoint_interval {
            checkpoints = checkpoints.every(interval);
        }
        let title = self.path.file_name().map_or("Run".into(), |name| name.to_string_lossy());
        let page = Page::new(self.page(), title);
        Ok(agent
            .with_observer(checkpoints)
            .with_observer(Results { folder: self.path.clone(), _lock: lock })
            .with_observer(CsvLog::new(self.path.join(LOG)))
            .with_observer(TensorBoardLog::new(&self.path))
            .with_observer(self.notes.iter().fold(page, |page, (name, text)| page.with_note(name, text))))
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the page is, once the run has a result.
    pub fn page(&self) -> PathBuf {
        self.path.join(PAGE)
    }

    /// The note of this name.
    pub fn note(&self, name: &str) -> Option<&str> {
        self.notes.get(name).map(String::as_str)
    }

    /// The settings as used.
    pub fn settings(&self) -> Result<Config, FolderError> {
        Ok(Config::default().with_file(self.path.join(SETTINGS))?)
    }

    /// The policy that was kept when the run last stopped.
    pub fn policy(&self) -> Result<Policy, FolderError> {
        if !self.has(POLICY) {
            return Err(FolderError::Unfinished { path: self.path.clone() });
        }
        Ok(Policy::load(self.path.join(POLICY))?)
    }

    /// The latest checkpoint. To go on, resume it and [`record`](Self::record) the agent.
    pub fn checkpoint(&self) -> Result<Checkpoint, FolderError> {
        Ok(Checkpoint::load(self.path.join(CHECKPOINT))?)
    }

    fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    /// The system releases the lock however the process ends.
    fn lock(&self) -> Result<File, FolderError> {
        let path = self.path.join(LOCK);
        let file = File::create(&path).map_err(unwritable(&path))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(FolderError::Busy { path: self.path.clone() }),
            // Some cluster file systems have no locks, and runs must work there too.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
        }
    }
}

/// Writes the policy and its scores.
struct Results {
    folder: PathBuf,
    _lock: File,
}

impl Observer for Results {
    fn observe(&mut self, event: Event<'_>, _: &TiLoIL) -> Result<ControlFlow<()>, ObserverError> {
        if let Event::Finished(outcome) = event {
            outcome.policy.save(self.folder.join(POLICY))?;
            let json = serde_json::to_string_pretty(&Summary::from(outcome))?;
            file::replace(&self.folder.join(RESULT), &(json + "\n"))?;
        }
        Ok(ControlFlow::Continue(()))
    }
}
