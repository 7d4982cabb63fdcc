use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::SacConfig;
use crate::learner::Pace;
use crate::nn::{Matrix, Network, math};

/// The twin critics. Each has a row of output per discrete action, or one for a continuous action.
#[derive(Serialize, Deserialize)]
pub(super) struct Critics {
    networks: [Box<dyn Network>; 2],
    bounded: bool,
    pessimistic: bool,
    target_rate: f32,
    #[serde(skip)]
    each: [Matrix; 2],
}

impl Critics {
    pub(super) fn new(networks: [Box<dyn Network>; 2], config: &SacConfig) -> Self {
        let SacConfig { bounded_values: bounded, pessimistic, target_rate, .. } = *config;
        Self { networks, bounded, pessimistic, target_rate, each: Default::default() }
    }

    pub(super) fn networks(&self) -> [&dyn Network; 2] {
        self.networks.each_ref().map(|network| &**network)
    }

    /// The values that the two target critics expect together.
    pub(super) fn target(&mut self, input: &Matrix) -> &Matrix {
        let bounded = self.bounded;
        self.side_by_side(input, |network, each| to_values(network.forward_target(input), bounded, each));
        self.combine()
    }

    /// Steps both critics towards `targets` at the discrete actions `taken`, and returns their
    /// mean squared error.
    ///
    /// Squared error on a linear output and cross-entropy on a sigmoid have the same gradient:
    /// the prediction minus the target.
    pub(super) fn fit(&mut self, input: &Matrix, taken: Option<&[f32]>, targets: &[f32], pace: Pace) -> f32 {
        let (bounded, target_rate, share) = (self.bounded, self.target_rate, 1.0 / input.batch() as f32);
        let (low, high) = if bounded { (0.0, 1.0) } else { (f32::MIN, f32::MAX) };
        self.side_by_side(input, |network, each| {
            to_values(network.forward(input), bounded, each);
            for (choice, values) in each.rows_mut().enumerate() {
                for (value, target) in values.iter_mut().zip(targets) {
                    let target = target.clamp(low, high);
                    *value = share * pace.weight(*value, target) * (*value - target);
                }
                for (error, &action) in values.iter_mut().zip(taken.unwrap_or_default()) {
                    *error *= f32::from(action == choice as f32);
                }
            }
            network.backward(input, each);
            network.step(pace.learning_rate, target_rate);
        });
        let squares = |errors: &[f32]| errors.iter().map(|error| error * error).sum::<f32>();
        self.each.iter().flat_map(Matrix::rows).map(squares).sum::<f32>() / (2.0 * share)
    }

    /// What the actor climbs, per discrete action, on the input of the last [`fit`](Self::fit):
    /// the output before any sigmoid, which keeps a slope where values are near 0 or 1.
    pub(super) fn objective(&mut self) -> &Matrix {
        for (network, each) in self.networks.iter().zip(&mut self.each) {
            each.clone_from(network.output());
        }
        self.combine()
    }

    /// The gradient of that same objective in the continuous action, which is the input rows `action`.
    pub(super) fn slope(&mut self, input: &Matrix, action: Range<usize>) -> &Matrix {
        self.side_by_side(input, |network, each| each.clone_from(network.forward(input)));
        let [first, second] = &mut self.each;
        for (first, second) in first.row_mut(0).iter_mut().zip(second.row_mut(0)) {
            *first = if self.pessimistic { f32::from(*first <= *second) } else { 0.5 };
            *second = 1.0 - *first;
        }
        self.side_by_side(input, |network, each| {
            let slope = network.input_gradient(each, action.clone());
            each.clone_from(slope);
        });
        self.merge(|first, second| first + second)
    }

    /// Runs `work` on each critic with its own matrix, on two threads where that pays.
    fn side_by_side(&mut self, input: &Matrix, work: impl Fn(&mut dyn Network, &mut Matrix) + Sync) {
        let team = self.networks[0].team(input.batch());
        team.for_each(self.networks.iter_mut().zip(&mut self.each), |(network, each)| {
            work(&mut **network, each)
        });
    }

    fn combine(&mut self) -> &Matrix {
        if self.pessimistic {
            self.merge(f32::min)
        } else {
            self.merge(|first, second| 0.5 * (first + second))
        }
    }

    fn merge(&mut self, both: impl Fn(f32, f32) -> f32) -> &Matrix {
        let [first, second] = &mut self.each;
        first
            .as_mut_slice()
            .iter_mut()
            .zip(second.as_slice())
            .for_each(|(first, second)| *first = both(*first, *second));
        first
    }
}

fn to_values(output: &Matrix, bounded: bool, values: &mut Matrix) {
    values.clone_from(output);
    if bounded {
        values.rows_mut().for_each(math::sigmoid);
    }
}
