//! Settings as TOML, observers and run folders.
#![cfg(feature = "train")]

mod folder;
mod logs;
mod page;
mod settings;
mod support;
