use super::{LimitExceeded, NameError};

/// The parts do not make an automaton, or it does not fit a list of propositions.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LdbaError {
    /// A proposition is unknown or repeated.
    #[error(transparent)]
    Name(#[from] NameError),
    /// The automaton is too large.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// No run comes to this state.
    #[error("state {0} cannot be reached from state 0")]
    Unreachable(usize),
    /// A state other than the sink accepts nothing.
    #[error("state {0} leads to no cycle through an accepting state; only the sink may be like that")]
    Hopeless(usize),
    /// The automaton is not limit-deterministic.
    #[error("state {0} has a jump, but can be reached from an accepting state or by a jump")]
    LateJump(usize),
    /// A state may jump to the sink.
    #[error("state {0} has a jump to the sink")]
    JumpToSink(usize),
    /// The stored form contradicts itself.
    #[error("the stored automaton is damaged: {0}")]
    Damaged(String),
}
