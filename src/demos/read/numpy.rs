//! NumPy's two kinds of file.

use std::fs::File;
use std::io::BufReader;

use zip::ZipArchive;

use super::arrays::{self, Archive, Member};
use super::budget::Budget;
use super::npy::Header;
use super::table::{Column, Reading, Table};
use crate::demos::{FileError, Format, ReadOptions};

pub(super) fn read_npy(mut file: File, size: u64, options: &ReadOptions) -> Result<Table, FileError> {
    let header = Header::read(&mut file)?;
    let numbers = header.numbers(&mut file, size, &mut Budget::for_file(size))?;
    let column = arrays::shaped(Column::new("array", options), &header.shape, numbers, false)?;
    Ok(Table::from(vec![column]))
}

pub(super) fn read_npz(file: File, size: u64, options: &ReadOptions) -> Result<Vec<Reading>, FileError> {
    let zip = ZipArchive::new(BufReader::new(file)).map_err(invalid)?;
    let mut npz = Npz { zip, budget: Budget::for_file(size) };
    let mut members = Vec::new();
    for name in npz.zip.file_names() {
        members.extend(name.map_err(invalid)?.strip_suffix(".npy").map(str::to_owned));
    }
    if members.is_empty() {
        return Err(FileError::Unsupported {
            what: "a zip file with no NumPy arrays, such as a spreadsheet or a PyTorch file,".into(),
            advice: "unpack it, or save the states as CSV or with `numpy.savez`",
        });
    }
    arrays::read(&mut npz, members, options)
}

struct Npz {
    zip: ZipArchive<BufReader<File>>,
    budget: Budget,
}

fn invalid(cause: impl ToString) -> FileError {
    FileError::invalid(Format::Npz, cause)
}

impl Archive for Npz {
    fn describe(&mut self, path: &str) -> Result<Member, FileError> {
        let header = Header::read(&mut self.zip.by_name(&format!("{path}.npy")).map_err(invalid)?)?;
        Ok(Member { is_numeric: header.holds_numbers(), shape: header.shape })
    }

    fn numbers(&mut self, path: &str) -> Result<Vec<f64>, FileError> {
        let mut member = self.zip.by_name(&format!("{path}.npy")).map_err(invalid)?;
        let size = member.size();
        Header::read(&mut member)?.numbers(&mut member, size, &mut self.budget)
    }
}
