//! Splits text into rows of cells, with the separator that fits it best.

use csv::StringRecord;

use super::number::is_number;
use crate::demos::read::text::{LineCounter, is_spreadsheet_error};
use crate::demos::{FileError, Format};

/// How many rows are looked at to find the separator and the header.
const SAMPLE: usize = 256;

/// A row with something in it.
#[derive(Clone, Default)]
pub struct Row {
    pub line: usize,
    /// Whether an empty row stands before it.
    pub follows_blank: bool,
    record: StringRecord,
    spaced: bool,
}

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        // After `, ` the csv crate leaves a cell's quotes on.
        let cells = self.record.iter().map(|cell| cell.trim().trim_matches('"'));
        cells.filter(|cell| !(self.spaced && cell.is_empty()))
    }

    /// The number of cells, without the empty ones at the end.
    pub fn filled(&self) -> usize {
        self.cells().zip(1..).filter(|(cell, _)| !cell.is_empty()).last().map_or(0, |(_, count)| count)
    }

    pub fn is_comment(&self) -> bool {
        let first = self.cells().next().unwrap_or("");
        // A lone `#` heads a column of row numbers.
        let is_name = first == "#" && !self.spaced && self.filled() > 1;
        ["#", "//", "```"].iter().any(|mark| first.starts_with(mark))
            && !is_name
            && !is_spreadsheet_error(first)
    }
}

pub struct Rows<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    lines: LineCounter<'a>,
    separator: u8,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self { text, reader, lines: LineCounter::new(text), separator }
    }

    /// Replaces `row` with the next one, and says whether there was one.
    pub fn advance(&mut self, row: &mut Row) -> Result<bool, FileError> {
        let previous = row.line;
        row.spaced = self.separator == b' ';
        loop {
            let start = self.reader.position().byte() as usize;
            if !self
                .reader
                .read_record(&mut row.record)
                .map_err(|cause| FileError::invalid(Format::Csv, cause))?
            {
                return Ok(false);
            }
            row.line = self.lines.line_at(start);
            // The csv crate lets a quote that never closes swallow the rest of the file.
            if self.reader.position().byte() as usize == self.text.len()
                && row.record.as_slice().trim_end().contains(['\n', '\r'])
                && self.text.as_bytes()[start..].iter().filter(|&&byte| byte == b'"').count() % 2 == 1
            {
                return Err(FileError::invalid(
                    Format::Csv,
                    format!("a quote on line {} never closes", row.line),
                ));
            }
            if row.cells().any(|cell| !cell.is_empty()) {
                row.follows_blank = row.line > previous + 1;
                return Ok(true);
            }
        }
    }

    /// The first rows. An error ends them early, and is met again when the table is read.
    pub fn sample(mut self) -> Vec<Row> {
        let mut row = Row::default();
        std::iter::from_fn(|| self.advance(&mut row).ok()?.then(|| row.clone())).take(SAMPLE).collect()
    }
}

/// The separator that puts the most text into cells that are numbers.
pub fn separator(text: &str) -> u8 {
    // Of equal fits the last wins, so a single column is read as if separated by commas.
    let marks = b"|\t;,".map(|mark| Fit::of(text, mark));
    let best = marks.into_iter().max_by_key(|fit| fit.digits).expect("there are four");
    // Spaces also occur inside cells, where `1,2 m` must not become the number 1,2.
    let spaces = Fit::of(text, b' ');
    let is_spaced =
        spaces.digits > best.digits && (best.digits == 0 || spaces.regular_rows >= best.regular_rows);
    if is_spaced { spaces.separator } else { best.separator }
}

/// How well a separator suits the first rows.
struct Fit {
    separator: u8,
    /// The length of all the cells that are numbers.
    digits: usize,
    /// The most rows that have the same number of cells.
    regular_rows: usize,
}

impl Fit {
    fn of(text: &str, separator: u8) -> Self {
        let mut rows = Rows::new(text, separator).sample();
        rows.retain(|row| !row.is_comment() && row.cells().nth(1).is_some());
        let digits = rows.iter().flat_map(Row::cells).filter(|cell| is_number(cell)).map(str::len).sum();
        let mut widths: Vec<_> = rows.iter().map(|row| row.cells().count()).collect();
        widths.sort_unstable();
        let regular_rows = widths.chunk_by(usize::eq).map(<[usize]>::len).max().unwrap_or(0);
        Self { separator, digits, regular_rows }
    }
}
