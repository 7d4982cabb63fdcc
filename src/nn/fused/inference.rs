//! One sample at a time, with a layer's units along the vector lanes.

use super::parameters::{Block, Parameters};
use super::row::{Row, WIDTH};
use crate::nn::architecture::NORM_EPSILON;
use crate::nn::simd::{InstructionSet, Lanes, MAX_LANES, Vector, vectorized};
use crate::nn::{Architecture, Weights};

/// Fixed weights, ready to run on one sample at a time without allocating.
#[derive(Clone, Debug)]
pub struct Inference {
    instructions: InstructionSet,
    parameters: Parameters,
    sample: Sample,
}

impl Inference {
    /// Copies the weights into the layout that runs fastest.
    pub fn new(weights: &Weights) -> Self {
        let sample = Sample::new(weights.architecture());
        Self { instructions: InstructionSet::best(), parameters: Parameters::new(weights), sample }
    }

    /// The shape of the network.
    pub fn architecture(&self) -> &Architecture {
        &self.parameters.architecture
    }

    /// The network's outputs.
    ///
    /// # Panics
    /// If `input` does not have one value for each of the network's inputs.
    pub fn forward(&mut self, input: &[f32]) -> &[f32] {
        self.sample.forward(self.instructions, &self.parameters, input)
    }
}

/// Room for one sample's way through a network.
#[derive(Clone, Debug)]
pub(super) struct Sample {
    /// The inputs of each layer end to end, then a 1 for the bias, then zeros.
    activations: Vec<Vec<Row>>,
    output: Vec<f32>,
}

impl Sample {
    pub fn new(architecture: &Architecture) -> Self {
        let activations = architecture.layer_shapes().map(|(inputs, _)| vec![Row::ZERO; inputs / WIDTH + 1]);
        Self { activations: activations.collect(), output: vec![0.0; architecture.outputs] }
    }

    pub fn forward(
        &mut self,
        instructions: InstructionSet,
        parameters: &Parameters,
        input: &[f32],
    ) -> &[f32] {
        assert_eq!(input.len(), parameters.architecture.inputs, "the length of the input");
        let sample = &mut *self;
        vectorized!(instructions, |simd| sample.run(simd, parameters, input));
        &self.output
    }

    #[inline(always)]
    fn run<S: Lanes>(&mut self, simd: S, parameters: &Parameters, input: &[f32]) {
        let Architecture { hidden, layer_norm, .. } = &parameters.architecture;
        let first: &mut [f32] = bytemuck::cast_slice_mut(&mut self.activations[0]);
        first[..input.len()].copy_from_slice(input);
        first[input.len()] = 1.0;

        for (layer, &units) in hidden.iter().enumerate() {
            let (before, after) = self.activations.split_at_mut(layer + 1);
            for (block, sums) in parameters.layer(layer).iter().zip(&mut after[0]) {
                weighted_sum(simd, &block.rows, bytemuck::cast_slice(&before[layer]), sums);
            }
            activate(simd, bytemuck::cast_slice_mut(&mut after[0]), units, *layer_norm);
        }
        for (index, output) in self.output.iter_mut().enumerate() {
            *output = dot(simd, parameters.layer(hidden.len()), index, &self.activations[hidden.len()]);
        }
    }
}

/// `sums = Σ inputs[i] * rows[i]`.
#[inline(always)]
fn weighted_sum<S: Lanes>(simd: S, rows: &[Row], inputs: &[f32], sums: &mut Row) {
    const VECTORS: usize = 4;
    let (pairs, last) = rows.as_chunks::<2>();
    for group in 0..WIDTH / (VECTORS * S::F32_LANES) {
        // Even and odd rows are summed apart, so that eight multiply-adds are under way at once.
        let mut partial = [[Vector::splat(simd, 0.0); VECTORS]; 2];
        for (pair, inputs) in pairs.iter().zip(inputs.as_chunks::<2>().0) {
            add_row(&mut partial[0], &pair[0], group, Vector::splat(simd, inputs[0]));
            add_row(&mut partial[1], &pair[1], group, Vector::splat(simd, inputs[1]));
        }
        if let [row] = last {
            add_row(&mut partial[0], row, group, Vector::splat(simd, inputs[rows.len() - 1]));
        }
        for (index, &even) in partial[0].iter().enumerate() {
            sums.store(group * VECTORS + index, even + partial[1][index]);
        }
    }
}

#[inline(always)]
fn add_row<S: Lanes, const VECTORS: usize>(
    sums: &mut [Vector<S>; VECTORS],
    row: &Row,
    group: usize,
    factor: Vector<S>,
) {
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = row.load(factor.simd, group * VECTORS + index).mul_add(factor, *sum);
    }
}

/// Turns the sums of a hidden layer's `units` into the next layer's inputs.
#[inline(always)]
fn activate<S: Lanes>(simd: S, values: &mut [f32], units: usize, layer_norm: bool) {
    let padded = units.next_multiple_of(MAX_LANES);
    let mut scale = 1.0;
    if layer_norm {
        let (mut sum, mut squares) = (Sum::new(simd), Sum::new(simd));
        sum.add_products(&values[..padded], std::iter::repeat(&[1.0; MAX_LANES]));
        let mean = sum.total() / units as f32;
        values[..units].iter_mut().for_each(|value| *value -= mean);
        squares.add_products(&values[..padded], values.as_chunks().0.iter());
        scale = (squares.total() / units as f32 + NORM_EPSILON).sqrt().recip();
    }
    for index in 0..units.div_ceil(S::F32_LANES) {
        (Vector::load(simd, values, index) * scale).at_least(0.0).store(values, index);
    }
    values[units] = 1.0;
}

/// One output of the last layer.
#[inline(always)]
fn dot<S: Lanes>(simd: S, blocks: &[Block], output: usize, inputs: &[Row]) -> f32 {
    let mut sum = Sum::new(simd);
    for (block, inputs) in blocks.iter().zip(inputs) {
        let weights = &block.rows[output].0[..block.columns.len().next_multiple_of(MAX_LANES)];
        sum.add_products(weights, inputs.0.as_chunks().0.iter());
    }
    sum.total()
}

/// A sum in [`MAX_LANES`] parts, so that it is rounded in the same way on vectors of any width.
struct Sum<S: Lanes> {
    simd: S,
    parts: [f32; MAX_LANES],
}

impl<S: Lanes> Sum<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, parts: [0.0; MAX_LANES] }
    }

    #[inline(always)]
    fn add_products<'a>(&mut self, values: &[f32], factors: impl Iterator<Item = &'a [f32; MAX_LANES]>) {
        for (values, factors) in values.as_chunks::<MAX_LANES>().0.iter().zip(factors) {
            for index in 0..MAX_LANES / S::F32_LANES {
                let (value, factor) =
                    (Vector::load(self.simd, values, index), Vector::load(self.simd, factors, index));
                value
                    .mul_add(factor, Vector::load(self.simd, &self.parts, index))
                    .store(&mut self.parts, index);
            }
        }
    }

    #[inline(always)]
    fn total(mut self) -> f32 {
        for half in [8, 4, 2, 1] {
            for index in 0..half {
                self.parts[index] += self.parts[index + half];
            }
        }
        self.parts[0]
    }
}
