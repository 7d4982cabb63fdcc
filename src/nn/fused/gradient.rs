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
/// For a block with no more rows than this, dot products cost less than transposing an operand.
const FEW_ROWS: usize = 10;

/// As many vectors as a vector has lanes, and then unused ones.
type Square<S> = [Vector<S>; MAX_LANES];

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
        let mut by_sample = [Row::ZERO; WIDTH];
        for (per_row, per_column, samples, accumulate) in operands {
            let transposed = &mut by_sample;
            vectorized!(instructions, |simd| transpose(simd, per_column, samples, transposed));
            let (factors, inputs) = (Factors::RowPerOutput(per_row), &by_sample[..samples]);
            Product { factors, inputs, columns: columns.len(), accumulate, finish: Finish::Keep }
                .write(instructions, sums);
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
            let square = shuffle::<S, 16>(shuffle::<S, 8>(shuffle::<S, 4>(shuffle::<S, 2>(square))));
            for index in 0..lanes {
                transposed[vector * lanes + index].store(group, square[index]);
            }
        }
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

/// Interleaves the two halves of a square, if it has at least `LANES` lanes.
#[inline(always)]
fn shuffle<S: Lanes, const LANES: usize>(square: Square<S>) -> Square<S> {
    let (half, mut shuffled) = (S::F32_LANES / 2, square);
    if LANES <= S::F32_LANES {
        for index in 0..half {
            [shuffled[2 * index], shuffled[2 * index + 1]] = square[index].zip(square[index + half]);
        }
    }
    shuffled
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
