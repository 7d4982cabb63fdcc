//! Arrays that say where one long array of states is cut into episodes.

use super::table::Column;
use crate::demos::FileError;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Boundaries {
    /// The `imitation` library's: the actions before each episode but the first. Every episode
    /// has one more state than actions.
    ActionCounts,
    /// The states up to the end of each episode.
    Ends,
    /// The states in each episode.
    Lengths,
}

impl Boundaries {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "indices" => Some(Self::ActionCounts),
            "episode_ends" => Some(Self::Ends),
            "lengths" | "episode_lengths" | "traj_lengths" | "ep_lens" => Some(Self::Lengths),
            _ => None,
        }
    }

    /// Gives `states` the episodes that `values`, the array called `name`, describe.
    pub fn cut(self, states: &mut Column, name: &str, values: &[f64]) -> Result<(), FileError> {
        let fail = |problem| Err(FileError::Boundaries { array: name.to_owned(), problem });
        let (rows, mut start, mut lengths) = (states.rows, 0, Vec::new());
        for (entry, &value) in values.iter().enumerate() {
            let end = match self {
                Self::ActionCounts => value + entry as f64 + 1.0,
                Self::Ends => value,
                Self::Lengths => value + start as f64,
            };
            if value.fract() != 0.0 {
                return fail(format!("must be whole numbers, but entry {entry} is {value}"));
            }
            if end <= start as f64 {
                return fail(format!("run backwards at entry {entry}, which is {value}"));
            }
            if end + f64::from(self == Self::ActionCounts) > rows as f64 {
                return fail(format!("run past the {rows} states at entry {entry}, which is {value}"));
            }
            lengths.push(end as usize - start);
            start = end as usize;
        }
        if self == Self::ActionCounts {
            lengths.push(rows - start);
        } else if start < rows {
            return fail(format!("cover {start} of the {rows} states; padded episodes are not read"));
        }
        if states.lengths.as_ref().is_some_and(|stacked| *stacked != lengths) {
            return fail(format!("disagree with the shape of {:?}", states.name));
        }
        states.lengths = Some(lengths);
        Ok(())
    }
}
