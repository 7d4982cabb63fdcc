//! The policy for discrete actions: a softmax, over which every expectation is exact.

use rand::RngExt;

use crate::argmax::argmax;
use crate::learner::Generator;
use crate::nn::Matrix;
use crate::softmax::Softmax;

/// A batch of distributions over the actions.
#[derive(Default)]
pub(super) struct Categorical {
    softmax: Softmax,
    mean_cost: Vec<f32>,
    gradient: Matrix,
}

/// Samples one action, as the largest logit after adding Gumbel noise.
pub(super) fn draw(logits: &[f32], rng: &mut Generator) -> usize {
    argmax(logits.iter().map(|logit| logit - (-rng.random::<f32>().ln()).ln()))
}

impl Categorical {
    pub(super) fn set(&mut self, logits: &Matrix) {
        self.softmax.set(logits);
    }

    pub(super) fn mean_entropy(&self) -> f32 {
        let Softmax { probability, log_probability, .. } = &self.softmax;
        let terms = probability.rows().flatten().zip(log_probability.rows().flatten());
        -terms.map(|(probability, log)| probability * log).sum::<f32>() / probability.batch() as f32
    }

    /// Adds to `expected` the expectation of `values - bonus * log pi`.
    pub(super) fn expect(&self, values: &Matrix, bonus: f32, expected: &mut [f32]) {
        for (action, chances) in self.softmax.probability.rows().enumerate() {
            let (values, logs) = (values.row(action), self.softmax.log_probability.row(action));
            for (i, expected) in expected.iter_mut().enumerate() {
                *expected += chances[i] * (values[i] - bonus * logs[i]);
            }
        }
    }

    /// The gradient in the logits of the mean of `E[temperature * log pi - objective]`.
    pub(super) fn gradient(&mut self, objective: &Matrix, temperature: f32) -> &Matrix {
        let Softmax { probability, log_probability, .. } = &self.softmax;
        let batch = objective.batch();
        self.gradient.resize(objective.features(), batch);
        self.mean_cost.clear();
        self.mean_cost.resize(batch, 0.0);
        for (action, costs) in self.gradient.rows_mut().enumerate() {
            let [chances, logs, objective] =
                [probability, log_probability, objective].map(|matrix| matrix.row(action));
            for (i, cost) in costs.iter_mut().enumerate() {
                *cost = temperature * logs[i] - objective[i];
                self.mean_cost[i] += chances[i] * *cost;
            }
        }
        for (costs, chances) in self.gradient.rows_mut().zip(probability.rows()) {
            for ((cost, chance), mean_cost) in costs.iter_mut().zip(chances).zip(&self.mean_cost) {
                *cost = chance * (*cost - mean_cost) / batch as f32;
            }
        }
        &self.gradient
    }

    /// The gradient in the logits of the mean of `-log pi` of the actions `taken` in the first columns.
    pub(super) fn cloning_gradient(&mut self, taken: &[f32]) -> &Matrix {
        self.gradient.clone_from(&self.softmax.probability);
        for (action, chances) in self.gradient.rows_mut().enumerate() {
            for (column, chance) in chances.iter_mut().enumerate() {
                let error =
                    taken.get(column).map_or(0.0, |&taken| *chance - f32::from(taken == action as f32));
                *chance = error / taken.len() as f32;
            }
        }
        &self.gradient
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_fair_coin_is_pushed_towards_the_better_side() {
        let mut categorical = Categorical::default();
        categorical.set(&Matrix::zeros(2, 1));
        assert!((categorical.mean_entropy() - 2.0_f32.ln()).abs() < 1e-6);

        let mut objective = Matrix::zeros(2, 1);
        objective.set(1, 0, 1.0);
        let gradient = categorical.gradient(&objective, 0.7);
        assert!((gradient.get(0, 0) - 0.25).abs() < 1e-6 && (gradient.get(1, 0) + 0.25).abs() < 1e-6);
    }

    #[test]
    fn cloning_rests_at_the_frequencies_of_the_actions() {
        let (mut categorical, mut logits) = (Categorical::default(), Matrix::zeros(2, 4));
        logits.row_mut(0).fill(2.0_f32.ln());
        categorical.set(&logits);
        let logs = &categorical.softmax.log_probability;
        assert!(((2.0 * logs.get(0, 0) + logs.get(1, 0)) / 3.0 + 0.636_514).abs() < 1e-5);

        let by_column = categorical.cloning_gradient(&[0.0, 0.0, 1.0]).row(0);
        assert!(by_column.iter().sum::<f32>().abs() < 1e-6 && (by_column[2] - 2.0 / 9.0).abs() < 1e-6);
    }

    #[test]
    fn actions_are_drawn_with_their_softmax_probability() {
        let mut rng = Generator::seed_from_u64(0);
        let ones: usize = (0..10_000).map(|_| draw(&[0.0, 3.0_f32.ln()], &mut rng)).sum();
        assert!((7_350..7_650).contains(&ones), "{ones}");
    }
}
