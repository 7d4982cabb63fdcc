//! The matrix product that every pass is made of.

// Indices with constant bounds unroll, which keeps a patch of sums in registers.
#![allow(clippy::needless_range_loop)]

use super::row::{Row, WIDTH};
use super::terms::Terms;
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// Fewer sums in flight than this would leave the multiply-add units waiting.
const IN_FLIGHT: usize = 8;

/// Where a product finds the factor that input row `k` has in output row `m`.
#[derive(Clone, Copy)]
pub(super) enum Factors<'a> {
    /// In column `k` of row `m`. There can be at most 64 input rows.
    RowPerOutput(&'a [Row]),
    /// In column `m` of row `k`. There can be at most 64 output rows.
    RowPerInput(&'a [Row]),
}

/// What the sums start from.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    /// This row, in every output.
    Each(&'a Row),
    /// What the outputs hold.
    Outputs,
}

impl Start<'_> {
    pub const ZERO: Self = Self::Each(&Row::ZERO);

    /// For a sum that is made in several parts.
    pub fn for_part(self, index: usize) -> Self {
        if index == 0 { self } else { Self::Outputs }
    }
}

/// What happens to the sums on their way from the registers to memory.
#[derive(Clone, Copy)]
pub(super) enum Finish<'a> {
    Keep,
    Relu,
    /// The ReLU's derivative: zero wherever these activations are zero.
    WhereActive(&'a [Row]),
}

/// `outputs[m] = finish(start + Σ factor(m, k) * inputs[k])`, over whole rows.
#[derive(Clone, Copy)]
pub(super) struct Product<'a> {
    pub factors: Factors<'a>,
    /// For each output row, the factors that are not zero. Skipping the others changes no sum.
    pub terms: Option<&'a Terms>,
    pub inputs: &'a [Row],
    /// How many columns matter. The others may or may not be computed.
    pub columns: usize,
    pub start: Start<'a>,
    pub finish: Finish<'a>,
}

impl<'a> Product<'a> {
    /// The plain product.
    pub fn of(factors: Factors<'a>, inputs: &'a [Row], columns: usize) -> Self {
        Self { factors, terms: None, inputs, columns, start: Start::ZERO, finish: Finish::Keep }
    }

    pub fn write(self, instructions: InstructionSet, outputs: &mut [Row]) {
        match self.terms.filter(|_| self.is_wide()) {
            Some(terms) => vectorized!(instructions, |simd| self.sparse(simd, terms, outputs)),
            None => vectorized!(instructions, |simd| self.dense(simd, outputs)),
        }
    }

    /// Whether to compute whole rows. That depends on the width alone, so unused columns are never stale.
    #[inline(always)]
    fn is_wide(&self) -> bool {
        self.columns > WIDTH * 3 / 4
    }

    /// The fewer rows a patch has, the more factors are zero in all of them.
    #[inline(always)]
    fn sparse<S: Lanes>(&self, simd: S, terms: &Terms, outputs: &mut [Row]) {
        let mut row = 0;
        while row < outputs.len() {
            if WIDTH / S::F32_LANES < IN_FLIGHT && row + 1 < outputs.len() {
                self.patch::<S, 2, 4>(simd, outputs, (row, 0), terms.in_any(row..row + 2));
                row += 2;
            } else {
                self.whole_row(simd, outputs, row, terms.in_any(row..row + 1));
                row += 1;
            }
        }
    }

    #[inline(always)]
    fn dense<S: Lanes>(&self, simd: S, outputs: &mut [Row]) {
        let vectors = if self.is_wide() { WIDTH } else { self.columns }.div_ceil(S::F32_LANES);
        // Few rows cannot fill a tall patch, and few terms are not worth starting one.
        if (outputs.len() < 4 || self.inputs.len() < 8) && self.is_wide() {
            for row in 0..outputs.len() {
                self.whole_row(simd, outputs, row, 0..self.inputs.len());
            }
            return;
        }
        let mut vector = 0;
        while vector < vectors {
            vector += match (vectors - vector).min(S::PATCH_VECTORS) {
                4 if const { S::PATCH_VECTORS >= 4 } => self.all_rows::<S, 4>(simd, outputs, vector),
                3 if const { S::PATCH_VECTORS >= 3 } => self.all_rows::<S, 3>(simd, outputs, vector),
                2 => self.all_rows::<S, 2>(simd, outputs, vector),
                _ => self.all_rows::<S, 1>(simd, outputs, vector),
            };
        }
    }

