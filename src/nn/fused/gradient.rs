//! The weights' gradient: for each weight, its input times its output's gradient, summed over samples.

use super::parameters::Block;
use super::product::{Factors, Product, Start};
use super::row::{Row, WIDTH};
use super::strip::Strip;
use super::transpose::transpose;
use crate::nn::InstructionSet;

/// Sets one block of the gradient from strips that have been run forward and back.
pub(super) fn sum_block(instructions: InstructionSet, strips: &[Strip], block: &mut Block) {
    let Some(first) = strips.first() else { return block.rows.fill(Row::ZERO) };
    let (layer, place) = (block.layer, block.columns.start / WIDTH);
    let sums = Sums { instructions, strips, layer, place };
    if layer + 1 == first.activations.len() {
        return sums.last_layer(block);
    }
    let Some((biases, weights)) = block.rows.split_last_mut() else { return };
    if first.usual_in(layer + 1).is_some() {
        sums.weights_by_exceptions(weights, block.columns.len());
    } else {
        sums.weights(weights);
    }
    sums.biases(biases);
}

/// The sums of the block at `place` in `layer`.
struct Sums<'a> {
    instructions: InstructionSet,
    strips: &'a [Strip],
    layer: usize,
    place: usize,
}

impl Sums<'_> {
    /// The strips, each with what its share of a sum starts from.
    fn parts(&self) -> impl Iterator<Item = (&Strip, Start<'static>)> {
        self.strips.iter().enumerate().map(|(index, strip)| (strip, Start::ZERO.for_part(index)))
    }

    /// Skips the inputs that are zero.
    fn weights(&self, sums: &mut [Row]) {
        for (strip, start) in self.parts() {
            let gradient = &strip.gradients[self.layer + 1][self.place];
            for (inputs, sums) in strip.activations[self.layer].iter().zip(sums.chunks_mut(WIDTH)) {
                inputs.correlate(self.instructions, gradient, start, sums);
            }
        }
    }

    /// Skips the gradients that are [usual](super::usual), which gives the sums the other way round.
    fn weights_by_exceptions(&self, sums: &mut [Row], outputs: usize) {
        let turned = &mut [Row::ZERO; WIDTH][..outputs];
        for (index, sums) in sums.chunks_mut(WIDTH).enumerate() {
            for (strip, start) in self.parts() {
                let inputs = &strip.activations[self.layer][index];
                strip.gradients[self.layer + 1][self.place].correlate(
                    self.instructions,
                    inputs,
                    start,
                    turned,
                );
                if let Some(usual) = strip.usual_in(self.layer + 1) {
                    usual.correlate(self.place, inputs, turned);
                }
            }
            transpose(self.instructions, turned, sums);
        }
    }

    fn biases(&self, sums: &mut Row) {
        for (strip, start) in self.parts() {
            let gradient = &strip.gradients[self.layer + 1][self.place];
            Product { start, ..gradient.weighted_by(Factors::RowPerOutput(&[Row([1.0; WIDTH])])) }
                .write(self.instructions, std::slice::from_mut(sums));
            if let Some(usual) = strip.usual_in(self.layer + 1) {
                usual.add_up(self.place, gradient.samples, sums);
            }
        }
    }

    /// Its matrix has a row for each output, and its biases are the column after the last input.
    fn last_layer(&self, block: &mut Block) {
        let mut inputs = 0;
        for (strip, start) in self.parts() {
            if let Some(tile) = strip.activations[self.layer].get(self.place) {
                Product { start, ..tile.weighted_by(Factors::RowPerOutput(&strip.output_gradient)) }
                    .write(self.instructions, &mut block.rows);
                inputs = tile.columns;
            }
        }
        for (output, row) in block.rows.iter_mut().enumerate() {
            if let Some(bias) = row.0.get_mut(inputs) {
                let slopes =
                    self.strips.iter().map(|strip| &strip.output_gradient[output].0[..strip.samples.len()]);
                *bias = slopes.flatten().sum();
            }
        }
    }
}
