//! Up to 64 samples on their way through a network, forward and back.

use std::iter::once;
use std::ops::Range;

use super::normalize::Normalization;
use super::parameters::{Block, Parameters};
use super::product::{Factors, Finish, Product, Start};
use super::reduce::dot_products;
use super::row::{Row, WIDTH};
use super::tile::Tile;
use super::transpose::transpose;
use super::turned::Turned;
use super::usual::Usual;
use crate::nn::{Architecture, InstructionSet, Matrix};

/// The activations and gradients of up to 64 samples.
///
/// Within the network they are in [tiles](Tile). At its ends they have a row for each feature, as in a [`Matrix`].
#[derive(Clone, Debug)]
pub(super) struct Strip {
    instructions: InstructionSet,
    /// Which samples of the batch these are.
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
    normalizations: Vec<Normalization>,
}

impl Strip {
    pub fn new(instructions: InstructionSet, architecture: &Architecture) -> Self {
        let hidden = || architecture.hidden.iter().copied();
        let tiles = |first| once(first).chain(hidden()).map(Tile::covering).collect();
        Self {
            instructions,
            samples: 0..0,
            inputs: vec![Row::ZERO; architecture.inputs],
            activations: tiles(architecture.inputs),
            outputs: vec![Row::ZERO; architecture.outputs],
            gradients: tiles(0),
            usual: Usual::new(instructions, architecture),
            output_gradient: vec![Row::ZERO; architecture.outputs],
            normalizations: hidden().filter(|_| architecture.layer_norm).map(Normalization::new).collect(),
        }
    }

    /// The part that has been taken out of `gradients[layer]`.
    pub fn usual_in(&self, layer: usize) -> Option<&Usual> {
        self.usual.as_ref().filter(|_| layer + 1 == self.gradients.len())
    }

    /// Runs `samples` of `input` through the network.
    pub fn forward(&mut self, parameters: &Parameters, input: &Matrix, samples: Range<usize>) {
        if samples.len() != self.samples.len() {
            let sums = self.normalizations.iter_mut().map(|normalization| &mut normalization.sums);
            let tiles = self.activations.iter_mut().chain(&mut self.gradients).chain(sums).flatten();
            tiles.for_each(|tile| tile.samples = samples.len());
        }
        self.samples = samples;
        copy_in(input, &self.samples, &mut self.inputs);
        for (inputs, tile) in self.inputs.chunks(WIDTH).zip(&mut self.activations[0]) {
            transpose(self.instructions, inputs, tile.used_mut());
            tile.find_terms_if_few(self.instructions);
        }
        let last = parameters.architecture.hidden.len();
        for layer in 0..last {
            self.forward_hidden(parameters.layer(layer), layer);
        }
        self.forward_last(parameters.layer(last));
    }

    fn forward_hidden(&mut self, blocks: &[Block], layer: usize) {
        let (before, after) = self.activations.split_at_mut(layer + 1);
        let (inputs, feeds_hidden, outputs) = (&before[layer], after.len() > 1, &mut after[0]);
        let (sums, finish) = match self.normalizations.get_mut(layer) {
            Some(normalization) => (&mut normalization.sums, Finish::Keep),
            None => (&mut *outputs, Finish::Relu),
        };
        for (block, output) in blocks.iter().zip(sums) {
            let (weights, biases) = block.rows.split_at(block.rows.len() - 1);
            multiply(
                self.instructions,
                inputs,
                weights.chunks(WIDTH),
                (Start::Each(&biases[0]), finish),
                output,
            );
        }
        if let Some(normalization) = self.normalizations.get_mut(layer) {
            normalization.forward(self.instructions, outputs);
        }
        if feeds_hidden {
            find_terms(self.instructions, outputs);
        }
    }

    fn forward_last(&mut self, blocks: &[Block]) {
        dot_products(
            self.instructions,
            &self.activations[self.activations.len() - 1],
            blocks,
            0,
            &mut self.outputs,
        );
        let Block { columns, rows, .. } = &blocks[blocks.len() - 1];
        for (sums, weights) in self.outputs.iter_mut().zip(rows) {
            let bias = weights.0[columns.len() - 1];
            sums.0.iter_mut().for_each(|sum| *sum += bias);
        }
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
            match self.normalizations.get(layer - 1) {
                // This spreads the gradient over the idle units too, and leaves no zeros.
                Some(normalization) => normalization.backward(
                    self.instructions,
                    &self.activations[layer],
                    &mut self.gradients[layer],
                ),
                None if layer > 1 => find_terms(self.instructions, &mut self.gradients[layer]),
                None => {}
            }
        }
    }

    fn backward_last(&mut self, blocks: &[Block], layer: usize) {
        let (wanted, factors) = (&mut self.gradients[layer], Factors::RowPerInput(&self.output_gradient));
        for ((tile, activations), block) in wanted.iter_mut().zip(&self.activations[layer]).zip(blocks) {
            let finish = Finish::WhereActive(&activations.rows);
            Product { finish, ..Product::of(factors, &block.rows, tile.columns) }
                .write(self.instructions, tile.used_mut());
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
                usual.carry_back(weights.clone(), tile);
                Start::Outputs
            });
            multiply(
                self.instructions,
                &after[0],
                weights,
                (start, Finish::WhereActive(&activations.rows)),
                tile,
            );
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

    pub fn write_output(&self, output: &mut Matrix) {
        copy_out(&self.outputs, &self.samples, output);
    }

    pub fn write_input_gradient(&self, features: Range<usize>, gradient: &mut Matrix) {
        copy_out(&self.inputs[features], &self.samples, gradient);
    }
}

/// Multiplies the samples by a matrix that has a run of rows for each of their tiles.
fn multiply<'a>(
    instructions: InstructionSet,
    tiles: &[Tile],
    matrix: impl Iterator<Item = &'a [Row]>,
    (start, finish): (Start<'_>, Finish<'_>),
    output: &mut Tile,
) {
    for (index, (tile, rows)) in tiles.iter().zip(matrix).enumerate() {
        let product = Product {
            terms: tile.terms.as_ref(),
            start: start.for_part(index),
            finish: if index + 1 == tiles.len() { finish } else { Finish::Keep },
            ..Product::of(Factors::RowPerOutput(&tile.rows), rows, output.columns)
        };
        product.write(instructions, output.used_mut());
    }
}

fn find_terms(instructions: InstructionSet, tiles: &mut [Tile]) {
    for tile in tiles {
        tile.find_terms(instructions);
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
