//! Both engines, and every instruction set of the fused one, held to the same numbers.
#![cfg(feature = "train")]

mod agreement;
mod allocation;
mod contract;
mod state;
mod support;
mod threads;
