//! The weights between hidden layers, transposed for the backward pass.

use super::parameters::Block;
use super::row::{Row, WIDTH, spans};
use super::transpose::transpose;
use crate::nn::{Architecture, InstructionSet};

/// A [`Block`]'s weights: for each 64 of its inputs, a row for each of its outputs.
#[derive(Clone, Debug)]
pub(super) struct Turned(Vec<Vec<Row>>);

impl Turned {
    /// It is empty for the first layer and the last, which the backward pass reads as they are.
    pub fn new(instructions: InstructionSet, architecture: &Architecture, block: &Block) -> Self {
        let is_inner = (1..architecture.hidden.len()).contains(&block.layer);
        let inputs = if is_inner { architecture.hidden[block.layer - 1] } else { 0 };
        let mut turned = Self(vec![vec![Row::ZERO; block.columns.len()]; spans(inputs).len()]);
        turned.follow(instructions, block);
        turned
    }

    /// The rows for the `index`th 64 inputs.
    pub fn for_inputs(&self, index: usize) -> &[Row] {
        &self.0[index]
    }

    /// Catches up with a block that has changed.
    pub fn follow(&mut self, instructions: InstructionSet, block: &Block) {
        let without_biases = &block.rows[..block.rows.len() - 1];
        for (rows, turned) in without_biases.chunks(WIDTH).zip(&mut self.0) {
            transpose(instructions, rows, turned);
        }
    }
}
