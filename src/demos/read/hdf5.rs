//! HDF5, as Minari, robomimic and D4RL write it.

use std::path::Path;

use hdf5_pure::{DType, Dataset, Group};
use rustc_hash::FxHashMap;

use super::arrays::{self, Archive, Member};
use super::budget::Budget;
use super::names::natural;
use super::table::Reading;
use crate::demos::{FileError, Format, ReadOptions};

/// Groups can link back to their parents, so a walk needs an end.
const DEEPEST: usize = 16;

pub(super) fn read(path: &Path, size: u64, options: &ReadOptions) -> Result<Vec<Reading>, FileError> {
    let file = hdf5_pure::File::open_streaming(path).map_err(invalid)?;
    let mut archive =
        Hdf5 { datasets: FxHashMap::default(), size, budget: Budget::for_file(size), links_left: size / 8 };
    archive.walk(&file.root(), "")?;
    let mut paths: Vec<_> = archive.datasets.keys().cloned().collect();
    paths.sort_by_cached_key(|path| natural(path));
    arrays::read(&mut archive, paths, options)
}

struct Hdf5 {
    datasets: FxHashMap<String, Dataset>,
    /// The length of the file, in bytes.
    size: u64,
    budget: Budget,
    /// Each link takes room in the file, so a walk that meets more than fit is going in circles.
    links_left: u64,
}

fn invalid(cause: impl ToString) -> FileError {
    FileError::invalid(Format::Hdf5, cause)
}

impl Hdf5 {
    fn walk(&mut self, group: &Group, prefix: &str) -> Result<(), FileError> {
        if self.links_left == 0 || prefix.matches('/').count() > DEEPEST {
            return Err(invalid("its groups nest too deeply, or in a circle"));
        }
        for (name, dataset) in group.iter_datasets().map_err(invalid)? {
            self.links_left = self.links_left.saturating_sub(1);
            self.datasets.insert(format!("{prefix}{name}"), dataset);
        }
        for (name, inner) in group.iter_groups().map_err(invalid)? {
            self.links_left = self.links_left.saturating_sub(1);
            self.walk(&inner, &format!("{prefix}{name}/"))?;
        }
        Ok(())
    }
}

impl Archive for Hdf5 {
    fn describe(&mut self, path: &str) -> Result<Member, FileError> {
        use DType::{Enum, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
        let dataset = &self.datasets[path];
        // h5py stores booleans as an enumeration.
        let is_numeric = matches!(
            dataset.dtype().map_err(invalid)?,
            F32 | F64 | I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 | Enum(_)
        );
        Ok(Member { shape: dataset.shape().map_err(invalid)?, is_numeric })
    }

    fn numbers(&mut self, path: &str) -> Result<Vec<f64>, FileError> {
        let Member { shape, is_numeric } = self.describe(path)?;
        if !is_numeric {
            let what = "an array of images, text or records".into();
            return Err(FileError::Unsupported { what, advice: "states are floats or integers" });
        }
        let dataset = &self.datasets[path];
        let count = self.budget.spend(&shape)?;
        if let Some(chunk) = dataset.chunk_shape().map_err(invalid)? {
            // The decoder allocates what a chunk claims, both packed and unpacked.
            Budget::for_file(self.size).spend(&chunk)?;
            if dataset.chunks().map_err(invalid)?.iter().any(|chunk| chunk.storage_size > self.size) {
                return Err(invalid("a chunk claims to be larger than the file"));
            }
        }
        let numbers = dataset.read_f64().map_err(invalid)?;
        if numbers.len() != count {
            return Err(invalid(format!("{} numbers do not fill the shape {shape:?}", numbers.len())));
        }
        Ok(numbers)
    }
}
