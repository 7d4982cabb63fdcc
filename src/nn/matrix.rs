//! A batch of samples.

/// A batch of samples, stored feature by feature.
///
/// A row holds one feature of every sample, so arithmetic that is done for each sample runs along
/// a row and vectorises however few features there are.
#[derive(Debug, Default, PartialEq)]
pub struct Matrix {
    values: Vec<f32>,
    features: usize,
    batch: usize,
}

impl Clone for Matrix {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), ..*self }
    }

    /// Keeps the allocation, which a derived `clone_from` would not.
    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        (self.features, self.batch) = (source.features, source.batch);
    }
}

impl Matrix {
    /// A matrix of zeros.
    pub fn zeros(features: usize, batch: usize) -> Self {
        Self { values: vec![0.0; features * batch], features, batch }
    }

    /// Changes the shape and keeps the allocation. If the shape differs, the contents are unspecified.
    pub fn resize(&mut self, features: usize, batch: usize) {
        self.values.resize(features * batch, 0.0);
        (self.features, self.batch) = (features, batch);
    }

    /// The number of rows.
    #[inline]
    pub fn features(&self) -> usize {
        self.features
    }

    /// The number of samples, which is the length of a row.
    #[inline]
    pub fn batch(&self) -> usize {
        self.batch
    }

    /// One feature of every sample.
    #[inline]
    pub fn row(&self, feature: usize) -> &[f32] {
        &self.values[feature * self.batch..][..self.batch]
    }

    /// One feature of every sample, for changing it.
    #[inline]
    pub fn row_mut(&mut self, feature: usize) -> &mut [f32] {
        &mut self.values[feature * self.batch..][..self.batch]
    }

    /// The rows in order. An empty batch has none.
    #[inline]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.batch.max(1))
    }

    /// The rows in order, for changing them. An empty batch has none.
    #[inline]
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.batch.max(1))
    }

    /// All rows, end to end.
    #[inline]
    pub fn as_slice(&self) -> &[f32] {
        &self.values
    }

    /// All rows, end to end, for changing them.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// One feature of one sample.
    #[inline]
    pub fn get(&self, feature: usize, sample: usize) -> f32 {
        self.row(feature)[sample]
    }

    /// Sets one feature of one sample.
    #[inline]
    pub fn set(&mut self, feature: usize, sample: usize, value: f32) {
        assert!(sample < self.batch);
        self.values[feature * self.batch + sample] = value;
    }

    /// Sets every element.
    pub fn fill(&mut self, value: f32) {
        self.values.fill(value);
    }

    /// Panics, naming the matrix as `what`, unless it has this shape.
    #[track_caller]
    pub(super) fn assert_shape(&self, what: &str, features: usize, batch: usize) {
        assert_eq!((self.features, self.batch), (features, batch), "(features, batch) of the {what}");
    }
}
