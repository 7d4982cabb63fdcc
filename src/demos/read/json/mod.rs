//! JSON Lines, with a step or an episode on each line, and one JSON list of the same.

mod value;

use rustc_hash::FxHashMap;

use self::value::Value;
use super::names::nested;
use super::table::{Column, Reading, Role, Table, holds_whole_episodes};
use super::text::LineCounter;
use crate::demos::{FileError, Format, ReadOptions};

/// The name of a record that is a bare list.
const UNNAMED: &str = "state";

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Reading, FileError> {
    let text = value::quote_non_finite(text);
    let mut records = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let mut lines = LineCounter::new(&text);
    let mut builder =
        Builder { options, table: Table::default(), places: FxHashMap::default(), whole: None, rows: 0 };
    let mut start = 0;
    while let Some(record) = records.next() {
        let record = record.map_err(|cause| FileError::invalid(Format::Json, cause))?;
        let end = records.byte_offset();
        let is_alone = start == 0 && text[end..].trim().is_empty();
        if let Some(records) = records_within(&record).filter(|_| is_alone) {
            records.iter().for_each(|record| builder.add(record));
        } else {
            builder.add(&record);
            builder.table.lines.push(lines.line_at(end - text[start..end].trim_start().len()));
        }
        start = end;
    }
    builder.finish()
}

/// The records of a file that is one list of them, bare or as in `{"episodes": [..]}`.
fn records_within(file: &Value) -> Option<&[Value]> {
    match file {
        Value::List(records) if file.depth() > 1 => Some(records),
        Value::Object(entries) => {
            let mut lists = entries.iter().filter(|(key, _)| Role::suggested_by(key) == Role::Episode);
            lists.find_map(|(_, value)| records_within(value))
        }
        _ => None,
    }
}

struct Builder<'a> {
    options: &'a ReadOptions,
    table: Table,
    places: FxHashMap<String, usize>,
    /// Whether each record is an episode, once the first has told.
    whole: Option<bool>,
    /// The steps so far, where each record is one.
    rows: usize,
}

impl Builder<'_> {
    fn add(&mut self, record: &Value) {
        let whole = *self.whole.get_or_insert_with(|| {
            let mut fields = Vec::new();
            each_field("", record, &mut |name, value| {
                fields.push((Role::of(name, self.options), value.depth()))
            });
            holds_whole_episodes(&fields, self.options)
        });
        if whole {
            self.add_episode(record);
        } else {
            let row = self.rows;
            each_field("", record, &mut |name, value| push(self.column(name), row, value));
        }
        self.rows += 1;
    }

    fn add_episode(&mut self, record: &Value) {
        // The rows that each column of this record had before it.
        let mut starts = FxHashMap::default();
        each_field("", record, &mut |name, value| {
            let Value::List(steps) = value else {
                self.column(name);
                return;
            };
            // In `"steps": [{"obs": ..}]`, the outer key only wraps the steps.
            let is_wrapper = matches!(steps.first(), Some(Value::Object(_)))
                && (name == UNNAMED
                    || matches!(Role::suggested_by(name), Role::Plain | Role::Step | Role::Episode));
            for (step, value) in steps.iter().enumerate() {
                each_field(if is_wrapper { "" } else { name }, value, &mut |name, value| {
                    let place = self.place(name);
                    let column = &mut self.table.columns[place];
                    push(column, *starts.entry(place).or_insert(column.rows) + step, value);
                });
            }
        });
        for (place, start) in starts {
            let column = &mut self.table.columns[place];
            // An earlier record without this key shows as an empty episode; one is enough to tell.
            let lengths = column.lengths.get_or_insert_default();
            lengths.extend((lengths.len() < self.rows).then_some(0));
            column.end_episode(start);
        }
    }

    fn place(&mut self, name: &str) -> usize {
        self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_owned(), self.table.columns.len());
            self.table.columns.push(Column::new(name, self.options));
            self.table.columns.len() - 1
        })
    }

    fn column(&mut self, name: &str) -> &mut Column {
        let place = self.place(name);
        &mut self.table.columns[place]
    }

    fn finish(mut self) -> Result<Reading, FileError> {
        let whole = self.whole == Some(true);
        for column in &mut self.table.columns {
            match &mut column.lengths {
                Some(lengths) => lengths.extend((lengths.len() < self.rows).then_some(0)),
                None if whole => column.unread = Some("no list of steps"),
                None => column.pad_to(self.rows),
            }
        }
        let reading = self.table.interpret(self.options)?;
        if !whole && self.options.whole_episodes.is_none() && reading.episodes.len() == self.rows {
            let question = "each record may be one state with no successor, or a whole episode".into();
            return Err(FileError::Ambiguous { question, option: "whole_episodes" });
        }
        Ok(reading)
    }
}

/// Visits what is not an object, under the dotted name of the keys that lead to it.
fn each_field<'a>(name: &str, value: &'a Value, visit: &mut dyn FnMut(&str, &'a Value)) {
    match value {
        Value::Object(entries) if name.is_empty() => {
            entries.iter().for_each(|(key, value)| each_field(key, value, visit))
        }
        Value::Object(entries) => {
            entries.iter().for_each(|(key, value)| each_field(&nested(name, key), value, visit))
        }
        _ => visit(if name.is_empty() { UNNAMED } else { name }, value),
    }
}

fn push(column: &mut Column, row: usize, value: &Value) {
    column.pad_to(row);
    if column.rows > row {
        return column.push_gap(|| "is given twice in the record before".into());
    }
    match value {
        _ if let Some(number) = value.number() => column.push(&[number]),
        Value::Text(text) => column.push_text(text.trim()),
        Value::List(items) => match items.iter().map(Value::number).collect::<Option<Vec<_>>>() {
            Some(numbers) => column.push(&numbers),
            None => column.push_gap(|| "is a list of something other than numbers".into()),
        },
        _ => column.push_missing(),
    }
}
