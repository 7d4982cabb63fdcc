use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::limits::{Bounded, LimitExceeded};

/// Numbers values from 0 in the order in which they first turn up.
pub(crate) struct Numbering<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn get(&self, value: &T) -> Option<usize> {
        self.numbers.get(value).copied()
    }

    /// The number of a state, of which there may be `limit`.
    pub fn state(&mut self, value: T, limit: usize) -> Bounded<usize> {
        Some(self.number(value)).filter(|&number| number < limit).ok_or(LimitExceeded::States(limit))
    }

    pub fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}
