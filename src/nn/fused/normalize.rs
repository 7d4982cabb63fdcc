//! Layer normalisation over a strip.

use super::reduce::{groups, sum_group};
use super::row::{Row, WIDTH};
use super::tile::Tile;
use crate::nn::architecture::NORM_EPSILON;
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// One layer's normalisation, with what its backward pass needs to know.
#[derive(Clone, Debug)]
pub(super) struct Normalization {
    /// What is to be normalised. Its unused columns end up holding the mean.
    pub sums: Vec<Tile>,
    /// Each sample's mean.
    means: Row,
    /// One over each sample's standard deviation.
    scales: Row,
    /// One over the number of units.
    share: f32,
}

impl Normalization {
    pub fn new(units: usize) -> Self {
        Self {
            sums: Tile::covering(units),
            means: Row::ZERO,
            scales: Row::ZERO,
            share: (units as f32).recip(),
        }
    }

    /// Normalises the sums and applies the ReLU.
    pub fn forward(&mut self, instructions: InstructionSet, activations: &mut [Tile]) {
        fill_unused(&mut self.sums, &Row::ZERO);
        vectorized!(instructions, |simd| self.forward_with(simd, activations));
    }

    /// Turns the gradient of the normalised units into that of the sums they were made from.
    pub fn backward(&self, instructions: InstructionSet, activations: &[Tile], gradient: &mut [Tile]) {
        vectorized!(instructions, |simd| self.backward_with(simd, activations, gradient));
    }

    #[inline(always)]
    fn forward_with<S: Lanes>(&mut self, simd: S, activations: &mut [Tile]) {
        for group in groups(simd, &self.sums) {
            self.means.store(group, totals(simd, group, &self.sums) * self.share);
        }
        // What equals the mean adds nothing to the variance, and ends up as zero.
        fill_unused(&mut self.sums, &self.means);
        for group in groups(simd, &self.sums) {
            let squares = sum_group(
                simd,
                group,
                self.sums.iter(),
                #[inline(always)]
                |tile, sample, vector, sum| {
                    let deviation = tile.rows[sample].load(simd, vector) - self.means.0[sample];
                    deviation.mul_add(deviation, sum)
                },
            );
            self.scales.store(group, squares.constant(1.0) / (squares * self.share + NORM_EPSILON).sqrt());
        }
        for (sums, activations) in self.sums.iter().zip(activations) {
            for (sample, (sums, activations)) in sums.used().iter().zip(activations.used_mut()).enumerate() {
                let (mean, scale) = (self.means.0[sample], self.scales.0[sample]);
                for vector in 0..WIDTH / S::F32_LANES {
                    activations.store(vector, ((sums.load(simd, vector) - mean) * scale).at_least(0.0));
                }
            }
        }
    }

    /// With `n` the normalised units, `g` becomes `scale * (g - mean(g) - n * mean(g * n))`.
    #[inline(always)]
    fn backward_with<S: Lanes>(&self, simd: S, activations: &[Tile], gradient: &mut [Tile]) {
        let (mut offsets, mut slopes) = (Row::ZERO, Row::ZERO);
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
            offsets.store(group, totals(simd, group, gradient) * scales * -self.share);
            slopes.store(group, products * scales * scales * -self.share);
        }
        for (sums, gradient) in self.sums.iter().zip(&mut *gradient) {
            for (sample, (sums, gradient)) in sums.used().iter().zip(gradient.used_mut()).enumerate() {
                let (offset, slope) =
                    (Vector::splat(simd, offsets.0[sample]), Vector::splat(simd, slopes.0[sample]));
                let (mean, scale) = (self.means.0[sample], Vector::splat(simd, self.scales.0[sample]));
                for vector in 0..WIDTH / S::F32_LANES {
                    let correction = (sums.load(simd, vector) - mean).mul_add(slope, offset);
                    gradient.store(vector, gradient.load(simd, vector).mul_add(scale, correction));
                }
            }
        }
        fill_unused(gradient, &Row::ZERO);
    }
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
