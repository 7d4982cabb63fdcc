//! The burn engine: the reference for the fused one, and the way to a GPU.

mod mlp;
mod network;

pub(super) use network::BurnNetwork;
