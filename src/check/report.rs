use std::fmt::{self, Display};

use serde::Serialize;

use crate::env::SimulationError;

/// What [`check`](super::check) found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Breaches of the [`Environment`](crate::Environment) contract. Training would fail or mislead.
    pub errors: Vec<Finding>,
    /// What looks wrong, but may be meant.
    pub warnings: Vec<Finding>,
    /// The episodes of random actions that were begun.
    pub episodes: usize,
    /// The steps taken in them.
    pub steps: usize,
    /// How often each proposition held. It is empty if an error ended the check.
    pub propositions: Vec<Proposition>,
}

/// One fault, where it was first seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub fault: Fault,
    /// What was seen and where, and what to do.
    pub message: String,
}

/// A kind of fault. The last four are warnings, and the others errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// The spec has an impossible size, bound or name.
    Spec,
    /// The environment returned an error.
    Failed,
    /// A state has another width than the spec says.
    Width,
    /// A state holds a NaN or an infinity.
    NotFinite,
    /// The state or action type refuses numbers that the spec allows.
    Conversion,
    /// A label sets a proposition that the spec does not name.
    LabelRange,
    /// A state changes when it is written to [`Numbers`](crate::env::Numbers) and read back.
    RoundTrip,
    /// A label depends on more than the state.
    HiddenLabel,
    /// The same seed and actions give another episode.
    NotReproducible,
    /// The environment has a time limit of its own, which prevents long runs.
    TimeLimit,
    /// The spec says that states are few, but many are new.
    ManyStates,
    /// A proposition held in no state.
    NeverHolds,
    /// A proposition held in every state.
    AlwaysHolds,
}

/// In how many states a proposition held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Proposition {
    /// Its name.
    pub name: String,
    /// Among the states that random actions led to.
    pub explored: usize,
    /// Among the states of the demonstrations.
    pub demonstrated: usize,
}

impl Report {
    /// Whether there is no error. There may be warnings.
    pub fn passed(&self) -> bool {
        self.errors.is_empty()
    }

    /// Whether this fault is among the errors or the warnings.
    pub fn has(&self, fault: Fault) -> bool {
        self.errors.iter().chain(&self.warnings).any(|finding| finding.fault == fault)
    }

    /// Keeps the first finding of each kind.
    pub(super) fn add(&mut self, finding: Finding) {
        match finding.fault {
            fault if self.has(fault) => {}
            Fault::TimeLimit | Fault::ManyStates => self.warnings.push(finding),
            _ => self.errors.push(finding),
        }
    }
}

impl Fault {
    pub(super) fn because(self, message: impl Display) -> Finding {
        Finding { fault: self, message: message.to_string() }
    }
}

impl From<SimulationError> for Finding {
    fn from(error: SimulationError) -> Self {
        let fault = match error {
            SimulationError::Failed { .. } => Fault::Failed,
            SimulationError::NotFinite { .. } => Fault::NotFinite,
            SimulationError::StateWidth { .. } => Fault::Width,
            SimulationError::Conversion { .. } => Fault::Conversion,
            SimulationError::LabelRange { .. } => Fault::LabelRange,
        };
        fault.because(error)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Proposition { name, explored, demonstrated } in &self.propositions {
            writeln!(f, "{name:?} held in {explored} explored and {demonstrated} demonstrated states")?;
        }
        for (severity, findings) in [("warning", &self.warnings), ("error", &self.errors)] {
            findings.iter().try_for_each(|finding| writeln!(f, "{severity}: {}", finding.message))?;
        }
        let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(
            f,
            "{} and {} in {} over {}",
            counted(self.errors.len(), "error"),
            counted(self.warnings.len(), "warning"),
            counted(self.steps, "random step"),
            counted(self.episodes, "episode"),
        )
    }
}
