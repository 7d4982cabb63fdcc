use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::file::unwritable;
use crate::agent::{CurvePoint, ObserverError};

/// A file that follows a run's curve.
///
/// It starts afresh in each process. The curve is part of every checkpoint, so after a resume the
/// file holds each point once, whatever a killed process had written.
pub(super) struct Journal {
    path: PathBuf,
    file: Option<File>,
    written: usize,
}

impl Journal {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, written: 0 }
    }

    /// Writes the points that the file lacks, after `header` if it is new.
    pub fn follow(
        &mut self,
        curve: &[CurvePoint],
        header: impl FnOnce() -> Vec<u8>,
        entry: impl Fn(&CurvePoint) -> Vec<u8>,
    ) -> Result<ControlFlow<()>, ObserverError> {
        let append = || -> io::Result<()> {
            // A failed write may leave half an entry, so the file is kept only after success.
            let (mut file, mut bytes, written) = match self.file.take() {
                Some(file) => (file, Vec::new(), self.written),
                None => {
                    self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
                    (File::create(&self.path)?, header(), 0)
                }
            };
            bytes.extend(curve.iter().skip(written).flat_map(entry));
            file.write_all(&bytes)?;
            (self.file, self.written) = (Some(file), curve.len());
            Ok(())
        };
        append().map_err(unwritable(&self.path))?;
        Ok(ControlFlow::Continue(()))
    }
}
