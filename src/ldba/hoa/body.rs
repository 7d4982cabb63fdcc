//! Everything after `--BODY--`: the automaton as the file has it.

use super::{
    error::{HoaError, Place},
    header::{self, Conjunct, Header},
    labels::Labels,
    lexer::{Lexer, Token, check_range},
};
use crate::ldba::{diagram::Diagram, limits::Bounded, numbering::Numbering};

/// The steps that an edge costs, for the memory that it takes.
const STEPS_PER_EDGE: usize = 4;

/// States are known by their place in `states`, since the file's numbers may have any gaps.
pub(super) struct Body {
    pub starts: Vec<usize>,
    pub states: Vec<FileState>,
    pub marks_on_states_only: bool,
}

pub(super) struct FileState {
    /// What the file calls it.
    pub number: usize,
    /// Where it is defined, or else first mentioned.
    pub place: Place,
    is_defined: bool,
    /// The conjuncts of the condition that its own marks meet, as bits.
    pub meets: u64,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edge {
    /// `None` for an ε-edge.
    pub label: Option<Diagram>,
    pub target: usize,
    /// The conjuncts that it meets, counting the marks of its source.
    pub meets: u64,
}

pub(super) fn read<'a>(
    lexer: &mut Lexer<'a>,
    labels: &mut Labels<'a>,
    header: &Header,
    max_states: usize,
) -> Result<Body, HoaError> {
    let body = Body { starts: Vec::new(), states: Vec::new(), marks_on_states_only: true };
    let numbers = Numbering::default();
    let mut reader = Reader { lexer, labels, header, max_states, numbers, body, has_labelled_edges: false };
    for &(number, place) in &header.starts {
        check_range(place, "state", number, header.states)?;
        let start = reader.mention(number, place)?;
        reader.body.starts.push(start);
    }
    while reader.lexer.accept(Token::Header("State"))? {
        reader.state()?;
    }
    reader.end()?;
    reader.restore_jumps()?;
    Ok(reader.body)
}

struct Reader<'r, 'a> {
    lexer: &'r mut Lexer<'a>,
    labels: &'r mut Labels<'a>,
    header: &'r Header,
    max_states: usize,
    numbers: Numbering<usize>,
    body: Body,
    has_labelled_edges: bool,
}

impl Reader<'_, '_> {
    fn mention(&mut self, number: usize, place: Place) -> Bounded<usize> {
        let state = self.numbers.state(number, self.max_states)?;
        if state == self.body.states.len() {
            self.body.states.push(FileState {
                number,
                place,
                is_defined: false,
                meets: 0,
                edges: Vec::new(),
            });
        }
        Ok(state)
    }

    /// Reads what follows `State:`.
    fn state(&mut self) -> Result<(), HoaError> {
        let own_label = self.labels.bracketed(self.lexer)?;
        let place = self.lexer.place;
        let number = self.lexer.number("state", self.header.states)?;
        let state = self.mention(number, place)?;
        if self.body.states[state].is_defined {
            return Err(place.malformed(format!("state {number} is defined twice")));
        }
        self.lexer.text()?;
        let own_marks = self.marks()?;

        let mut edges = Vec::new();
        while let Token::Sign('[') | Token::Number(_) = self.lexer.token {
            edges.push(self.edge(own_label, own_marks)?);
        }
        let propositions = self.header.propositions.len();
        self.labels.check_propositions(propositions)?;
        let one_per_letter = edges.len().is_power_of_two() && edges.len().ilog2() as usize == propositions;
        if one_per_letter && edges.iter().all(|edge| edge.label.is_none()) {
            for (bits, edge) in edges.iter_mut().enumerate() {
                edge.label = Some(self.labels.letter(bits, propositions)?);
            }
        }
        self.body.states[state] =
            FileState { number, place, is_defined: true, meets: self.meets(own_marks), edges };
        Ok(())
    }

    fn edge(&mut self, state_label: Option<Diagram>, state_marks: u64) -> Result<Edge, HoaError> {
        self.labels.diagrams.budget.spend(STEPS_PER_EDGE)?;
        let place = self.lexer.place;
        let label = self.labels.bracketed(self.lexer)?;
        if label.is_some() && state_label.is_some() {
            return Err(place.malformed("an edge cannot have a label if its state has one"));
        }
        self.has_labelled_edges |= label.is_some();
        let number = header::state(self.lexer, self.header.states)?;
        let (target, marks) = (self.mention(number, place)?, self.marks()?);
        self.body.marks_on_states_only &= marks == 0;
        Ok(Edge { label: label.or(state_label), target, meets: self.meets(marks | state_marks) })
    }

