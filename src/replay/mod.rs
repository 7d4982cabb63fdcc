//! What the agent remembers: its moves, and how far each stretch of them got.

mod stages;

pub use stages::StageBuffers;

use std::hint::black_box;
use std::ops::{BitOr, Range};

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::ldba::Label;

/// Memory is taken a page at a time, so that it grows with the run and is never copied.
const PAGE_SLOTS: usize = 1024;

/// The words in a cache line.
const LINE_WORDS: usize = 16;

/// After its state and action, a slot holds two words of label and one of automaton state and flags.
const EXTRA_WORDS: usize = 3;
const HAS_MOVE: u32 = 1 << 31;
const TERMINATED: u32 = 1 << 30;

/// A ring of episodes that forgets its oldest states first.
///
/// Each state is stored once, under an id that counts up from 0. The move made in the state with
/// id `i` leads to the state with id `i + 1`; an episode's last state has no move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    state_width: usize,
    action_width: usize,
    capacity: usize,
    pages: Vec<Vec<u32>>,
    end: u64,
    moves: usize,
}

/// A move, apart from the states at its two ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move<'a> {
    /// The automaton's state when the action was taken, after any jump.
    pub automaton_state: usize,
    /// The action, in the learner's units.
    pub action: &'a [f32],
    /// The label of the state that the move led to.
    pub next_label: Label,
    /// Whether the environment stopped the world there.
    pub terminated: bool,
}

impl Replay {
    /// An empty ring for up to `capacity` states, and at least two.
    pub fn new(state_width: usize, action_width: usize, capacity: usize) -> Self {
        Self { state_width, action_width, capacity: capacity.max(2), pages: Vec::new(), end: 0, moves: 0 }
    }

    /// The ids of the states that are still remembered.
    pub fn ids(&self) -> Range<u64> {
        self.end.saturating_sub(self.capacity as u64)..self.end
    }

    /// How many moves are remembered.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// Stores the first state of an episode.
    ///
    /// # Panics
    /// If `state` has another width than the ring.
    pub fn start_episode(&mut self, state: &[f32]) {
        let (width, words) = (self.state_width, self.slot_words());
        if self.end >= self.capacity as u64 {
            self.moves -= usize::from(self.move_from(self.ids().start).is_some());
        } else if (self.end as usize).is_multiple_of(PAGE_SLOTS) {
            self.pages.push(vec![0; words * PAGE_SLOTS.min(self.capacity - self.end as usize)]);
        }
        let slot = self.slot_mut(self.end);
        slot[..width].copy_from_slice(bytemuck::cast_slice(state));
        slot[words - 1] = 0;
        self.end += 1;
    }

    /// Stores a move from the newest state, and the state that it led to.
    ///
    /// # Panics
    /// If no episode was started, or a width differs from the ring's.
    pub fn push(&mut self, made: Move<'_>, next_state: &[f32]) {
        let newest = self.end.checked_sub(1).expect("a move needs a state to start from");
        let width = self.state_width;
        let (action, extra) = self.slot_mut(newest)[width..].split_at_mut(made.action.len());
        action.copy_from_slice(bytemuck::cast_slice(made.action));
        let label = made.next_label.bits();
        let flags = if made.terminated { HAS_MOVE | TERMINATED } else { HAS_MOVE };
        extra.copy_from_slice(&[label as u32, (label >> 32) as u32, made.automaton_state as u32 | flags]);
        self.moves += 1;
        self.start_episode(next_state);
    }

    /// The state with an id from [`ids`](Self::ids).
    #[inline]
    pub fn state(&self, id: u64) -> &[f32] {
        bytemuck::cast_slice(&self.slot(id)[..self.state_width])
    }

