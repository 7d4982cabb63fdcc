//! The policy for continuous actions: `a = tanh(mean + deviation * noise)`.

use std::f32::consts::{LN_2, TAU};

use crate::learner::Generator;
use crate::nn::{Matrix, math};

/// The log-deviation is `CENTRE + REACH * tanh(output)`, which keeps it within (-5, 2).
const CENTRE: f32 = -1.5;
const REACH: f32 = 3.5;

/// A cloned action is clamped to this, since `tanh` never reaches 1.
const FULL_ACTION: f32 = 0.99;

/// A batch of sampled actions, with what their gradient needs.
#[derive(Default)]
pub(super) struct Gaussian {
    /// `tanh` of the actor's spread outputs.
    spread: Matrix,
    /// `deviation * noise`.
    offset: Matrix,
    actions: Matrix,
    log_probability: Vec<f32>,
    row: Vec<f32>,
    critic_input: Matrix,
    gradient: Matrix,
}

/// Samples one action from one output of the actor.
pub(super) fn draw(output: &[f32], rng: &mut Generator, action: &mut [f32]) {
    let (means, spreads) = output.split_at(action.len());
    math::fill_normal(rng, action);
    for ((noise, mean), spread) in action.iter_mut().zip(means).zip(spreads) {
        *noise = (mean + log_deviation(spread.tanh()).exp() * *noise).tanh();
    }
}

fn log_deviation(spread: f32) -> f32 {
    CENTRE + REACH * spread
}

impl Gaussian {
    /// Samples an action per column of the actor's `output`.
    pub(super) fn sample(&mut self, output: &Matrix, rng: &mut Generator) {
        self.offset.resize(output.features() / 2, output.batch());
        self.offset.rows_mut().for_each(|noise| math::fill_normal(rng, noise));
        self.shape_noise(output);
    }

    /// Takes the action without noise for each column of the actor's `output`.
    pub(super) fn take_means(&mut self, output: &Matrix) {
        self.actions.resize(output.features() / 2, output.batch());
        for (actions, means) in self.actions.rows_mut().zip(output.rows()) {
            actions.copy_from_slice(means);
            math::tanh(actions);
        }
    }

    /// Turns the standard normal noise in `offset` into actions and their log-probability.
    fn shape_noise(&mut self, output: &Matrix) {
        let (width, batch) = (self.offset.features(), output.batch());
        self.spread.resize(width, batch);
        self.actions.resize(width, batch);
        self.row.resize(batch, 0.0);
        self.log_probability.clear();
        self.log_probability.resize(batch, -(width as f32) * (0.5 * TAU.ln() + 2.0 * LN_2));
        let (row, log_probability) = (&mut self.row[..batch], &mut self.log_probability[..batch]);

        for element in 0..width {
            let mean = &output.row(element)[..batch];
            let spread = &mut self.spread.row_mut(element)[..batch];
            let offset = &mut self.offset.row_mut(element)[..batch];
            let action = &mut self.actions.row_mut(element)[..batch];

            spread.copy_from_slice(output.row(width + element));
            math::tanh(spread);
            for i in 0..batch {
                row[i] = log_deviation(spread[i]);
                log_probability[i] -= 0.5 * offset[i] * offset[i] + row[i];
            }
            math::exp(row);
            for i in 0..batch {
                offset[i] *= row[i];
                action[i] = mean[i] + offset[i];
                row[i] = -2.0 * action[i];
            }
            // ln(1 - tanh(u)^2) = 2 (ln 2 - u - softplus(-2u)), which stays finite where tanh saturates.
            math::softplus(row);
            for i in 0..batch {
                log_probability[i] += 2.0 * (action[i] + row[i]);
            }
            math::tanh(action);
        }
    }

    /// The critics' input for `observations` and the given `actions`.
    pub(super) fn join(&mut self, observations: &Matrix, actions: &Matrix) -> &Matrix {
        stack(observations, actions, &mut self.critic_input)
    }

    /// The critics' input for `observations` and the sampled actions.
    pub(super) fn beside(&mut self, observations: &Matrix) -> &Matrix {
        stack(observations, &self.actions, &mut self.critic_input)
    }

    pub(super) fn mean_entropy(&self) -> f32 {
        -self.log_probability.iter().sum::<f32>() / self.log_probability.len() as f32
    }

    pub(super) fn log_probability(&self) -> &[f32] {
        &self.log_probability
    }

    /// The gradient of the mean of `temperature * log pi - Q` in the actor's output, where
    /// `slope` is the gradient of `Q` in the sampled action.
    pub(super) fn gradient(&mut self, slope: &Matrix, temperature: f32) -> &Matrix {
        let (width, batch) = (slope.features(), slope.batch());
        let share = 1.0 / batch as f32;
        self.gradient.resize(2 * width, batch);
        for element in 0..width {
            let [slope, action, offset, spread] = [slope, &self.actions, &self.offset, &self.spread]
                .map(|matrix| &matrix.row(element)[..batch]);
            let by_mean = &mut self.row[..batch];
            let by_spread = &mut self.gradient.row_mut(width + element)[..batch];
            for i in 0..batch {
                by_mean[i] =
                    share * (2.0 * temperature * action[i] - slope[i] * (1.0 - action[i] * action[i]));
                by_spread[i] =
                    (by_mean[i] * offset[i] - share * temperature) * REACH * (1.0 - spread[i] * spread[i]);
            }
            self.gradient.row_mut(element).copy_from_slice(by_mean);
        }
        &self.gradient
    }

