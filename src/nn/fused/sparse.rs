//! A matrix product that skips the factors which are zero, as about half of a ReLU's outputs are.
//!
//! The other terms are added in the order of the dense [`Product`](super::product::Product), so the
//! two give the same sums.

// Indices with constant bounds unroll, which keeps the sums in registers.
#![allow(clippy::needless_range_loop)]

use super::row::{Row, WIDTH};
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// For each of up to 64 rows, a bit for each column that is not zero.
#[derive(Clone, Copy)]
pub(super) struct Terms([u64; WIDTH]);

impl Terms {
    pub const NONE: Self = Self([0; WIDTH]);

    /// Looks at the first `columns` columns of `factors`, which must be at least one.
    pub fn find(&mut self, instructions: InstructionSet, factors: &[Row], columns: usize) {
        let (all, wanted) = (&mut self.0, u64::MAX >> (WIDTH - columns));
        vectorized!(instructions, |simd| for (terms, factors) in all.iter_mut().zip(factors) {
            *terms = simd.nonzero(&factors.0) & wanted;
        });
    }
}

/// `outputs[m] = Σ factors[m][k] * inputs[k]`, over up to 64 whole rows.
#[derive(Clone, Copy)]
pub(super) struct SparseProduct<'a> {
    pub factors: &'a [Row],
    /// Those of `factors`.
    pub terms: &'a Terms,
    pub inputs: &'a [Row],
    /// Whether the sums start from what the outputs hold, and not from zero.
    pub accumulate: bool,
}

impl SparseProduct<'_> {
    pub fn write(self, instructions: InstructionSet, outputs: &mut [Row]) {
        vectorized!(instructions, |simd| self.all_rows(simd, outputs));
    }

    #[inline(always)]
    fn all_rows<S: Lanes>(&self, simd: S, outputs: &mut [Row]) {
        let mut row = 0;
        while row < outputs.len() {
            // Fewer than eight sums in flight would leave the multiply-add units waiting.
            row += match (S::F32_LANES, outputs.len() - row) {
                (16, 2..) => self.tile::<S, 2, 4>(simd, outputs, row),
                (16, _) => self.tile::<S, 1, 4>(simd, outputs, row),
                (8, _) => self.tile::<S, 1, 8>(simd, outputs, row),
                (4, _) => self.tile::<S, 1, 16>(simd, outputs, row),
                (_, 2..) => self.tile::<S, 2, 16>(simd, outputs, row),
                _ => self.tile::<S, 1, 16>(simd, outputs, row),
            };
        }
    }

    /// Computes `ROWS` output rows, `VECTORS` vectors of each at a time, and returns `ROWS`.
    #[inline(always)]
    fn tile<S: Lanes, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        outputs: &mut [Row],
        row: usize,
    ) -> usize {
        let (factors, outputs) = (&self.factors[row..][..ROWS], &mut outputs[row..][..ROWS]);
        for first in (0..WIDTH / S::F32_LANES).step_by(VECTORS) {
            let mut sums = [[Vector::splat(simd, 0.0); VECTORS]; ROWS];
            let mut left = [0; ROWS];
            left.copy_from_slice(&self.terms.0[row..][..ROWS]);
            macro_rules! add_next_term {
                ($m:ident) => {
                    let k = left[$m].trailing_zeros() as usize;
                    left[$m] &= left[$m] - 1;
                    let (input, factor) = (&self.inputs[k], Vector::splat(simd, factors[$m].0[k]));
                    for v in 0..VECTORS {
                        sums[$m][v] = input.load(simd, first + v).mul_add(factor, sums[$m][v]);
                    }
                };
            }

            for m in 0..if self.accumulate { ROWS } else { 0 } {
                for v in 0..VECTORS {
                    sums[m][v] = outputs[m].load(simd, first + v);
                }
            }
            while ROWS > 1 && left[0] != 0 && left[ROWS - 1] != 0 {
                for m in 0..ROWS {
                    add_next_term!(m);
                }
            }
            for m in 0..ROWS {
                while left[m] != 0 {
                    add_next_term!(m);
                }
                for v in 0..VECTORS {
                    outputs[m].store(first + v, sums[m][v]);
                }
            }
        }
        ROWS
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::product::{Factors, Finish, Product};
    use super::*;
    use crate::learner::Generator;

    fn random_rows(count: usize, density: f32, rng: &mut Generator) -> Vec<Row> {
        let mut number = |_| if rng.random::<f32>() < density { rng.random_range(-1.0..1.0) } else { 0.0 };
        (0..count).map(|_| Row(std::array::from_fn(&mut number))).collect()
    }

    #[test]
    fn skipping_zeros_changes_no_sum() {
        let rng = &mut Generator::seed_from_u64(0);
        for instructions in InstructionSet::available() {
            for _ in 0..50 {
                let (factors, accumulate) =
                    (&random_rows(rng.random_range(1..=WIDTH), rng.random(), rng), rng.random());
                let inputs = &random_rows(rng.random_range(1..=WIDTH), 1.0, rng);
                let mut dense = random_rows(factors.len(), 1.0, rng);
                let (mut sparse, mut terms) = (dense.clone(), Terms::NONE);

                terms.find(instructions, factors, inputs.len());
                SparseProduct { factors, terms: &terms, inputs, accumulate }.write(instructions, &mut sparse);
                let factors = Factors::RowPerOutput(factors);
                Product { factors, inputs, columns: WIDTH, accumulate, finish: Finish::Keep }
                    .write(instructions, &mut dense);
                assert!(
                    sparse.iter().zip(dense).all(|(sparse, dense)| sparse.0 == dense.0),
                    "{instructions}"
                );
            }
        }
    }

    #[test]
    fn no_number_but_zero_is_skipped() {
        let mut row = Row::ZERO;
        (row.0[0], row.0[13], row.0[38], row.0[63]) = (f32::NAN, f32::from_bits(1), f32::NEG_INFINITY, 2.0);
        for instructions in InstructionSet::available() {
            let mut terms = Terms::NONE;
            terms.find(instructions, &[row], WIDTH);
            assert_eq!(terms.0[0], 1 | 1 << 13 | 1 << 38 | 1 << 63, "{instructions}");
        }
    }
}
