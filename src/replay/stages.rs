use std::collections::VecDeque;
use std::ops::Range;

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// Numbered buffers of states, which hold runs of [`Replay`](super::Replay) ids and no copies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StageBuffers {
    buffers: Vec<Buffer>,
}

/// A state's rank is the number of states filed in its buffer before it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Buffer {
    /// The first id of each run of consecutive ids, with its rank.
    runs: VecDeque<(u64, u64)>,
    ranks: Range<u64>,
}

impl StageBuffers {
    /// `count` empty buffers.
    pub fn new(count: usize) -> Self {
        Self { buffers: vec![Buffer::default(); count] }
    }

    /// Adds states to a buffer. Their ids must be above all ids filed there before.
    pub fn file(&mut self, buffer: usize, ids: Range<u64>) {
        let Buffer { runs, ranks } = &mut self.buffers[buffer];
        let continues = runs.back().is_some_and(|(first, rank)| first + (ranks.end - rank) == ids.start);
        if !continues {
            runs.push_back((ids.start, ranks.end));
        }
        ranks.end += ids.end - ids.start;
    }

    /// Drops the states that the replay has forgotten: those with ids below `oldest`.
    pub fn forget_before(&mut self, oldest: u64) {
        for Buffer { runs, ranks } in &mut self.buffers {
            while let Some(&(first, rank)) = runs.front().filter(|(first, _)| *first < oldest) {
                let end = runs.get(1).map_or(ranks.end, |(_, next_rank)| *next_rank);
                ranks.start = end.min(rank + (oldest - first));
                runs.pop_front();
                if ranks.start < end {
                    runs.push_front((oldest, ranks.start));
                }
            }
        }
    }

    /// How many states the given buffers hold together.
    pub fn count(&self, buffers: &[usize]) -> u64 {
        buffers.iter().map(|&buffer| self.buffers[buffer].len()).sum()
    }

    /// The id of a state drawn uniformly from the union of `buffers`, or `None` if they are empty.
    pub fn sample(&self, buffers: &[usize], rng: &mut impl Rng) -> Option<u64> {
        let mut place = rng.random_range(0..self.count(buffers).max(1));
        for buffer in buffers.iter().map(|&buffer| &self.buffers[buffer]) {
            match place.checked_sub(buffer.len()) {
                Some(later) => place = later,
                None => return Some(buffer.id(buffer.ranks.start + place)),
            }
        }
        None
    }
}

impl Buffer {
    fn len(&self) -> u64 {
        self.ranks.end - self.ranks.start
    }

    fn id(&self, rank: u64) -> u64 {
        let (first, first_rank) = self.runs[self.runs.partition_point(|(_, start)| *start <= rank) - 1];
        first + (rank - first_rank)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn samples_are_exactly_the_filed_states_that_are_still_remembered() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut buffers, mut filed, mut end) = (StageBuffers::new(3), BTreeSet::new(), 0);
        for _ in 0..200 {
            let (buffer, ids) = (rng.random_range(0..3), end..end + rng.random_range(1..6));
            end = ids.end + rng.random_range(0..2);
            filed.extend(ids.clone().filter(|_| buffer != 1));
            buffers.file(buffer, ids);
            buffers.forget_before(end.saturating_sub(20));
            filed.retain(|id| id + 20 >= end);

            let drawn: BTreeSet<_> = (0..400).filter_map(|_| buffers.sample(&[0, 2], &mut rng)).collect();
            assert_eq!(drawn, filed);
            assert_eq!(buffers.count(&[0, 2]), filed.len() as u64);
        }
    }
}
