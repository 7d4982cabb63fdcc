//! SIDX and N: how far along the way to acceptance each state lies.
//!
//! Both are longest simple paths, which is NP-hard. But such a path crosses each strongly connected
//! component once, so only the inside of a component is searched exhaustively.

use std::fmt;

use super::graph::Graph;

/// The largest component whose paths are all tried.
const MAX_EXACT_STATES: usize = 16;
/// The sets of states that are tried in all components together.
const MAX_EXACT_SETS: usize = 4 << MAX_EXACT_STATES;

/// A state's place on the way to acceptance. It prints as `index/total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    /// SIDX: the edges on the longest path without repetition from the initial state to this one.
    pub index: usize,
    /// N: the edges on the longest such path that goes on to acceptance. It is at least 1, and
    /// equals `index` exactly in accepting states.
    pub total: usize,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}/{}", self.index, self.total))
    }
}

/// A path's number of edges; `None`, which is less than every length, if there is no path.
type Length = Option<u32>;

fn sum(first: Length, second: Length) -> Length {
    Some(first? + second?)
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stages {
    pub of_state: Vec<Stage>,
    pub exact: bool,
    /// A row of bits per state: those that it reaches in the stage graph.
    reached: Vec<Vec<u64>>,
}

impl Stages {
    /// `graph` holds the edges and the jumps; every state but the sink is reachable and live.
    pub fn new(graph: &Graph, accepting: &[bool], sink: Option<usize>) -> Self {
        let live = graph.filtered(|_, to| Some(to) != sink);
        let forward = live.filtered(|from, to| from != to && !accepting[from]);
        let one_step_after = |state: usize| live.0[state].iter().map(|&next| (next, 1));
        let accepting_states = || graph.nodes().filter(|&state| accepting[state]);

        let first: Vec<_> =
            if accepting[0] { one_step_after(0).chain([(0, 1)]).collect() } else { vec![(0, 0)] };
        let (mut paths, mut exact) = longest_paths(&forward, accepting, &first);
        if graph.nodes().any(|state| paths[state].0.is_none() && Some(state) != sink) {
            // These states lie behind an accepting one, so their segments start there.
            let later: Vec<_> = accepting_states().flat_map(one_step_after).collect();
            let (behind, also_exact) = longest_paths(&forward, accepting, &later);
            paths
                .iter_mut()
                .zip(behind)
                .filter(|(path, _)| path.0.is_none())
                .for_each(|(path, new)| *path = new);
            exact &= also_exact;
        }

        let mut of_state = vec![Stage { index: 0, total: 1 }; accepting.len()];
        for (state, distance) in forward.reversed().breadth_first(accepting_states()) {
            let (index, through) = paths[state];
            let total = through.filter(|_| through > index).map(|total| total as usize);
            let index = index.unwrap_or(0) as usize;
            of_state[state] = Stage { index, total: total.unwrap_or(index + distance) };
        }
        if let Some(sink) = sink {
            of_state[sink].total = of_state[0].total;
        }
        Self { of_state, exact, reached: closure(&forward) }
    }

    pub fn reaches(&self, from: usize, to: usize) -> bool {
        self.reached[from][to / 64] >> (to % 64) & 1 == 1
    }
}

fn closure(graph: &Graph) -> Vec<Vec<u64>> {
    let mut rows = vec![Vec::new(); graph.0.len()];
    for members in graph.components() {
        let mut row = vec![0_u64; graph.0.len().div_ceil(64)];
        for &next in members.iter().flat_map(|&state| &graph.0[state]) {
            if row[next / 64] >> (next % 64) & 1 == 0 {
                row[next / 64] |= 1 << (next % 64);
                row.iter_mut().zip(&rows[next]).for_each(|(word, beyond)| *word |= beyond);
            }
        }
        members.iter().for_each(|&state| rows[state].clone_from(&row));
    }
    rows
}

/// Per state, the longest simple path to it and the longest through it to acceptance, from `starts`
/// (states with a head start); and whether they are exact.
fn longest_paths(
    graph: &Graph,
    accepting: &[bool],
    starts: &[(usize, u32)],
) -> (Vec<(Length, Length)>, bool) {
    let (graph, exact) = tractable(graph, starts);
    let (backward, components) = (graph.reversed(), graph.components());
    let one_beyond = |others: &[usize], lengths: &[Length]| {
        sum(others.iter().map(|&other| lengths[other]).max().flatten(), Some(1))
    };
    // A component's own entries are still `None` when they are read, so only edges across count.
    let [mut leaving, mut rest, mut entering, mut index, mut through] =
        [(); 5].map(|()| vec![None; accepting.len()]);
    for members in &components {
        for &state in members {
            leaving[state] = if accepting[state] { Some(0) } else { one_beyond(&graph.0[state], &rest) };
        }
        each_simple_path(&backward, members, &leaving, |_, first, length| {
            rest[first] = rest[first].max(length)
        });
    }
    starts.iter().for_each(|&(state, length)| entering[state] = Some(length));
    for members in components.iter().rev() {
        for &state in members {
            entering[state] = entering[state].max(one_beyond(&backward.0[state], &index));
        }
        each_simple_path(&graph, members, &entering, |set, last, length| {
            index[last] = index[last].max(length);
            if let whole @ Some(_) = sum(length, leaving[last]) {
                places(set).for_each(|place| through[members[place]] = through[members[place]].max(whole));
            }
        });
    }
    (index.into_iter().zip(through).collect(), exact)
}

fn places(set: usize) -> impl Iterator<Item = usize> {
    let without_lowest = |&set: &usize| Some(set & set.wrapping_sub(1));
    std::iter::successors(Some(set), without_lowest)
        .take_while(|&set| set != 0)
        .map(|set| set.trailing_zeros() as usize)
}

/// Calls `visit(set, last, length)` for each set of places in `members` and each state in which a
/// simple path through just that set ends. A path from `state` starts with `head_start[state]`.
fn each_simple_path(
    graph: &Graph,
    members: &[usize],
    head_start: &[Length],
    mut visit: impl FnMut(usize, usize, Length),
) {
    let size = members.len();
    let inside = |state: &usize| -> usize {
        (0..size).filter(|&place| graph.0[*state].contains(&members[place])).map(|place| 1 << place).sum()
    };
    let neighbours: Vec<_> = members.iter().map(inside).collect();
    let mut longest = vec![None; size << size];
    (0..size).for_each(|place| longest[(size << place) + place] = head_start[members[place]]);
    for set in 1..1 << size {
        for last in places(set) {
            let length @ Some(_) = longest[set * size + last] else { continue };
            visit(set, members[last], length);
            for next in places(neighbours[last] & !set) {
                let extended = &mut longest[(set | 1 << next) * size + next];
                *extended = sum(length, Some(1)).max(*extended);
            }
        }
    }
}

/// The graph without the edges that close cycles in components too large to search, and whether
/// there were none.
fn tractable(graph: &Graph, starts: &[(usize, u32)]) -> (Graph, bool) {
    let (mut too_large, mut sets) = (vec![false; graph.0.len()], 0);
    for members in graph.cyclic_components() {
        if members.len() <= MAX_EXACT_STATES && sets + (1 << members.len()) <= MAX_EXACT_SETS {
            sets += 1 << members.len();
        } else {
            members.iter().for_each(|&state| too_large[state] = true);
        }
    }
    // In a depth-first search, exactly the back edges lead to a state that finishes later.
    let finish = graph.finishing_times(starts.iter().map(|&(state, _)| state).chain(graph.nodes()));
    (graph.filtered(|from, to| !too_large[from] || finish[to] < finish[from]), !too_large.contains(&true))
}
