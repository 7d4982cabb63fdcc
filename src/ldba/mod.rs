//! Limit-deterministic Büchi automata: how a task's progress is tracked, one [`Label`] at a time.
#![cfg_attr(not(feature = "train"), allow(dead_code))]
mod automaton;
mod builder;
pub(crate) mod cleanup;
mod describe;
pub(crate) mod diagram;
pub(crate) mod draft;
mod error;
pub(crate) mod graph;
mod guard;
mod label;
pub(crate) mod limits;
pub(crate) mod names;
mod run;
mod stages;
mod stored;

pub use automaton::Ldba;
pub use builder::LdbaBuilder;
pub use error::LdbaError;
pub use label::Label;
pub use limits::{LimitExceeded, Limits};
pub use names::NameError;
pub use run::{Jump, Run};
pub use stages::Stage;
