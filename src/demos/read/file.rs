//! Recognises a file's format, and hands it to that format's reader.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use super::table::{Reading, Table};
#[cfg(feature = "datasets")]
use super::{arrow, hdf5};
use super::{delimited, json, npy, numpy};
use crate::demos::{FileError, Format, ReadOptions};

const LONGEST_TEXT: u64 = 2 << 30;
/// What an Arrow stream begins with; an Arrow file begins with `ARROW1`.
const ARROW_STREAM: &[u8] = b"\xff\xff\xff\xff";

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The format that a file's name promises.
pub(super) fn format_by_name(path: &Path) -> Option<Format> {
    Some(match extension(path).as_str() {
        "csv" | "tsv" | "txt" | "dat" => Format::Csv,
        "jsonl" | "ndjson" | "json" => Format::Json,
        "npy" => Format::Npy,
        "npz" => Format::Npz,
        "h5" | "hdf5" => Format::Hdf5,
        "arrow" | "feather" => Format::Arrow,
        "parquet" => Format::Parquet,
        _ => return None,
    })
}

fn format_by_content(start: &[u8]) -> Option<Format> {
    let signatures = [
        (npy::MAGIC, Format::Npy),
        (b"PK\x03\x04", Format::Npz),
        (b"\x89HDF", Format::Hdf5),
        (b"ARROW1\0", Format::Arrow),
        (ARROW_STREAM, Format::Arrow),
        (b"PAR1\x15", Format::Parquet),
        (b"{", Format::Json),
    ];
    signatures.into_iter().find(|(signature, _)| start.starts_with(signature)).map(|(_, format)| format)
}

/// `dataset` is the kind of folder that the file belongs to, if any.
pub(super) fn read(
    path: &Path,
    dataset: Option<Format>,
    options: &ReadOptions,
) -> Result<(Format, Vec<Reading>), FileError> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(FileError::Unsupported {
            what: "a pipe or a device".into(),
            advice: "save it as a file",
        });
    }
    let (mut file, size, mut start) = (File::open(path)?, metadata.len(), Vec::new());
    file.by_ref().take(8).read_to_end(&mut start)?;
    file.rewind()?;
    if start.is_empty() {
        return Err(FileError::Empty);
    }
    if matches!(start[..], [0x80, 2..=5, ..]) || ["pkl", "pickle"].contains(&extension(path).as_str()) {
        return Err(FileError::pickle());
    }
    let format = format_by_content(&start).or(format_by_name(path)).unwrap_or(Format::Csv);
    let interpret =
        |table: Table| Table { is_one_episode: dataset == Some(Format::Minari), ..table }.interpret(options);
    let readings = match format {
        Format::Csv => vec![interpret(with_text(file, size, |text| delimited::read(text, options))?)?],
        Format::Json => vec![with_text(file, size, |text| json::read(text, options))?],
        Format::Npy => vec![interpret(numpy::read_npy(file, size, options)?)?],
        Format::Npz => numpy::read_npz(file, size, options)?,
        #[cfg(feature = "datasets")]
        Format::Hdf5 => contained(format, || hdf5::read(path, size, options))?,
        #[cfg(feature = "datasets")]
        Format::Arrow => {
            let is_stream = start.starts_with(ARROW_STREAM);
            vec![interpret(contained(format, || arrow::read_ipc(file, size, is_stream, options))?)?]
        }
        #[cfg(feature = "datasets")]
        Format::Parquet => vec![interpret(contained(format, || arrow::read_parquet(file, size, options))?)?],
        _ => return Err(FileError::NeedsFeature(dataset.unwrap_or(format))),
    };
    Ok((dataset.unwrap_or(format), readings))
}

fn with_text<T>(
    mut file: File,
    size: u64,
    read: impl FnOnce(&str) -> Result<T, FileError>,
) -> Result<T, FileError> {
    if size > LONGEST_TEXT {
        return Err(FileError::TooLarge { limit: LONGEST_TEXT, unit: "bytes of text" });
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        let what = "a binary or compressed file of this kind".into();
        return Err(FileError::Unsupported { what, advice: "unpack it, or save the states as CSV in UTF-8" });
    }
    read(&text)
}

/// Runs a decoder that answers some damaged files with a panic, and makes that an error.
#[cfg(feature = "datasets")]
fn contained<T>(format: Format, decode: impl FnOnce() -> Result<T, FileError>) -> Result<T, FileError> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(FileError::invalid(format, "the decoder gave up on it")))
}
