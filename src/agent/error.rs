use super::{ObserverError, OutOfRange};
use crate::demos::DemoError;
use crate::env::SimulationError;
use crate::method::MethodError;
use crate::nn::NetworkError;
use crate::policy::EvaluationError;
use crate::product::ProductError;

/// Why a run could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is outside its range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// The table was asked for, but actions are continuous.
    #[error("the setting `learner` is \"table\", which needs discrete actions; use \"sac\"")]
    TableNeedsDiscreteActions,
    /// The demonstrations are not of this environment.
    #[error(transparent)]
    Demonstrations(#[from] DemoError),
    /// The method cannot be used on this task.
    #[error(transparent)]
    Method(#[from] MethodError),
    /// No episode gives the agent a chance.
    #[error("the first state violated the formula in {0} episodes in a row; check the start's label")]
    AlwaysViolatedAtStart(u64),
    /// The networks' numbers overflowed.
    #[error("learning diverged at step {0}, though every state was finite; lower `networks.learning_rate`")]
    Diverged(u64),
    /// A network could not be built.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// The environment failed.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
    /// The environment and the task do not fit together.
    #[error(transparent)]
    Product(#[from] ProductError),
    /// A policy could not be evaluated.
    #[error(transparent)]
    Evaluation(#[from] EvaluationError),
    /// An observer failed.
    #[error("{0}")]
    Observer(ObserverError),
}
