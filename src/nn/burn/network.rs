//! The burn engine's [`Network`].

use std::ops::Range;

use burn::module::Module;
use burn::optim::{Adam, AdamConfig, AdamState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Gradients, Tensor, TensorData};

use super::mlp::{Mlp, Tensors, download, to_tensors, to_weights};
use crate::nn::{Architecture, Engine, Matrix, Network, NetworkError, NetworkState, Weights, adam};

/// A network on burn's default device.
pub(in crate::nn) struct BurnNetwork {
    engine: Engine,
    architecture: Architecture,
    device: Device,
    adam: Adam,
    weights: Tensors,
    target: Tensors,
    gradient: Tensors,
    first_moment: Tensors,
    second_moment: Tensors,
    steps: u64,
    /// Modules on `weights` and `target`, made again after each step.
    online_module: Mlp,
    target_module: Mlp,
    input: Matrix,
    /// The last forward pass, until a backward pass consumes it.
    graph: Option<Graph>,
    output: Matrix,
    target_output: Matrix,
    one_output: Vec<f32>,
    input_gradient: Matrix,
}

/// A forward pass that autodiff has recorded.
struct Graph {
    module: Mlp,
    input: Tensor<2>,
    output: Tensor<2>,
}

impl BurnNetwork {
    pub fn new(state: &NetworkState) -> Result<Self, NetworkError> {
        state.validate()?;
        let (architecture, device) = (state.weights.architecture().clone(), Device::default());
        let (weights, target) = (to_tensors(&state.weights, &device), to_tensors(&state.target, &device));
        let adam = AdamConfig::new().with_beta_1(adam::FIRST_DECAY).with_beta_2(adam::SECOND_DECAY);
        Ok(Self {
            engine: state.engine,
            adam: adam.with_epsilon(adam::EPSILON).build(),
            online_module: Mlp::new(&weights, &architecture),
            target_module: Mlp::new(&target, &architecture),
            gradient: weights.iter().map(Tensor::zeros_like).collect(),
            weights,
            target,
            first_moment: to_tensors(&state.first_moment, &device),
            second_moment: to_tensors(&state.second_moment, &device),
            steps: state.steps,
            input: Matrix::default(),
            graph: None,
            output: Matrix::default(),
            target_output: Matrix::default(),
            one_output: vec![0.0; architecture.outputs],
            input_gradient: Matrix::default(),
            architecture,
            device,
        })
    }

    /// A matrix as a `[batch, features]` tensor. Some backends panic on an empty batch, so that
    /// becomes one sample of zeros, which adds nothing to a gradient.
    fn upload(&self, matrix: &Matrix) -> Tensor<2> {
        if matrix.batch() == 0 {
            return Tensor::zeros([1, matrix.features()], &self.device);
        }
        let data = TensorData::new(matrix.as_slice().to_vec(), [matrix.features(), matrix.batch()]);
        Tensor::from_data(data, &self.device).transpose()
    }

    fn record(&self) -> Graph {
        let module = self.online_module.clone().train();
        let input = self.upload(&self.input).autodiff().require_grad();
        Graph { output: module.forward(input.clone()), module, input }
    }

    /// Runs the last forward pass backward, recording it again if it has been consumed.
    fn differentiate(&mut self, output_gradient: &Matrix) -> (Graph, Gradients) {
        output_gradient.assert_shape("output's gradient", self.output.features(), self.output.batch());
        let graph = self.graph.take().unwrap_or_else(|| self.record());
        let gradients = (graph.output.clone() * self.upload(output_gradient).autodiff()).sum().backward();
        (graph, gradients)
    }
}

/// Copies a `[batch, features]` tensor into a matrix.
fn download_matrix(tensor: Tensor<2>, batch: usize, matrix: &mut Matrix) -> &Matrix {
    matrix.resize(tensor.dims()[1], batch);
    if batch > 0 {
        download(tensor.transpose(), matrix.as_mut_slice());
    }
    matrix
}

impl Network for BurnNetwork {
    fn forward(&mut self, input: &Matrix) -> &Matrix {
        input.assert_shape("input", self.architecture.inputs, input.batch());
        self.input.clone_from(input);
        let output = self.graph.insert(self.record()).output.clone();
        download_matrix(output.without_autodiff(), input.batch(), &mut self.output)
    }

    fn forward_target(&mut self, input: &Matrix) -> &Matrix {
        input.assert_shape("input", self.architecture.inputs, input.batch());
        let output = self.target_module.forward(self.upload(input));
        download_matrix(output, input.batch(), &mut self.target_output)
    }

    fn forward_one(&mut self, input: &[f32]) -> &[f32] {
        let input = Tensor::from_data(TensorData::new(input.to_vec(), [1, input.len()]), &self.device);
        download(self.online_module.forward(input), &mut self.one_output);
        &self.one_output
    }

    fn output(&self) -> &Matrix {
        &self.output
    }

    fn backward(&mut self, input: &Matrix, output_gradient: &Matrix) {
        input.assert_shape("input", self.architecture.inputs, self.output.batch());
        let (graph, mut gradients) = self.differentiate(output_gradient);
        self.gradient = graph.module.gradient(&mut gradients);
    }

    fn input_gradient(&mut self, output_gradient: &Matrix, features: Range<usize>) -> &Matrix {
        let (graph, mut gradients) = self.differentiate(output_gradient);
        let gradient = graph.input.grad_remove(&mut gradients).expect("the graph tracks its input");
        download_matrix(gradient.slice_dim(1, features), self.output.batch(), &mut self.input_gradient)
    }

    fn step(&mut self, learning_rate: f32, target_rate: f32) {
        // burn counts steps in an `i32`. The bias corrections have reached 1 long before that overflows.
        let time = self.steps.min(1 << 30) as usize;
        self.steps = self.steps.saturating_add(1);
        for (index, gradient) in self.gradient.iter().enumerate() {
            let (first, second) = (self.first_moment[index].clone(), self.second_moment[index].clone());
            let state = AdamState::new(AdaptiveMomentumState::new(time, first, second));
            let (weights, state) = self.adam.step(
                learning_rate.into(),
                self.weights[index].clone(),
                gradient.clone(),
                Some(state),
            );
            let moments = state.expect("Adam keeps a state").momentum;
            (self.first_moment[index], self.second_moment[index]) = (moments.moment_1, moments.moment_2);
            if target_rate != 0.0 {
                let target = self.target[index].clone();
                self.target[index] = (weights.clone() - target.clone()) * target_rate + target;
            }
            self.weights[index] = weights;
        }
        self.online_module = Mlp::new(&self.weights, &self.architecture);
        self.target_module = Mlp::new(&self.target, &self.architecture);
    }

    fn weights(&self) -> Weights {
        to_weights(&self.weights, &self.architecture)
    }

    fn gradient(&self) -> Weights {
        to_weights(&self.gradient, &self.architecture)
    }

    fn state(&self) -> NetworkState {
        NetworkState {
            engine: self.engine,
            weights: self.weights(),
            target: to_weights(&self.target, &self.architecture),
            first_moment: to_weights(&self.first_moment, &self.architecture),
            second_moment: to_weights(&self.second_moment, &self.architecture),
            steps: self.steps,
        }
    }
}
