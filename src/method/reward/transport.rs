use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use crate::method::Experience;
use crate::policy::Encoder;

/// The constants of the reward `A exp(-B T cost / sqrt(dim))`.
const HEIGHT: f32 = 5.0;
const SHARPNESS: f32 = 5.0;

/// PWIL's reward: each step takes its share of the nearest demonstrated states that are left.
///
/// Masses are whole numbers, so that rounding cannot empty the pool early: an atom holds a unit for
/// each step of an episode, and a step takes a unit for each atom.
#[derive(Serialize, Deserialize)]
pub(crate) struct Transport {
    scaling: Encoder,
    /// The demonstrated states, standardised, one after another.
    atoms: Vec<f32>,
    masses: Vec<u64>,
    horizon: u64,
    /// The id that the next move has if it belongs to the same episode.
    next_id: Option<u64>,
    rewards: Ledger<f32>,
}

impl Transport {
    /// The reward of a step that lands on demonstrated states.
    pub(super) const GREATEST: f32 = HEIGHT;

    pub(crate) fn new(Experience { demonstrations, encoder, .. }: &Experience, horizon: usize) -> Self {
        let states = || demonstrations.ids().map(|id| demonstrations.state(id));
        let mut scaling = encoder.clone();
        scaling.standardise(&[states().collect()], 1.0);
        Self {
            atoms: states().flat_map(|state| scaling.scale(state)).collect(),
            scaling,
            masses: vec![0; states().count()],
            horizon: horizon as u64,
            next_id: None,
            rewards: Ledger::default(),
        }
    }

    pub(super) fn record(&mut self, id: u64, Experience { own, .. }: &Experience) {
        if self.next_id.replace(id + 1) != Some(id) {
            self.masses.fill(self.horizon);
        }
        let (state, sharpness) = (own.state(id), SHARPNESS * self.horizon as f32);
        let reward = HEIGHT * (-sharpness * self.take(state) / (state.len() as f32).sqrt()).exp();
        self.rewards.forget_before(own.ids().start);
        *self.rewards.entry(id) = reward;
    }

    pub(super) fn paid(&self, id: u64) -> f32 {
        self.rewards.get(id).copied().unwrap_or_default()
    }

    /// Takes one step's mass from the atoms nearest to `state`, and returns mass times distance.
    fn take(&mut self, state: &[f32]) -> f32 {
        let state: Vec<_> = self.scaling.scale(state).collect();
        let square = |atom: &[f32]| atom.iter().zip(&state).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
        let left = self.atoms.chunks(state.len()).enumerate().filter(|(atom, _)| self.masses[*atom] > 0);
        // Numbers that are not negative sort as their bits do.
        let mut nearest: BinaryHeap<_> =
            left.map(|(atom, place)| Reverse((square(place).to_bits(), atom))).collect();

        let (mut wanted, mut cost) = (self.masses.len() as u64, 0.0);
        while let Some(Reverse((square, atom))) = nearest.pop().filter(|_| wanted > 0) {
            let taken = wanted.min(self.masses[atom]);
            (wanted, self.masses[atom]) = (wanted - taken, self.masses[atom] - taken);
            cost += taken as f32 * f32::from_bits(square).sqrt();
        }
        cost / (self.masses.len() as u64 * self.horizon) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::worked::{assert_all_near, experience, walk};

    #[test]
    fn three_steps_use_up_two_atoms_and_a_new_episode_restores_them() {
        let mut experience = experience("");
        experience.demonstrations = walk(&[&[0.0, 4.0]]);
        experience.own = walk(&[&[0.0, 0.0, 3.0, 9.0], &[0.0, 9.0]]);
        let mut transport = Transport::new(&experience, 3);
        let rewards = [0, 1, 2, 4].map(|id| {
            transport.record(id, &experience);
            transport.paid(id)
        });
        // The costs are 0, 1/3, 1/6 and 0.
        assert_all_near(rewards, [5.0, 0.033_690, 0.410_425, 5.0]);
    }
}
