//! Finds the files that hold a folder's demonstrations.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::file::{extension, format_by_name};
use super::names::natural;
use crate::demos::{FileError, Format};

/// Links can lead in a circle, so a walk needs an end.
const DEEPEST: usize = 8;

/// The data in a folder.
#[derive(Default)]
pub(super) struct Contents {
    /// The kind of dataset, if the folder is one.
    pub dataset: Option<Format>,
    /// How many episodes the dataset says that it has.
    pub episodes: Option<u64>,
    pub files: Vec<PathBuf>,
    pub skipped: Vec<PathBuf>,
}

pub(super) fn contents(folder: &Path) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    let minari = [folder.join("data"), folder.to_owned()].into_iter().find_map(|data| {
        let metadata = description(&data.join("metadata.json"), "observation_space")?;
        Some((data, metadata))
    });
    if let Some(state) = description(&folder.join("state.json"), "_data_files") {
        let names = state["_data_files"].as_array().into_iter().flatten();
        // Only a file's own name is taken, so that the list cannot lead out of the folder.
        let names = names.filter_map(|entry| Path::new(entry["filename"].as_str()?).file_name());
        contents.files = names.map(|name| folder.join(name)).collect();
        contents.dataset = Some(Format::HuggingFace);
    } else if let Some(info) = description(&folder.join("meta/info.json"), "codebase_version") {
        contents.add_dataset(Format::LeRobot, &folder.join("data"), &info)?;
    } else if let Some((data, metadata)) = minari {
        contents.add_dataset(Format::Minari, &data, &metadata)?;
    } else {
        contents.walk(folder, 0)?;
    }
    if contents.files.is_empty() {
        let has_pickles = contents.skipped.iter().any(|path| extension(path) == "pkl");
        return Err(if has_pickles { FileError::pickle() } else { FileError::Empty });
    }
    Ok(contents)
}

/// The JSON object at `path`, if there is one and it has this key.
fn description(path: &Path, key: &str) -> Option<Value> {
    let text = path.is_file().then(|| fs::read(path))?.ok()?;
    serde_json::from_slice(&text).ok().filter(|object: &Value| object.get(key).is_some())
}

impl Contents {
    fn add_dataset(&mut self, format: Format, data: &Path, description: &Value) -> Result<(), FileError> {
        self.walk(data, 0)?;
        self.skipped.clear();
        (self.dataset, self.episodes) = (Some(format), description["total_episodes"].as_u64());
        Ok(())
    }

    /// Takes the data files of a folder, or else those of its subfolders.
    fn walk(&mut self, folder: &Path, depth: usize) -> Result<(), FileError> {
        let mut entries =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, FileError>>()?;
        // Hidden files, and the lock files that Excel leaves beside an open one.
        entries.retain(|path| !name(path).starts_with(['.', '~']));
        entries.sort_by_cached_key(|path| natural(&name(path)));
        let best = entries.iter().filter_map(|path| promise(path)).max();
        for path in entries {
            if best.is_none() || promise(&path) != best {
                self.skipped.push(path);
            } else if best != Some(Promise::Subfolder) {
                self.files.push(path);
            } else if depth < DEEPEST {
                self.walk(&path, depth + 1)?;
            } else {
                let what = format!("folders nested more than {DEEPEST} deep, or linked in a circle,");
                return Err(FileError::Unsupported { what, advice: "name the folder that holds the files" });
            }
        }
        Ok(())
    }
}

/// How likely an entry of a folder is to hold its data. Only the likeliest kind is read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    Subfolder,
    /// `.txt` and `.json` are as often notes and settings.
    Text,
    Data,
}

fn promise(path: &Path) -> Option<Promise> {
    if path.is_dir() {
        return Some(Promise::Subfolder);
    }
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    let is_about_data =
        ["readme", "license", "licence", "notes", "metadata", "info", "config"].contains(&stem.as_str());
    format_by_name(path).filter(|_| !is_about_data)?;
    Some(if ["txt", "json"].contains(&extension(path).as_str()) { Promise::Text } else { Promise::Data })
}

fn name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
