//! The way through a wide hidden layer: a sample at a time, so that its idle units cost nothing.

use std::cell::RefCell;

use super::parameters::Block;
use super::product::Finish;
use super::row::{Row, WIDTH, spans};
use super::sparse::{SparseProduct, Terms};
use super::transpose::Transpose;
use crate::nn::InstructionSet;

type Tile = [Row; WIDTH];

/// Room for operands while they are transposed.
pub(super) struct Scratch {
    pub turned: Tile,
    sums: Tile,
    factors: Vec<(Tile, Terms)>,
}

thread_local! {
    /// All strips and networks on a thread share one, which keeps it in the core's cache.
    pub(super) static SCRATCH: RefCell<Box<Scratch>> =
        RefCell::new(Scratch { turned: [Row::ZERO; WIDTH], sums: [Row::ZERO; WIDTH], factors: Vec::new() }.into());
}

/// Whether skipping zeros saves more than it costs, in a product with this many outputs for each sample.
pub(super) fn pays(instructions: InstructionSet, outputs: usize) -> bool {
    outputs >= WIDTH.max(8 * instructions.lanes())
}

/// Which way a strip crosses a layer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// Multiplies the first `samples` columns of `inputs`, which have no row for the bias, by a hidden layer's matrix.
pub(super) fn cross(
    instructions: InstructionSet,
    (blocks, direction): (&[Block], Direction),
    inputs: &[Row],
    outputs: &mut [Row],
    samples: usize,
    finish: Finish<'_>,
) {
    SCRATCH.with_borrow_mut(|scratch| {
        let Scratch { turned, sums, factors } = &mut **scratch;
        let sums = &mut sums[..samples];
        if factors.len() < spans(inputs.len()).len() {
            factors.resize(spans(inputs.len()).len(), ([Row::ZERO; WIDTH], Terms::NONE));
        }
        for (inputs, (factors, terms)) in inputs.chunks(WIDTH).zip(&mut *factors) {
            Transpose::of(inputs).write(instructions, &mut factors[..samples]);
            terms.find(instructions, &factors[..samples], inputs.len());
        }
        for to in spans(outputs.len()) {
            for (from, (factors, terms)) in spans(inputs.len()).zip(&*factors) {
                let weights = if direction == Direction::Forward {
                    &blocks[to.start / WIDTH].rows[from.clone()]
                } else {
                    let turned = &mut turned[..from.len()];
                    Transpose::of(&blocks[from.start / WIDTH].rows[to.clone()]).write(instructions, turned);
                    turned
                };
                SparseProduct { factors, terms, inputs: weights, accumulate: from.start > 0 }
                    .write(instructions, sums);
            }
            let biases =
                (direction == Direction::Forward).then(|| &blocks[to.start / WIDTH].rows[inputs.len()]);
            Transpose { rows: sums, offset: biases, finish: finish.skip(to.start) }
                .write(instructions, &mut outputs[to]);
        }
    });
}
