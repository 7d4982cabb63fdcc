//! Gathers a table's rows into episodes, each in the order of time.

use std::borrow::Cow;

use super::{Column, Role, Table};
use crate::demos::read::names::natural;
use crate::demos::{Backwards, FileError, ReadOptions};

/// The rows of each episode.
type Groups = Vec<Vec<usize>>;

impl Table {
    /// Finds the episodes of `state`, one of the columns that make the state.
    pub(super) fn episodes(
        &self,
        state: &Column,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Groups, FileError> {
        let keys: Vec<_> = self.scalars(&[Role::Episode]).collect();
        let keyed = state.lengths.is_none() && !keys.is_empty();
        let mut groups = match &state.lengths {
            Some(lengths) => runs(lengths),
            None if self.is_one_episode => runs(&[state.rows]),
            None if keyed => self.group_by_keys(&keys, state)?,
            None => self.group_by_flags(state, notes)?,
        };
        if !keyed && groups.len() == 1 && self.has_blank_lines {
            notes.push("blank lines were not taken to separate episodes; an episode column would".into());
        }

        let mut clocks = [Role::Step, Role::Time, Role::Index].into_iter().flat_map(|role| {
            self.columns.iter().filter(move |column| column.role == role && column.rows == state.rows)
        });
        let clock = clocks.find(|column| match column.numbers.is_empty() {
            true => column.texts.first().is_some_and(|text| sorts_as_time(text)),
            false => column.width == 1,
        });
        // Time that never restarts shows that the rows are one episode. Row numbers do not.
        if groups.len() == 1
            && !keyed
            && options.state.is_empty()
            && clock.is_none_or(|clock| clock.role == Role::Index)
            && let Some(names) = self.columns.iter().find(|column| column.may_name_episodes())
        {
            let question = format!(
                "column {:?} may name episodes, or be a remark (which the option `state` leaves out)",
                names.name
            );
            return Err(FileError::Ambiguous { question, option: "episode" });
        }
        match clock {
            Some(clock) if options.backwards != Backwards::Keep => {
                // Flags cut the rows as written, so the cuts mean nothing if those are out of order.
                let sortable = clock.role == Role::Step && (keyed || groups.len() == 1);
                groups = self.order(groups, clock, options.backwards, sortable, notes)?;
            }
            _ if groups.iter().any(|rows| rows.windows(2).any(|pair| pair[0] + 1 != pair[1])) => {
                notes.push("rows of different episodes alternate, and their order was not checked".into());
            }
            _ => {}
        }
        Ok(groups)
    }

    fn scalars(&self, roles: &[Role]) -> impl Iterator<Item = &Column> {
        self.columns
            .iter()
            .filter(move |column| roles.contains(&column.role) && column.rows > 0 && column.width <= 1)
    }

    fn group_by_keys(&self, columns: &[&Column], state: &Column) -> Result<Groups, FileError> {
        let mut keys = Vec::new();
        for column in columns {
            column.lines_up_with(state)?;
            keys.push(self.ranks(column, natural)?);
            // Beyond 2^53, neighbouring numbers become one.
            let unfit = |key: &f64| key.fract() != 0.0 || key.abs() >= 2f64.powi(53);
            if let Some(row) = column.numbers.iter().position(unfit) {
                let problem = format!(
                    "is {:?}, which cannot number an episode; if the column is state, name it in the option `state`",
                    column.numbers[row]
                );
                return Err(self.bad_value(column, row, problem));
            }
        }
        let key = |row: usize| keys.iter().map(move |ranks| ranks[row] as i64);
        let mut rows: Vec<usize> = (0..state.rows).collect();
        rows.sort_by(|&a, &b| key(a).cmp(key(b)));
        Ok(rows.chunk_by(|&a, &b| key(a).eq(key(b))).map(<[usize]>::to_vec).collect())
    }

    fn group_by_flags(&self, state: &Column, notes: &mut Vec<String>) -> Result<Groups, FileError> {
        let mut starts = vec![0, state.rows];
        for column in self.scalars(&[Role::First, Role::Last]) {
            self.check_numbers(column)?;
            let raised = |row: usize| column.numbers.get(row).is_some_and(|&flag| flag != 0.0);
            let mut cuts: Vec<usize> = match column.role {
                Role::First => (1..column.rows).filter(|&row| raised(row)).collect(),
                // Some recorders leave the flag up from the moment of success on.
                _ => (1..column.rows).filter(|&row| raised(row - 1) && !raised(row)).collect(),
            };
            if column.role == Role::Last && cuts.last() == Some(&(column.rows - 1)) {
                notes.push(format!("{:?} was taken to mark the row before an episode's last", column.name));
                cuts.pop();
                cuts.iter_mut().for_each(|cut| *cut += 1);
            }
            // A single episode may have a flag per action, and so one fewer than states.
            if !cuts.is_empty() {
                column.lines_up_with(state)?;
            }
            starts.extend(cuts);
        }
        starts.sort_unstable();
        starts.dedup();
        Ok(starts.windows(2).map(|pair| (pair[0]..pair[1]).collect()).collect())
    }

    fn order(
        &self,
        groups: Groups,
        clock: &Column,
        backwards: Backwards,
        sortable: bool,
        notes: &mut Vec<String>,
    ) -> Result<Groups, FileError> {
        let times = self.ranks(clock, |text| text.trim_end_matches('Z').to_owned())?;
        // A coarse clock can show one time twice. A counter cannot.
        let follows = |&a: &usize, &b: &usize| {
            times[a] < times[b] || (times[a] == times[b] && clock.role == Role::Time)
        };
        let first_fault = |rows: &[usize]| {
            rows.windows(2).find(|pair| !follows(&pair[0], &pair[1])).map(|pair| (pair[0], pair[1]))
        };
        let (mut ordered, mut sorted) = (Vec::new(), false);
        for mut rows in groups {
            if backwards == Backwards::Split {
                ordered.extend(rows.chunk_by(follows).map(<[usize]>::to_vec));
                continue;
            }
            if let Some((before, row)) = first_fault(&rows) {
                rows.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
                sorted = true;
                if !(sortable || backwards == Backwards::Sort) || first_fault(&rows).is_some() {
                    let show =
                        |row: usize| clock.texts.get(row).cloned().unwrap_or_else(|| times[row].to_string());
                    let (at, column) = (self.place(clock, row), clock.name.clone());
                    return Err(FileError::Order { at, column, from: show(before), to: show(row) });
                }
            }
            ordered.push(rows);
        }
        notes.extend(sorted.then(|| format!("rows were put in the order of {:?}", clock.name)));
        Ok(ordered)
    }

    /// A number per row that sorts as the column does, be it numbers or text.
    fn ranks<'a, K: Ord>(
        &self,
        column: &'a Column,
        key: impl Fn(&str) -> K,
    ) -> Result<Cow<'a, [f64]>, FileError> {
        if !column.numbers.is_empty() {
            self.check_numbers(column)?;
            return Ok(Cow::Borrowed(&column.numbers));
        }
        if let Some((row, problem)) = column.gap() {
            return Err(self.bad_value(column, *row, problem.clone()));
        }
        let mut ranks: rustc_hash::FxHashMap<&str, f64> =
            column.texts.iter().map(|text| (text.as_str(), 0.0)).collect();
        let mut distinct: Vec<&str> = ranks.keys().copied().collect();
        distinct.sort_by_cached_key(|text| key(text));
        ranks.extend(distinct.into_iter().enumerate().map(|(rank, text)| (text, rank as f64)));
        Ok(column.texts.iter().map(|text| ranks[text.as_str()]).collect())
    }
}

fn runs(lengths: &[usize]) -> Groups {
    let mut rows = 0..;
    lengths.iter().map(|&length| rows.by_ref().take(length).collect()).collect()
}

/// Whether times spelt like this one, `2026-03-01 12:00:00` or `12:00:00`, sort as text.
fn sorts_as_time(text: &str) -> bool {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    matches!((digits, text.as_bytes().get(digits)), (4, Some(b'-')) | (2, Some(b':')))
}
