//! The matrix product that every pass is made of.

// Indices with constant bounds unroll, which keeps a tile in registers.
#![allow(clippy::needless_range_loop)]

use super::row::{Row, WIDTH};
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// Where a product finds the factor that input row `k` has in output row `m`.
#[derive(Clone, Copy)]
pub(super) enum Factors<'a> {
    /// In column `k` of row `m`. There can be at most 64 input rows.
    RowPerOutput(&'a [Row]),
    /// In column `m` of row `k`. There can be at most 64 output rows.
    RowPerInput(&'a [Row]),
}

/// What happens to the sums on their way from the registers to memory.
#[derive(Clone, Copy)]
pub(super) enum Finish<'a> {
    Keep,
    Relu,
    /// The ReLU's derivative: zero wherever these activations are zero.
    WhereActive(&'a [Row]),
}

impl Finish<'_> {
    /// The same for the outputs from `row` on.
    pub fn skip(self, row: usize) -> Self {
        if let Self::WhereActive(activations) = self { Self::WhereActive(&activations[row..]) } else { self }
    }

    /// Finishes the `vector`th vector of an output row.
    #[inline(always)]
    pub fn apply<S: Lanes>(self, sum: Vector<S>, row: usize, vector: usize) -> Vector<S> {
        let zero = sum.constant(0.0);
        match self {
            Self::Keep => sum,
            Self::Relu => sum.at_least(0.0),
            Self::WhereActive(activations) => {
                zero.if_below(activations[row].load(sum.simd, vector), sum, zero)
            }
        }
    }
}

/// `outputs[m] = finish(Σ factor(m, k) * inputs[k])`, over whole rows.
#[derive(Clone, Copy)]
pub(super) struct Product<'a> {
    pub factors: Factors<'a>,
    pub inputs: &'a [Row],
    /// How many columns matter. The others may or may not be computed.
    pub columns: usize,
    /// Whether the sums start from what the outputs hold, and not from zero.
    pub accumulate: bool,
    pub finish: Finish<'a>,
}

impl Product<'_> {
    pub fn write(&self, instructions: InstructionSet, outputs: &mut [Row]) {
        vectorized!(instructions, |simd| self.all_rows(simd, outputs));
    }

    #[inline(always)]
    fn all_rows<S: Lanes>(&self, simd: S, outputs: &mut [Row]) {
        let vectors = self.columns.div_ceil(S::F32_LANES);
        let mut vector = 0;
        while vector < vectors {
            // A lone row needs a wider tile to keep enough sums in flight.
            if const { 8 * S::F32_LANES <= WIDTH } && outputs.len() == 1 && vectors - vector > 4 {
                self.tile::<S, 1, 8>(simd, outputs, 0, vector);
                vector += 8;
                continue;
            }
            vector += match (vectors - vector).min(S::TILE_VECTORS) {
                4 if const { S::TILE_VECTORS >= 4 } => self.tiles::<S, 4>(simd, outputs, vector),
                3 if const { S::TILE_VECTORS >= 3 } => self.tiles::<S, 3>(simd, outputs, vector),
                2 => self.tiles::<S, 2>(simd, outputs, vector),
                _ => self.tiles::<S, 1>(simd, outputs, vector),
            };
        }
    }

    /// Computes `VECTORS` vectors of every output row, and returns that number.
    #[inline(always)]
    fn tiles<S: Lanes, const VECTORS: usize>(&self, simd: S, outputs: &mut [Row], vector: usize) -> usize {
        // Proving this once lets the compiler drop the bounds checks from the inner loops.
        assert!(vector <= WIDTH / S::F32_LANES - VECTORS);
        let mut row = 0;
        while row < outputs.len() {
            row += match outputs.len() - row {
                1 => self.tile::<S, 1, VECTORS>(simd, outputs, row, vector),
                2 | 3 => self.tile::<S, 2, VECTORS>(simd, outputs, row, vector),
                4 | 5 | 8 => self.tile::<S, 4, VECTORS>(simd, outputs, row, vector),
                _ => self.tile::<S, 6, VECTORS>(simd, outputs, row, vector),
            };
        }
        VECTORS
    }

    /// Computes `ROWS` by `VECTORS` vectors of the output in registers, and returns `ROWS`.
    #[inline(always)]
    fn tile<S: Lanes, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        outputs: &mut [Row],
        row: usize,
        vector: usize,
    ) -> usize {
        let outputs = &mut outputs[row..][..ROWS];
        let zero = Vector::splat(simd, 0.0);
        let mut sums = [[zero; VECTORS]; ROWS];
        macro_rules! each_sum {
            (|$m:ident, $v:ident| $body:expr) => {
                for $m in 0..ROWS {
                    for $v in 0..VECTORS {
                        $body;
                    }
                }
            };
        }
        macro_rules! add_input {
            ($input:expr, |$m:ident| $factor:expr) => {
                each_sum!(|$m, v| {
                    let factor = Vector::splat(simd, $factor);
                    sums[$m][v] = $input.load(simd, vector + v).mul_add(factor, sums[$m][v])
                })
            };
        }

        if self.accumulate {
            each_sum!(|m, v| sums[m][v] = outputs[m].load(simd, vector + v));
        }
        match self.factors {
            Factors::RowPerOutput(factors) => {
                let factors = &factors[row..][..ROWS];
                assert!(self.inputs.len() <= WIDTH);
                for k in 0..self.inputs.len() {
                    add_input!(self.inputs[k], |m| factors[m].0[k]);
                }
            }
            Factors::RowPerInput(factors) => {
                let factors = &factors[..self.inputs.len()];
                assert!(row <= WIDTH - ROWS);
                for k in 0..self.inputs.len() {
                    add_input!(self.inputs[k], |m| factors[k].0[row + m]);
                }
            }
        }
        match self.finish {
            Finish::Keep => {}
            Finish::Relu => each_sum!(|m, v| sums[m][v] = Finish::Relu.apply(sums[m][v], m, v)),
            Finish::WhereActive(activations) => {
                let finish = Finish::WhereActive(&activations[row..][..ROWS]);
                each_sum!(|m, v| sums[m][v] = finish.apply(sums[m][v], m, vector + v));
            }
        }
        each_sum!(|m, v| outputs[m].store(vector + v, sums[m][v]));
        ROWS
    }
}
