//! The shape of a network.

use std::iter::once;

use serde::{Deserialize, Serialize};

use super::NetworkError;

/// Added to the variance in layer normalisation, as in PyTorch.
pub(super) const NORM_EPSILON: f32 = 1e-5;

/// The shape of a multilayer perceptron.
///
/// Each hidden layer is linear, then normalised if `layer_norm` is set, then a ReLU. The last layer
/// is linear.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    /// The number of input features.
    pub inputs: usize,
    /// The width of each hidden layer.
    pub hidden: Vec<usize>,
    /// The number of output features.
    pub outputs: usize,
    /// Whether hidden layers compute `(x - mean) / sqrt(variance + 1e-5)` over each sample's units.
    /// There is no learned scale or shift.
    pub layer_norm: bool,
}

impl Architecture {
    /// The most layers that a network may have.
    pub const MAX_LAYERS: usize = 256;
    /// The most weights and biases that a network may have.
    pub const MAX_PARAMETERS: usize = 1 << 28;

    /// The numbers of inputs and outputs of each layer, first to last.
    pub fn layer_shapes(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let hidden = self.hidden.iter().copied();
        once(self.inputs).chain(hidden.clone()).zip(hidden.chain(once(self.outputs)))
    }

    /// The number of weights and biases.
    pub fn parameter_count(&self) -> usize {
        self.layer_shapes()
            .map(|(inputs, outputs)| inputs.saturating_add(1).saturating_mul(outputs))
            .fold(0, usize::saturating_add)
    }

    /// Checks that no layer is empty and that the size is within the limits.
    pub fn validate(&self) -> Result<(), NetworkError> {
        for (what, found, limit) in [
            ("layers", self.hidden.len() + 1, Self::MAX_LAYERS),
            ("parameters", self.parameter_count(), Self::MAX_PARAMETERS),
        ] {
            if found > limit {
                return Err(NetworkError::TooLarge { what, found, limit });
            }
        }
        match self.layer_shapes().enumerate().find(|(_, (inputs, outputs))| *inputs == 0 || *outputs == 0) {
            Some((layer, (inputs, outputs))) => Err(NetworkError::EmptyLayer { layer, inputs, outputs }),
            None => Ok(()),
        }
    }
}
