use std::{fmt, io};

use super::Format;

/// Where in a file a value stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, from 1.
    Line(usize),
    /// A row of an array or a binary table, from 0.
    Row(usize),
    /// A state of an episode.
    State {
        /// The episode's place in the file, from 0.
        episode: usize,
        /// The state's place in the episode, from 0.
        step: usize,
    },
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Row(row) => write!(f, "row {row}"),
            Self::State { episode, step } => write!(f, "episode {episode}, state {step}"),
        }
    }
}

/// Why a file or folder cannot be read as demonstrations.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum FileError {
    /// The system cannot read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It breaks the rules of its format.
    #[error("not a valid {format} file, or one that was cut short: {detail}")]
    Invalid { format: Format, detail: String },
    /// It is in a form that is not read.
    #[error("{what} cannot be read; {advice}")]
    Unsupported { what: String, advice: &'static str },
    /// Its format is behind a feature that is off.
    #[error("reading {0} needs the feature `datasets` of tiloil")]
    NeedsFeature(Format),
    /// It holds, or claims to hold, too much.
    #[error("it holds or claims more than {limit} {unit}, the most that is read from a file of its size")]
    TooLarge { limit: u64, unit: &'static str },
    /// There is nothing in it.
    #[error("there are no states in it")]
    Empty,
    /// Nothing in it can be the state.
    #[error("no column holds a state; choose among {} with the option `state`", listed(columns))]
    NoState { columns: Vec<String> },
    /// An option names a column that is not there.
    #[error("there is no column {name:?}; the columns are {}", listed(columns))]
    NoColumn { name: String, columns: Vec<String> },
    /// It can be read in two ways.
    #[error("{question}; say which with the option `{option}`")]
    Ambiguous { question: String, option: &'static str },
    /// A value that is needed is missing, not a number, or of the wrong size.
    #[error("{at}, column {column:?} {problem}")]
    Value { at: Place, column: String, problem: String },
    /// A row has more or fewer cells than the table.
    #[error("line {line} has {found} cells, but line {first_line} has {expected}")]
    Cells { line: usize, found: usize, first_line: usize, expected: usize },
    /// Time runs backwards, or a step comes twice.
    #[error(
        "{at}, column {column:?} goes from {from} to {to} within an episode; name the episode column with \
         the option `episode`, or set the option `backwards` to `sort`, `split` or `keep`"
    )]
    Order { at: Place, column: String, from: String, to: String },
    /// Columns that go together differ in length.
    #[error("the rows of {first:?} ({first_rows}) do not line up with those of {other:?} ({other_rows})")]
    Lengths { first: String, first_rows: usize, other: String, other_rows: usize },
    /// The boundaries between episodes do not fit the states.
    #[error("the episode boundaries in {array:?} {problem}")]
    Boundaries { array: String, problem: String },
    /// Its states do not match those read before.
    #[error("its states have {found}, but the states read before have {expected}")]
    Mismatch { found: String, expected: String },
    /// One part of the file is at fault.
    #[error("in {part:?}, {cause}")]
    Within { part: String, cause: Box<FileError> },
}

impl FileError {
    pub(super) fn invalid(format: Format, detail: impl ToString) -> Self {
        Self::Invalid { format, detail: detail.to_string() }
    }

    pub(super) fn pickle() -> Self {
        Self::Unsupported {
            what: "pickled data, which can run code when opened,".into(),
            advice: "save each episode as a plain array, as `numpy.savez(path, *episodes)` does",
        }
    }

    pub(super) fn within(self, part: &str) -> Self {
        Self::Within { part: part.to_owned(), cause: Box::new(self) }
    }
}

/// The first names in quotes, and a count of the rest.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 24;
    let quoted: Vec<_> = names.iter().take(SHOWN).map(|name| format!("{:?}", name.as_ref())).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => quoted.join(", "),
        more => format!("{} and {more} more", quoted.join(", ")),
    }
}
