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
    #[serde(skip)]
    slope: Matrix,
}

impl Critics {
    pub(super) fn new(networks: [Box<dyn Network>; 2], config: &SacConfig) -> Self {
        let SacConfig { bounded_values: bounded, pessimistic, target_rate, .. } = *config;
        Self {
            networks,
            bounded,
            pessimistic,
            target_rate,
            each: Default::default(),
            slope: Matrix::default(),
        }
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
        if self.pessimistic { self.slope_of_lower(input, action) } else { self.slope_in_turns(input, action) }
    }

    /// Each critic takes every second sample. On average that is their mean's slope, at half the cost.
    fn slope_in_turns(&mut self, input: &Matrix, action: Range<usize>) -> &Matrix {
        for (turn, share) in self.each.iter_mut().enumerate() {
            share.resize(input.features(), (turn..input.batch()).step_by(2).len());
            for (all, share) in input.rows().zip(share.rows_mut()) {
                share.iter_mut().zip(all[turn..].chunks(2)).for_each(|(mine, pair)| *mine = pair[0]);
            }
        }
        self.side_by_side(input, |network, each| {
            let batch = network.forward(each).batch();
            each.resize(1, batch);
            each.fill(1.0);
            let slope = network.input_gradient(each, action.clone());
            each.clone_from(slope);
        });
        self.slope.resize(action.len(), input.batch());
        for (turn, share) in self.each.iter().enumerate() {
            for (all, share) in self.slope.rows_mut().zip(share.rows()) {
                share.iter().zip(all[turn..].chunks_mut(2)).for_each(|(mine, pair)| pair[0] = *mine);
            }
        }
        &self.slope
    }

    fn slope_of_lower(&mut self, input: &Matrix, action: Range<usize>) -> &Matrix {
        self.side_by_side(input, |network, each| each.clone_from(network.forward(input)));
        let [first, second] = &mut self.each;
        for (first, second) in first.row_mut(0).iter_mut().zip(second.row_mut(0)) {
            *first = f32::from(*first <= *second);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{Architecture, Engine, Layer, Weights};

    /// The slopes at `actions` for the critics `Q = 2 max(a, 0)` and `Q = 6 max(a, 0)`.
    fn slopes(pessimistic: bool, actions: &[f32]) -> Vec<f32> {
        let networks = [2.0, 6.0].map(|slope| {
            let shape = Architecture { inputs: 1, hidden: vec![1], outputs: 1, layer_norm: false };
            let layers = [1.0, slope].map(|weight| Layer { weight: vec![weight], bias: vec![0.0] });
            Engine::default().build(Weights::from_layers(shape, layers.into()).unwrap()).unwrap()
        });
        let mut critics = Critics::new(networks, &SacConfig { pessimistic, ..SacConfig::default() });
        let mut input = Matrix::zeros(1, actions.len());
        input.row_mut(0).copy_from_slice(actions);
        critics.slope(&input, 0..1).row(0).to_vec()
    }

    #[test]
    fn the_actor_climbs_the_lower_critic_or_each_in_turn() {
        let actions = [1.0, 1.0, -1.0, 1.0, 1.0];
        assert_eq!(slopes(true, &actions), [2.0, 2.0, 0.0, 2.0, 2.0]);
        assert_eq!(slopes(false, &actions), [2.0, 6.0, 0.0, 6.0, 2.0]);
        assert_eq!(slopes(false, &actions[..1]), [2.0]);
    }
}
