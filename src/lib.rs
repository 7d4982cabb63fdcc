//! Imitation learning under temporal-logic constraints.

pub mod env;
pub mod ldba;
pub mod nn;

#[cfg(feature = "train")]
pub mod demos;
#[cfg(feature = "train")]
pub mod ltl;
#[cfg(feature = "train")]
pub mod plot;
#[cfg(feature = "train")]
pub mod tasks;

#[cfg(feature = "train")]
pub use demos::Demonstrations;
pub use env::{ActionSpace, EnvError, Environment, Spec, Step};
pub use ldba::Label;
