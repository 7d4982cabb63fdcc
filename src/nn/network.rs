//! What a learner needs of a network.

use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Engine, Matrix, NetworkError, Team, Weights};

/// A network in training, with its target copy and its optimiser.
///
/// [`Engine::build`] gives the built-in ones. Implement the trait to train a network of your own.
///
/// # Panics
/// As with slices, a matrix or a range of the wrong size is a bug in the caller, and panics.
pub trait Network: Send {
    /// Computes the outputs of a batch, and remembers what the backward passes need.
    fn forward(&mut self, input: &Matrix) -> &Matrix;

    /// Computes the target copy's outputs. What `forward` remembered is kept.
    fn forward_target(&mut self, input: &Matrix) -> &Matrix;

    /// Computes the outputs of one sample. What `forward` remembered is kept.
    fn forward_one(&mut self, input: &[f32]) -> &[f32];

    /// The outputs of the last `forward`.
    fn output(&self) -> &Matrix;

    /// Sets the weights' gradient, summed over the batch, from the gradient of the last `forward`'s
    /// outputs. `input` is what that `forward` was given, and no `step` may come between the two.
    fn backward(&mut self, input: &Matrix, output_gradient: &Matrix);

    /// The gradient of the last `forward`'s input `features`, from the gradient of its outputs.
    /// The weights' gradient is left as it is.
    fn input_gradient(&mut self, output_gradient: &Matrix, features: Range<usize>) -> &Matrix;

    /// Takes an Adam step against the weights' gradient, then moves the target copy the share
    /// `target_rate` of the way to the new weights.
    fn step(&mut self, learning_rate: f32, target_rate: f32);

    /// A copy of the weights.
    fn weights(&self) -> Weights;

    /// A copy of the gradient that the last `backward` set.
    fn gradient(&self) -> Weights;

    /// Everything needed to go on training from here.
    fn state(&self) -> NetworkState;

    /// The threads worth using for a batch of this size. A learner can run twin networks side by side
    /// on them, which is faster than sharing each one's work, as nothing has to move between cores.
    fn team(&self, _batch: usize) -> Team {
        Team::ALONE
    }
}

/// A network between two updates. Either engine can [restore](Engine::restore) it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NetworkState {
    /// The engine that was training the network.
    pub engine: Engine,
    /// The weights being trained.
    pub weights: Weights,
    /// The target copy.
    pub target: Weights,
    /// Adam's running mean of the gradient.
    pub first_moment: Weights,
    /// Adam's running mean of the squared gradient.
    pub second_moment: Weights,
    /// The number of Adam steps taken.
    pub steps: u64,
}

impl NetworkState {
    /// The state before the first step: the target equals the weights, and the moments are zero.
    pub fn new(engine: Engine, weights: Weights) -> Self {
        let zeros = Weights::zeros(weights.architecture().clone());
        let target = weights.clone();
        Self { engine, weights, target, first_moment: zeros.clone(), second_moment: zeros, steps: 0 }
    }

    pub(super) fn validate(&self) -> Result<(), NetworkError> {
        self.engine.validate()?;
        self.weights.architecture().validate()?;
        for (part, values) in [
            ("target", &self.target),
            ("first_moment", &self.first_moment),
            ("second_moment", &self.second_moment),
        ] {
            if values.architecture() != self.weights.architecture() {
                return Err(NetworkError::MismatchedState { part });
            }
        }
        Ok(())
    }
}

impl Serialize for dyn Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Box<dyn Network> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = NetworkState::deserialize(deserializer)?;
        state.engine.restore(state).map_err(de::Error::custom)
    }
}
