//! Limit-deterministic Büchi automata.

mod label;

pub use label::Label;
