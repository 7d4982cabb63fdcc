//! Demonstrations from files and folders.

mod account;
mod arrays;
#[cfg(feature = "datasets")]
mod arrow;
mod boundaries;
mod budget;
mod delimited;
mod error;
mod file;
mod folder;
#[cfg(feature = "datasets")]
mod hdf5;
mod json;
mod names;
mod npy;
mod numpy;
mod options;
mod table;
mod text;

use std::path::Path;

use rustc_hash::FxHashMap;

pub use account::{Account, Dropped, Format, Source};
pub use error::{FileError, Place};
pub use options::{Backwards, ReadOptions};

use self::error::listed;
use self::folder::Contents;
use self::table::Reading;
use super::{DemoError, Demonstrations};

impl Demonstrations {
    /// Reads a file or a folder, in any [`Format`].
    ///
    /// Actions, rewards, times and the like are told from states by their names, and left out.
    /// A file that can be read in two ways is an error, which [`read_with`](Self::read_with) can settle.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, DemoError> {
        Ok(Self::read_with([path], &ReadOptions::default())?.0)
    }

    /// Reads files and folders in the order given, and says how each was understood.
    ///
    /// ```no_run
    /// use tiloil::demos::{Demonstrations, ReadOptions};
    ///
    /// let options = ReadOptions { episode: Some("lap".into()), ..ReadOptions::default() };
    /// let (demos, account) = Demonstrations::read_with(["monday.csv", "tuesday/"], &options)?;
    /// println!("{account}");
    /// # Ok::<(), tiloil::demos::DemoError>(())
    /// ```
    pub fn read_with(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &ReadOptions,
    ) -> Result<(Self, Account), DemoError> {
        let mut collection = Collection::default();
        for path in paths {
            collection.read(path.as_ref(), options)?;
        }
        Ok((collection.demos, collection.account))
    }
}

/// What has been read so far.
#[derive(Default)]
struct Collection {
    demos: Demonstrations,
    account: Account,
    /// The parts of the last state read, which later files are matched with by name.
    state: Vec<(String, usize)>,
}

impl Collection {
    fn read(&mut self, path: &Path, options: &ReadOptions) -> Result<(), DemoError> {
        let blame = |path: &Path, cause| DemoError::Read { path: path.to_owned(), cause };
        let contents = match path.is_dir() {
            true => folder::contents(path).map_err(|cause| blame(path, cause))?,
            false => Contents { files: vec![path.to_owned()], ..Contents::default() },
        };
        let before = self.demos.episodes.len();
        for file in &contents.files {
            let (format, readings) =
                file::read(file, contents.dataset, options).map_err(|cause| blame(file, cause))?;
            if readings.is_empty() {
                return Err(blame(file, FileError::Empty));
            }
            for reading in readings {
                self.add(path, format, reading, options).map_err(|cause| blame(file, cause))?;
            }
        }
        let found = (self.demos.episodes.len() - before) as u64;
        if let (Some(stated), Some(source)) = (contents.episodes, self.account.sources.last_mut())
            && stated != found
        {
            source
                .notes
                .push(format!("the dataset says that it has {stated} episodes, but {found} are here"));
        }
        self.account.skipped.extend(contents.skipped);
        Ok(())
    }

    fn add(
        &mut self,
        path: &Path,
        format: Format,
        mut reading: Reading,
        options: &ReadOptions,
    ) -> Result<(), FileError> {
        let width = reading.state.iter().map(|(_, width)| width).sum();
        if let Some(expected) = self.demos.width().filter(|&expected| expected != width) {
            return Err(FileError::Mismatch {
                found: format!("{width} numbers"),
                expected: expected.to_string(),
            });
        }
        self.align(&mut reading)?;
        let place = |axis| reading.state.iter().position(|(name, _)| name.eq_ignore_ascii_case(axis));
        if options.state.is_empty() && place("y").zip(place("x")).is_some_and(|(y, x)| y < x) {
            let question = "`y` stands before `x`, which may or may not be their order in the state".into();
            return Err(FileError::Ambiguous { question, option: "state" });
        }
        if options.state.is_empty()
            && reading.state.len() > 1
            && matches!(format, Format::Minari | Format::Hdf5)
        {
            reading
                .notes
                .push("the keys are in alphabetical order; the option `state` can give another".into());
        }
        let Reading { episodes, state, dropped, notes } = reading;
        let lengths = episodes.iter().map(|episode| episode.states().len()).collect();
        let names = state.iter().map(|(name, _)| name.clone()).collect();
        self.account.add(Source {
            path: path.to_owned(),
            format,
            lengths,
            width,
            state: names,
            dropped,
            notes,
        });
        self.demos.episodes.extend(episodes);
        self.state = state;
        Ok(())
    }

    /// Puts columns in the order of the same names in the file before.
    fn align(&self, reading: &mut Reading) -> Result<(), FileError> {
        let folded = |state: &[(String, usize)]| -> Vec<_> {
            state.iter().map(|(name, width)| (name.to_lowercase(), *width)).collect()
        };
        let (known, here) = (folded(&self.state), folded(&reading.state));
        let mut elements = 0..;
        let mut places: FxHashMap<_, Vec<usize>> =
            here.iter().map(|part| (part, elements.by_ref().take(part.1).collect())).collect();
        let shared: Vec<_> = known.iter().filter_map(|part| places.remove(part)).collect();
        if known == here || shared.is_empty() {
            return Ok(());
        }
        if shared.len() != known.len() || shared.len() != here.len() {
            let names =
                |state: &[(String, usize)]| listed(&state.iter().map(|(name, _)| name).collect::<Vec<_>>());
            let found = format!("the columns {}", names(&reading.state));
            return Err(FileError::Mismatch { found, expected: names(&self.state) });
        }
        let order = shared.concat();
        for episode in &mut reading.episodes {
            episode.numbers =
                episode.states().flat_map(|state| order.iter().map(|&element| state[element])).collect();
        }
        reading.state.clone_from(&self.state);
        Ok(())
    }
}
