//! The bridge to Gymnasium, and the robots. Tests that need the simulators are ignored; `.ci/gym` runs them.
#![cfg(all(feature = "gym", unix))]

#[cfg(feature = "cli")]
mod command_line;
mod failures;
mod robots;
mod spaces;
mod starting;
mod support;
