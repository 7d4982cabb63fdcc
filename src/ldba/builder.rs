use super::{
    Ldba, LdbaError, LimitExceeded,
    automaton::MAX_BRANCHES,
    diagram::{Diagram, Diagrams},
    draft::{Draft, State},
    limits::Budget,
    names,
};

/// Makes an [`Ldba`] by hand. States keep the numbers that they are given, and 0 is the initial one.
///
/// A state follows the first of its edges that fits a label. If none does it goes to the sink, which
/// is the state that has no edge or jump, or else a new last state.
///
/// ```
/// use tiloil::ldba::{Label, Ldba};
///
/// // F goal & G!lava
/// let ldba = Ldba::builder(&["goal", "lava"])
///     .edge(0, &[("goal", true), ("lava", false)], 1)
///     .edge(0, &[("lava", false)], 0)
///     .edge(1, &[("lava", false)], 1)
///     .accepting(1)
///     .build()?;
/// assert_eq!(ldba.next(0, Label::from([true, false])), 1);
/// assert!(ldba.is_sink(ldba.next(1, Label::from([false, true]))));
/// # Ok::<(), tiloil::ldba::LdbaError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LdbaBuilder {
    propositions: Vec<String>,
    edges: Vec<Edge>,
    jumps: Vec<(usize, usize)>,
    accepting: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Edge {
    from: usize,
    when: Vec<(String, bool)>,
    to: usize,
}

impl Ldba {
    /// Starts an automaton that reads labels over these names.
    pub fn builder(propositions: &[impl AsRef<str>]) -> LdbaBuilder {
        let propositions = propositions.iter().map(|name| name.as_ref().to_owned()).collect();
        LdbaBuilder { propositions, ..LdbaBuilder::default() }
    }
}

impl LdbaBuilder {
    /// Adds an edge for the labels in which each proposition of `when` has the value beside it.
    /// An empty `when` fits every label.
    pub fn edge(mut self, from: usize, when: &[(&str, bool)], to: usize) -> Self {
        let when = when.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
        self.edges.push(Edge { from, when, to });
        self
    }

    /// Adds a move that reads no label, and that the policy may choose.
    pub fn jump(mut self, from: usize, to: usize) -> Self {
        self.jumps.push((from, to));
        self
    }

    /// Makes a state accepting.
    pub fn accepting(mut self, state: usize) -> Self {
        self.accepting.push(state);
        self
    }

    /// Finishes the automaton.
    ///
    /// # Errors
    /// If a name is unknown, a state is unreachable or hopeless, or a jump can follow another one or
    /// an accepting state.
    pub fn build(self) -> Result<Ldba, LdbaError> {
        let propositions = names::checked(&self.propositions)?;
        let moves = || self.edges.iter().map(|edge| (edge.from, edge.to)).chain(self.jumps.iter().copied());
        let last =
            moves().map(|(from, to)| from.max(to)).chain(self.accepting.iter().copied()).max().unwrap_or(0);
        if last >= Ldba::MAX_STATES {
            return Err(LimitExceeded::Size(Ldba::MAX_STATES, "states").into());
        }
        let mut has_moves = vec![false; last + 1];
        moves().for_each(|(from, _)| has_moves[from] = true);
        let sink = has_moves.iter().position(|has_moves| !has_moves).unwrap_or(last + 1);

        let mut diagrams = Diagrams::new(&Budget::new(MAX_BRANCHES));
        let mut states = vec![State::sink(sink); last + 1];
        for Edge { from, when, to } in self.edges.iter().rev() {
            let mut guard = Diagram::TRUE;
            for (name, value) in when {
                let literal = diagrams.literal(names::place(name, &propositions)?, *value);
                guard = diagrams.and(guard, literal)?;
            }
            states[*from].edges = diagrams.choose(guard, Diagram::leaf(*to), states[*from].edges)?;
        }
        self.jumps.iter().for_each(|&(from, to)| states[from].jumps.push(to));
        self.accepting.iter().for_each(|&state| states[state].accepting = true);

        let mut draft = Draft { diagrams, states };
        if sink > last && draft.letter_graph()?.0.iter().any(|successors| successors.contains(&sink)) {
            draft.states.push(State::sink(sink));
        }
        Ldba::new(draft, propositions)
    }
}
