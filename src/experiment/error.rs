use std::path::PathBuf;

use crate::storage::FileError;

/// Why a sweep could not start, or its report not be made. A run that fails is no such error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum SweepError {
    /// The folder holds a run that the sweep now defines differently.
    #[error(
        "the run in {} was made with `{key}` = {was}, but the sweep now has {now}; \
         undo the change, or give the changed sweep another folder",
        path.display()
    )]
    Changed { path: PathBuf, key: String, was: String, now: String },
    /// A new sweep would overwrite a file.
    #[error("{} exists already and belongs to no sweep; give the sweep another folder", path.display())]
    Taken { path: PathBuf },
    /// The folder holds no sweep.
    #[error("there is no sweep in {}", path.display())]
    NoSweep { path: PathBuf },
    /// No run has this name.
    #[error("the sweep has no run named {name:?}")]
    UnknownRun { name: String },
    /// Slurm's `sbatch` could not be started, or refused the job.
    #[error("`sbatch` did not submit {}: {cause}", script.display())]
    Slurm { script: PathBuf, cause: String },
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}
