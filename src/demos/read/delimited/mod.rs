//! Text tables: CSV, TSV and what `numpy.savetxt` writes.

mod header;
mod number;
mod rows;

use self::header::Header;
use self::number::NumberParser;
use self::rows::{Row, Rows};
use super::table::{Column, Role, Table};
use crate::demos::{FileError, ReadOptions};

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Table, FileError> {
    let separator = rows::separator(text);
    let header = header::find(&Rows::new(text, separator).sample(), options)?;
    let mut table = Table::from(columns(&header, options)?);
    let mut is_blank = vec![true; header.width];
    let named = (0..header.width).rfind(|&place| header.name(place).is_some()).map_or(0, |last| last + 1);
    let mut numbers = NumberParser::new(options.decimal_comma);

    let (mut rows, mut row) = (Rows::new(text, separator), Row::default());
    while rows.advance(&mut row)? {
        if row.line < header.first_data_line || row.is_comment() {
            continue;
        }
        table.has_blank_lines |= row.follows_blank && !table.lines.is_empty();
        let (mut cells, mut found) = (row.cells(), 0);
        for (column, cell) in table.columns.iter_mut().zip(&mut cells) {
            is_blank[found] &= cell.is_empty();
            found += 1;
            if !column.role.matters() {
                continue;
            }
            column.pad_to(table.lines.len());
            if let Some(number) = numbers.parse(cell, row.line) {
                column.push(&[number]);
            } else if let Some(list) = number::list(cell) {
                column.push(&list);
            } else {
                column.push_text(cell);
            }
        }
        if found < named || cells.any(|cell| !cell.is_empty()) {
            let (found, expected) = (row.cells().count(), header.width);
            return Err(FileError::Cells { line: row.line, found, first_line: header.line, expected });
        }
        table.lines.push(row.line);
    }
    numbers.finish()?;

    // Spreadsheets pad a table with columns that have neither a name nor a value.
    let mut is_padding = (0..header.width).map(|place| is_blank[place] && header.name(place).is_none());
    table.columns.retain(|_| is_padding.next() == Some(false));
    for column in &mut table.columns {
        column.pad_to(table.lines.len());
        if column.role == Role::Doubtful && column.counts_rows() {
            column.role = Role::Index;
        }
    }
    Ok(table)
}

/// No state is wider, and a column costs far more memory than its one comma.
const MOST_COLUMNS: usize = 1 << 17;

fn columns(header: &Header, options: &ReadOptions) -> Result<Vec<Column>, FileError> {
    if header.width > MOST_COLUMNS {
        return Err(FileError::TooLarge { limit: MOST_COLUMNS as u64, unit: "columns" });
    }
    let column = |place: usize| {
        let mut column =
            Column::new(header.name(place).map_or_else(|| (place + 1).to_string(), str::to_owned), options);
        if header.names.is_some() && header.name(place).is_none() && column.role == Role::Plain {
            // pandas and R write their row numbers first, under no name.
            column.role = if place == 0 { Role::Index } else { Role::Doubtful };
        }
        column
    };
    Ok((0..header.width).map(column).collect())
}
