use serde::{Deserialize, Serialize};

use super::{
    Label, LdbaError, LimitExceeded, Stage,
    cleanup::{behaviours, first_of_each},
    diagram::{Node, Root},
    draft::{Draft, State},
    graph::Graph,
    limits::Budget,
    names,
    stages::Stages,
    stored::Stored,
};

/// The most nodes in the diagrams of all states, counted per state, and jumps.
pub(super) const MAX_BRANCHES: usize = 8_000_000;

/// A limit-deterministic Büchi automaton.
///
/// Its states are `0..state_count()`, and 0 is the initial one. Each state has one successor per
/// [`Label`], and perhaps **jumps**: moves that read no label and that the policy chooses. No jump
/// can follow another one or an accepting state. A word is accepted if some run on it visits
/// accepting states infinitely often. The **sink** is the one state from which no word is accepted.
///
/// Make one from a formula with `ltl::translate`, or by hand with [`Ldba::builder`]. Like indexing a
/// slice, a method panics if it is given a state that the automaton does not have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Ldba {
    pub(super) propositions: Vec<String>,
    /// For each variable of `nodes`, its place in `propositions`.
    pub(super) tested: Vec<usize>,
    pub(super) nodes: Vec<Node>,
    pub(super) states: Vec<State>,
    successors: Graph,
    sink: Option<usize>,
    stages: Stages,
    representatives: Vec<usize>,
    may_stop_accepting: Vec<bool>,
}

impl Ldba {
    /// The most states that an automaton can have.
    pub const MAX_STATES: usize = 20_000;

    /// Checks the draft, whose variable `i` is `propositions[i]`, and keeps its numbering.
    pub(crate) fn new(mut draft: Draft, propositions: Vec<String>) -> Result<Self, LdbaError> {
        if draft.states.len() > Self::MAX_STATES {
            return Err(LimitExceeded::Size(Self::MAX_STATES, "states").into());
        }
        let too_large = |_| LimitExceeded::Size(MAX_BRANCHES, "branches");
        draft.diagrams.budget = Budget::new(MAX_BRANCHES);
        let same: Vec<_> = (0..draft.states.len()).collect();
        let draft = draft.rebuilt(same.iter().copied(), &same).map_err(too_large)?;
        let successors = draft.letter_graph().map_err(too_large)?;
        let graph = draft.with_jumps(successors.clone());
        let Draft { diagrams, states } = draft;
        let sink = states.iter().enumerate().position(|(number, state)| *state == State::sink(number));
        check_structure(&graph, &states, sink)?;

        let mut nodes = diagrams.nodes().to_vec();
        let tested = drop_untested_variables(&mut nodes);
        let accepting: Vec<_> = states.iter().map(|state| state.accepting).collect();
        Ok(Self {
            stages: Stages::new(&graph, &accepting, sink),
            representatives: first_of_each(&behaviours(&states)),
            may_stop_accepting: graph.reaches(|state| !accepting[state]),

            propositions,
            tested,
            nodes,
            states,
            successors,
            sink,
        })
    }

    /// The same automaton, with the same numbering, reading labels over another list of names.
    ///
    /// # Errors
    /// If the list lacks a proposition that the automaton depends on, repeats one or is too long.
    pub fn with_propositions(&self, propositions: &[impl AsRef<str>]) -> Result<Self, LdbaError> {
        let propositions = names::checked(propositions)?;
        let rebound = self.tested.iter().map(|&old| names::place(&self.propositions[old], &propositions));
        Ok(Self { tested: rebound.collect::<Result<_, _>>()?, propositions, ..self.clone() })
    }

    /// The names of the propositions: bit `i` of a [`Label`] stands for the one at place `i`.
    pub fn propositions(&self) -> &[String] {
        &self.propositions
    }

    /// The number of states, the sink included.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The state after reading `label` in `state`.
    #[inline]
    pub fn next(&self, state: usize, label: Label) -> usize {
        let mut edges = self.states[state].edges;
        loop {
            match edges.root() {
                Root::Leaf(successor) => return successor,
                Root::Node(index) => {
                    let node = &self.nodes[index];
                    edges = node.children[usize::from(label.holds(self.tested[node.variable as usize]))];
                }
            }
        }
    }

