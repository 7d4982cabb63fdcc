//! Limit-deterministic Büchi automata: how a task's progress is tracked, one [`Label`] at a time.
mod automaton;
mod builder;
pub(crate) mod cleanup;
mod describe;
pub(crate) mod diagram;
mod dot;
pub(crate) mod draft;
mod error;
mod graph;
mod guard;
mod hoa;
mod label;
pub(crate) mod limits;
pub(crate) mod names;
pub(crate) mod numbering;
mod run;
mod stages;
mod stored;
#[cfg(feature = "train")]
mod svg;

pub use automaton::Ldba;
pub use builder::LdbaBuilder;
pub use error::LdbaError;
pub use hoa::HoaError;
pub use label::Label;
pub use limits::{LimitExceeded, Limits};
pub use names::NameError;
pub use run::{Jump, Run};
pub use stages::Stage;
