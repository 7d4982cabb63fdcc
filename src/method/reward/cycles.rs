use std::collections::BTreeSet;
use std::ops::Range;

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use crate::ldba::Ldba;
use crate::learner::Generator;
use crate::method::{Experience, MethodError, Row, options};
use crate::replay::Replay;

/// The most paths, whole or begun, that are followed in search of candidates.
const MOST_PATHS: usize = 100_000;

/// CyclER's reward: each edge of the path to acceptance that a segment followed best earns a share of 1.
#[derive(Serialize, Deserialize)]
pub(crate) struct Cycles {
    /// The states along each path, the shorter paths first.
    candidates: Vec<Vec<usize>>,
    /// For each move, its automaton state and its reward in each rerun that was still alive.
    reruns: Ledger<Vec<(usize, f32)>>,
    /// The ids of the moves that are not yet rerun.
    open: Range<u64>,
}

impl Cycles {
    pub(crate) fn new(ldba: &Ldba) -> Result<Self, MethodError> {
        let starts = (0..ldba.state_count()).filter(|&state| state == 0 || ldba.is_accepting(state));
        let (mut paths, mut candidates): (Vec<_>, _) =
            (starts.map(|start| vec![start]).collect(), Vec::new());
        let mut followed = 0;
        while let Some(path) = paths.pop() {
            // A jump is no row, so it counts with the move after it as one edge.
            let onward = options(ldba, path[path.len() - 1]).flat_map(|option| ldba.successors(option));
            for next in onward.collect::<BTreeSet<_>>() {
                if ldba.is_accepting(next) {
                    candidates.push([&path[..], &[next]].concat());
                } else if !ldba.is_sink(next) && !path.contains(&next) {
                    paths.push([&path[..], &[next]].concat());
                }
            }
            followed += 1;
            if followed + paths.len() + candidates.len() > MOST_PATHS {
                return Err(MethodError::TooManyPaths(MOST_PATHS));
            }
        }
        candidates.sort_by_key(Vec::len);
        Ok(Self { candidates, reruns: Ledger::default(), open: 0..0 })
    }

    pub(super) fn record(&mut self, id: u64, is_last: bool, Experience { ldba, own, .. }: &Experience) {
        // An episode that an error of the environment cut short is rerun when the next one begins.
        if self.open.end != id {
            self.close(ldba, own);
            self.open.start = id;
        }
        self.open.end = id + 1;
        if is_last {
            self.close(ldba, own);
        }
    }

    /// The automaton state of the move `id` in a random rerun, once its episode is over.
    pub(super) fn choose_rerun(&self, id: u64, rng: &mut Generator) -> Option<usize> {
        self.reruns.get(id)?.choose(rng).map(|&(state, _)| state)
    }

    pub(super) fn paid(&self, row: Row) -> f32 {
        let mut reruns = self.reruns.get(row.id).into_iter().flatten();
        reruns.find(|(state, _)| *state == row.automaton_state).map_or(0.0, |&(_, reward)| reward)
    }

    /// Replays the open episode's labels as they happened, and from every other live state.
    fn close(&mut self, ldba: &Ldba, own: &Replay) {
        let ids = self.open.start.max(own.ids().start)..self.open.end;
        self.open.start = self.open.end;
        self.reruns.forget_before(own.ids().start);
        let moves: Vec<_> = ids.clone().map_while(|id| own.move_from(id)).collect();
        let Some(real) = moves.first().map(|made| made.automaton_state) else { return };
        let others = ldba.live_states().filter(|&state| state != real);
        for start in std::iter::once(real).chain(others) {
            let (mut states, mut sources) = (vec![start], Vec::new());
            for made in &moves {
                let state = states[sources.len()];
                if ldba.is_sink(state) {
                    break;
                }
                let from =
                    options(ldba, state).find(|&option| option == made.automaton_state).unwrap_or(state);
                sources.push(from);
                states.push(ldba.next(from, made.next_label));
            }
            for (id, entry) in ids.clone().zip(sources.into_iter().zip(self.rewards(&states, ldba))) {
                self.reruns.entry(id).push(entry);
            }
        }
    }

    /// The reward of each step of a run through `states`.
    fn rewards(&self, states: &[usize], ldba: &Ldba) -> Vec<f32> {
        let edges: Vec<_> = states.windows(2).collect();
        let mut rewards = Vec::with_capacity(edges.len());
        for segment in edges.split_inclusive(|edge| ldba.is_accepting(edge[1])) {
            let mut unpaid: BTreeSet<_> = segment.iter().copied().collect();
            let best = self.best_candidate(segment[0][0], &unpaid);
            unpaid.retain(|edge| best.windows(2).any(|own| own == *edge));
            let share = 1.0 / best.len().saturating_sub(1) as f32;
            rewards.extend(segment.iter().map(|edge| if unpaid.remove(edge) { share } else { 0.0 }));
        }
        rewards
    }

    /// The path with the largest share of its edges among `taken`. It begins at `start` if any path does.
    fn best_candidate(&self, start: usize, taken: &BTreeSet<&[usize]>) -> &[usize] {
        let total = |path: &[usize]| {
            path.windows(2).filter(|edge| taken.contains(edge)).count() as f32 / (path.len() - 1) as f32
        };
        let ranked = self.candidates.iter().map(|path| ((path[0] == start, total(path)), path));
        ranked.reduce(|best, other| if other.0 > best.0 { other } else { best }).map_or(&[], |(_, path)| path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::worked::{RUN_A, assert_all_near, cycle, experience};

    #[test]
    fn each_segment_is_paid_by_the_path_that_it_followed_best() {
        let (experience, mut cycles) = (experience(RUN_A), Cycles::new(&cycle()).unwrap());
        let paths: BTreeSet<_> = cycles.candidates.iter().map(Vec::as_slice).collect();
        assert_eq!(paths, [&[0, 1, 2, 3][..], &[3, 0, 1, 2, 3], &[3, 1, 2, 3]].into());

        (0..12).for_each(|id| cycles.record(id, id == 11, &experience));
        let real = (0..12).map(|id| 12.0 * cycles.reruns.get(id).unwrap()[0].1);
        assert_all_near(real, [0.0, 4.0, 0.0, 4.0, 4.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 0.0]);
        // The rerun from state 3 leaves it by the first edge of the long cycle.
        assert_eq!(cycles.paid(Row { demonstrated: false, id: 0, automaton_state: 3 }), 0.25);
    }

    #[test]
    fn an_edge_is_paid_once_in_a_segment() {
        let rewards = Cycles::new(&cycle()).unwrap().rewards(&[0, 1, 0, 1, 2], &cycle());
        assert_all_near(rewards, [1.0 / 3.0, 0.0, 0.0, 1.0 / 3.0]);
    }

    #[test]
    fn too_many_paths_are_refused() {
        let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
        let ldba = crate::ltl::translate(&names.map(|name| format!("F {name}")).join(" & "), &names).unwrap();
        assert!(matches!(Cycles::new(&ldba), Err(MethodError::TooManyPaths(_))));
    }
}
