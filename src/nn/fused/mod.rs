//! The fused engine: a multilayer perceptron on this crate's own vector kernels.
//!
//! Everything is stored in [rows](row::Row) of 64 numbers. A batch is cut into strips of 64 samples,
//! with a row for each feature, and a layer's weights into blocks of 64 columns. So every stride is
//! a constant, the operands of a product fit the first-level cache, and threads can take whole
//! strips and blocks. A bias is the weight of one more input, which is always 1. A wide layer that
//! follows a ReLU is crossed a sample at a time instead, to skip the units that are zero.

mod inference;
mod parameters;
mod row;

#[cfg(feature = "train")]
mod by_sample;
#[cfg(feature = "train")]
mod gradient;
#[cfg(feature = "train")]
mod network;
#[cfg(feature = "train")]
mod normalize;
#[cfg(feature = "train")]
mod optimizer;
#[cfg(feature = "train")]
mod product;
#[cfg(feature = "train")]
mod sparse;
#[cfg(feature = "train")]
mod strip;
#[cfg(feature = "train")]
mod transpose;

pub use inference::Inference;
#[cfg(feature = "train")]
pub use network::FusedNetwork;
