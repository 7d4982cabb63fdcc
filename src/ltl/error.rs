use crate::ldba::{LdbaError, LimitExceeded, NameError};

/// A text could not be made into an automaton. Positions count characters, from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum LtlError {
    /// The text is not a formula.
    #[error("syntax error at character {position} of the formula: expected {expected}, found {found}")]
    Syntax { position: usize, expected: String, found: String },
    /// The formula uses a name that is not in the list, or too many names.
    #[error("at character {position} of the formula: {cause}{}", quoting_hint(cause))]
    Proposition { position: usize, cause: NameError },
    /// The formula is nested too deeply. `X[n]` counts as `n` levels.
    #[error("at character {position} the formula passes the limit of {limit} levels of nesting")]
    TooDeep { position: usize, limit: usize },
    /// The text is too long.
    #[error("the formula passes the limit of {limit} bytes")]
    TooLong { limit: usize },
    /// The list of propositions cannot be used.
    #[error(transparent)]
    Names(NameError),
    /// The translation takes too much work.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The finished automaton is too large.
    #[error(transparent)]
    Automaton(#[from] LdbaError),
}

fn quoting_hint(cause: &NameError) -> &'static str {
    match cause {
        NameError::Unknown { .. } => "; a name that is an operator or holds spaces or signs needs quotes",
        _ => "",
    }
}
