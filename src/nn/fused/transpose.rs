//! Turning a row per feature into a row per sample, and back.

// Indices with constant bounds unroll, which keeps a square of vectors in registers.
#![allow(clippy::needless_range_loop)]

use super::product::Finish;
use super::row::{Row, WIDTH};
use crate::nn::simd::{InstructionSet, Lanes, MAX_LANES, Vector, vectorized};

/// Column `j` of `rows[i]`, plus that of `offset`, becomes column `i` of row `j`.
#[derive(Clone, Copy)]
pub(super) struct Transpose<'a> {
    /// At most 64. The last vector of each output row is filled up as if by rows of zeros.
    pub rows: &'a [Row],
    pub offset: Option<&'a Row>,
    pub finish: Finish<'a>,
}

impl<'a> Transpose<'a> {
    pub fn of(rows: &'a [Row]) -> Self {
        Self { rows, offset: None, finish: Finish::Keep }
    }

    /// Writes as many columns as there are `outputs`.
    pub fn write(&self, instructions: InstructionSet, outputs: &mut [Row]) {
        // A copy of the loops for each usual case keeps the choices out of them.
        let Self { rows, offset, finish } = *self;
        vectorized!(instructions, |simd| match (offset, finish) {
            (None, Finish::Keep) => Self::of(rows).all_squares(simd, outputs),
            (Some(_), Finish::Relu) => Self { rows, offset, finish: Finish::Relu }.all_squares(simd, outputs),
            _ => self.all_squares(simd, outputs),
        });
    }

    #[inline(always)]
    fn all_squares<S: Lanes>(&self, simd: S, outputs: &mut [Row]) {
        let (lanes, whole) = (S::F32_LANES, self.rows.len() / S::F32_LANES);
        assert!(self.rows.len() <= WIDTH && outputs.len() <= WIDTH);
        for (vector, outputs) in outputs.chunks_mut(lanes).enumerate() {
            // With both lengths known, a whole square needs no test for each row.
            let mut done = 0;
            if outputs.len() == lanes {
                for group in 0..whole {
                    self.square(
                        simd,
                        &self.rows[group * lanes..][..lanes],
                        vector,
                        &mut outputs[..lanes],
                        group,
                    );
                }
                done = whole;
            }
            for (group, rows) in self.rows.chunks(lanes).enumerate().skip(done) {
                self.square(simd, rows, vector, outputs, group);
            }
        }
    }

    /// Turns the `vector`th vector of `rows` into the `group`th of `outputs`.
    #[inline(always)]
    fn square<S: Lanes>(&self, simd: S, rows: &[Row], vector: usize, outputs: &mut [Row], group: usize) {
        let lanes = S::F32_LANES;
        assert!(vector < WIDTH / lanes && group < WIDTH / lanes);
        let mut square = [Vector::splat(simd, 0.0); MAX_LANES];
        for index in 0..lanes {
            square[index] = rows.get(index).unwrap_or(&Row::ZERO).load(simd, vector);
        }
        if let Some(offset) = self.offset {
            for index in 0..lanes {
                square[index] = square[index] + offset.load(simd, vector);
            }
        }
        let square = simd.transpose(square);
        for index in 0..lanes {
            if let Some(output) = outputs.get_mut(index) {
                output.store(group, self.finish.apply(square[index], vector * lanes + index, group));
            }
        }
    }
}