    #[inline(always)]
    fn whole_row<S: Lanes>(
        &self,
        simd: S,
        outputs: &mut [Row],
        row: usize,
        terms: impl Iterator<Item = usize> + Clone,
    ) {
        match WIDTH / S::F32_LANES {
            4 => _ = self.patch::<S, 1, 4>(simd, outputs, (row, 0), terms),
            8 => _ = self.patch::<S, 1, 8>(simd, outputs, (row, 0), terms),
            vectors => {
                for vector in (0..vectors).step_by(16) {
                    self.patch::<S, 1, 16>(simd, outputs, (row, vector), terms.clone());
                }
            }
        }
    }

    /// Computes `VECTORS` vectors of every output row, and returns that number.
    #[inline(always)]
    fn all_rows<S: Lanes, const VECTORS: usize>(&self, simd: S, outputs: &mut [Row], vector: usize) -> usize {
        // Proving this once lets the compiler drop the bounds checks from the inner loops.
        assert!(vector <= WIDTH / S::F32_LANES - VECTORS);
        let mut row = 0;
        while row < outputs.len() {
            let (corner, terms) = ((row, vector), 0..self.inputs.len());
            row += match outputs.len() - row {
                1 => self.patch::<S, 1, VECTORS>(simd, outputs, corner, terms),
                2 | 3 => self.patch::<S, 2, VECTORS>(simd, outputs, corner, terms),
                4 | 5 | 8 => self.patch::<S, 4, VECTORS>(simd, outputs, corner, terms),
                _ => self.patch::<S, 6, VECTORS>(simd, outputs, corner, terms),
            };
        }
        VECTORS
    }

    /// Computes `ROWS` by `VECTORS` vectors of the output in registers, and returns `ROWS`.
    #[inline(always)]
    fn patch<S: Lanes, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        outputs: &mut [Row],
        (row, vector): (usize, usize),
        terms: impl Iterator<Item = usize>,
    ) -> usize {
        let outputs = &mut outputs[row..][..ROWS];
        let mut sums = [[Vector::splat(simd, 0.0); VECTORS]; ROWS];
        macro_rules! each_sum {
            (|$m:ident, $v:ident| $body:expr) => {
                for $m in 0..ROWS {
                    for $v in 0..VECTORS {
                        $body;
                    }
                }
            };
        }
        macro_rules! add_terms {
            (|$m:ident, $k:ident| $factor:expr) => {
                for $k in terms {
                    each_sum!(|$m, v| {
                        let factor = Vector::splat(simd, $factor);
                        sums[$m][v] = self.inputs[$k].load(simd, vector + v).mul_add(factor, sums[$m][v])
                    })
                }
            };
        }

        match self.start {
            Start::Each(start) => each_sum!(|m, v| sums[m][v] = start.load(simd, vector + v)),
            Start::Outputs => each_sum!(|m, v| sums[m][v] = outputs[m].load(simd, vector + v)),
        }
        match self.factors {
            Factors::RowPerOutput(factors) => {
                let factors = &factors[row..][..ROWS];
                assert!(self.inputs.len() <= WIDTH);
                add_terms!(|m, k| factors[m].0[k]);
            }
            Factors::RowPerInput(factors) => {
                let factors = &factors[..self.inputs.len()];
                assert!(row <= WIDTH - ROWS);
                add_terms!(|m, k| factors[k].0[row + m]);
            }
        }
        match self.finish {
            Finish::Keep => {}
            Finish::Relu => each_sum!(|m, v| sums[m][v] = sums[m][v].at_least(0.0)),
            Finish::WhereActive(activations) => {
                let gates = &activations[row..][..ROWS];
                each_sum!(|m, v| sums[m][v] = sums[m][v].where_positive(gates[m].load(simd, vector + v)));
            }
        }
        each_sum!(|m, v| outputs[m].store(vector + v, sums[m][v]));
        ROWS
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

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
            for round in 0..60 {
                let [outputs, inputs] = [(); 2].map(|()| random_rows(rng.random_range(1..=WIDTH), 1.0, rng));
                let rows = &random_rows(WIDTH, rng.random(), rng);
                let (factors, terms) = if rng.random() {
                    (Factors::RowPerOutput(rows), Terms::find(instructions, rows, inputs.len()))
                } else {
                    let terms = Terms::find(instructions, &rows[..inputs.len()], outputs.len());
                    (Factors::RowPerInput(rows), terms.transposed(instructions))
                };
                let start = [Start::Outputs, Start::Each(&inputs[0])][round % 2];
                let finish = [Finish::Keep, Finish::Relu, Finish::WhereActive(rows)][round % 3];

                let [dense, sparse] = [None, Some(&terms)].map(|terms| {
                    let mut outputs = outputs.clone();
                    Product { terms, start, finish, ..Product::of(factors, &inputs, WIDTH) }
                        .write(instructions, &mut outputs);
                    outputs.iter().map(|row| row.0).collect::<Vec<_>>()
                });
                assert_eq!(sparse, dense, "{instructions}");
            }
        }
    }
}
