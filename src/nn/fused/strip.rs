//! Up to 64 samples on their way through a network, forward and back.

use std::ops::Range;

use super::by_sample::{self, Direction};
use super::normalize::Normalization;
use super::parameters::{Block, Parameters};
use super::product::{Factors, Finish, Product};
use super::row::{Row, WIDTH};
use crate::nn::{Architecture, InstructionSet, Matrix};

/// The activations and gradients of up to 64 samples: a row for each feature, a column for each sample.
#[derive(Clone, Debug)]
pub(super) struct Strip {
    instructions: InstructionSet,
    /// Which samples of the batch these are.
    pub samples: Range<usize>,
    /// The inputs of each layer, then a row of ones for its bias. Last come the network's outputs.
    pub activations: Vec<Vec<Row>>,
    /// The gradient of the network's inputs, then that of each layer's sums.
    pub gradients: Vec<Vec<Row>>,
    /// One for each hidden layer, or none.
    normalizations: Vec<Normalization>,
}

impl Strip {
    pub fn new(instructions: InstructionSet, architecture: &Architecture) -> Self {
        let inputs = architecture.layer_shapes().map(|(inputs, _)| inputs);
        let gradients: Vec<_> =
            inputs.chain([architecture.outputs]).map(|rows| vec![Row::ZERO; rows]).collect();
        let mut activations = gradients.clone();
        for inputs in &mut activations[..=architecture.hidden.len()] {
            inputs.reserve_exact(1);
            inputs.push(Row([1.0; WIDTH]));
        }
        let normalized = architecture.hidden.iter().filter(|_| architecture.layer_norm);
        let normalizations = normalized.map(|&units| Normalization::new(units)).collect();
        Self { instructions, samples: 0..0, activations, gradients, normalizations }
    }

    /// Runs `samples` of `input` through the network.
    pub fn forward(&mut self, parameters: &Parameters, input: &Matrix, samples: Range<usize>) {
        self.samples = samples;
        copy_in(input, &self.samples, &mut self.activations[0]);
        let (instructions, columns) = (self.instructions, self.samples.len());
        let hidden = &parameters.architecture.hidden;
        for (layer, &units) in hidden.iter().enumerate() {
            let (before, after) = self.activations.split_at_mut(layer + 1);
            let (inputs, outputs) = (&before[layer], &mut after[0][..units]);
            let normalization = self.normalizations.get_mut(layer);
            let finish = if normalization.is_some() { Finish::Keep } else { Finish::Relu };
            let blocks = parameters.layer(layer);
            if layer > 0 && by_sample::pays(instructions, units) {
                let inputs = &inputs[..hidden[layer - 1]];
                by_sample::cross(
                    instructions,
                    (blocks, Direction::Forward),
                    inputs,
                    outputs,
                    columns,
                    finish,
                );
            } else {
                rows_to_columns(instructions, blocks, inputs, outputs, columns, finish);
            }
            if let Some(normalization) = normalization {
                normalization.forward(instructions, outputs);
            }
        }
        let (before, after) = self.activations.split_at_mut(hidden.len() + 1);
        let (blocks, inputs) = (parameters.layer(hidden.len()), &before[hidden.len()]);
        columns_to_rows(instructions, blocks, inputs, &mut after[0], 0, columns, Finish::Keep);
    }

    /// Carries the outputs' gradient back to the sums of every layer.
    pub fn backward(&mut self, parameters: &Parameters, output_gradient: &Matrix) {
        let last = parameters.architecture.hidden.len();
        copy_in(output_gradient, &self.samples, &mut self.gradients[last + 1]);
        for layer in (1..=last).rev() {
            self.backward_through(parameters, layer, 0..self.gradients[layer].len());
            if let Some(normalization) = self.normalizations.get(layer - 1) {
                normalization.backward(self.instructions, &mut self.gradients[layer]);
            }
        }
    }

    /// Computes the gradient of a layer's `inputs` from that of its sums.
    pub fn backward_through(&mut self, parameters: &Parameters, layer: usize, inputs: Range<usize>) {
        let (before, after) = self.gradients.split_at_mut(layer + 1);
        let (known, wanted) = (&after[0], &mut before[layer]);
        let (blocks, columns) = (parameters.layer(layer), self.samples.len());
        let finish = if layer == 0 { Finish::Keep } else { Finish::WhereActive(&self.activations[layer]) };
        if layer == parameters.architecture.hidden.len() {
            rows_to_columns(self.instructions, blocks, known, wanted, columns, finish);
        } else if layer > 0
            && self.normalizations.is_empty()
            && by_sample::pays(self.instructions, wanted.len())
        {
            // Normalisation would have spread the gradient over the idle units too.
            by_sample::cross(
                self.instructions,
                (blocks, Direction::Backward),
                known,
                wanted,
                columns,
                finish,
            );
        } else {
            let first = inputs.start;
            columns_to_rows(self.instructions, blocks, known, &mut wanted[inputs], first, columns, finish);
        }
    }

    pub fn write_output(&self, output: &mut Matrix) {
        copy_out(&self.activations[self.activations.len() - 1], &self.samples, output);
    }

    pub fn write_input_gradient(&self, features: Range<usize>, gradient: &mut Matrix) {
        copy_out(&self.gradients[0][features], &self.samples, gradient);
    }
}

/// Multiplies by a matrix that has a row for each input and a column for each output.
fn rows_to_columns(
    instructions: InstructionSet,
    blocks: &[Block],
    inputs: &[Row],
    outputs: &mut [Row],
    columns: usize,
    finish: Finish<'_>,
) {
    for (block, outputs) in blocks.iter().zip(outputs.chunks_mut(WIDTH)) {
        let finish = finish.skip(block.columns.start);
        Product { factors: Factors::RowPerInput(&block.rows), inputs, columns, accumulate: false, finish }
            .write(instructions, outputs);
    }
}

/// Multiplies by a matrix that has a column for each input and, from `first_row`, a row for each output.
fn columns_to_rows(
    instructions: InstructionSet,
    blocks: &[Block],
    inputs: &[Row],
    outputs: &mut [Row],
    first_row: usize,
    columns: usize,
    finish: Finish<'_>,
) {
    for (index, block) in blocks.iter().enumerate() {
        let product = Product {
            factors: Factors::RowPerOutput(&block.rows[first_row..]),
            inputs: &inputs[block.columns.clone()],
            columns,
            accumulate: index > 0,
            finish: if index + 1 == blocks.len() { finish } else { Finish::Keep },
        };
        product.write(instructions, outputs);
    }
}

fn copy_in(matrix: &Matrix, samples: &Range<usize>, rows: &mut [Row]) {
    for (source, row) in matrix.rows().zip(rows) {
        let (used, padding) = row.0.split_at_mut(samples.len());
        used.copy_from_slice(&source[samples.clone()]);
        padding.fill(0.0);
    }
}

fn copy_out(rows: &[Row], samples: &Range<usize>, matrix: &mut Matrix) {
    for (row, destination) in rows.iter().zip(matrix.rows_mut()) {
        destination[samples.clone()].copy_from_slice(&row.0[..samples.len()]);
    }
}