    /// Where `state` may jump before it reads a label, in ascending order.
    pub fn jumps(&self, state: usize) -> &[usize] {
        &self.states[state].jumps
    }

    /// Whether any state has a jump. If none has, the automaton is deterministic.
    pub fn has_jumps(&self) -> bool {
        self.states.iter().any(|state| !state.jumps.is_empty())
    }

    /// The distinct states that some label leads to from `state`.
    pub fn successors(&self, state: usize) -> impl Iterator<Item = usize> {
        self.successors.0[state].iter().copied()
    }

    /// Whether being in `state` counts as an accepting visit.
    pub fn is_accepting(&self, state: usize) -> bool {
        self.states[state].accepting
    }

    /// Whether `state` is accepting, and stays so whatever follows, as after `a` in `F a`.
    pub fn is_universal(&self, state: usize) -> bool {
        !self.may_stop_accepting[state]
    }

    /// The state that means "violated", unless nothing finite can violate the task.
    pub fn sink(&self) -> Option<usize> {
        self.sink
    }

    /// Whether `state` is the sink.
    pub fn is_sink(&self, state: usize) -> bool {
        self.sink == Some(state)
    }

    /// Every state but the sink.
    pub fn live_states(&self) -> impl Iterator<Item = usize> {
        (0..self.state_count()).filter(|&state| !self.is_sink(state))
    }

    /// Whether `state` is on the way to a visit: neither accepting nor the sink.
    pub fn is_waiting(&self, state: usize) -> bool {
        !self.is_accepting(state) && !self.is_sink(state)
    }

    /// Whether no word is accepted. The sink is then the only state.
    pub fn is_unsatisfiable(&self) -> bool {
        self.is_sink(0)
    }

    /// SIDX and N of `state`. The sink has index 0 and the total of the initial state.
    pub fn stage(&self, state: usize) -> Stage {
        self.stages.of_state[state]
    }

    /// False if the non-accepting states form a tangle too large to search, such as one of over 16
    /// states that all reach each other. The stages then come from a subset of the paths.
    pub fn has_exact_stages(&self) -> bool {
        self.stages.exact
    }

    /// Whether `to` lies beyond `from` on a way to acceptance: `from` reaches it without passing an
    /// accepting state, and it is accepting or has a higher stage index. Falling back is not progress,
    /// and nothing lies beyond an accepting state or the sink.
    pub fn leads_to(&self, from: usize, to: usize) -> bool {
        self.stages.reaches(from, to)
            && (self.is_accepting(to) || self.stage(to).index > self.stage(from).index)
    }

    /// The lowest state with the same edges and jumps. A policy can act alike in both.
    pub fn representative(&self, state: usize) -> usize {
        self.representatives[state]
    }
}

fn check_structure(graph: &Graph, states: &[State], sink: Option<usize>) -> Result<(), LdbaError> {
    let reachable = graph.reached_from([0]);
    let live = graph.live(|state| states[state].accepting);
    let jump_targets = states.iter().flat_map(|state| state.jumps.iter().copied());
    let committed =
        graph.reached_from(graph.nodes().filter(|&state| states[state].accepting).chain(jump_targets));
    let fault = |state: usize| match &states[state].jumps {
        _ if !reachable[state] => Some(LdbaError::Unreachable(state)),
        _ if !live[state] && Some(state) != sink => Some(LdbaError::Hopeless(state)),
        jumps if !jumps.is_empty() && committed[state] => Some(LdbaError::LateJump(state)),
        jumps if sink.is_some_and(|sink| jumps.contains(&sink)) => Some(LdbaError::JumpToSink(state)),
        _ => None,
    };
    graph.nodes().find_map(fault).map_or(Ok(()), Err)
}

/// Renumbers the variables without gaps, and returns their old numbers.
fn drop_untested_variables(nodes: &mut [Node]) -> Vec<usize> {
    let mut tested: Vec<_> = nodes.iter().map(|node| node.variable as usize).collect();
    tested.sort_unstable();
    tested.dedup();
    for node in nodes {
        node.variable = tested.partition_point(|&variable| variable < node.variable as usize) as u32;
    }
    tested.shrink_to_fit();
    tested
}
