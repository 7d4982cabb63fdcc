//! The fused engine: a multilayer perceptron on this crate's own vector kernels.
//!
//! Everything is stored in [rows](row::Row) of 64 numbers. A batch is cut into strips of 64 samples, a
//! strip into tiles of 64 features, and a layer's weights into blocks of 64 columns. So every stride is a
//! constant, the operands of a product fit the first-level cache, and threads can take whole strips
//! and blocks. A tile has a row for each sample, which lets a product skip the units that are zero for it.

mod inference;
mod parameters;
mod row;

#[cfg(feature = "train")]
mod forward;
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
mod reduce;
#[cfg(feature = "train")]
mod strip;
#[cfg(feature = "train")]
mod terms;
#[cfg(feature = "train")]
mod tile;
#[cfg(feature = "train")]
mod transpose;
#[cfg(feature = "train")]
mod turned;
#[cfg(feature = "train")]
mod usual;

pub use inference::Inference;
#[cfg(feature = "train")]
pub use network::FusedNetwork;
