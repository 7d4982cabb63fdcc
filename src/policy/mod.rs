//! What a user deploys: a policy that acts, and the evidence for trusting it.

mod controller;
mod encoder;
#[cfg(feature = "train")]
mod evaluation;
mod file;
#[cfg(feature = "train")]
mod rollout;
mod rule;

pub use controller::{ControlError, Controller};
pub(crate) use encoder::Encoder;
#[cfg(feature = "onnx")]
pub(crate) use encoder::PHASES;
#[cfg(feature = "train")]
pub use evaluation::{Evaluation, Stuck, Verdict};
#[cfg(feature = "train")]
pub use rollout::EvaluationError;
pub(crate) use rule::Rule;
#[cfg(feature = "train")]
pub(crate) use {evaluation::LONG_RUN_FACTOR, rollout::Rollout, rule::TableRow};

use crate::env::{ActionSpace, Spec};
use crate::ldba::Ldba;

/// A trained, deterministic policy, with the automaton and the scaling that it needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub(crate) spec: Spec,
    pub(crate) ldba: Ldba,
    pub(crate) encoder: Encoder,
    pub(crate) rule: Rule,
}

/// An environment that differs from the one a policy or a run was made for.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Mismatch {
    /// The states have another width.
    #[error("the policy takes states of {trained} numbers, but this environment's have {found}")]
    StateWidth { trained: usize, found: usize },
    /// The actions have another kind, width or bounds.
    #[error("the policy's actions are {trained:?}, but this environment's are {found:?}")]
    Actions { trained: ActionSpace, found: ActionSpace },
    /// The propositions have other names or another order.
    #[error(
        "the policy reads the propositions {trained:?}, in this order, but this environment's are {found:?}"
    )]
    Propositions { trained: Vec<String>, found: Vec<String> },
}

impl Policy {
    /// A controller at the start of an episode.
    pub fn start(&self) -> Controller {
        Controller::new(self.clone())
    }

    /// The environment that the policy was trained on.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The automaton of the policy's task.
    pub fn ldba(&self) -> &Ldba {
        &self.ldba
    }

    /// Checks that an environment has the states, actions and propositions that the policy knows.
    pub fn check_fits(&self, spec: &Spec) -> Result<(), Mismatch> {
        let trained = &self.spec;
        if trained.state_width != spec.state_width {
            Err(Mismatch::StateWidth { trained: trained.state_width, found: spec.state_width })
        } else if trained.actions != spec.actions {
            Err(Mismatch::Actions { trained: trained.actions.clone(), found: spec.actions.clone() })
        } else if trained.propositions != spec.propositions {
            Err(Mismatch::Propositions {
                trained: trained.propositions.clone(),
                found: spec.propositions.clone(),
            })
        } else {
            Ok(())
        }
    }
}
