use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::product::{Arrival, Edge};

/// What a critic is taught to expect from a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Our default, with values in [0, 1]. A visit is paid on arrival, and this share of its
    /// value is carried over from the next segment.
    Carry(f32),
    /// The paper's: an accepting state is worth `1 / (1 - gamma)`, whatever is done there.
    Pinned,
    /// `y = R + gamma V'`, with no segments.
    Plain,
    /// The plain target, with `gamma` applied only at accepting visits.
    Eventual,
    /// The plain target of a learner that ignores the formula: it looks past the sink too.
    Blind,
}

/// A target before its unknowns are put in: `y = paid + reward_weight * R + discount * V'`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backup {
    /// What the automaton's step earns by itself.
    pub paid: f32,
    /// The weight of the reward `R` of the move's first state.
    pub reward_weight: f32,
    /// The weight of the value `V'` of its last state.
    pub discount: f32,
}

impl Target {
    /// The target of one step. A time limit plays no part in it, so it bootstraps like any step.
    pub fn backup(self, edge: Edge, gamma: f32) -> Backup {
        let (paid, reward_weight, discount) = match self {
            Self::Carry(carry) => {
                let weight = (1.0 - gamma) * (1.0 - carry);
                match edge.arrival {
                    Arrival::Ordinary => (0.0, weight, gamma),
                    Arrival::Visit => (gamma * (1.0 - carry), weight, gamma * carry),
                    Arrival::Stay => (1.0 - gamma, 0.0, gamma),
                    Arrival::Satisfied => (1.0, 0.0, 0.0),
                    Arrival::Violated => (0.0, weight, 0.0),
                }
            }
            Self::Pinned if edge.from_accepting => (1.0 / (1.0 - gamma), 0.0, 0.0),
            // The pinned value is known, so an arrival need not wait for the critic to learn it.
            Self::Pinned if matches!(edge.arrival, Arrival::Visit | Arrival::Stay) => {
                (gamma / (1.0 - gamma), 1.0, 0.0)
            }
            Self::Blind => (0.0, 1.0, gamma),
            Self::Eventual if edge.arrival == Arrival::Ordinary => (0.0, 1.0, 1.0),
            Self::Pinned | Self::Plain | Self::Eventual => match edge.arrival {
                Arrival::Satisfied => (gamma / (1.0 - gamma), 1.0, 0.0),
                Arrival::Violated => (0.0, 1.0, 0.0),
                _ => (0.0, 1.0, gamma),
            },
        };
        Backup { paid, reward_weight, discount }
    }

    /// The least and the greatest value, for rewards in this range.
    pub fn range(self, gamma: f32, rewards: RangeInclusive<f32>) -> (f32, f32) {
        let scale = if matches!(self, Self::Carry(_)) { 1.0 } else { 1.0 / (1.0 - gamma) };
        (scale * rewards.start(), scale * rewards.end())
    }
}

impl Backup {
    /// This step followed by `next`, under one reward.
    pub fn then(self, next: Self) -> Self {
        Self {
            paid: self.paid + self.discount * next.paid,
            reward_weight: self.reward_weight + self.discount * next.reward_weight,
            discount: self.discount * next.discount,
        }
    }

    /// The target `y`.
    pub fn value(self, reward: f32, next_value: f32) -> f32 {
        self.paid + self.reward_weight * reward + self.discount * next_value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backup(target: Target, from_accepting: bool, arrival: Arrival) -> Backup {
        target.backup(Edge { from: 0, to: 0, from_accepting, arrival }, 0.9)
    }

    #[track_caller]
    fn assert_near(found: f32, expected: f32) {
        assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
    }

    #[test]
    fn the_printed_target_is_pinned_in_accepting_states() {
        let y = |target, from_accepting, reward| {
            backup(target, from_accepting, Arrival::Ordinary).value(reward, 2.0)
        };
        assert_near(y(Target::Pinned, false, 19.0 / 45.0), 20.0 / 9.0);
        assert_near(y(Target::Plain, false, 19.0 / 45.0), 20.0 / 9.0);
        assert_near(y(Target::Pinned, false, 0.8), 2.6);
        assert_near(y(Target::Pinned, true, 0.8), 10.0);
        assert_near(y(Target::Plain, true, 1.0), 2.8);
        assert_near(backup(Target::Pinned, false, Arrival::Visit).value(0.5, 2.0), 0.5 + 0.9 * 10.0);
    }

    #[test]
    fn the_carry_target_pays_on_arrival() {
        // A reward of 0.4 is worth 0.1 * 0.5 * 0.4 = 0.02.
        let y = |arrival| backup(Target::Carry(0.5), false, arrival).value(0.4, 0.6);
        assert_near(y(Arrival::Ordinary), 0.02 + 0.9 * 0.6);
        assert_near(y(Arrival::Visit), 0.02 + 0.9 * (0.5 + 0.5 * 0.6));
        assert_near(y(Arrival::Stay), 0.1 + 0.9 * 0.6);
        assert_near(y(Arrival::Satisfied), 1.0);
        assert_near(y(Arrival::Violated), 0.02);
    }

    #[test]
    fn only_the_blind_target_bootstraps_from_the_sink() {
        for target in [Target::Carry(0.5), Target::Pinned, Target::Plain, Target::Eventual] {
            assert_eq!(backup(target, false, Arrival::Violated).discount, 0.0);
        }
        for (from_accepting, arrival) in [(false, Arrival::Violated), (true, Arrival::Ordinary)] {
            assert_near(backup(Target::Blind, from_accepting, arrival).value(0.8, 2.0), 2.6);
        }
    }

    #[test]
    fn two_steps_compose() {
        let step = backup(Target::Plain, false, Arrival::Ordinary);
        assert_near(step.then(step).value(1.0, 2.0), 1.0 + 0.9 + 0.81 * 2.0);
    }
}
