//! A network's parameters as plain data.

use serde::{Deserialize, Serialize};

use super::{Architecture, NetworkError};

/// The values of one linear layer, owned or borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer<Values = Vec<f32>> {
    /// The weight from input `i` to output `o` is at `i * outputs + o`.
    pub weight: Values,
    /// One bias for each output.
    pub bias: Values,
}

/// One value for each parameter of a network, in a layout that no engine owns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedWeights")]
pub struct Weights {
    architecture: Architecture,
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UncheckedWeights {
    architecture: Architecture,
    layers: Vec<Layer>,
}

impl TryFrom<UncheckedWeights> for Weights {
    type Error = NetworkError;

    fn try_from(unchecked: UncheckedWeights) -> Result<Self, NetworkError> {
        Self::from_layers(unchecked.architecture, unchecked.layers)
    }
}

impl Weights {
    /// Takes the values of each layer, and checks that they fit the architecture.
    pub fn from_layers(architecture: Architecture, layers: Vec<Layer>) -> Result<Self, NetworkError> {
        architecture.validate()?;
        let expected = architecture.layer_shapes().count();
        if layers.len() != expected {
            return Err(NetworkError::LayerCount { expected, found: layers.len() });
        }
        for (layer, (values, (inputs, outputs))) in layers.iter().zip(architecture.layer_shapes()).enumerate()
        {
            for (part, expected, found) in
                [("weight", inputs * outputs, values.weight.len()), ("bias", outputs, values.bias.len())]
            {
                if found != expected {
                    return Err(NetworkError::LayerSize { layer, part, expected, found });
                }
            }
        }
        Ok(Self { architecture, layers })
    }

    /// All zeros. Call [`Architecture::validate`] first on sizes that come from outside.
    pub fn zeros(architecture: Architecture) -> Self {
        let layers = architecture
            .layer_shapes()
            .map(|(inputs, outputs)| Layer { weight: vec![0.0; inputs * outputs], bias: vec![0.0; outputs] })
            .collect();
        Self { architecture, layers }
    }

    /// Draws each weight and bias uniformly within `1 / sqrt(inputs)` of zero, as PyTorch does.
    /// Call [`Architecture::validate`] first on sizes that come from outside.
    #[cfg(feature = "train")]
    pub fn random(architecture: Architecture, rng: &mut impl rand::Rng) -> Self {
        use rand::RngExt;

        let mut weights = Self::zeros(architecture);
        for (layer, (inputs, _)) in weights.layers.iter_mut().zip(weights.architecture.layer_shapes()) {
            let bound = (inputs.max(1) as f32).sqrt().recip();
            for value in layer.weight.iter_mut().chain(&mut layer.bias) {
                *value = rng.random_range(-bound..bound);
            }
        }
        weights
    }

    /// The shape of the network.
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    /// The layers, first to last.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = Layer<&[f32]>> + ExactSizeIterator {
        self.layers.iter().map(|layer| Layer { weight: &layer.weight[..], bias: &layer.bias[..] })
    }

    /// The layers, first to last, for changing their values.
    pub fn layers_mut(&mut self) -> impl DoubleEndedIterator<Item = Layer<&mut [f32]>> + ExactSizeIterator {
        self.layers.iter_mut().map(|layer| Layer { weight: &mut layer.weight[..], bias: &mut layer.bias[..] })
    }

    /// Every value: each layer's weights, then its biases.
    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.layers.iter().flat_map(|layer| layer.weight.iter().chain(&layer.bias)).copied()
    }

    /// Every value, in the order of [`values`](Self::values), for changing it.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.layers.iter_mut().flat_map(|layer| layer.weight.iter_mut().chain(&mut layer.bias))
    }

    /// Whether no value is infinite or NaN.
    pub fn is_finite(&self) -> bool {
        self.values().all(f32::is_finite)
    }
}
