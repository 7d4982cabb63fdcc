//! Imitation learning under temporal-logic constraints.

mod argmax;
pub mod env;
pub mod ldba;
pub mod nn;
pub mod policy;
pub mod storage;

#[cfg(feature = "train")]
pub mod agent;
#[cfg(feature = "train")]
pub mod check;
#[cfg(feature = "train")]
pub mod demos;
#[cfg(feature = "train")]
pub mod discriminator;
#[cfg(feature = "experiment")]
pub mod experiment;
#[cfg(feature = "gym")]
pub mod gym;
#[cfg(feature = "train")]
pub mod learner;
#[cfg(feature = "train")]
pub mod ltl;
#[cfg(feature = "train")]
pub mod method;
#[cfg(feature = "train")]
pub mod observe;
#[cfg(feature = "onnx")]
pub mod onnx;
#[cfg(feature = "train")]
pub mod plot;
#[cfg(feature = "train")]
pub mod product;
#[cfg(feature = "train")]
pub mod replay;
#[cfg(feature = "train")]
pub mod sac;
#[cfg(feature = "train")]
mod softmax;
#[cfg(feature = "train")]
pub mod tabular;
#[cfg(feature = "train")]
pub mod tasks;

pub use env::{ActionSpace, EnvError, Environment, Spec, Step};
pub use ldba::{Label, Ldba};
pub use policy::Policy;
#[cfg(feature = "train")]
pub use {
    agent::{Config, TiLoIL},
    demos::Demonstrations,
    method::Method,
    product::ProductMdp,
};

#[cfg(all(doctest, feature = "onnx"))]
#[doc = include_str!("../docs/guide.md")]
struct Guide;
