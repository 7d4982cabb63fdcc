//! Weights in the layout that the kernels read.

use std::ops::Range;

use super::row::{Row, WIDTH, spans};
use crate::nn::{Architecture, Weights};

/// Up to 64 columns of a layer's matrix. Unused columns are zero.
#[derive(Clone, Debug)]
pub(super) struct Block {
    #[cfg_attr(not(feature = "train"), expect(dead_code))]
    pub layer: usize,
    pub columns: Range<usize>,
    pub rows: Vec<Row>,
}

/// One value for each parameter of a network.
///
/// A hidden layer's matrix has a row for each input and a column for each output. The last layer
/// has few outputs, which would leave its rows almost empty, so its matrix is the other way round.
#[derive(Clone, Debug)]
pub(super) struct Parameters {
    pub architecture: Architecture,
    /// The blocks of every layer, first layer first.
    pub blocks: Vec<Block>,
    layers: Vec<Range<usize>>,
}

impl Parameters {
    pub fn new(weights: &Weights) -> Self {
        let architecture = weights.architecture().clone();
        let (mut blocks, mut layers) = (Vec::new(), Vec::new());
        for (layer, (inputs, outputs)) in architecture.layer_shapes().enumerate() {
            let is_last = layer == architecture.hidden.len();
            let (rows, columns) = if is_last { (outputs, inputs + 1) } else { (inputs + 1, outputs) };
            let first = blocks.len();
            blocks.extend(spans(columns).map(|columns| Block {
                layer,
                columns,
                rows: vec![Row::ZERO; rows],
            }));
            layers.push(first..blocks.len());
        }
        for ((block, row, column), value) in places(&architecture, &layers).zip(weights.values()) {
            blocks[block].rows[row].0[column] = value;
        }
        Self { architecture, blocks, layers }
    }

    #[cfg(feature = "train")]
    pub fn to_weights(&self) -> Weights {
        let mut weights = Weights::zeros(self.architecture.clone());
        for ((block, row, column), value) in
            places(&self.architecture, &self.layers).zip(weights.values_mut())
        {
            *value = self.blocks[block].rows[row].0[column];
        }
        weights
    }

    /// The blocks of one layer.
    #[inline]
    pub fn layer(&self, layer: usize) -> &[Block] {
        &self.blocks[self.places(layer)]
    }

    /// Where the blocks of one layer are among all.
    #[inline]
    pub fn places(&self, layer: usize) -> Range<usize> {
        self.layers[layer].clone()
    }
}

/// The block, row and column of each of [`Weights::values`].
fn places(
    architecture: &Architecture,
    layers: &[Range<usize>],
) -> impl Iterator<Item = (usize, usize, usize)> {
    architecture.layer_shapes().enumerate().flat_map(move |(layer, (inputs, outputs))| {
        let (first_block, is_last) = (layers[layer].start, layer == architecture.hidden.len());
        (0..=inputs).flat_map(move |input| {
            (0..outputs).map(move |output| {
                let (row, column) = if is_last { (output, input) } else { (input, output) };
                (first_block + column / WIDTH, row, column % WIDTH)
            })
        })
    })
}
