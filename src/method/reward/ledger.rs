use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// What is known of each remembered move, for rewards that depend on the rest of their episode.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger<T> {
    first_id: u64,
    entries: VecDeque<T>,
}

impl<T: Default> Ledger<T> {
    pub(super) fn get(&self, id: u64) -> Option<&T> {
        self.entries.get(id.checked_sub(self.first_id)? as usize)
    }

    /// The entry of a move that is not forgotten. It starts as the default.
    pub(super) fn entry(&mut self, id: u64) -> &mut T {
        let place = (id - self.first_id) as usize;
        if place >= self.entries.len() {
            self.entries.resize_with(place + 1, T::default);
        }
        &mut self.entries[place]
    }

    pub(super) fn forget_before(&mut self, oldest: u64) {
        self.entries.drain(..self.entries.len().min((oldest - self.first_id) as usize));
        self.first_id = oldest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_keep_their_ids_when_older_ones_are_forgotten() {
        let mut ledger = Ledger::default();
        (*ledger.entry(1), *ledger.entry(3)) = (10, 30);
        ledger.forget_before(2);
        assert_eq!([1, 2, 3, 4].map(|id| ledger.get(id).copied()), [None, Some(0), Some(30), None]);
        ledger.forget_before(9);
        *ledger.entry(9) = 90;
        assert_eq!(ledger.get(9), Some(&90));
    }
}
