//! Sweeps, their statistics and their reports.
#![cfg(feature = "experiment")]

#[cfg(all(feature = "cli", unix))]
mod commands;
mod files;
mod reports;
mod running;
mod statistics;
mod support;
