//! Layer normalisation over a strip.

use super::reduce::{groups, sum_group};
use super::row::{Row, WIDTH, spans};
use super::tile::Tile;
use crate::nn::architecture::NORM_EPSILON;
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// What the backward pass needs to know of one layer's normalisation.
#[derive(Clone, Debug)]
pub(super) struct Spread {
    /// Each sum, less the mean of its sample.
    deviations: Vec<[Row; WIDTH]>,
    /// One over each sample's standard deviation.
    scales: Row,
}

/// Normalises a layer's sums in place, and applies the ReLU.
pub(super) fn normalize(instructions: InstructionSet, tiles: &mut [Tile], spread: Option<&mut Spread>) {
    vectorized!(instructions, |simd| normalize_with(simd, tiles, spread));
}

#[inline(always)]
fn normalize_with<S: Lanes>(simd: S, tiles: &mut [Tile], mut spread: Option<&mut Spread>) {
    let (share, mut means, mut scales) = (share(tiles), Row::ZERO, Row::ZERO);
    for group in groups(simd, tiles) {
        means.store(group, totals(simd, group, tiles) * share);
    }
    // What equals the mean adds nothing to the variance.
    fill_unused(tiles, &means);
    for group in groups(simd, tiles) {
        let squares = sum_group(
            simd,
            group,
            tiles.iter(),
            #[inline(always)]
            |tile, sample, vector, sum| {
                let deviation = tile.rows[sample].load(simd, vector) - means.0[sample];
                deviation.mul_add(deviation, sum)
            },
        );
        scales.store(group, squares.constant(1.0) / (squares * share + NORM_EPSILON).sqrt());
    }
    for (index, tile) in tiles.iter_mut().enumerate() {
        let mut kept = spread.as_mut().map(|spread| &mut spread.deviations[index]);
        for (sample, row) in (0..WIDTH).zip(tile.used_mut()) {
            for vector in 0..WIDTH / S::F32_LANES {
                let deviation = row.load(simd, vector) - means.0[sample];
                row.store(vector, (deviation * scales.0[sample]).at_least(0.0));
                if let Some(kept) = &mut kept {
                    kept[sample].store(vector, deviation);
                }
            }
        }
    }
    fill_unused(tiles, &Row::ZERO);
    if let Some(spread) = spread {
        spread.scales = scales;
    }
}

impl Spread {
    pub fn new(units: usize) -> Self {
        Self { deviations: vec![[Row::ZERO; WIDTH]; spans(units).len()], scales: Row::ZERO }
    }

    /// Turns the gradient of the normalised units into that of the sums they were made from.
    pub fn backward(&self, instructions: InstructionSet, activations: &[Tile], gradient: &mut [Tile]) {
        vectorized!(instructions, |simd| self.backward_with(simd, activations, gradient));
    }

    /// With `n` the normalised units, `g` becomes `scale * (g - mean(g) - n * mean(g * n))`.
    #[inline(always)]
    fn backward_with<S: Lanes>(&self, simd: S, activations: &[Tile], gradient: &mut [Tile]) {
        let (share, mut offsets, mut slopes) = (share(gradient), Row::ZERO, Row::ZERO);
        for group in groups(simd, gradient) {
            // Wherever `g` is not zero, the activation is `n`.
            let products = sum_group(
                simd,
                group,
                gradient.iter().zip(activations),
                #[inline(always)]
                |(tile, activations), sample, vector, sum| {
                    tile.rows[sample]
                        .load(simd, vector)
                        .mul_add(activations.rows[sample].load(simd, vector), sum)
                },
            );
            let scales = self.scales.load(simd, group);
            offsets.store(group, totals(simd, group, gradient) * scales * -share);
            slopes.store(group, products * scales * scales * -share);
        }
        for (deviations, gradient) in self.deviations.iter().zip(&mut *gradient) {
            for (sample, (deviations, gradient)) in deviations.iter().zip(gradient.used_mut()).enumerate() {
                let (offset, slope) =
                    (Vector::splat(simd, offsets.0[sample]), Vector::splat(simd, slopes.0[sample]));
                let scale = Vector::splat(simd, self.scales.0[sample]);
                for vector in 0..WIDTH / S::F32_LANES {
                    let correction = deviations.load(simd, vector).mul_add(slope, offset);
                    gradient.store(vector, gradient.load(simd, vector).mul_add(scale, correction));
                }
            }
        }
        fill_unused(gradient, &Row::ZERO);
    }
}

/// One over the number of features.
#[inline(always)]
fn share(tiles: &[Tile]) -> f32 {
    (tiles.iter().map(|tile| tile.columns).sum::<usize>() as f32).recip()
}

/// The sum of the features, for each sample of a group.
#[inline(always)]
fn totals<S: Lanes>(simd: S, group: usize, tiles: &[Tile]) -> Vector<S> {
    sum_group(
        simd,
        group,
        tiles.iter(),
        #[inline(always)]
        |tile, sample, vector, sum| sum + tile.rows[sample].load(simd, vector),
    )
}

/// Gives each sample's unused columns its number from `values`.
fn fill_unused(tiles: &mut [Tile], values: &Row) {
    for tile in tiles.iter_mut().filter(|tile| tile.columns < WIDTH) {
        let unused = tile.columns..;
        tile.used_mut().iter_mut().zip(values.0).for_each(|(row, value)| row.0[unused.clone()].fill(value));
    }
}
