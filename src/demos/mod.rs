//! Demonstrations: recorded states, with no actions.

mod demonstrations;

pub use demonstrations::{DemoError, Demonstrations, Episode};
