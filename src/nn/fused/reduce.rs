//! One sum for each sample, over all its features.
//!
//! Every sum has [`MAX_LANES`] parts, which are added by halves. So the order of the additions, and
//! with it the rounding, is the same on vectors of any width.

use std::ops::Range;

use super::parameters::Block;
use super::row::{Row, WIDTH};
use super::tile::Tile;
use crate::nn::simd::{InstructionSet, Lanes, MAX_LANES, Square, Vector, vectorized};

/// Sets column `s` of each of `outputs` to the dot product of sample `s` and a row of a matrix,
/// from `first_row` on.
pub(super) fn dot_products(
    instructions: InstructionSet,
    tiles: &[Tile],
    matrix: &[Block],
    first_row: usize,
    outputs: &mut [Row],
) {
    vectorized!(instructions, |simd| for group in groups(simd, tiles) {
        for (row, output) in (first_row..).zip(&mut *outputs) {
            let operands = tiles.iter().zip(matrix).map(|(tile, block)| (tile, &block.rows[row]));
            let sums = sum_group(
                simd,
                group,
                operands,
                #[inline(always)]
                |(tile, weights), sample, vector, sum| {
                    tile.rows[sample].load(simd, vector).mul_add(weights.load(simd, vector), sum)
                },
            );
            output.store(group, sums);
        }
    });
}

/// The groups, each of as many samples as a vector has lanes, that hold the samples.
#[inline(always)]
pub(super) fn groups<S: Lanes>(_: S, tiles: &[Tile]) -> Range<usize> {
    0..tiles[0].samples.min(WIDTH).div_ceil(S::F32_LANES)
}

/// A sum for each sample of a group, to which `add(tile, sample, vector, sum)` adds each vector of each tile.
#[inline(always)]
pub(super) fn sum_group<S: Lanes, T: Copy>(
    simd: S,
    group: usize,
    tiles: impl Iterator<Item = T>,
    add: impl Fn(T, usize, usize, Vector<S>) -> Vector<S>,
) -> Vector<S> {
    let (lanes, parts) = (S::F32_LANES, MAX_LANES / S::F32_LANES);
    assert!(group < WIDTH / lanes);
    let mut all = [Vector::splat(simd, 0.0); MAX_LANES];
    for tile in tiles {
        // Left to itself, the compiler would loop, and keep the sums in memory.
        macro_rules! unrolled {
            ($($place:literal)*) => {$(
                let (part, sample) = ($place / lanes, group * lanes + $place % lanes);
                for step in 0..WIDTH / MAX_LANES {
                    all[$place] = add(tile, sample, step * parts + part, all[$place]);
                }
            )*};
        }
        unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }
    halve::<S, 2>(halve::<S, 4>(halve::<S, 8>(halve::<S, 16>(all))))[0]
}

/// Adds the second half of each sum's `PARTS` parts to the first, which halves the number of vectors.
#[inline(always)]
fn halve<S: Lanes, const PARTS: usize>(mut square: Square<S>) -> Square<S> {
    for index in 0..PARTS / 2 {
        let pair = [square[index], square[index + PARTS / 2]];
        // Once a sum's parts fit one vector, two sums are interleaved, so that each ends in its own lane.
        let [low, high] = if PARTS > S::F32_LANES { pair } else { pair[0].zip::<PARTS>(pair[1]) };
        square[index] = low + high;
    }
    square
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::learner::Generator;

    /// The order that every width must follow: 16 running sums, then halves.
    fn in_order(numbers: impl Iterator<Item = f32>) -> f32 {
        let mut parts = [0.0; MAX_LANES];
        numbers.enumerate().for_each(|(place, number)| parts[place % MAX_LANES] += number);
        for half in [8, 4, 2, 1] {
            (0..half).for_each(|place| parts[place] += parts[place + half]);
        }
        parts[0]
    }

    #[test]
    fn every_width_adds_in_the_same_order() {
        let (rng, mut tiles) = (&mut Generator::seed_from_u64(0), Tile::covering(2 * WIDTH));
        for row in tiles.iter_mut().flat_map(|tile| tile.rewrite(WIDTH)) {
            row.0.fill_with(|| rng.random_range(-1.0..1.0));
        }
        // Products with 1 are exact, whether or not they are fused.
        let ones = vec![Block { layer: 0, columns: 0..WIDTH, rows: vec![Row([1.0; WIDTH])] }; 2];
        let expected: [f32; WIDTH] =
            std::array::from_fn(|sample| in_order(tiles.iter().flat_map(|tile| tile.rows[sample].0)));
        for instructions in InstructionSet::available() {
            let mut sums = [Row::ZERO];
            dot_products(instructions, &tiles, &ones, 0, &mut sums);
            assert_eq!(sums[0].0, expected, "{instructions}");
        }
    }
}
