//! Adam and the soft update of the target, in one pass over a block.

use super::parameters::Block;
use crate::nn::adam::{EPSILON, FIRST_DECAY, SECOND_DECAY};
use crate::nn::simd::{InstructionSet, Lanes, Vector, vectorized};

// The moments of a dead unit decay into denormal numbers, on which many processors are very slow.
// So they are zeroed on the way there, long after they have stopped moving any weight.
const TINY_GRADIENT: f32 = 1e-16;
const TINY_FIRST_MOMENT: f32 = 1e-24;
const TINY_SECOND_MOMENT: f32 = 1e-36;

/// One Adam step, `weight -= rate * first / (sqrt(second) + epsilon)`, and the soft update after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Update {
    rate: f32,
    epsilon: f32,
    target_rate: f32,
}

impl Update {
    /// Folds the bias corrections of step number `step`, counted from 1, into the rate and epsilon.
    pub fn new(step: u64, learning_rate: f32, target_rate: f32) -> Self {
        let correction = |decay: f32| 1.0 - f64::from(decay).powf(step as f64);
        let (first, second) = (correction(FIRST_DECAY) as f32, correction(SECOND_DECAY).sqrt() as f32);
        Self { rate: learning_rate * second / first, epsilon: EPSILON * second, target_rate }
    }
}

/// The same block of everything that a step reads or writes.
pub(super) struct BlockState<'a> {
    pub gradient: &'a Block,
    pub weights: &'a mut Block,
    pub target: &'a mut Block,
    pub first_moment: &'a mut Block,
    pub second_moment: &'a mut Block,
}

impl BlockState<'_> {
    pub fn step(self, instructions: InstructionSet, update: Update) {
        vectorized!(instructions, |simd| self.step_with(simd, update));
    }

    #[inline(always)]
    fn step_with<S: Lanes>(self, simd: S, update: Update) {
        let vectors = self.gradient.columns.len().div_ceil(S::F32_LANES);
        let [first_decay, second_decay, descent, target_rate] = [
            Vector::splat(simd, FIRST_DECAY),
            Vector::splat(simd, SECOND_DECAY),
            Vector::splat(simd, -update.rate),
            Vector::splat(simd, update.target_rate),
        ];
        for (row, gradient) in self.gradient.rows.iter().enumerate() {
            let (weights, target) = (&mut self.weights.rows[row], &mut self.target.rows[row]);
            let (first_moment, second_moment) =
                (&mut self.first_moment.rows[row], &mut self.second_moment.rows[row]);
            for index in 0..vectors {
                let gradient = gradient.load(simd, index).flush_below(TINY_GRADIENT);
                let first =
                    first_moment.load(simd, index).mul_add(first_decay, gradient * (1.0 - FIRST_DECAY));
                let square = gradient * gradient * (1.0 - SECOND_DECAY);
                let second = second_moment.load(simd, index).mul_add(second_decay, square);
                first_moment.store(index, first.flush_below(TINY_FIRST_MOMENT));
                second_moment.store(index, second.flush_below(TINY_SECOND_MOMENT));

                let direction = first / (second.sqrt() + update.epsilon);
                let weight = direction.mul_add(descent, weights.load(simd, index));
                weights.store(index, weight);
                if update.target_rate != 0.0 {
                    let old = target.load(simd, index);
                    target.store(index, (weight - old).mul_add(target_rate, old));
                }
            }
        }
    }
}
