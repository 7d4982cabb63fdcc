//! Layer normalisation over a strip. Each lane is a sample, so no sum crosses lanes.

// Indices with constant bounds unroll, which keeps the sums in registers.
#![allow(clippy::needless_range_loop)]

use super::row::{Row, WIDTH};
use crate::nn::architecture::NORM_EPSILON;
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// Vectors handled side by side, so that one sum need not wait for the one before.
const VECTORS: usize = 4;

/// What the backward pass needs to know of one layer's normalisation.
#[derive(Clone, Debug)]
pub(super) struct Normalization {
    /// The units before the ReLU.
    normalized: Vec<Row>,
    /// One over each sample's standard deviation.
    scale: Row,
}

impl Normalization {
    pub fn new(units: usize) -> Self {
        Self { normalized: vec![Row::ZERO; units], scale: Row::ZERO }
    }

    /// Normalises `units` and applies the ReLU.
    pub fn forward(&mut self, instructions: InstructionSet, units: &mut [Row]) {
        vectorized!(instructions, |simd| self.forward_with(simd, units));
    }

    /// Turns the gradient of the normalised units into that of the sums they were made from.
    pub fn backward(&self, instructions: InstructionSet, gradient: &mut [Row]) {
        vectorized!(instructions, |simd| self.backward_with(simd, gradient));
    }

    #[inline(always)]
    fn forward_with<S: Lanes>(&mut self, simd: S, units: &mut [Row]) {
        let (zero, share) = (Vector::splat(simd, 0.0), (units.len() as f32).recip());
        for group in 0..WIDTH / (VECTORS * S::F32_LANES) {
            let first = group * VECTORS;
            let (mut mean, mut squares, mut scale) = ([zero; VECTORS], [zero; VECTORS], [zero; VECTORS]);
            for unit in &*units {
                for v in 0..VECTORS {
                    mean[v] = mean[v] + unit.load(simd, first + v);
                }
            }
            for v in 0..VECTORS {
                mean[v] = mean[v] * share;
            }
            for unit in &*units {
                for v in 0..VECTORS {
                    let deviation = unit.load(simd, first + v) - mean[v];
                    squares[v] = deviation.mul_add(deviation, squares[v]);
                }
            }
            for v in 0..VECTORS {
                scale[v] = zero.constant(1.0) / (squares[v] * share + NORM_EPSILON).sqrt();
                self.scale.store(first + v, scale[v]);
            }
            for (unit, normalized) in units.iter_mut().zip(&mut self.normalized) {
                for v in 0..VECTORS {
                    let value = (unit.load(simd, first + v) - mean[v]) * scale[v];
                    normalized.store(first + v, value);
                    unit.store(first + v, value.at_least(0.0));
                }
            }
        }
    }

    /// With `n` the normalised units, `g` becomes `scale * (g - mean(g) - n * mean(g * n))`.
    #[inline(always)]
    fn backward_with<S: Lanes>(&self, simd: S, gradient: &mut [Row]) {
        let (zero, share) = (Vector::splat(simd, 0.0), (gradient.len() as f32).recip());
        for group in 0..WIDTH / (VECTORS * S::F32_LANES) {
            let first = group * VECTORS;
            let (mut offset, mut slope, mut scale) = ([zero; VECTORS], [zero; VECTORS], [zero; VECTORS]);
            for (unit, normalized) in gradient.iter().zip(&self.normalized) {
                for v in 0..VECTORS {
                    let value = unit.load(simd, first + v);
                    offset[v] = offset[v] + value;
                    slope[v] = value.mul_add(normalized.load(simd, first + v), slope[v]);
                }
            }
            for v in 0..VECTORS {
                scale[v] = self.scale.load(simd, first + v);
                offset[v] = offset[v] * scale[v] * -share;
                slope[v] = slope[v] * scale[v] * -share;
            }
            for (unit, normalized) in gradient.iter_mut().zip(&self.normalized) {
                for v in 0..VECTORS {
                    let correction = normalized.load(simd, first + v).mul_add(slope[v], offset[v]);
                    unit.store(first + v, unit.load(simd, first + v).mul_add(scale[v], correction));
                }
            }
        }
    }
}
