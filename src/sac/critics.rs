use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::SacConfig;
use crate::learner::Estimate;
use crate::nn::{Matrix, Network, math};

/// The twin critics. Each has `choices` rows of values, then perhaps as many of risks.
#[derive(Serialize, Deserialize)]
pub(super) struct Critics {
    networks: [Box<dyn Network>; 2],
    choices: usize,
    bounded: bool,
    pessimistic: bool,
    target_rate: f32,
    #[serde(skip)]
    each: [Matrix; 2],
    #[serde(skip)]
    result: Matrix,
}

/// Values and risks, with a row per choice and a column per sample.
#[derive(Clone, Copy)]
pub(super) struct Outlook<'a> {
    rows: &'a Matrix,
    choices: usize,
}

impl<'a> Outlook<'a> {
    pub(super) fn values(self, choice: usize) -> &'a [f32] {
        self.rows.row(choice)
    }

    /// Empty if the critics estimate no risk.
    pub(super) fn risks(self, choice: usize) -> &'a [f32] {
        if self.rows.features() > self.choices { self.rows.row(self.choices + choice) } else { &[] }
    }
}

impl Critics {
    pub(super) fn new(networks: [Box<dyn Network>; 2], choices: usize, config: &SacConfig) -> Self {
        Self {
            networks,
            choices,
            bounded: config.bounded_values,
            pessimistic: config.pessimistic,
            target_rate: config.target_rate,
            each: Default::default(),
            result: Matrix::default(),
        }
    }

    pub(super) fn networks(&self) -> [&dyn Network; 2] {
        self.networks.each_ref().map(|network| &**network)
    }

    /// What the two target critics expect together.
    pub(super) fn target(&mut self, input: &Matrix) -> Outlook<'_> {
        let linear_rows = self.linear_rows();
        self.side_by_side(input, |network, each| squash(network.forward_target(input), linear_rows, each));
        self.combine();
        Outlook { rows: &self.result, choices: self.choices }
    }

    /// Steps both critics towards `targets` at the discrete actions `taken`, and returns their
    /// mean squared error.
    ///
    /// Squared error on a linear output and cross-entropy on a sigmoid have the same gradient:
    /// the prediction minus the target.
    pub(super) fn fit(
        &mut self,
        input: &Matrix,
        taken: Option<&[f32]>,
        targets: &[Estimate],
        learning_rate: f32,
    ) -> f32 {
        let (linear_rows, share) = (self.linear_rows(), 1.0 / input.batch() as f32);
        let (choices, target_rate) = (self.choices, self.target_rate);
        self.side_by_side(input, |network, each| {
            squash(network.forward(input), linear_rows, each);
            for (row, errors) in each.rows_mut().enumerate() {
                let (is_value, choice) = (row < choices, (row % choices) as f32);
                let (low, high) = if row < linear_rows { (f32::MIN, f32::MAX) } else { (0.0, 1.0) };
                for (error, target) in errors.iter_mut().zip(targets) {
                    *error =
                        share * (*error - if is_value { target.value } else { target.risk }.clamp(low, high));
                }
                for (error, &action) in errors.iter_mut().zip(taken.unwrap_or_default()) {
                    *error *= f32::from(action == choice);
                }
            }
            network.backward(input, each);
            network.step(learning_rate, target_rate);
        });
        let errors = self.each.iter().flat_map(|each| each.rows().take(choices).flatten());
        errors.map(|error| error * error).sum::<f32>() / (2.0 * share)
    }

    /// What the actor climbs, per discrete action, on the input of the last [`fit`](Self::fit):
    /// the value's logit, less `caution` times the risk.
    pub(super) fn objective(&mut self, caution: f32) -> &Matrix {
        for (network, each) in self.networks.iter().zip(&mut self.each) {
            squash(network.output(), self.choices, each);
        }
        self.combine();
        let outlook = Outlook { rows: &self.result, choices: self.choices };
        let objective = &mut self.each[0];
        objective.resize(self.choices, self.result.batch());
        for (choice, row) in objective.rows_mut().enumerate() {
            row.copy_from_slice(outlook.values(choice));
            row.iter_mut()
                .zip(outlook.risks(choice))
                .for_each(|(objective, risk)| *objective -= caution * risk);
        }
        objective
    }

    /// The gradient of that same objective in the continuous action, which is the input rows `action`.
    pub(super) fn slope(&mut self, input: &Matrix, action: Range<usize>, caution: f32) -> &Matrix {
        self.side_by_side(input, |network, each| {
            squash(network.forward(input), 1, each);
            for risk in each.rows_mut().skip(1).flatten() {
                *risk = -0.5 * caution * *risk * (1.0 - *risk);
            }
        });
        let [first, second] = &mut self.each;
        for (first, second) in first.row_mut(0).iter_mut().zip(second.row_mut(0)) {
            *first = if self.pessimistic { f32::from(*first <= *second) } else { 0.5 };
            *second = 1.0 - *first;
        }
        self.side_by_side(input, |network, each| {
            let slope = network.input_gradient(each, action.clone());
            each.clone_from(slope);
        });
        let [first, second] = &mut self.each;
        first.as_mut_slice().iter_mut().zip(second.as_slice()).for_each(|(sum, slope)| *sum += slope);
        first
    }

    /// Runs `work` on each critic with its own matrix, on two threads where that pays.
    fn side_by_side(&mut self, input: &Matrix, work: impl Fn(&mut dyn Network, &mut Matrix) + Sync) {
        let team = self.networks[0].team(input.batch());
        team.for_each(self.networks.iter_mut().zip(&mut self.each), |(network, each)| {
            work(&mut **network, each)
        });
    }

    fn linear_rows(&self) -> usize {
        if self.bounded { 0 } else { self.choices }
    }

    fn combine(&mut self) {
        let [first, second] = &self.each;
        self.result.resize(first.features(), first.batch());
        for (row, both) in self.result.rows_mut().enumerate() {
            let take_lower = self.pessimistic && row < self.choices;
            for ((both, first), second) in both.iter_mut().zip(first.row(row)).zip(second.row(row)) {
                *both = if take_lower { first.min(*second) } else { 0.5 * (first + second) };
            }
        }
    }
}

/// Copies `output`, with a sigmoid on all but its first `linear_rows` rows.
fn squash(output: &Matrix, linear_rows: usize, into: &mut Matrix) {
    into.resize(output.features(), output.batch());
    for (row, numbers) in into.rows_mut().enumerate() {
        numbers.copy_from_slice(output.row(row));
        if row >= linear_rows {
            math::sigmoid(numbers);
        }
    }
}
