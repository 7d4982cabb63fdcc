//! Multilayer perceptrons, and the two engines that train them.
//!
//! [`Weights`] are plain data, and [`Inference`] runs them on one sample at a time. That is all that
//! a deployed policy needs. With the feature `train`, an `Engine` turns weights into a `Network`,
//! which learns from batches held in a `Matrix`.

mod architecture;
mod error;
mod fused;
mod simd;
mod weights;

#[cfg(feature = "train")]
mod adam;
#[cfg(feature = "burn")]
mod burn;
#[cfg(feature = "train")]
mod engine;
#[cfg(feature = "train")]
pub mod math;
#[cfg(feature = "train")]
mod matrix;
#[cfg(feature = "train")]
mod network;
#[cfg(feature = "train")]
mod team;

pub use architecture::Architecture;
pub use error::NetworkError;
pub use fused::Inference;
pub use simd::InstructionSet;
pub use weights::{Layer, Weights};

#[cfg(feature = "train")]
pub use {
    engine::{Engine, EngineKind},
    fused::FusedNetwork,
    matrix::Matrix,
    network::{Network, NetworkState},
    team::Team,
};
