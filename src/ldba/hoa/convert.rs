//! From a file's automaton to one with state-based acceptance, and jumps for its only choices.
//!
//! Where the file is deterministic from some state on, a counter goes through the conjuncts of its
//! condition in turn. The part before is followed by sets of states, each of which may jump to its
//! deterministic members. So a choice can always wait, and the result is good for MDPs even if the
//! file is not.

use super::{
    HoaError,
    body::{Body, FileState},
};
use crate::ldba::{
    cleanup::{Jumps, clean},
    diagram::{Diagram, Diagrams, Memo},
    draft::{Draft, State},
    graph::Graph,
    limits::Bounded,
    numbering::Numbering,
};

pub(super) fn draft(
    mut body: Body,
    diagrams: Diagrams,
    conjuncts: usize,
    max_states: usize,
) -> Result<Draft, HoaError> {
    let recurring = drop_useless_edges(&mut body, conjuncts);
    let mut moves = Moves::new(diagrams);
    let of_state = body.states.iter().map(|state| moves.of(state)).collect::<Bounded<Vec<_>>>()?;
    let branches = of_state.iter().map(|&edges| moves.branches(edges)).collect::<Bounded<Vec<_>>>()?;
    let deterministic = deterministic_part(&body, &recurring, &branches)?;

    let has_epsilon = body.states.iter().any(|state| epsilon_targets(state).next().is_some());
    let space = StateSpace { body, deterministic, conjuncts, max_states, meanings: Numbering::default() };
    let draft = space.explore(moves, &of_state)?;
    Ok(clean(draft, if has_epsilon { Jumps::AsGiven } else { Jumps::CanWait })?)
}

fn graph(body: &Body) -> Graph {
    body.states.iter().map(|state| state.edges.iter().map(|edge| edge.target).collect()).collect()
}

fn epsilon_targets(state: &FileState) -> impl Iterator<Item = usize> {
    state.edges.iter().filter(|edge| edge.label.is_none()).map(|edge| edge.target)
}

/// Leaves only the edges of accepting runs, and says which states lie on an accepting cycle.
fn drop_useless_edges(body: &mut Body, conjuncts: usize) -> Vec<bool> {
    body.states.iter_mut().for_each(|state| state.edges.retain(|edge| edge.label != Some(Diagram::FALSE)));
    let graph = graph(body);
    let reachable = graph.reached_from(body.starts.iter().copied());
    let mut recurring = vec![false; body.states.len()];
    for mut members in graph.cyclic_components() {
        members.sort_unstable();
        let edges = members.iter().flat_map(|&state| &body.states[state].edges);
        let inside = edges.filter(|edge| edge.label.is_some() && members.binary_search(&edge.target).is_ok());
        let met = inside.map(|edge| edge.meets).reduce(|some, more| some | more);
        let accepts = met.is_some_and(|met| met.count_ones() as usize == conjuncts);
        members.iter().for_each(|&state| recurring[state] = accepts && reachable[state]);
    }
    let live = graph.reaches(|state| recurring[state]);
    body.starts.retain(|&start| live[start]);
    for (state, reachable) in body.states.iter_mut().zip(reachable) {
        state.edges.retain(|edge| reachable && live[edge.target]);
    }
    recurring
}

/// For each state, whether it reaches no choice. `branches` marks those with one between edges.
fn deterministic_part(body: &Body, recurring: &[bool], branches: &[bool]) -> Result<Vec<bool>, HoaError> {
    let (graph, states) = (graph(body), &body.states);
    let has_epsilon = |state: usize| epsilon_targets(&states[state]).next().is_some();
    let chooses = |state: usize| branches[state] || has_epsilon(state);
    let may_choose = graph.reaches(chooses);
    let any_epsilon = graph.nodes().any(has_epsilon);
    for (state, FileState { number, place, .. }) in states.iter().enumerate() {
        let problem = if recurring[state] && may_choose[state] {
            let choice = graph.breadth_first([state]).into_iter().find(|&(other, _)| chooses(other));
            let choice = choice.map_or(*number, |(other, _)| states[other].number);
            format!(
                "not limit-deterministic: state {number} lies on an accepting cycle and reaches a choice at state \
                 {choice}"
            )
        } else if epsilon_targets(&states[state]).any(|target| may_choose[target]) {
            format!("ε-edge from state {number} does not end in the deterministic part")
        } else if any_epsilon && branches[state] {
            format!("state {number} is nondeterministic in a file with ε-edges")
        } else {
            continue;
        };
        return Err(place.unsupported(problem));
    }
    Ok(may_choose.into_iter().map(|may_choose| !may_choose).collect())
}

/// Diagrams whose leaves are all that a label can lead to.
struct Moves {
    diagrams: Diagrams,
    /// Targets in ascending order, each with the conjuncts that are met on the way.
    outcomes: Numbering<Vec<(usize, u64)>>,
    unions: Memo<[Diagram; 2]>,
}

impl Moves {
    const NONE: Diagram = Diagram::leaf(0);

    fn new(diagrams: Diagrams) -> Self {
        let mut outcomes = Numbering::default();
        outcomes.number(Vec::new());
        Self { diagrams, outcomes, unions: Memo::default() }
    }

