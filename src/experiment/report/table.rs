//! A table as HTML, Markdown, CSV and JSON. In each, text stays text.

use std::fmt::{self, Display, Formatter};

use serde_json::{Map, Value};

use crate::experiment::statistics::Interval;
use crate::observe::page::Text;

pub(super) struct Table {
    pub title: &'static str,
    pub note: String,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub(super) enum Cell {
    Empty,
    Text(String),
    Count(u64),
    Number(f64),
    Share(f64),
    /// A mean and its deviation.
    Spread(f64, f64),
    Interval(Interval),
}

impl Table {
    pub fn write_html(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() {
            return Ok(());
        }
        writeln!(f, "<h2>{}</h2>\n<p>{}</p>", self.title, Text(&self.note))?;
        writeln!(f, "<div class='table'><table>")?;
        writeln!(f, "<tr><th>{}</th></tr>", self.columns.join("</th><th>"))?;
        for row in &self.rows {
            let cells: Vec<_> = row.iter().map(|cell| Text(&cell.to_string()).to_string()).collect();
            writeln!(f, "<tr><td>{}</td></tr>", cells.join("</td><td>"))?;
        }
        writeln!(f, "</table></div>")
    }

    /// The columns are padded, so that the text reads well in a terminal too.
    pub fn write_markdown(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() {
            return Ok(());
        }
        let show = |cell: &Cell| if let Cell::Text(text) = cell { markdown(text) } else { cell.to_string() };
        let mut lines = vec![self.columns.iter().map(ToString::to_string).collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(show).collect()));
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count().min(40)).max();
        let widths: Vec<_> = (0..self.columns.len()).filter_map(width).collect();
        lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());

        writeln!(f, "\n## {}\n\n{}\n", self.title, markdown(&self.note))?;
        for line in &lines {
            line.iter().zip(&widths).try_for_each(|(text, width)| write!(f, "| {text:width$} "))?;
            writeln!(f, "|")?;
        }
        Ok(())
    }

    pub fn csv(&self) -> String {
        let show = |(_, value): (String, Value)| match value {
            Value::Null => String::new(),
            // A spreadsheet would take these for formulas.
            Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            Value::String(text) => text,
            number => number.to_string(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let header = self.rows.first().map(|row| self.fields(row).map(|(name, _)| name).collect::<Vec<_>>());
        for record in
            header.into_iter().chain(self.rows.iter().map(|row| self.fields(row).map(show).collect()))
        {
            writer.write_record(record).expect("all rows have the same fields");
        }
        String::from_utf8_lossy_owned(writer.into_inner().unwrap_or_default())
    }

    pub fn json(&self) -> Vec<Map<String, Value>> {
        self.rows.iter().map(|row| self.fields(row).collect()).collect()
    }

    /// A row for programs: each number has a name of its own, and all its digits.
    fn fields(&self, row: &[Cell]) -> impl Iterator<Item = (String, Value)> {
        self.columns.iter().zip(row).flat_map(|(column, cell)| {
            let name = column.to_lowercase().replace(' ', "_");
            match *cell {
                Cell::Empty => vec![(name, Value::Null)],
                Cell::Text(ref text) => vec![(name, text.as_str().into())],
                Cell::Count(count) => vec![(name, count.into())],
                Cell::Number(number) | Cell::Share(number) => vec![(name, number.into())],
                Cell::Spread(mean, deviation) => {
                    vec![(name, mean.into()), ("deviation".into(), deviation.into())]
                }
                Cell::Interval(Interval { value, low, high }) => {
                    [("", value), ("_low", low), ("_high", high)]
                        .map(|(suffix, number)| (format!("{name}{suffix}"), number.into()))
                        .to_vec()
                }
            }
        })
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Number(number) => write!(f, "{number:.2}"),
            Self::Share(share) => write!(f, "{:.1}%", 100.0 * share),
            Self::Spread(mean, deviation) => write!(f, "{mean:.2} ± {deviation:.2}"),
            Self::Interval(Interval { value, low, high }) => write!(f, "{value:.2} [{low:.2}, {high:.2}]"),
        }
    }
}

/// `text` on one line, with nothing that Markdown would act on.
pub(super) fn markdown(text: &str) -> String {
    let escape = |character: char| match character {
        _ if character.is_control() => " ".to_owned(),
        _ if r"\`*_[]<>|&~$#".contains(character) => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
