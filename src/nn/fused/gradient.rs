//! The weights' gradient: for each weight, its input times its output's gradient, summed over samples.

// Indices with constant bounds unroll, which keeps a square of vectors in registers.
#![allow(clippy::needless_range_loop)]

use super::by_sample::SCRATCH;
use super::parameters::Block;
use super::product::{Factors, Finish, Product};
use super::row::{Row, WIDTH};
use super::sparse::{SparseProduct, Terms};
use super::strip::Strip;
use super::transpose::Transpose;
use crate::nn::simd::{InstructionSet, Lanes, MAX_LANES, Square, Vector, vectorized};

/// For a block with no more rows than this, dot products cost less than transposing an operand.
const FEW_ROWS: usize = 10;

/// Sets one block of the gradient from strips that have been run forward and back.
pub(super) fn sum_block(instructions: InstructionSet, strips: &[Strip], block: &mut Block) {
    let Block { layer, columns, rows: sums } = block;
    let operands = strips.iter().enumerate().map(|(index, strip)| {
        let (inputs, outputs) = (&strip.activations[*layer], &strip.gradients[*layer + 1]);
        let is_last = *layer + 2 == strip.gradients.len();
        let (per_row, per_column) = if is_last { (outputs, inputs) } else { (inputs, outputs) };
        (per_row, &per_column[columns.clone()], strip.samples.len(), index > 0)
    });
    if strips.is_empty() {
        sums.fill(Row::ZERO);
    } else if sums.len() <= FEW_ROWS {
        for (per_row, per_column, samples, accumulate) in operands {
            let sums = &mut sums[..];
            vectorized!(instructions, |simd| dot_products(
                simd, per_row, per_column, samples, accumulate, sums
            ));
        }
    } else {
        let follows_relu = *layer > 0 && *layer + 2 < strips[0].gradients.len();
        SCRATCH.with_borrow_mut(|scratch| {
            let mut terms = Terms::NONE;
            for (factors, per_column, samples, accumulate) in operands {
                let inputs = &mut scratch.turned[..samples];
                Transpose::of(per_column).write(instructions, inputs);
                if follows_relu && columns.len() == WIDTH {
                    for (factors, sums) in factors.chunks(WIDTH).zip(sums.chunks_mut(WIDTH)) {
                        terms.find(instructions, factors, samples);
                        SparseProduct { factors, terms: &terms, inputs, accumulate }
                            .write(instructions, sums);
                    }
                } else {
                    let factors = Factors::RowPerOutput(factors);
                    Product { factors, inputs, columns: columns.len(), accumulate, finish: Finish::Keep }
                        .write(instructions, sums);
                }
            }
        });
    }
}

/// Sets column `j` of `sums[i]` to the dot product of `few[i]` and `many[j]`. Past the first
/// `columns` columns, one of the two must be zero, as gradients are.
#[inline(always)]
fn dot_products<S: Lanes>(
    simd: S,
    few: &[Row],
    many: &[Row],
    columns: usize,
    accumulate: bool,
    sums: &mut [Row],
) {
    let (lanes, zero) = (S::F32_LANES, Vector::splat(simd, 0.0));
    for (group, rows) in many.chunks(lanes).enumerate() {
        for (factors, sums) in few.iter().zip(&mut *sums) {
            let mut partial = [zero; MAX_LANES];
            for vector in 0..columns.div_ceil(lanes) {
                let factor = factors.load(simd, vector);
                for index in 0..lanes {
                    let row = rows.get(index).unwrap_or(&Row::ZERO);
                    partial[index] = row.load(simd, vector).mul_add(factor, partial[index]);
                }
            }
            // Halves the number of vectors until lane `j` of the only one holds the sum of the `j`th.
            let [total, ..] = halve::<S, 2>(halve::<S, 4>(halve::<S, 8>(halve::<S, 16>(partial))));
            sums.store(group, if accumulate { sums.load(simd, group) + total } else { total });
        }
    }
}

/// Adds up pairs of lanes to fit `LANES` vectors into half as many, if the square has so many.
#[inline(always)]
fn halve<S: Lanes, const LANES: usize>(mut square: Square<S>) -> Square<S> {
    if LANES <= S::F32_LANES {
        for index in 0..LANES / 2 {
            let [low, high] = square[index].zip(square[index + LANES / 2]);
            square[index] = low + high;
        }
    }
    square
}
