//! Which numbers of a tile are not zero.

use std::num::NonZero;
use std::ops::Range;

use super::row::{Row, WIDTH};
use crate::nn::simd::{InstructionSet, Lanes, vectorized};

/// For each of 64 rows, a bit for each column that is not zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Terms(pub [u64; WIDTH]);

impl Terms {
    /// Looks at the first `columns` columns of `rows`, which must be at least one.
    pub fn find(instructions: InstructionSet, rows: &[Row], columns: usize) -> Self {
        let (mut terms, wanted) = (Self([0; WIDTH]), u64::MAX >> (WIDTH - columns));
        let all = &mut terms.0;
        vectorized!(instructions, |simd| for (bits, row) in all.iter_mut().zip(rows) {
            *bits = simd.nonzero(&row.0) & wanted;
        });
        terms
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// The columns that are not zero in at least one of `rows`.
    #[inline(always)]
    pub fn in_any(&self, rows: Range<usize>) -> Columns {
        Columns(self.0[rows].iter().fold(0, |any, bits| any | bits))
    }

    /// For each column, a bit for each row in which it is not zero.
    pub fn transposed(mut self, instructions: InstructionSet) -> Self {
        vectorized!(instructions, |_simd| {
            self.swap_corners::<32>();
            self.swap_corners::<16>();
            self.swap_corners::<8>();
            self.swap_corners::<4>();
            self.swap_corners::<2>();
            self.swap_corners::<1>();
            self
        })
    }

    /// Within each square of twice `SIDE` bits, swaps the two quarters that are off its diagonal.
    #[inline(always)]
    fn swap_corners<const SIDE: usize>(&mut self) {
        let left_columns = u64::MAX / ((1 << SIDE) + 1);
        for rows in self.0.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differences = (*upper >> SIDE ^ *lower) & left_columns;
                *upper ^= differences << SIDE;
                *lower ^= differences;
            }
        }
    }
}

/// The places of the bits that are set, lowest first.
#[derive(Clone)]
pub(super) struct Columns(u64);

impl Iterator for Columns {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bits = NonZero::new(self.0)?;
        self.0 &= self.0 - 1;
        Some(bits.trailing_zeros() as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_number_but_zero_is_skipped() {
        let mut row = Row::ZERO;
        (row.0[0], row.0[13], row.0[38], row.0[63]) = (f32::NAN, f32::from_bits(1), f32::NEG_INFINITY, 2.0);
        for instructions in InstructionSet::available() {
            let terms = Terms::find(instructions, &[row], WIDTH);
            assert_eq!(terms.0[0], 1 | 1 << 13 | 1 << 38 | 1 << 63, "{instructions}");
        }
    }

    #[test]
    fn transposing_swaps_the_row_and_the_column_of_each_bit() {
        let only = |row, column| Terms(std::array::from_fn(|index| u64::from(index == row) << column));
        for instructions in InstructionSet::available() {
            for (row, column) in (0..WIDTH * WIDTH).map(|place| (place / WIDTH, place % WIDTH)) {
                assert_eq!(only(row, column).transposed(instructions), only(column, row), "{instructions}");
            }
        }
    }
}
