//! The way of up to 64 samples from a network's inputs to its outputs.

use super::normalize::{Spread, normalize};
use super::parameters::{Block, Parameters};
use super::product::{Finish, Start};
use super::reduce::dot_products;
use super::row::{Row, WIDTH};
use super::tile::Tile;
use super::transpose::transpose;
use crate::nn::InstructionSet;

/// A forward pass, and the memory that it works in.
pub(super) struct Forward<'a> {
    pub instructions: InstructionSet,
    pub parameters: &'a Parameters,
    /// The inputs of each layer.
    pub activations: &'a mut [Vec<Tile>],
    /// One for each normalised layer, or none if no backward pass will follow.
    pub spreads: &'a mut [Spread],
}

impl Forward<'_> {
    /// Both ends have a row for each feature, and a column for each of the `samples`.
    pub fn run(mut self, samples: usize, inputs: &[Row], outputs: &mut [Row]) {
        for (inputs, tile) in inputs.chunks(WIDTH).zip(&mut self.activations[0]) {
            transpose(self.instructions, inputs, tile.rewrite(samples));
            tile.find_terms_if_few(self.instructions);
        }
        let last = self.parameters.architecture.hidden.len();
        (0..last).for_each(|layer| self.hidden_layer(layer));
        self.last_layer(last, outputs);
    }

    fn hidden_layer(&mut self, layer: usize) {
        let (before, after) = self.activations.split_at_mut(layer + 1);
        let (inputs, feeds_hidden, outputs) = (&before[layer], after.len() > 1, &mut after[0]);
        let is_normalized = self.parameters.architecture.layer_norm;
        let finish = if is_normalized { Finish::Keep } else { Finish::Relu };
        for (block, output) in self.parameters.layer(layer).iter().zip(&mut *outputs) {
            let (weights, biases) = block.rows.split_at(block.rows.len() - 1);
            let ends = (Start::Each(&biases[0]), finish);
            output.set_to_product(self.instructions, inputs, weights.chunks(WIDTH), ends);
        }
        if is_normalized {
            normalize(self.instructions, outputs, self.spreads.get_mut(layer));
        }
        if feeds_hidden {
            outputs.iter_mut().for_each(|tile| _ = tile.find_terms(self.instructions));
        }
    }

    fn last_layer(&self, layer: usize, outputs: &mut [Row]) {
        let blocks = self.parameters.layer(layer);
        dot_products(self.instructions, &self.activations[layer], blocks, 0, outputs);
        let Block { columns, rows, .. } = &blocks[blocks.len() - 1];
        for (sums, weights) in outputs.iter_mut().zip(rows) {
            let bias = weights.0[columns.len() - 1];
            sums.0.iter_mut().for_each(|sum| *sum += bias);
        }
    }
}
