//! Finds where the data begin, and the names above them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::number::is_number;
use super::rows::Row;
use crate::demos::read::table::Role;
use crate::demos::read::text::{means_missing, resembles_number};
use crate::demos::{FileError, ReadOptions};

const UNITS: &str = "1 % ° s sec ms us ns min h m cm mm km rad deg n nm kg g v a hz unit units";

pub struct Header {
    /// The names, or `None` in a table without any.
    pub names: Option<Vec<String>>,
    pub width: usize,
    /// The line that `width` was taken from.
    pub line: usize,
    pub first_data_line: usize,
}

impl Header {
    pub fn name(&self, place: usize) -> Option<&str> {
        self.names.as_ref().map(|names| names[place].as_str()).filter(|name| !name.is_empty())
    }
}

/// Looks at the first rows of a file.
pub fn find(rows: &[Row], options: &ReadOptions) -> Result<Header, FileError> {
    let typical = first_typical(rows).ok_or(FileError::Empty)?;
    // A faulty first row is still data: it must give an error, not vanish as a title.
    let mut start = typical;
    for (above, row) in rows[..typical].iter().enumerate().rev().filter(|(_, row)| !row.is_comment()) {
        if !is_data(row, &rows[typical]) {
            break;
        }
        start = above;
    }
    let (first, width) = (&rows[start], rows[typical].cells().count());
    let header = |names: Option<Vec<String>>, line, first_data_line| {
        Ok(Header { width: names.as_ref().map_or(width, Vec::len), names, line, first_data_line })
    };
    let names = |row: &Row| Some(row.cells().map(str::to_owned).collect());

    let above = &rows[..start];
    if options.header != Some(false) {
        if let Some(row) = best_names(above, &rows[typical]) {
            return header(names(row), row.line, first.line);
        }
        let commented = above.iter().rev().find_map(|row| Some((commented_names(row, width)?, row.line)));
        if let Some((names, line)) = commented {
            return header(Some(names), line, first.line);
        }
        check_title(above, &rows[start..], options)?;
        if options.header == Some(true) || is_pandas_header(first, &rows[start + 1..])? {
            return header(names(first), first.line, first.line + 1);
        }
    }
    header(None, rows[typical].line, first.line)
}

/// The first row that has its numbers in the places where most numbers are.
fn first_typical(rows: &[Row]) -> Option<usize> {
    let mut patterns: FxHashMap<Vec<bool>, (usize, usize)> = FxHashMap::default();
    for (place, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_comment()) {
        let pattern: Vec<bool> = row.cells().map(|cell| is_number(cell) || resembles_number(cell)).collect();
        let numbers = pattern.iter().filter(|&&is_number| is_number).count();
        patterns.entry(pattern).or_insert((0, place)).0 += numbers;
    }
    patterns.into_values().max().filter(|&(numbers, _)| numbers > 0).map(|(_, place)| place)
}

fn is_data(row: &Row, typical: &Row) -> bool {
    if row.cells().count() != typical.cells().count() {
        return row.cells().next().is_some_and(is_number);
    }
    let all_missing = row.cells().all(|cell| cell.is_empty() || means_missing(cell)) && !is_units(row);
    let is_title = row.filled() == 1 && typical.filled() > 1 && !row.cells().any(is_number);
    let has_numbers = row.cells().any(|cell| is_number(cell) || resembles_number(cell));
    // pandas writes `,0,1` or `episode,0,1` where the state's columns have no names.
    let is_named = row.cells().any(|cell| !is_number(cell) && !Role::suggested_by(cell).may_be_state());
    let is_heading = is_title || is_units(row) || (is_named && counts_from_zero(row));
    all_missing || (has_numbers && !is_heading)
}

fn counts_from_zero(row: &Row) -> bool {
    let mut numbers = row.cells().filter(|cell| is_number(cell)).peekable();
    numbers.peek().is_some() && numbers.zip(0..).all(|(cell, count)| cell == count.to_string())
}

