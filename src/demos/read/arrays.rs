//! Finds the episodes among named arrays, as `.npz` and HDF5 files hold them.

use std::collections::BTreeSet;

use super::boundaries::Boundaries;
use super::error::listed;
use super::names::{common_stem, natural, stem};
use super::table::{Column, Reading, Role, Table, is_chosen};
use crate::demos::{Dropped, FileError, ReadOptions};

/// Arrays that are opened one at a time, by paths with `/` between groups.
pub(super) trait Archive {
    fn describe(&mut self, path: &str) -> Result<Member, FileError>;
    fn numbers(&mut self, path: &str) -> Result<Vec<f64>, FileError>;
}

pub(super) struct Member {
    pub shape: Vec<u64>,
    pub is_numeric: bool,
}

pub(super) fn read(
    archive: &mut dyn Archive,
    mut paths: Vec<String>,
    options: &ReadOptions,
) -> Result<Vec<Reading>, FileError> {
    if paths.iter().any(|path| episode_group(path).is_some()) {
        paths.sort_by_cached_key(|path| natural(path));
        paths.retain(|path| episode_group(path).is_some());
        let groups = paths.chunk_by(|a, b| episode_group(a) == episode_group(b));
        let read_group = |paths: &[String]| {
            let group = episode_group(&paths[0]).unwrap_or_default();
            let reading = table(archive, paths, group, options).and_then(|table| table.interpret(options));
            reading.map_err(|cause| cause.within(group.trim_end_matches('/')))
        };
        return groups.map(read_group).collect();
    }
    let (mut states, others): (Vec<_>, Vec<_>) =
        paths.iter().partition(|path| Role::of(path, options).may_be_state() || is_episode_name(path));
    if !is_array_per_episode(archive, &states, options)? {
        return Ok(vec![table(archive, &paths, "", options)?.interpret(options)?]);
    }
    states.sort_by_cached_key(|path| natural(path));
    // `acts_0`, `acts_1` and so on are listed once.
    let kinds: BTreeSet<_> = others.into_iter().map(|path| stem(path).unwrap_or(path)).collect();
    let describe = |kind: &str| Dropped { column: kind.to_owned(), reason: Role::of(kind, options).reason() };
    let dropped: Vec<_> = kinds.into_iter().map(describe).collect();
    let mut read_array = |path: &str| {
        let shape = archive.describe(path)?.shape;
        let column = shaped(Column::new("array", options), &shape, archive.numbers(path)?, false)?;
        Ok(Reading { dropped: dropped.clone(), ..Table::from(vec![column]).interpret(options)? })
    };
    states.into_iter().map(|path| read_array(path).map_err(|cause: FileError| cause.within(path))).collect()
}

/// Whether a name is like `demo_3`, NumPy's `arr_3`, or just `3`.
fn is_episode_name(name: &str) -> bool {
    stem(name).is_some_and(|stem| ["", "arr"].contains(&stem) || Role::suggested_by(stem) == Role::Episode)
}

/// `data/demo_3/` for `data/demo_3/obs/x`.
fn episode_group(path: &str) -> Option<&str> {
    let mut groups = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
    groups.find(|group| group.rsplit('/').nth(1).is_some_and(is_episode_name))
}

/// Whether the arrays that may hold states are episodes, as opposed to parts of one state.
fn is_array_per_episode(
    archive: &mut dyn Archive,
    paths: &[&String],
    options: &ReadOptions,
) -> Result<bool, FileError> {
    if let Some(whole) = options.whole_episodes {
        return Ok(whole);
    }
    let is_named = |path: &&String| {
        let name = path.replace('/', ".");
        Role::suggested_by(&name) == Role::State || is_chosen(&name, options)
    };
    if paths.iter().any(is_named) {
        return Ok(false);
    }
    let mut matrices = Vec::new();
    for &path in paths {
        let member = archive.describe(path).map_err(|cause| cause.within(path))?;
        if member.shape.len() > 1 || is_episode_name(path) {
            matrices.push(path.as_str());
        }
    }
    if matrices.len() == paths.len() && common_stem(matrices.iter().copied()).is_some() {
        return Ok(true);
    }
    if matrices.len() < 2 {
        return Ok(false);
    }
    let question = format!(
        "{} may be episodes, or parts of a state (which the option `state` can name)",
        listed(&matrices)
    );
    Err(FileError::Ambiguous { question, option: "whole_episodes" })
}

/// The arrays at `paths` as columns. They are one episode if they share a `group`.
fn table(
    archive: &mut dyn Archive,
    paths: &[String],
    group: &str,
    options: &ReadOptions,
) -> Result<Table, FileError> {
    let unread: Vec<_> =
        paths.iter().map(|path| Column::new(path[group.len()..].replace('/', "."), options)).collect();
    let stated = unread.iter().any(|column| column.role == Role::State);
    let (mut columns, mut boundaries) = (Vec::new(), None);
    for (path, mut column) in paths.iter().zip(unread) {
        if let Some(kind) = Boundaries::named(path) {
            boundaries = Some((kind, path, archive.numbers(path).map_err(|cause| cause.within(path))?));
            column.role = Role::Other("episode boundaries");
        }
        let is_needed = match column.role {
            Role::State => true,
            role if role.may_be_state() => !stated,
            role => role.matters() && (group.is_empty() || role.orders_rows()),
        };
        columns.push(match is_needed {
            true => load(archive, path, column, !group.is_empty())
                .map_err(|cause| cause.within(&path[group.len()..]))?,
            false => column.left_unread("not chosen"),
        });
    }
    if let Some((kind, name, values)) = boundaries {
        for states in columns.iter_mut().filter(|column| column.role.may_be_state() && column.rows > 0) {
            kind.cut(states, name, &values)?;
        }
    }
    Ok(Table::from(columns))
}

fn load(
    archive: &mut dyn Archive,
    path: &str,
    column: Column,
    in_episode: bool,
) -> Result<Column, FileError> {
    const JPEG: [f64; 3] = [255.0, 216.0, 255.0];
    let Member { shape, is_numeric } = archive.describe(path)?;
    // Without these the file cannot be understood, so the archive's own complaint is the one to give.
    let is_vital = column.role == Role::Episode || (column.role == Role::State && !column.name.contains('.'));
    match shape.len() {
        _ if !is_numeric && !is_vital => return Ok(column.left_unread("not numbers")),
        0 if is_numeric => return Ok(column.left_unread("a single number")),
        4.. => return Ok(column.left_unread("images")),
        _ => {}
    }
    let numbers = archive.numbers(path)?;
    if numbers.starts_with(&JPEG) {
        return Ok(column.left_unread("images"));
    }
    shaped(column, &shape, numbers, in_episode)
}

/// Fills a column from an array of the shape (steps), (steps, width) or (episodes, steps, width).
/// Within an episode, a third axis is part of the state.
pub(super) fn shaped(
    column: Column,
    shape: &[u64],
    numbers: Vec<f64>,
    in_episode: bool,
) -> Result<Column, FileError> {
    match *shape {
        [episodes, steps, _] if !in_episode => {
            let mut column = column.filled((episodes * steps) as usize, numbers);
            column.lengths = Some(vec![steps as usize; episodes as usize]);
            Ok(column)
        }
        [steps] | [steps, _] | [steps, _, _] => Ok(column.filled(steps as usize, numbers)),
        _ => Err(FileError::Unsupported {
            what: format!("an array of the shape {shape:?}"),
            advice: "states have the shape (steps, width) or (episodes, steps, width)",
        }),
    }
}
