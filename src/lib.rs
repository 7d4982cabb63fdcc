//! Imitation learning under temporal-logic constraints: from an LTL formula and a few state-only
//! demonstrations to a policy. The README has a whole program.
//!
//! 1. Implement [`Environment`], which has propositions and no reward.
//! 2. Join it with a formula or an [`Ldba`] in a [`ProductMdp`].
//! 3. Read or record [`Demonstrations`].
//! 4. Train with [`TiLoIL`] and [`Config::default`], and read the [verdict](policy::Verdict).
//! 5. Save the [`Policy`]. A program that only runs it needs none of this crate's features.
//!
//! [`check`] finds faults in an environment, [`observe`] logs and checkpoints a run, and [`tasks`]
//! has tasks to try. [`sac`], [`tabular`], [`replay`], [`discriminator`] and [`nn`] are the parts
//! of the learner, and can be used alone.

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

#[cfg(all(doctest, feature = "train"))]
#[doc = include_str!("../README.md")]
struct Readme;
