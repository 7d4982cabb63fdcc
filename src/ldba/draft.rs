//! An automaton under construction.

use super::{
    diagram::{Diagram, Diagrams, memo},
    graph::Graph,
    limits::Bounded,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub accepting: bool,
    /// A diagram over the propositions, with the successors for leaves.
    pub edges: Diagram,
    pub jumps: Vec<usize>,
}

impl State {
    /// The sink, if it has this number.
    pub fn sink(number: usize) -> Self {
        Self { accepting: false, edges: Diagram::leaf(number), jumps: Vec::new() }
    }
}

/// States that need not yet be reachable, live or distinct. State 0 is the initial one.
pub(crate) struct Draft {
    pub diagrams: Diagrams,
    pub states: Vec<State>,
}

impl Draft {
    /// The edges that read a label.
    pub fn letter_graph(&self) -> Bounded<Graph> {
        self.states.iter().map(|state| self.diagrams.leaves(state.edges)).collect()
    }

    /// The edges and the jumps.
    pub fn graph(&self) -> Bounded<Graph> {
        Ok(self.with_jumps(self.letter_graph()?))
    }

    pub fn with_jumps(&self, mut graph: Graph) -> Graph {
        graph.0.iter_mut().zip(&self.states).for_each(|(targets, state)| targets.extend(&state.jumps));
        graph
    }

    /// The states `kept`, in that order, with each edge and jump to `old` led to `target[old]`.
    pub fn rebuilt(&self, kept: impl IntoIterator<Item = usize>, target: &[usize]) -> Bounded<Self> {
        let (mut diagrams, mut memo) = (Diagrams::new(&self.diagrams.budget), memo());
        let rebuild = |old: usize| {
            let State { accepting, edges, ref jumps } = self.states[old];
            diagrams.budget.spend(1 + jumps.len())?;
            let edges =
                diagrams.import(self.diagrams.nodes(), edges, &mut memo, &mut |old| Ok(target[old]))?;
            let mut jumps: Vec<_> = jumps.iter().map(|&old| target[old]).collect();
            jumps.sort_unstable();
            jumps.dedup();
            Ok(State { accepting, edges, jumps })
        };
        let states = kept.into_iter().map(rebuild).collect::<Bounded<_>>()?;
        Ok(Self { diagrams, states })
    }
}
