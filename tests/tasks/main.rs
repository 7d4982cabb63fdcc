//! The ready-made tasks, their pictures, and the environment checker.
#![cfg(feature = "train")]

mod catalogue;
mod checker;
mod own_worlds;
mod paper_worlds;
mod pictures;
mod support;