fn is_units(row: &Row) -> bool {
    let is_unit = |cell: &str| {
        let cell = cell.trim_matches(['(', ')', '[', ']', '-']).to_lowercase();
        cell.is_empty()
            || cell
                .split(['/', '^', '²'])
                .all(|part| ["", "2"].contains(&part) || UNITS.split(' ').any(|unit| unit == part))
    };
    row.cells().all(is_unit) && !row.cells().any(|cell| is_number(cell) || cell.eq_ignore_ascii_case("n/a"))
}

/// Of the rows just above the data, the one most like names: not units, groups or a title.
fn best_names<'a>(above: &'a [Row], data: &Row) -> Option<&'a Row> {
    let (width, filled) = (data.cells().count(), data.filled());
    let paragraph = above.iter().rposition(|row| row.follows_blank && !row.is_comment()).unwrap_or(0);
    let rows = above[paragraph..].iter().rev().filter(|row| !row.is_comment()).take(3);
    let candidates = rows.filter(|row| row.cells().count() >= filled && row.filled() >= filled.min(2));
    let merit = |row: &&Row| {
        let names: FxHashSet<_> = row.cells().filter(|cell| !cell.is_empty()).collect();
        let is_setting = !counts_from_zero(row) && row.cells().any(resembles_number);
        let is_known =
            |name: &&str| matches!(Role::suggested_by(name), Role::Episode | Role::Step | Role::Time);
        // A title of two words can hold `run` or `time` by chance.
        let is_familiar = width > 2 && names.iter().any(is_known);
        (!is_units(row), !is_setting, row.filled() <= width, names.len(), is_familiar, row.line)
    };
    candidates.max_by_key(merit)
}

/// The names in a comment, where `numpy.savetxt` puts them.
fn commented_names(row: &Row, width: usize) -> Option<Vec<String>> {
    let text = row.cells().collect::<Vec<_>>().join(",");
    let text = text.strip_prefix('#')?.trim_start_matches([',', ' ']);
    let split = |separators: &[char]| -> Vec<String> {
        text.split(separators).map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
    };
    let mut splits = [split(&[',']), split(&[',', ';', ' ', '\t'])].into_iter();
    splits.find(|names| names.len() == width && !names.iter().any(|name| is_number(name)))
}

/// Refuses to skip, as a title, a row that may be a header with too few names.
fn check_title(above: &[Row], data: &[Row], options: &ReadOptions) -> Result<(), FileError> {
    let (Some(title), Some(first)) = (above.last(), data.first()) else { return Ok(()) };
    let (found, expected) = (first.cells().count(), title.filled());
    // One name over `0,5` may well be one column with a decimal comma.
    let halves = found == 2 && data.iter().flat_map(Row::cells).all(|cell| cell.parse::<i64>().is_ok());
    let names_a_role = title
        .cells()
        .flat_map(|cell| cell.split([',', ';', '\t']))
        .any(|name| !name.is_empty() && !Role::suggested_by(name).may_be_state());
    if title.is_comment() || (!names_a_role && (first.follows_blank || (expected == 1 && !halves))) {
        return Ok(());
    }
    if options.header == Some(true) {
        return Err(FileError::Cells { line: first.line, found, first_line: title.line, expected });
    }
    let question = format!(
        "line {} has {expected} cells and the rows below have {found}, so it may be a title or a faulty header",
        title.line
    );
    Err(FileError::Ambiguous { question, option: "header" })
}

/// Whether a first row `0,1,2` is the header that pandas writes for unnamed columns.
fn is_pandas_header(first: &Row, below: &[Row]) -> Result<bool, FileError> {
    if !(first.cells().all(is_number) && counts_from_zero(first)) {
        return Ok(false);
    }
    // Whatever wrote `2.0` further down would have written a state as `0.0,1.0`.
    if below.iter().any(|row| row.cells().next().is_some_and(|cell| cell.ends_with(".0"))) {
        return Ok(true);
    }
    let question = format!("line {} counts from 0, so it may be a state or a header from pandas", first.line);
    Err(FileError::Ambiguous { question, option: "header" })
}