    /// The move made in the state with this id, or `None` if its episode went no further.
    #[inline]
    pub fn move_from(&self, id: u64) -> Option<Move<'_>> {
        let (action, &[low, high, packed]) = self.slot(id)[self.state_width..].split_last_chunk()?;
        (packed & HAS_MOVE != 0).then(|| Move {
            automaton_state: (packed & !(HAS_MOVE | TERMINATED)) as usize,
            action: bytemuck::cast_slice(action),
            next_label: Label::from_bits(u64::from(high) << 32 | u64::from(low)),
            terminated: packed & TERMINATED != 0,
        })
    }

    /// A uniformly drawn move with the id of its first state, or `None` if there is no move.
    pub fn sample(&self, rng: &mut impl Rng) -> Option<(u64, Move<'_>)> {
        self.sample_newest(self.capacity, rng)
    }

    /// As [`sample`](Self::sample), among the newest `count` states if a move is quickly found there.
    pub fn sample_newest(&self, count: usize, rng: &mut impl Rng) -> Option<(u64, Move<'_>)> {
        if self.moves == 0 {
            return None;
        }
        let newest = self.newest(count);
        (0..).find_map(|attempt| {
            let id = rng.random_range(if attempt < 16 { newest.clone() } else { self.ids() });
            Some((id, self.move_from(id)?))
        })
    }

    /// Adds `draws` ids to `ids`, each distributed as in [`sample_newest`](Self::sample_newest), or none
    /// if there is no move. Each is brought into the cache with the `reach` states after it.
    pub(crate) fn sample_many(
        &self,
        draws: usize,
        count: usize,
        reach: usize,
        rng: &mut impl Rng,
        ids: &mut Vec<u64>,
    ) {
        let (first, newest) = (ids.len(), self.newest(count));
        ids.extend((0..if self.moves > 0 { draws } else { 0 }).map(|_| rng.random_range(newest.clone())));
        // In a long run every draw misses the cache. A loop that does nothing else waits for many at once.
        let lines = ((1 + reach) * self.slot_words()).div_ceil(LINE_WORDS);
        let words = ids[first..].iter().map(|&id| {
            let (page, words) = self.place(id);
            self.pages[page][words.start..].iter().step_by(LINE_WORDS).take(lines + 1).fold(0, BitOr::bitor)
        });
        black_box(words.fold(0_u32, BitOr::bitor));
        for id in ids[first..].iter_mut().filter(|id| self.move_from(**id).is_none()) {
            *id = self.sample_newest(count, rng).map_or(*id, |(id, _)| id);
        }
    }

    fn newest(&self, count: usize) -> Range<u64> {
        self.end.saturating_sub(count.clamp(1, self.capacity) as u64)..self.end
    }

    fn slot_words(&self) -> usize {
        self.state_width + self.action_width + EXTRA_WORDS
    }

    #[inline]
    fn place(&self, id: u64) -> (usize, Range<usize>) {
        // Most runs never fill the ring, and so are spared the division.
        let slot = if id < self.capacity as u64 { id } else { id % self.capacity as u64 } as usize;
        let start = slot % PAGE_SLOTS * self.slot_words();
        (slot / PAGE_SLOTS, start..start + self.slot_words())
    }

    #[inline]
    fn slot(&self, id: u64) -> &[u32] {
        let (page, words) = self.place(id);
        &self.pages[page][words]
    }

    fn slot_mut(&mut self, id: u64) -> &mut [u32] {
        let (page, words) = self.place(id);
        &mut self.pages[page][words]
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn many_draws_are_even_over_the_newest_moves() {
        let (mut replay, rng, mut ids) =
            (Replay::new(1, 1, 8), &mut Xoshiro256PlusPlus::seed_from_u64(0), Vec::new());
        replay.sample_many(5, 6, 3, rng, &mut ids);
        assert!(ids.is_empty());
        let made =
            Move { automaton_state: 0, action: &[0.0], next_label: Label::default(), terminated: false };
        for _ in 0..4 {
            replay.start_episode(&[0.0]);
            (0..2).for_each(|_| replay.push(made, &[0.0]));
        }
        replay.sample_many(4000, 6, 3, rng, &mut ids);
        let counts = [6, 7, 9, 10].map(|id| ids.iter().filter(|&&drawn| drawn == id).count());
        assert!(
            counts.iter().sum::<usize>() == 4000 && counts.iter().all(|count| count.abs_diff(1000) < 100)
        );
    }

    #[test]
    fn no_row_joins_two_episodes_after_the_ring_wraps() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for capacity in [2, 7, 100, PAGE_SLOTS + 3] {
            let mut replay = Replay::new(2, 1, capacity);
            for episode in 0..600_u16 {
                replay.start_episode(&[episode.into(), 0.0]);
                for step in 1..=rng.random_range(1..9_u16) {
                    let next_label = Label::from_bits(u64::from(step) << 40 | 1);
                    let made = Move {
                        automaton_state: step.into(),
                        action: &[step.into()],
                        next_label,
                        terminated: step == 8,
                    };
                    replay.push(made, &[episode.into(), step.into()]);

                    let (id, drawn) = replay.sample(&mut rng).unwrap();
                    let (from, to) = (replay.state(id), replay.state(id + 1));
                    assert_eq!(to, [from[0], from[1] + 1.0]);
                    assert_eq!((drawn.action[0], drawn.automaton_state), (to[1], to[1] as usize));
                    assert_eq!(drawn.next_label.bits(), (to[1] as u64) << 40 | 1);
                    assert_eq!(drawn.terminated, to[1] == 8.0);
                }
            }
            assert_eq!(replay.ids().count(), capacity);
            assert_eq!(replay.moves(), replay.ids().filter_map(|id| replay.move_from(id)).count());
        }
    }

    #[test]
    fn states_without_moves_give_no_sample() {
        let mut replay = Replay::new(1, 1, 10);
        replay.start_episode(&[0.0]);
        assert_eq!(replay.sample(&mut Xoshiro256PlusPlus::seed_from_u64(0)), None);
    }
}
