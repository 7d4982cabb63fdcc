//! Formulas and automata, through the public interface.
#![cfg(feature = "train")]

mod lasso;
mod support;
mod translation;
