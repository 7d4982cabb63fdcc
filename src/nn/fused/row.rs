//! The unit of storage.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::nn::simd::{Lanes, Vector};

/// The numbers in a [`Row`]: four of the widest vectors.
pub(super) const WIDTH: usize = 64;

/// 64 numbers, aligned to a cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [f32; WIDTH]);

impl Row {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    /// The row's `index`th vector.
    #[inline(always)]
    pub fn load<S: Lanes>(&self, simd: S, index: usize) -> Vector<S> {
        Vector::load(simd, &self.0, index)
    }

    /// Overwrites the row's `index`th vector.
    #[inline(always)]
    pub fn store<S: Lanes>(&mut self, index: usize, vector: Vector<S>) {
        vector.store(&mut self.0, index);
    }
}

/// Cuts `0..length` into ranges that each fit a row.
#[inline]
pub(super) fn spans(length: usize) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator {
    (0..length.div_ceil(WIDTH)).map(move |index| index * WIDTH..length.min((index + 1) * WIDTH))
}
