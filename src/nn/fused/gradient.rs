//! The weights' gradient: for each weight, its input times its output's gradient, summed over samples.

// Indices with constant bounds unroll, which keeps a square of vectors in registers.
#![allow(clippy::needless_range_loop)]

use super::parameters::Block;
use super::product::{Factors, Finish, Product};
use super::row::{Row, WIDTH};
use super::strip::Strip;
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// The lanes of the widest vector.
const MAX_LANES: usize = 16;

/// Sets one block of the gradient from strips that have been run forward and back.
pub(super) fn sum_block(
    instructions: InstructionSet,
    strips: &[Strip],
    block: &mut Block,
    scratch: &mut [Row; WIDTH],
) {
    if strips.is_empty() {
        block.rows.fill(Row::ZERO);
    }
    for (index, strip) in strips.iter().enumerate() {
        let (inputs, outputs) = (&strip.activations[block.layer], &strip.gradients[block.layer + 1]);
        let (samples, accumulate) = (strip.samples.len(), index > 0);
        if block.layer + 2 == strip.gradients.len() {
            let (inputs, sums) = (&inputs[block.columns.clone()], &mut block.rows[..]);
            vectorized!(instructions, |simd| dot_products(simd, outputs, inputs, samples, accumulate, sums));
        } else {
            let (outputs, by_sample) = (&outputs[block.columns.clone()], &mut *scratch);
            vectorized!(instructions, |simd| transpose(simd, outputs, samples, by_sample));
            let product = Product {
                factors: Factors::RowPerOutput(inputs),
                inputs: &scratch[..samples],
                columns: outputs.len(),
                accumulate,
                finish: Finish::Keep,
            };
            product.write(instructions, &mut block.rows);
        }
    }
}

/// Copies the first `columns` columns of up to 64 rows into the rows of `transposed`.
#[inline(always)]
fn transpose<S: Lanes>(simd: S, rows: &[Row], columns: usize, transposed: &mut [Row; WIDTH]) {
    let (lanes, zero) = (S::F32_LANES, Vector::splat(simd, 0.0));
    for (group, rows) in rows.chunks(lanes).enumerate() {
        for vector in 0..columns.div_ceil(lanes) {
            let mut square = [zero; MAX_LANES];
            for index in 0..lanes {
                square[index] = rows.get(index).unwrap_or(&Row::ZERO).load(simd, vector);
            }
            // Each perfect shuffle rotates the bits of (row, lane) by one place.
            for _ in 0..lanes.ilog2() {
                let before = square;
                for index in 0..lanes / 2 {
                    [square[2 * index], square[2 * index + 1]] = before[index].zip(before[index + lanes / 2]);
                }
            }
            for index in 0..lanes {
                transposed[vector * lanes + index].store(group, square[index]);
            }
        }
    }
}

/// Sets column `j` of `sums[i]` to the dot product of `few[i]` and `many[j]`. With only a few rows
/// on one side, that is cheaper than transposing the other. Past `columns`, `few` must be zero.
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
            for round in 1..lanes.ilog2() + 1 {
                let half = lanes >> round;
                for index in 0..half {
                    let [low, high] = partial[index].zip(partial[index + half]);
                    partial[index] = low + high;
                }
            }
            sums.store(group, if accumulate { sums.load(simd, group) + partial[0] } else { partial[0] });
        }
    }
}
