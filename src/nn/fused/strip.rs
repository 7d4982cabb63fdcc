//! Up to 64 samples on their way through a network, forward and back.

use std::iter::once;
use std::ops::Range;

use super::forward::Forward;
use super::normalize::Spread;
use super::parameters::{Block, Parameters};
use super::product::{Factors, Finish, Product, Start};
use super::reduce::dot_products;
use super::row::{Row, WIDTH};
use super::tile::Tile;
use super::turned::Turned;
use super::usual::Usual;
use crate::nn::{Architecture, InstructionSet, Matrix};

/// The activations and gradients of up to 64 samples.
///
/// Within the network they are in [tiles](Tile). At its ends they have a row for each feature, as in a [`Matrix`].
#[derive(Clone, Debug)]
pub(super) struct Strip {
    instructions: InstructionSet,
    /// Which samples of the batch the `activations` belong to.
    pub samples: Range<usize>,
    /// The network's inputs, and later their gradient.
    inputs: Vec<Row>,
    /// The inputs of each layer.
    pub activations: Vec<Vec<Tile>>,
    outputs: Vec<Row>,
    /// For each of the `activations` but the first, the gradient of the sums that they were made from.
    pub gradients: Vec<Vec<Tile>>,
    /// If there is one, the last of the `gradients` holds only the exceptions to it.
    usual: Option<Usual>,
    pub output_gradient: Vec<Row>,
    /// One for each hidden layer, or none.
    spreads: Vec<Spread>,
}

impl Strip {
    pub fn new(instructions: InstructionSet, architecture: &Architecture) -> Self {
        let hidden = || architecture.hidden.iter().copied();
        let tiles = || once(architecture.inputs).chain(hidden()).map(Tile::covering).collect();
        Self {
            instructions,
            samples: 0..0,
            inputs: vec![Row::ZERO; architecture.inputs],
            activations: tiles(),
            outputs: vec![Row::ZERO; architecture.outputs],
            gradients: tiles(),
            usual: Usual::new(instructions, architecture),
            output_gradient: vec![Row::ZERO; architecture.outputs],
            spreads: hidden().filter(|_| architecture.layer_norm).map(Spread::new).collect(),
        }
    }

    /// The part that has been taken out of `gradients[layer]`.
    pub fn usual_in(&self, layer: usize) -> Option<&Usual> {
        self.usual.as_ref().filter(|_| layer + 1 == self.gradients.len())
    }

    /// Runs `samples` of `input` through the network, and keeps what a backward pass needs.
    pub fn forward(&mut self, parameters: &Parameters, input: &Matrix, samples: Range<usize>) {
        copy_in(input, &samples, &mut self.inputs);
        let Self { instructions, activations, spreads, inputs, outputs, .. } = self;
        Forward { instructions: *instructions, parameters, activations, spreads }.run(
            samples.len(),
            inputs,
            outputs,
        );
        self.samples = samples;
    }

    /// Runs other samples, and leaves what [`forward`](Self::forward) kept.
    ///
    /// It works in the gradients' tiles, which are free between backward passes and likely in the cache.
    pub fn forward_aside(&mut self, parameters: &Parameters, input: &Matrix, samples: Range<usize>) {
        copy_in(input, &samples, &mut self.inputs);
        let Self { instructions, gradients: activations, inputs, outputs, .. } = self;
        Forward { instructions: *instructions, parameters, activations, spreads: &mut [] }.run(
            samples.len(),
            inputs,
            outputs,
        );
    }

    /// Carries the outputs' gradient back to the sums of every hidden layer.
    pub fn backward(&mut self, parameters: &Parameters, turned: &[Turned], output_gradient: &Matrix) {
        copy_in(output_gradient, &self.samples, &mut self.output_gradient);
        let last = parameters.architecture.hidden.len();
        for layer in (1..=last).rev() {
            if layer == last {
                self.backward_last(parameters.layer(layer), layer);
            } else {
                self.backward_hidden(&turned[parameters.places(layer)], layer);
            }
            let gradient = &mut self.gradients[layer];
            match self.spreads.get(layer - 1) {
                // This reaches the idle units too, and leaves no zeros.
                Some(spread) => spread.backward(self.instructions, &self.activations[layer], gradient),
                None if layer > 1 => {
                    gradient.iter_mut().for_each(|tile| _ = tile.find_terms(self.instructions))
                }
                None => {}
            }
        }
    }

    fn backward_last(&mut self, blocks: &[Block], layer: usize) {
        let (wanted, factors) = (&mut self.gradients[layer], Factors::RowPerInput(&self.output_gradient));
        for ((tile, activations), block) in wanted.iter_mut().zip(&self.activations[layer]).zip(blocks) {
            let finish = Finish::WhereActive(&activations.rows);
            Product { finish, ..Product::of(factors, &block.rows, tile.columns) }
                .write(self.instructions, tile.rewrite(activations.samples));
        }
        if let Some(usual) = &mut self.usual {
            usual.take_from(wanted, &self.output_gradient[0], blocks);
        }
    }

    fn backward_hidden(&mut self, turned: &[Turned], layer: usize) {
        let (before, after) = self.gradients.split_at_mut(layer + 1);
        let usual = self.usual.as_ref().filter(|_| after.len() == 1);
        for (index, (tile, activations)) in before[layer].iter_mut().zip(&self.activations[layer]).enumerate()
        {
            let weights = turned.iter().map(|turned| turned.for_inputs(index));
            let start = usual.map_or(Start::ZERO, |usual| {
                usual.carry_back(weights.clone(), tile.columns, tile.rewrite(activations.samples));
                Start::Outputs
            });
            let ends = (start, Finish::WhereActive(&activations.rows));
            tile.set_to_product(self.instructions, &after[0], weights, ends);
        }
    }

    /// After [`backward`](Self::backward), computes the gradient of some of the network's inputs.
    pub fn backward_to_inputs(&mut self, parameters: &Parameters, features: Range<usize>) {
        let blocks = parameters.layer(0);
        if let Some(known) = self.gradients.get(1) {
            return dot_products(
                self.instructions,
                known,
                blocks,
                features.start,
                &mut self.inputs[features],
            );
        }
        // With no hidden layer, the only matrix is the last, which is the other way round.
        for (block, wanted) in blocks.iter().zip(self.inputs.chunks_mut(WIDTH)) {
            Product::of(Factors::RowPerInput(&block.rows), &self.output_gradient, self.samples.len())
                .write(self.instructions, wanted);
        }
    }

    /// Writes the outputs of the last forward pass of either kind, which was of these `samples`.
    pub fn write_output(&self, samples: Range<usize>, output: &mut Matrix) {
        copy_out(&self.outputs, &samples, output);
    }

    pub fn write_input_gradient(&self, features: Range<usize>, gradient: &mut Matrix) {
        copy_out(&self.inputs[features], &self.samples, gradient);
    }
}

fn copy_in(matrix: &Matrix, samples: &Range<usize>, rows: &mut [Row]) {
    for (source, row) in matrix.rows().zip(rows) {
        row.0[..samples.len()].copy_from_slice(&source[samples.clone()]);
    }
}

fn copy_out(rows: &[Row], samples: &Range<usize>, matrix: &mut Matrix) {
    for (row, destination) in rows.iter().zip(matrix.rows_mut()) {
        destination[samples.clone()].copy_from_slice(&row.0[..samples.len()]);
    }
}
