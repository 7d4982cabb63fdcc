//! Formulas and automata, through the public interface.
#![cfg(feature = "train")]

mod builder;
mod drawing;
mod hoa;
mod lasso;
mod limits;
mod mdp;
mod monitor;
mod stages;
mod storage;
mod support;
mod syntax;
mod translation;
