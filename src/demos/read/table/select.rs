//! Chooses the columns that make a state.

use std::ops::Range;

use super::role::{covers, root, same_name, without_slice};
use super::{Column, Role};
use crate::demos::read::error::listed;
use crate::demos::read::names::{common_stem, natural};
use crate::demos::{FileError, ReadOptions};

/// Some or all of the numbers in each row of a column.
pub struct Part<'a> {
    pub column: &'a Column,
    pub slice: Option<Range<usize>>,
}

impl Part<'_> {
    pub fn elements(&self) -> Range<usize> {
        self.slice.clone().unwrap_or(0..self.column.width)
    }

    pub fn name(&self) -> String {
        match &self.slice {
            Some(slice) => format!("{}[{}:{}]", self.column.name, slice.start, slice.end),
            None => self.column.name.clone(),
        }
    }
}

pub fn state<'a>(columns: &'a [Column], options: &ReadOptions) -> Result<Vec<Part<'a>>, FileError> {
    for given in options.episode.iter().chain(&options.time) {
        if !columns.iter().any(|column| same_name(given, &column.name)) {
            return Err(no_column(given, columns));
        }
    }
    if options.state.is_empty() {
        return Ok(whole(suggested(columns)?));
    }
    let parts = options.state.iter().map(|given| named(given, columns));
    Ok(parts.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn whole(mut columns: Vec<&Column>) -> Vec<Part<'_>> {
    // Writers that sort their keys put `obs_10` before `obs_2`.
    if common_stem(columns.iter().map(|column| column.name.as_str())).is_some() {
        columns.sort_by_cached_key(|column| natural(&column.name));
    }
    columns.into_iter().map(|column| Part { column, slice: None }).collect()
}

fn having(columns: &[Column], test: impl Fn(&Column) -> bool) -> Vec<&Column> {
    columns.iter().filter(|column| test(column)).collect()
}

fn names<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<String> {
    columns.into_iter().map(|column| column.name.clone()).collect()
}

fn no_column(given: &str, columns: &[Column]) -> FileError {
    FileError::NoColumn { name: given.to_owned(), columns: names(columns) }
}

fn ask(question: String) -> FileError {
    FileError::Ambiguous { question, option: "state" }
}

/// The state, going by the columns' names alone.
fn suggested(columns: &[Column]) -> Result<Vec<&Column>, FileError> {
    let lerobot = ["observation.state", "observation.environment_state"];
    let lerobot: Vec<_> =
        lerobot.iter().flat_map(|name| having(columns, |column| column.name == *name)).collect();
    if !lerobot.is_empty() {
        return Ok(lerobot);
    }

    // One number called `state` may be a machine's mode. A list or a group called so is the state.
    let stated = having(columns, |column| column.role == Role::State);
    if stated.iter().any(|column| column.width > 1 || column.unread.is_some() || column.name.contains('.')) {
        let outermost = |column: &Column| root(&column.name).to_owned();
        return match stated.iter().find(|other| outermost(other) != outermost(stated[0])) {
            None => Ok(stated),
            Some(other) => {
                Err(ask(format!("{:?} or {:?} may be the state", outermost(stated[0]), outermost(other))))
            }
        };
    }

    let numeric = |roles: &[Role]| {
        having(columns, |column| roles.contains(&column.role) && column.unread.is_none() && !column.is_text())
    };
    let (stated, plain) = (numeric(&[Role::State, Role::StatePart]), numeric(&[Role::Plain, Role::Doubtful]));
    // Beside `b`, an `a` is just the first letter.
    let lettered = columns.iter().any(|column| same_name("b", &column.name));
    let is_unclear = |column: &&Column| match stated.is_empty() {
        true => column.role == Role::Doubtful && !(lettered && same_name("a", &column.name)),
        false => column.role == Role::Plain,
    };
    let unclear = names(plain.iter().copied().filter(is_unclear));
    if !unclear.is_empty() {
        return Err(ask(format!("{} may or may not be part of the state", listed(&unclear))));
    }
    let chosen = [stated, plain].into_iter().find(|chosen| !chosen.is_empty());
    chosen.ok_or_else(|| FileError::NoState { columns: names(columns) })
}

/// The columns that one entry of the option `state` stands for.
fn named<'a>(given: &str, columns: &'a [Column]) -> Result<Vec<Part<'a>>, FileError> {
    let found = matching(given, columns)?;
    if !found.is_empty() {
        return Ok(whole(found));
    }
    let name = without_slice(given);
    let found = if name.is_empty() { suggested(columns)? } else { matching(name, columns)? };
    let [column] = found[..] else { return Err(no_column(given, columns)) };
    let slice = slice(&given[name.len()..], column.width).ok_or_else(|| FileError::NoColumn {
        name: given.to_owned(),
        columns: vec![Part { column, slice: Some(0..column.width) }.name()],
    })?;
    Ok(vec![Part { column, slice: Some(slice) }])
}

/// The columns with this name, or else under it, or else with it as their innermost keys.
fn matching<'a>(given: &str, columns: &'a [Column]) -> Result<Vec<&'a Column>, FileError> {
    let innermost = |column: &Column| {
        let mut tails = column.name.match_indices('.').map(|(dot, _)| &column.name[dot + 1..]);
        column.role.may_be_state() && tails.any(|tail| same_name(given, tail))
    };
    let mut found = having(columns, |column| column.name == given);
    if found.is_empty() {
        found = having(columns, |column| same_name(given, &column.name));
    }
    if found.is_empty() {
        let under = having(columns, |column| covers(given, &column.name));
        if !under.is_empty() {
            return Ok(under);
        }
        found = having(columns, innermost);
    }
    match found.len() {
        0 | 1 => Ok(found),
        _ => Err(ask(format!("{given:?} may be any of {}", listed(&names(found))))),
    }
}

/// The elements that `[2]`, `[1:3]`, `[:3]` or `[1:]` take, if a row of this width has them.
fn slice(text: &str, width: usize) -> Option<Range<usize>> {
    let inside = text.strip_prefix('[')?.strip_suffix(']')?;
    let bound = |text: &str, default| if text.is_empty() { Some(default) } else { text.trim().parse().ok() };
    let range = match inside.split_once(':') {
        Some((start, end)) => bound(start, 0)?..bound(end, width)?,
        None => inside.parse().ok().map(|element: usize| element..element.saturating_add(1))?,
    };
    (!range.is_empty() && range.end <= width).then_some(range)
}
