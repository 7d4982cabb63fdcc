//! Up to 64 features of up to 64 samples, and the ways to multiply by them.

use super::product::{Factors, Finish, Product, Start};
use super::row::{Row, WIDTH, spans};
use super::terms::Terms;
use crate::nn::InstructionSet;

/// With fewer columns, looking for zeros costs about as much as skipping them can save.
const MIN_SEARCHED_COLUMNS: usize = 24;

/// A row for each sample and a column for each feature. Unused columns are zero.
#[derive(Clone, Debug)]
pub(super) struct Tile {
    /// Past the first `samples`, they hold leftovers.
    pub rows: [Row; WIDTH],
    pub samples: usize,
    pub columns: usize,
    /// Where the samples are not zero, in a tile for which that is worth finding.
    pub terms: Option<Terms>,
}

impl Tile {
    /// The tiles that hold `features` features between them.
    pub fn covering(features: usize) -> Vec<Self> {
        let tile = |columns| Self { rows: [Row::ZERO; WIDTH], samples: 0, columns, terms: None };
        spans(features).map(|span| tile(span.len())).collect()
    }

    pub fn used(&self) -> &[Row] {
        &self.rows[..self.samples]
    }

    pub fn used_mut(&mut self) -> &mut [Row] {
        &mut self.rows[..self.samples]
    }

    /// The rows of `samples` new samples, to be written. What was known of the old ones is forgotten.
    pub fn rewrite(&mut self, samples: usize) -> &mut [Row] {
        (self.samples, self.terms) = (samples, None);
        self.used_mut()
    }

    /// Becomes the samples in `tiles` times a matrix that has a run of rows for each tile.
    pub fn set_to_product<'a>(
        &mut self,
        instructions: InstructionSet,
        tiles: &[Self],
        matrix: impl Iterator<Item = &'a [Row]>,
        (start, finish): (Start<'_>, Finish<'_>),
    ) {
        for (index, (tile, rows)) in tiles.iter().zip(matrix).enumerate() {
            let product = Product {
                terms: tile.terms.as_ref(),
                start: start.for_part(index),
                finish: if index + 1 == tiles.len() { finish } else { Finish::Keep },
                ..Product::of(Factors::RowPerOutput(&tile.rows), rows, self.columns)
            };
            product.write(instructions, self.rewrite(tile.samples));
        }
    }

    /// Lets products skip the zeros. It must be called again after each change.
    pub fn find_terms(&mut self, instructions: InstructionSet) -> &Terms {
        self.terms.insert(Terms::find(instructions, &self.rows[..self.samples], self.columns))
    }

    /// Like [`find_terms`](Self::find_terms) if most numbers are zero, as in a long one-hot code.
    pub fn find_terms_if_few(&mut self, instructions: InstructionSet) {
        let numbers = self.samples * self.columns;
        if self.columns >= MIN_SEARCHED_COLUMNS && 2 * self.find_terms(instructions).count() > numbers {
            self.terms = None;
        }
    }

    /// Sums over the samples, each times its factor.
    pub fn weighted_by<'a>(&'a self, factors: Factors<'a>) -> Product<'a> {
        Product::of(factors, self.used(), self.columns)
    }

    /// Sets `sums[i]` to `start` plus the sum of `other`'s samples, each times this tile's feature `i`.
    pub fn correlate(&self, instructions: InstructionSet, other: &Self, start: Start<'_>, sums: &mut [Row]) {
        let terms = self.terms.map(|terms| terms.transposed(instructions));
        Product { terms: terms.as_ref(), start, ..other.weighted_by(Factors::RowPerInput(&self.rows)) }
            .write(instructions, sums);
    }
}
