//! A shortcut back through the last hidden layer of a network with one output and no normalisation.
//!
//! There, each sample's gradient is the same row of weights, times the sample's slope, less the units
//! that are idle for it. Most units are active for nearly all samples or for nearly none. So the
//! gradient is `slope * usual + exceptions`, and there are far fewer exceptions than active units.

use std::slice;

use super::parameters::Block;
use super::product::{Factors, Product, Start};
use super::row::{Row, WIDTH, spans};
use super::tile::Tile;
use crate::nn::Architecture;
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

/// The part `slope * usual` of a strip's gradient.
#[derive(Clone, Debug)]
pub(super) struct Usual {
    instructions: InstructionSet,
    /// One for each sample.
    slopes: Row,
    /// For each tile, the last layer's weights for the units that most samples use, and zero for the rest.
    weights: Vec<Row>,
}

impl Usual {
    /// `None` for a network that has no such shortcut.
    pub fn new(instructions: InstructionSet, architecture: &Architecture) -> Option<Self> {
        let Architecture { hidden, outputs: 1, layer_norm: false, .. } = architecture else { return None };
        let [_, .., units] = hidden[..] else { return None };
        Some(Self { instructions, slopes: Row::ZERO, weights: vec![Row::ZERO; spans(units).len()] })
    }

    /// Takes this part out of `gradient`, which leaves the exceptions.
    pub fn take_from(&mut self, gradient: &mut [Tile], slopes: &Row, last_layer: &[Block]) {
        self.slopes = *slopes;
        for ((tile, block), usual) in gradient.iter_mut().zip(last_layer).zip(&mut self.weights) {
            let voters = slopes.0[..tile.samples].iter().filter(|slope| **slope != 0.0).count();
            let votes = tile.find_terms(self.instructions).transposed(self.instructions);
            vectorized!(self.instructions, |simd| {
                for ((usual, weight), votes) in usual.0.iter_mut().zip(block.rows[0].0).zip(votes.0) {
                    *usual = if 2 * votes.count_ones() as usize > voters { weight } else { 0.0 };
                }
                subtract(simd, slopes, usual, tile.used_mut());
            });
        }
    }

    /// Sets `outputs` to this part times a matrix that has `columns` columns, and a run of rows for each tile.
    pub fn carry_back<'a>(
        &self,
        matrix: impl Iterator<Item = &'a [Row]>,
        columns: usize,
        outputs: &mut [Row],
    ) {
        let mut carried = [Row::ZERO];
        for (usual, rows) in self.weights.chunks(1).zip(matrix) {
            Product { start: Start::Outputs, ..Product::of(Factors::RowPerOutput(usual), rows, columns) }
                .write(self.instructions, &mut carried);
        }
        Product::of(Factors::RowPerInput(slice::from_ref(&self.slopes)), &carried, columns)
            .write(self.instructions, outputs);
    }

    /// What [`Tile::correlate`] adds to `sums`, for this part of the `index`th tile.
    pub fn correlate(&self, index: usize, other: &Tile, sums: &mut [Row]) {
        let mut weighted = [Row::ZERO];
        other
            .weighted_by(Factors::RowPerOutput(slice::from_ref(&self.slopes)))
            .write(self.instructions, &mut weighted);
        let factors = Factors::RowPerInput(&self.weights[index..=index]);
        Product { start: Start::Outputs, ..Product::of(factors, &weighted, other.columns) }
            .write(self.instructions, sums);
    }

    /// Adds this part of the `index`th tile to `sums`, for each of the first `samples`.
    pub fn add_up(&self, index: usize, samples: usize, sums: &mut Row) {
        let total: f32 = self.slopes.0[..samples].iter().sum();
        sums.0.iter_mut().zip(self.weights[index].0).for_each(|(sum, usual)| *sum += total * usual);
    }
}

/// The product is rounded, as it was when the gradient was made, so what is usual leaves exactly zero.
#[inline(always)]
fn subtract<S: Lanes>(simd: S, slopes: &Row, usual: &Row, gradient: &mut [Row]) {
    for (row, slope) in gradient.iter_mut().zip(slopes.0) {
        for vector in 0..WIDTH / S::F32_LANES {
            row.store(vector, row.load(simd, vector) - usual.load(simd, vector) * Vector::splat(simd, slope));
        }
    }
}
