//! Bounds on the work of making an automaton, which can be doubly exponential in the input.

use std::{cell::Cell, rc::Rc};

/// The deepest nesting of a formula or of a HOA label. It keeps recursion within a small stack.
pub(crate) const MAX_DEPTH: usize = 200;

/// How much work a translation or an import may do before it gives up.
///
/// Work is counted, not timed, so an input is accepted or refused alike on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most states before equivalent ones are merged. Default: 10,000.
    pub states: usize,
    /// The most jumps that are tried from one state. Default: 4,096.
    pub guesses: usize,
    /// The most elementary steps, which bounds both time and memory. Default: 3,500,000.
    pub steps: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { states: 10_000, guesses: 4_096, steps: 3_500_000 }
    }
}

/// An input is too large. Each variant holds the limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LimitExceeded {
    /// See [`Limits::states`].
    #[error("the automaton passes the limit of {0} states; simplify the task or raise `Limits::states`")]
    States(usize),
    /// See [`Limits::guesses`].
    #[error("a state passes the limit of {0} guesses; simplify the task or raise `Limits::guesses`")]
    Guesses(usize),
    /// See [`Limits::steps`].
    #[error("making the automaton passes the limit of {0} steps; simplify the task or raise `Limits::steps`")]
    Steps(usize),
    /// The finished automaton is larger than an [`Ldba`](super::Ldba) can be.
    #[error("the automaton passes the fixed limit of {0} {1}")]
    Size(usize, &'static str),
    /// The picture would have too many arrows.
    #[error("the picture passes the limit of {0} arrows; write DOT and draw that with Graphviz")]
    Drawing(usize),
    /// The formula has too many different temporal subformulas.
    #[error("the formula passes the fixed limit of {0} temporal subformulas")]
    Subformulas(usize),
}

/// A count of steps, shared by everything that works on one input.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    spent: Rc<Cell<usize>>,
    limit: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { spent: Rc::default(), limit }
    }

    pub fn spend(&self, steps: usize) -> Result<(), LimitExceeded> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() > self.limit { Err(LimitExceeded::Steps(self.limit)) } else { Ok(()) }
    }
}

/// The result of work that is paid from a [`Budget`].
pub(crate) type Bounded<T> = Result<T, LimitExceeded>;
