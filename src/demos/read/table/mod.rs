//! Every format is first read into a [`Table`], so that one set of rules finds the states in all.

mod column;
mod episodes;
mod role;
mod select;

pub use column::Column;
pub use role::{Role, is_chosen};

use self::select::Part;
use crate::demos::{Dropped, Episode, FileError, Place, ReadOptions};

/// Named columns, not yet understood.
#[derive(Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The line of each row, in a text file with a row per step.
    pub lines: Vec<usize>,
    pub has_blank_lines: bool,
    /// Whether its place in a dataset says so, whatever its flags do.
    pub is_one_episode: bool,
}

/// The episodes of a table, and how they were found.
#[derive(Debug)]
pub struct Reading {
    pub episodes: Vec<Episode>,
    /// The name and width of each part of the state.
    pub state: Vec<(String, usize)>,
    pub dropped: Vec<Dropped>,
    pub notes: Vec<String>,
}

impl From<Vec<Column>> for Table {
    fn from(columns: Vec<Column>) -> Self {
        Self { columns, ..Self::default() }
    }
}

impl Table {
    pub fn interpret(&self, options: &ReadOptions) -> Result<Reading, FileError> {
        if self.columns.iter().all(|column| column.rows == 0 && column.unread.is_none()) {
            return Err(FileError::Empty);
        }
        let parts = select::state(&self.columns, options)?;
        let first = parts[0].column;
        for part in &parts {
            self.check_state(part)?;
            part.column.lines_up_with(first)?;
        }
        let mut notes = Vec::new();
        let groups = self.episodes(first, options, &mut notes)?;
        if options.state.is_empty() && first.counts_rows() {
            notes.push(format!("column {:?} is taken as state, though it counts the rows", first.name));
        }
        let episodes = groups.iter().map(|rows| episode(&parts, rows)).collect();
        let state = parts.iter().map(|part| (part.name(), part.elements().len())).collect();
        Ok(Reading { episodes, state, dropped: self.dropped(&parts), notes })
    }

    fn dropped(&self, parts: &[Part]) -> Vec<Dropped> {
        let used: rustc_hash::FxHashSet<_> =
            parts.iter().map(|part| std::ptr::from_ref(part.column)).collect();
        let describe = |column: &Column| {
            let reason = match column.unread {
                Some(reason) if column.role.may_be_state() => reason,
                None if column.role.may_be_state() && column.is_text() => "text",
                _ => column.role.reason(),
            };
            Dropped { column: column.name.clone(), reason }
        };
        self.columns
            .iter()
            .filter(|&column| !used.contains(&std::ptr::from_ref(column)))
            .map(describe)
            .collect()
    }

    fn check_state(&self, part: &Part) -> Result<(), FileError> {
        let column = part.column;
        if let Some(reason) = column.unread {
            let what = format!("{:?} ({reason})", column.name);
            return Err(FileError::Unsupported {
                what,
                advice: "name columns of numbers with the option `state`",
            });
        }
        self.check_fault(column)?;
        if let Some(episode) = column.lengths.iter().flatten().position(|&length| length == 0) {
            return Err(FileError::Empty.within(&format!("episode {episode}")));
        }
        if column.numbers.is_empty() {
            return Err(FileError::Empty);
        }
        for (row, numbers) in column.numbers.chunks_exact(column.width).enumerate() {
            if let Some(element) = part.elements().find(|&element| !(numbers[element] as f32).is_finite()) {
                let which = if column.width > 1 { format!(" in element {element}") } else { String::new() };
                let problem =
                    format!("is {:?}{which}; states must be finite as 32-bit floats", numbers[element]);
                return Err(self.bad_value(column, row, problem));
            }
        }
        Ok(())
    }

    /// Checks a column with one number per row.
    fn check_numbers(&self, column: &Column) -> Result<(), FileError> {
        self.check_fault(column)?;
        let unfit = column.numbers.iter().position(|number| !number.is_finite());
        unfit.map_or(Ok(()), |row| Err(self.bad_value(column, row, format!("is {}", column.numbers[row]))))
    }

    fn check_fault(&self, column: &Column) -> Result<(), FileError> {
        column.fault().map_or(Ok(()), |(row, problem)| Err(self.bad_value(column, *row, problem.clone())))
    }

    fn bad_value(&self, column: &Column, row: usize, problem: String) -> FileError {
        FileError::Value { at: self.place(column, row), column: column.name.clone(), problem }
    }

    fn place(&self, column: &Column, row: usize) -> Place {
        let mut step = row;
        for (episode, &length) in column.lengths.iter().flatten().enumerate() {
            if step < length {
                return Place::State { episode, step };
            }
            step -= length;
        }
        self.lines.get(row).map_or(Place::Row(row), |&line| Place::Line(line))
    }
}

impl Column {
    fn lines_up_with(&self, first: &Self) -> Result<(), FileError> {
        if (self.rows, &self.lengths) == (first.rows, &first.lengths) {
            return Ok(());
        }
        let (other, other_rows) = (self.name.clone(), self.rows);
        Err(FileError::Lengths { first: first.name.clone(), first_rows: first.rows, other, other_rows })
    }
}

fn episode(parts: &[Part], rows: &[usize]) -> Episode {
    let width = parts.iter().map(|part| part.elements().len()).sum();
    let mut numbers = Vec::with_capacity(rows.len() * width);
    for row in rows {
        for part in parts {
            let wide = &part.column.numbers[row * part.column.width..][part.elements()];
            numbers.extend(wide.iter().map(|&number| number as f32));
        }
    }
    Episode { width, numbers }
}

/// Whether each record is a whole episode, given each field's role and how deep its lists go.
pub fn holds_whole_episodes(fields: &[(Role, usize)], options: &ReadOptions) -> bool {
    let stated = fields.iter().any(|&(role, _)| role == Role::State);
    let is_episode = |&(role, depth): &(Role, usize)| match role {
        Role::State => depth > 1,
        _ if role.may_be_state() => depth > 1 && !stated,
        _ => depth > 0 && role.orders_rows(),
    };
    options.whole_episodes.unwrap_or(fields.iter().any(is_episode))
}
