//! Demonstrations: recorded states, with no actions.

mod demonstrations;
mod record;

pub use demonstrations::{DemoError, Demonstrations, Episode};
