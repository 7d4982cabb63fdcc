//! The fused engine's [`Network`].

use std::ops::Range;

use super::gradient::sum_block;
use super::inference::Sample;
use super::optimizer::BlockState;
use super::parameters::Parameters;
use super::row::{Row, WIDTH, spans};
use super::strip::Strip;
use crate::nn::adam::Update;
use crate::nn::{Engine, EngineKind, InstructionSet, Matrix, Network, NetworkError, NetworkState, Weights};

/// A network on the fused engine. It allocates only when a batch is the largest that it has seen.
///
/// [`Engine::build`] makes one on the best instruction set.
#[derive(Clone, Debug)]
pub struct FusedNetwork {
    instructions: InstructionSet,
    threads: usize,
    weights: Parameters,
    target: Parameters,
    gradient: Parameters,
    first_moment: Parameters,
    second_moment: Parameters,
    steps: u64,
    pass: Pass,
    target_pass: Pass,
    sample: Sample,
    input_gradient: Matrix,
    scratch: Box<[Row; WIDTH]>,
}

/// A batch's way through a network.
#[derive(Clone, Debug, Default)]
struct Pass {
    strips: Vec<Strip>,
    output: Matrix,
}

impl Pass {
    fn forward(&mut self, instructions: InstructionSet, parameters: &Parameters, input: &Matrix) -> &Matrix {
        let (architecture, batch) = (&parameters.architecture, input.batch());
        input.assert_shape("input", architecture.inputs, batch);
        while self.strips.len() < spans(batch).len() {
            self.strips.push(Strip::new(instructions, architecture));
        }
        self.output.resize(architecture.outputs, batch);
        for (strip, samples) in self.strips.iter_mut().zip(spans(batch)) {
            strip.forward(parameters, input, samples);
            strip.write_output(&mut self.output);
        }
        &self.output
    }

    /// Runs the last batch backward, and returns its strips.
    fn backward(&mut self, parameters: &Parameters, output_gradient: &Matrix) -> &mut [Strip] {
        output_gradient.assert_shape("output's gradient", self.output.features(), self.output.batch());
        let strips = &mut self.strips[..spans(self.output.batch()).len()];
        for strip in &mut *strips {
            strip.backward(parameters, output_gradient);
        }
        strips
    }
}

impl FusedNetwork {
    /// Goes on from `state` with the given instructions, for example to match another machine's rounding.
    pub fn new(state: &NetworkState, instructions: InstructionSet) -> Result<Self, NetworkError> {
        state.validate()?;
        let architecture = state.weights.architecture();
        Ok(Self {
            instructions,
            threads: state.engine.threads,
            weights: Parameters::new(&state.weights),
            target: Parameters::new(&state.target),
            gradient: Parameters::new(&Weights::zeros(architecture.clone())),
            first_moment: Parameters::new(&state.first_moment),
            second_moment: Parameters::new(&state.second_moment),
            steps: state.steps,
            pass: Pass::default(),
            target_pass: Pass::default(),
            sample: Sample::new(architecture),
            input_gradient: Matrix::default(),
            scratch: Box::new([Row::ZERO; WIDTH]),
        })
    }
}

impl Network for FusedNetwork {
    fn forward(&mut self, input: &Matrix) -> &Matrix {
        self.pass.forward(self.instructions, &self.weights, input)
    }

    fn forward_target(&mut self, input: &Matrix) -> &Matrix {
        self.target_pass.forward(self.instructions, &self.target, input)
    }

    fn forward_one(&mut self, input: &[f32]) -> &[f32] {
        self.sample.forward(self.instructions, &self.weights, input)
    }

    fn output(&self) -> &Matrix {
        &self.pass.output
    }

    fn backward(&mut self, input: &Matrix, output_gradient: &Matrix) {
        input.assert_shape("input", self.weights.architecture.inputs, self.pass.output.batch());
        let strips = self.pass.backward(&self.weights, output_gradient);
        for block in &mut self.gradient.blocks {
            sum_block(self.instructions, strips, block, &mut self.scratch);
        }
    }

    fn input_gradient(&mut self, output_gradient: &Matrix, features: Range<usize>) -> &Matrix {
        self.input_gradient.resize(features.len(), output_gradient.batch());
        for strip in self.pass.backward(&self.weights, output_gradient) {
            strip.backward_through(&self.weights, 0, features.clone());
            strip.write_input_gradient(features.clone(), &mut self.input_gradient);
        }
        &self.input_gradient
    }

    fn step(&mut self, learning_rate: f32, target_rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let update = Update::new(self.steps, learning_rate, target_rate);
        for (index, gradient) in self.gradient.blocks.iter().enumerate() {
            let state = BlockState {
                gradient,
                weights: &mut self.weights.blocks[index].rows,
                target: &mut self.target.blocks[index].rows,
                first_moment: &mut self.first_moment.blocks[index].rows,
                second_moment: &mut self.second_moment.blocks[index].rows,
            };
            state.step(self.instructions, update);
        }
    }

    fn weights(&self) -> Weights {
        self.weights.to_weights()
    }

    fn gradient(&self) -> Weights {
        self.gradient.to_weights()
    }

    fn state(&self) -> NetworkState {
        NetworkState {
            engine: Engine { kind: EngineKind::Fused, threads: self.threads },
            weights: self.weights.to_weights(),
            target: self.target.to_weights(),
            first_moment: self.first_moment.to_weights(),
            second_moment: self.second_moment.to_weights(),
            steps: self.steps,
        }
    }
}