    /// Reads sets in braces, if any are ahead. Bit `i` is set if conjunct `i` speaks of one of them.
    fn marks(&mut self) -> Result<u64, HoaError> {
        let mut marks = 0;
        if self.lexer.accept(Token::Sign('{'))? {
            while let Token::Number(_) = self.lexer.token {
                self.labels.diagrams.budget.spend(1)?;
                let set = self.lexer.number("set", Some(self.header.sets))?;
                marks |= self.conjuncts(|conjunct| {
                    [Conjunct::Marked(set), Conjunct::Unmarked(set)].contains(conjunct)
                });
            }
            self.lexer.expect_sign('}')?;
        }
        Ok(marks)
    }

    fn meets(&self, marks: u64) -> u64 {
        marks ^ self.conjuncts(|conjunct| matches!(conjunct, Conjunct::Unmarked(_)))
    }

    fn conjuncts(&self, test: impl Fn(&Conjunct) -> bool) -> u64 {
        self.header
            .conjuncts
            .iter()
            .enumerate()
            .map(|(place, conjunct)| u64::from(test(conjunct)) << place)
            .sum()
    }

    fn end(&mut self) -> Result<(), HoaError> {
        if !self.lexer.accept(Token::End)? {
            return Err(self.lexer.unexpected("an edge, `State:` or `--END--`"));
        }
        if self.lexer.token == Token::Header("HOA") {
            return Err(self.lexer.place.unsupported("a second automaton starts here; keep only one"));
        }
        if self.lexer.token != Token::Nothing {
            return Err(self.lexer.unexpected("nothing after `--END--`"));
        }
        if let Some((place, problem)) = &self.header.not_buchi {
            return Err(place.unsupported(problem));
        }
        // Beside labelled edges, unlabelled ones are ε-edges, as Rabinizer writes them.
        let unlabelled =
            self.body.states.iter().find(|state| state.edges.iter().any(|edge| edge.label.is_none()));
        match unlabelled.filter(|_| !self.has_labelled_edges) {
            Some(FileState { number, place, edges, .. }) => Err(place.malformed(format!(
                "state {number} has {} edges without a label, but implicit labels need exactly 2^{}",
                edges.len(),
                self.header.propositions.len()
            ))),
            None => Ok(()),
        }
    }

    /// Turns the copied edges that the jumps header speaks of back into ε-edges. If the file was
    /// edited so that the header no longer fits, the edges are what counts.
    fn restore_jumps(&mut self) -> Bounded<()> {
        let states = &mut self.body.states;
        let mut jumps = vec![Vec::new(); states.len()];
        for &[source, target] in self.header.jumps.as_chunks().0 {
            self.labels.diagrams.budget.spend(STEPS_PER_EDGE)?;
            let (Some(source), Some(target)) = (self.numbers.get(&source), self.numbers.get(&target)) else {
                return Ok(());
            };
            jumps[source].push(target);
        }
        let mut restored = Vec::new();
        for (source, targets) in jumps.iter().enumerate().filter(|(_, targets)| !targets.is_empty()) {
            let (mut uncovered, mut edges, mut own) =
                (Diagram::TRUE, states[source].edges.iter(), Vec::new());
            while uncovered != Diagram::FALSE {
                let Some(&edge @ Edge { label: Some(label), .. }) = edges.next() else { return Ok(()) };
                uncovered = self.labels.diagrams.and_not(uncovered, label)?;
                own.push(edge);
            }
            let copies = targets.iter().flat_map(|&target| &states[target].edges);
            let unmarked = |edge: &Edge| (edge.label, edge.target);
            if !edges.map(unmarked).eq(copies.map(unmarked)) {
                return Ok(());
            }
            own.extend(targets.iter().map(|&target| Edge { label: None, target, meets: 0 }));
            restored.push((source, own));
        }
        restored.into_iter().for_each(|(source, edges)| states[source].edges = edges);
        Ok(())
    }
}
