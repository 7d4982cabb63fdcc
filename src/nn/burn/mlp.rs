//! The multilayer perceptron as a burn module.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::{Device, Gradients, Tensor, TensorData, activation, module};

use crate::nn::architecture::NORM_EPSILON;
use crate::nn::{Architecture, Weights};

/// Every weight and bias as a flat tensor, in the order of [`Weights::values`].
pub(super) type Tensors = Vec<Tensor<1>>;

pub(super) fn to_tensors(weights: &Weights, device: &Device) -> Tensors {
    let parts = weights.layers().flat_map(|layer| [layer.weight, layer.bias]);
    parts.map(|values| Tensor::from_data(TensorData::from(values), device)).collect()
}

pub(super) fn to_weights(tensors: &[Tensor<1>], architecture: &Architecture) -> Weights {
    let mut weights = Weights::zeros(architecture.clone());
    for (values, tensor) in weights.layers_mut().flat_map(|layer| [layer.weight, layer.bias]).zip(tensors) {
        download(tensor.clone(), values);
    }
    weights
}

/// Copies a tensor's elements from its device.
pub(super) fn download<const D: usize>(tensor: Tensor<D>, values: &mut [f32]) {
    values.copy_from_slice(&tensor.try_into_vec_as().expect("burn's device returns a float tensor"));
}

#[derive(Module, Debug)]
pub(super) struct Mlp {
    layers: Vec<Linear>,
    layer_norm: bool,
}

impl Mlp {
    /// A module whose parameters share their memory with `tensors`.
    pub fn new(tensors: &[Tensor<1>], architecture: &Architecture) -> Self {
        let layers = tensors.as_chunks().0.iter().zip(architecture.layer_shapes());
        let layers = layers.map(|([weight, bias], (inputs, outputs))| Linear {
            weight: Param::from_tensor(weight.clone().reshape([inputs, outputs])),
            bias: Some(Param::from_tensor(bias.clone())),
        });
        Self { layers: layers.collect(), layer_norm: architecture.layer_norm }
    }

    /// Maps `[batch, inputs]` to `[batch, outputs]`.
    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        self.layers[1..]
            .iter()
            .fold(self.layers[0].forward(input), |sums, layer| layer.forward(self.activate(sums)))
    }

    fn activate(&self, mut sums: Tensor<2>) -> Tensor<2> {
        if self.layer_norm {
            let scale = Tensor::ones([sums.dims()[1]], &sums.device());
            sums = module::layer_norm(sums, scale, None, NORM_EPSILON.into());
        }
        activation::relu(sums)
    }

    /// Takes this module's share of a backward pass.
    pub fn gradient(&self, gradients: &mut Gradients) -> Tensors {
        let mut tensors = Vec::new();
        for layer in &self.layers {
            tensors.extend(layer.weight.grad_remove(gradients).map(|weight| weight.reshape([-1])));
            tensors.extend(layer.bias.as_ref().and_then(|bias| bias.grad_remove(gradients)));
        }
        tensors
    }
}