    fn of(&mut self, state: &FileState) -> Bounded<Diagram> {
        let single = state.edges.iter().filter_map(|edge| {
            let outcome = Diagram::leaf(self.outcomes.number(vec![(edge.target, edge.meets)]));
            Some(self.diagrams.choose(edge.label?, outcome, Self::NONE))
        });
        let single = single.collect::<Bounded<Vec<_>>>()?;
        self.union(&single)
    }

    /// Halving keeps the parts small, where adding one at a time would be quadratic.
    fn union(&mut self, parts: &[Diagram]) -> Bounded<Diagram> {
        if parts.len() <= 1 {
            return Ok(parts.first().copied().unwrap_or(Self::NONE));
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let halves = [self.union(left)?, self.union(right)?];
        let budget = self.diagrams.budget.clone();
        self.diagrams.zip(halves, &mut self.unions, &mut |left, right| {
            let mut both = [left, right].map(|outcome| &self.outcomes.values[outcome][..]).concat();
            budget.spend(both.len())?;
            both.sort_unstable();
            // A run can take parallel edges in turn, so their marks add up.
            let pooled = |same: &[(usize, u64)]| (same[0].0, same.iter().fold(0, |met, edge| met | edge.1));
            Ok(self.outcomes.number(both.chunk_by(|one, other| one.0 == other.0).map(pooled).collect()))
        })
    }

    fn branches(&self, moves: Diagram) -> Bounded<bool> {
        Ok(self.diagrams.leaves(moves)?.into_iter().any(|outcome| self.outcomes.values[outcome].len() > 1))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Meaning {
    /// Any of these states, in ascending order. The sink has none.
    AnyOf(Vec<usize>),
    /// A deterministic state, and how many conjuncts were met in turn since the last acceptance.
    Counting(usize, usize),
}

impl Meaning {
    fn members(&self) -> &[usize] {
        match self {
            Self::AnyOf(members) => members,
            Self::Counting(state, _) => std::slice::from_ref(state),
        }
    }
}

struct StateSpace {
    body: Body,
    deterministic: Vec<bool>,
    conjuncts: usize,
    max_states: usize,
    meanings: Numbering<Meaning>,
}

impl StateSpace {
    fn explore(mut self, mut moves: Moves, of_state: &[Diagram]) -> Bounded<Draft> {
        let mut starts = std::mem::take(&mut self.body.starts);
        starts.sort_unstable();
        starts.dedup();
        self.enter(starts)?;
        let (mut diagrams, mut states) = (Diagrams::new(&moves.diagrams.budget), Vec::new());
        while let Some(meaning) = self.meanings.values.get(states.len()).cloned() {
            let all =
                moves.union(&meaning.members().iter().map(|&state| of_state[state]).collect::<Vec<_>>())?;
            let successor = &mut |outcome: usize| {
                moves.diagrams.budget.spend(moves.outcomes.values[outcome].len())?;
                self.successor(&meaning, &moves.outcomes.values[outcome])
            };
            let edges = diagrams.import(moves.diagrams.nodes(), all, &mut Memo::default(), successor)?;
            let targets = self.jump_targets(&meaning);
            diagrams.budget.spend(meaning.members().len() + targets.len())?;
            let jumps = targets.into_iter().map(|target| self.enter(vec![target])).collect::<Bounded<_>>()?;
            let accepting = matches!(meaning, Meaning::Counting(_, count) if count == self.conjuncts);
            states.push(State { accepting, edges, jumps });
        }
        // In the file's order, so that a file that is numbered breadth first keeps its numbers.
        let mut order: Vec<_> = (0..states.len()).collect();
        let number = |state: usize| {
            self.meanings.values[state].members().first().map(|&first| self.body.states[first].number)
        };
        order[1..].sort_by_key(|&state| number(state));
        let mut target = order.clone();
        order.iter().enumerate().for_each(|(new, &old)| target[old] = new);
        Draft { diagrams, states }.rebuilt(order, &target)
    }

    fn jump_targets(&self, meaning: &Meaning) -> Vec<usize> {
        let Meaning::AnyOf(members) = meaning else { return Vec::new() };
        let by_epsilon = members.iter().flat_map(|&member| epsilon_targets(&self.body.states[member]));
        members.iter().copied().filter(|&member| self.deterministic[member]).chain(by_epsilon).collect()
    }

    fn successor(&mut self, meaning: &Meaning, outcome: &[(usize, u64)]) -> Bounded<usize> {
        match (meaning, outcome) {
            (&Meaning::Counting(_, count), &[(target, meets)]) => {
                self.count_on(if count == self.conjuncts { 0 } else { count }, target, meets)
            }
            _ => self.enter(outcome.iter().map(|&(target, _)| target).collect()),
        }
    }

    fn enter(&mut self, members: Vec<usize>) -> Bounded<usize> {
        match members[..] {
            [only] if self.deterministic[only] => self.count_on(0, only, 0),
            _ => self.number(Meaning::AnyOf(members)),
        }
    }

    /// Arrives in `target` by an edge that `meets` some conjuncts.
    fn count_on(&mut self, count: usize, target: usize, meets: u64) -> Bounded<usize> {
        // Counting a state's marks on arrival, not on leaving, keeps a state-based file's states.
        let meets = if self.body.marks_on_states_only { self.body.states[target].meets } else { meets };
        self.number(Meaning::Counting(target, count + (meets >> count).trailing_ones() as usize))
    }

    fn number(&mut self, meaning: Meaning) -> Bounded<usize> {
        self.meanings.state(meaning, self.max_states)
    }
}
