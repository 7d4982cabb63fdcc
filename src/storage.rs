//! What policy files and checkpoints share: their errors, their checksum and how they are written.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

/// Every format ends, in every version, with the little-endian CRC-32 of all that comes before.
pub(crate) const CHECKSUM_BYTES: usize = 4;

pub(crate) const BUFFER_BYTES: usize = 1 << 16;

/// A file could not be written or read. After a failed write, the file is as it was before.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub fault: Fault,
}

/// What went wrong with a file, or with its bytes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Fault {
    /// The system refused to read.
    #[error("cannot read the file: {0}")]
    Read(io::Error),
    /// The system refused to write.
    #[error("cannot write the file: {0}")]
    Write(io::Error),
    /// The file does not begin as this kind of file does.
    #[error("this is not a tiloil {expected}")]
    Foreign { expected: &'static str },
    /// The file is not as it was written.
    #[error("the file is cut short or damaged: its checksum does not match")]
    Damaged,
    /// A later release wrote the file.
    #[error("the file has format version {found}, but this release reads up to {newest}; upgrade tiloil")]
    Newer { found: u32, newest: u32 },
    /// The contents make no sense, or cannot be used in this build.
    #[error("the contents cannot be used: {0}")]
    Invalid(String),
    /// An environment's state cannot be stored, so neither can a run in mid-episode.
    #[error("a checkpoint can only be saved between episodes; step on until `is_between_episodes()`")]
    MidEpisode,
}

impl Fault {
    pub(crate) fn invalid(reason: impl ToString) -> Self {
        Self::Invalid(reason.to_string())
    }
}

/// Does `work` on a file, and names the file in any error.
pub(crate) fn at_path<T>(path: &Path, work: impl FnOnce(&Path) -> Result<T, Fault>) -> Result<T, FileError> {
    work(path).map_err(|fault| FileError { path: path.to_owned(), fault })
}

/// Replaces the file by what `fill` writes, all at once and only if all of it reaches the disk.
#[cfg(feature = "train")]
pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
) -> Result<(), Fault> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path).map_err(Fault::Write)?;
    fill(&mut file).and_then(|()| file.commit()).map_err(Fault::Write)
}

/// How to know a kind of file, and the newest version of it that this release reads.
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) signature: &'static [u8],
    pub(crate) signature_offset: usize,
    pub(crate) version: u32,
}

impl Format {
    /// Checks the signature and the checksum, so that no decoder meets damaged bytes. Then rewinds.
    pub(crate) fn verify(&self, source: &mut (impl Read + Seek)) -> Result<(), Fault> {
        let mut start = Vec::new();
        let signature_end = self.signature_offset + self.signature.len();
        source.take(signature_end as u64).read_to_end(&mut start).map_err(Fault::Read)?;
        if !self.signature.starts_with(start.get(self.signature_offset..).unwrap_or_default()) {
            return Err(Fault::Foreign { expected: self.name });
        }
        if start.len() < signature_end || !ends_with_checksum(source).map_err(Fault::Read)? {
            return Err(Fault::Damaged);
        }
        source.rewind().map_err(Fault::Read)
    }

    pub(crate) fn check_version(&self, found: u32) -> Result<(), Fault> {
        if found > self.version { Err(Fault::Newer { found, newest: self.version }) } else { Ok(()) }
    }
}

fn ends_with_checksum(source: &mut (impl Read + Seek)) -> io::Result<bool> {
    /// The CRC-32 of any bytes followed by their own CRC-32.
    const RESIDUE: u32 = 0x2144_df1c;

    source.rewind()?;
    let (mut reader, mut hasher) = (BufReader::with_capacity(BUFFER_BYTES, source), crc32fast::Hasher::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finalize() == RESIDUE)
}
