use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::error::listed;

/// What was read, and how it was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Account {
    /// The files and folders, in the order of their episodes.
    pub sources: Vec<Source>,
    /// What was left unread in a folder.
    #[serde(serialize_with = "paths_as_text")]
    pub skipped: Vec<PathBuf>,
}

/// A file, or those files of a folder that were all read in the same way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// The file or folder.
    #[serde(serialize_with = "path_as_text")]
    pub path: PathBuf,
    /// Its format.
    pub format: Format,
    /// How many states each episode has.
    pub lengths: Vec<usize>,
    /// How many numbers make a state.
    pub width: usize,
    /// The columns that make a state, in order.
    pub state: Vec<String>,
    /// The other columns.
    pub dropped: Vec<Dropped>,
    /// Choices that a person should check.
    pub notes: Vec<String>,
}

/// A column that is no part of the state.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Dropped {
    /// Its name in the file.
    pub column: String,
    /// What it was taken for, such as `"episode"` or `"text"`.
    pub reason: &'static str,
}

/// A way to store demonstrations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A text table, with any separator.
    Csv,
    /// JSON Lines, or one JSON list.
    Json,
    /// One NumPy array.
    Npy,
    /// An archive of NumPy arrays, such as the `imitation` library once wrote.
    Npz,
    /// An HDF5 file.
    Hdf5,
    /// An Arrow IPC file or stream.
    Arrow,
    /// A Parquet file.
    Parquet,
    /// A folder saved by Hugging Face `datasets`, such as the `imitation` library now writes.
    HuggingFace,
    /// A Minari dataset's folder.
    Minari,
    /// A LeRobot dataset's folder.
    LeRobot,
}

impl Account {
    /// Adds a source, or extends the last one if the two differ only in their episodes.
    pub(super) fn add(&mut self, source: Source) {
        let alike = |last: &&mut Source| {
            (&last.path, last.format, &last.state, &last.dropped)
                == (&source.path, source.format, &source.state, &source.dropped)
        };
        let Some(last) = self.sources.last_mut().filter(alike) else { return self.sources.push(source) };
        last.lengths.extend(source.lengths);
        for note in source.notes {
            if !last.notes.contains(&note) {
                last.notes.push(note);
            }
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Csv => "CSV",
            Self::Json => "JSON",
            Self::Npy => ".npy",
            Self::Npz => ".npz",
            Self::Hdf5 => "HDF5",
            Self::Arrow => "Arrow",
            Self::Parquet => "Parquet",
            Self::HuggingFace => "Hugging Face datasets",
            Self::Minari => "Minari",
            Self::LeRobot => "LeRobot",
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({})", self.path.display(), self.format)?;
        let shortest = self.lengths.iter().min().unwrap_or(&0);
        let longest = self.lengths.iter().max().unwrap_or(&0);
        write!(f, "  episodes: {}, of length {shortest}", self.lengths.len())?;
        if longest > shortest {
            write!(f, " to {longest}")?;
        }
        write!(f, "\n  state:    {} (width {})", listed(&self.state), self.width)?;
        for (place, Dropped { column, reason }) in self.dropped.iter().enumerate() {
            write!(f, "{}{column:?} ({reason})", if place == 0 { "\n  dropped:  " } else { ", " })?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n  note:     {note}"))
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.sources.iter().map(Source::to_string).collect();
        if !self.skipped.is_empty() {
            let paths: Vec<_> = self.skipped.iter().map(|path| path.to_string_lossy()).collect();
            lines.push(format!("skipped: {}", listed(&paths)));
        }
        f.write_str(&lines.join("\n"))
    }
}

// Serde refuses a path that is not UTF-8.
fn path_as_text<S: Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

fn paths_as_text<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}
