//! Reading, writing, recording and judging demonstrations.
#![cfg(feature = "train")]

mod arrays;
mod conduct;
mod damage;
#[cfg(feature = "datasets")]
mod datasets;
mod folders;
mod json;
mod support;
mod tables;
mod writing;
