//! Turning rows into columns.

// Indices with constant bounds unroll, which keeps a square of vectors in registers.
#![allow(clippy::needless_range_loop)]

use super::row::{Row, WIDTH};
use crate::nn::simd::{InstructionSet, Lanes, MAX_LANES, Square, Vector, vectorized};

/// Column `j` of `rows[i]` becomes column `i` of `outputs[j]`. There are at most 64 of each.
///
/// The last vector of each output row is filled up as if by rows of zeros.
pub(super) fn transpose(instructions: InstructionSet, rows: &[Row], outputs: &mut [Row]) {
    vectorized!(instructions, |simd| all_squares(simd, rows, outputs));
}

#[inline(always)]
fn all_squares<S: Lanes>(simd: S, rows: &[Row], outputs: &mut [Row]) {
    let lanes = S::F32_LANES;
    for (vector, outputs) in (0..WIDTH / lanes).zip(outputs.chunks_mut(lanes)) {
        for (group, rows) in (0..WIDTH / lanes).zip(rows.chunks(lanes)) {
            let mut square = [Vector::splat(simd, 0.0); MAX_LANES];
            for index in 0..lanes {
                square[index] = rows.get(index).unwrap_or(&Row::ZERO).load(simd, vector);
            }
            let square = round::<S, 2>(round::<S, 4>(round::<S, 8>(round::<S, 16>(square))));
            for index in 0..lanes {
                if let Some(output) = outputs.get_mut(index) {
                    output.store(group, square[index]);
                }
            }
        }
    }
}

/// Interleaves the two halves of a square, if it has at least `LANES` lanes.
#[inline(always)]
fn round<S: Lanes, const LANES: usize>(square: Square<S>) -> Square<S> {
    let (half, mut shuffled) = (S::F32_LANES / 2, square);
    if LANES <= S::F32_LANES {
        for index in 0..half {
            [shuffled[2 * index], shuffled[2 * index + 1]] = square[index].zip::<LANES>(square[index + half]);
        }
    }
    shuffled
}