    /// Adds to the last gradient a pull of the means towards the first `count` of `actions`.
    pub(super) fn add_pull(
        &mut self,
        output: &Matrix,
        actions: &Matrix,
        count: usize,
        weight: f32,
    ) -> &Matrix {
        let (share, count) = (weight / output.batch() as f32, if weight > 0.0 { count } else { 0 });
        for ((slopes, means), actions) in self.gradient.rows_mut().zip(output.rows()).zip(actions.rows()) {
            for ((slope, mean), action) in slopes.iter_mut().zip(means).zip(&actions[..count]) {
                *slope += share * (mean.tanh() - action);
            }
        }
        &self.gradient
    }

    /// The gradient in the actor's `output` of the mean of `-log pi` of the first `count` of `actions`.
    pub(super) fn cloning_gradient(&mut self, output: &Matrix, actions: &Matrix, count: usize) -> &Matrix {
        let (width, share) = (actions.features(), 1.0 / count as f32);
        self.gradient.resize(2 * width, output.batch());
        self.gradient.fill(0.0);
        for (element, actions) in actions.rows().enumerate() {
            for (column, action) in actions[..count].iter().enumerate() {
                let spread = output.get(width + element, column).tanh();
                let deviation = log_deviation(spread).exp();
                let noise = (action.clamp(-FULL_ACTION, FULL_ACTION).atanh() - output.get(element, column))
                    / deviation;
                self.gradient.set(element, column, -share * noise / deviation);
                self.gradient.set(
                    width + element,
                    column,
                    share * (1.0 - noise * noise) * REACH * (1.0 - spread * spread),
                );
            }
        }
        &self.gradient
    }
}

fn stack<'a>(top: &Matrix, bottom: &Matrix, into: &'a mut Matrix) -> &'a Matrix {
    into.resize(top.features() + bottom.features(), top.batch());
    into.rows_mut().zip(top.rows().chain(bottom.rows())).for_each(|(into, row)| into.copy_from_slice(row));
    into
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(numbers: &[f32]) -> Matrix {
        let mut matrix = Matrix::zeros(numbers.len(), 1);
        numbers.iter().enumerate().for_each(|(row, number)| matrix.set(row, 0, *number));
        matrix
    }

    fn sampled(output: [f32; 2], noise: f32) -> Gaussian {
        let mut gaussian = Gaussian { offset: column(&[noise]), ..Gaussian::default() };
        gaussian.shape_noise(&column(&output));
        gaussian
    }

    #[test]
    fn the_log_probability_is_the_normal_density_over_the_slope_of_tanh() {
        // With deviation 1 and noise 0.5: -0.125 - 0.918939 - ln(1 - tanh(0.5)^2).
        let gaussian = sampled([0.0, (1.5_f32 / 3.5).atanh()], 0.5);
        assert!((gaussian.actions.get(0, 0) - 0.462_117).abs() < 1e-5);
        assert!((gaussian.log_probability[0] + 0.803_710).abs() < 1e-4);
        assert!(sampled([40.0, 0.0], 0.0).log_probability[0].is_finite());
    }

    #[test]
    fn cloning_pulls_the_mean_towards_the_action_and_fits_the_deviation() {
        // With deviation 1, an action 2 away before the tanh asks for a wider spread: 1 - 2^2 = -3.
        let (spread, mut gaussian) = (1.5_f32 / 3.5, Gaussian::default());
        let gradient =
            gaussian.cloning_gradient(&column(&[-1.0, spread.atanh()]), &column(&[1.0_f32.tanh()]), 1);
        assert!((gradient.get(0, 0) + 2.0).abs() < 1e-4);
        assert!((gradient.get(1, 0) + 3.0 * 3.5 * (1.0 - spread * spread)).abs() < 1e-3);
    }

    #[test]
    fn the_pull_is_the_weight_times_the_distance_from_the_action() {
        let mut gaussian = Gaussian { gradient: column(&[1.0, 7.0]), ..Gaussian::default() };
        let gradient = gaussian.add_pull(&column(&[0.0, 0.0]), &column(&[0.25]), 1, 2.0);
        assert_eq!([gradient.get(0, 0), gradient.get(1, 0)], [0.5, 7.0]);
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (temperature, slope, noise, output) = (0.3, 1.7, -0.8, [0.4, 0.2]);
        let loss = |element: usize, change: f32| {
            let mut output = output;
            output[element] += change;
            let gaussian = sampled(output, noise);
            temperature * gaussian.log_probability[0] - slope * gaussian.actions.get(0, 0)
        };
        let mut gaussian = sampled(output, noise);
        let gradient = gaussian.gradient(&column(&[slope]), temperature);
        for element in 0..2 {
            let difference = (loss(element, 0.005) - loss(element, -0.005)) / 0.01;
            assert!((gradient.get(element, 0) - difference).abs() < 2e-3, "element {element}");
        }
    }
}
