//! Q-learning in a table, for few states and discrete actions.

use rand::RngExt;
use rand::seq::IteratorRandom;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::argmax::argmax;
use crate::learner::{Batch, Cloning, Diagnostics, Generator, Learner, Pace, Ramp};
use crate::nn::Matrix;

/// The settings of a [`Table`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableConfig {
    /// How far an entry moves towards its target, from 1e-6 to 1. Default: from 0.5 to 0.02.
    pub step_size: Ramp,
    /// The chance of a random action, from 0 to 1. Default: from 0.2 to 0.05.
    pub exploration: Ramp,
}

impl Default for TableConfig {
    fn default() -> Self {
        Self { step_size: Ramp { from: 0.5, to: 0.02 }, exploration: Ramp { from: 0.2, to: 0.05 } }
    }
}

/// A value for each action in each observation seen so far. Entries start at zero.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    config: TableConfig,
    actions: usize,
    /// Keyed by the bits of the observation.
    rows: FxHashMap<Vec<u32>, Vec<f32>>,
    progress: f32,
    #[serde(skip)]
    key: Vec<u32>,
    #[serde(skip)]
    values: Vec<f32>,
}

impl Table {
    /// An empty table for this many actions.
    pub fn new(actions: usize, config: TableConfig) -> Self {
        Self {
            config,
            actions,
            rows: FxHashMap::default(),
            progress: 0.0,
            key: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Each observation seen, with its best action and that action's value, in the order of the observations' bits.
    pub fn greedy(&self) -> Vec<(Vec<f32>, usize, f32)> {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_unstable_by_key(|(key, _)| *key);
        let choose = |(key, row): (&Vec<u32>, &Vec<f32>)| {
            (bytemuck::cast_slice(key).to_vec(), argmax(row.iter().copied()), highest(row))
        };
        rows.into_iter().map(choose).collect()
    }

    fn set_key(&mut self, observation: impl Iterator<Item = f32>) {
        self.key.clear();
        // Adding zero turns -0.0 into 0.0, so that the two share a row.
        self.key.extend(observation.map(|number| (number + 0.0).to_bits()));
    }
}

fn highest(row: &[f32]) -> f32 {
    row.iter().copied().fold(f32::MIN, f32::max)
}

impl Learner for Table {
    fn explore(&mut self, observation: &[f32], rng: &mut Generator, action: &mut [f32]) {
        self.set_key(observation.iter().copied());
        let exploit = rng.random::<f32>() >= self.config.exploration.at(self.progress);
        let among_the_best = self.rows.get(&self.key).filter(|_| exploit).and_then(|row| {
            let highest = highest(row);
            (0..self.actions).filter(|&action| row[action] == highest).choose(rng)
        });
        action[0] = among_the_best.unwrap_or_else(|| rng.random_range(0..self.actions)) as f32;
    }

    fn values(&mut self, observations: &Matrix, _: &mut Generator) -> &[f32] {
        self.values.clear();
        for column in 0..observations.batch() {
            self.set_key(observations.rows().map(|row| row[column]));
            self.values.push(self.rows.get(&self.key).map_or(0.0, |row| highest(row)));
        }
        &self.values
    }

    fn update(&mut self, batch: &Batch, pace: Pace, _: &mut Generator) -> Diagnostics {
        self.progress = pace.progress;
        let step_size = self.config.step_size.at(pace.progress);
        let mut squared_error = 0.0;
        for (column, (&target, &action)) in batch.targets.iter().zip(batch.actions.row(0)).enumerate() {
            self.set_key(batch.observations.rows().map(|row| row[column]));
            let row = match self.rows.get_mut(&self.key) {
                Some(row) => row,
                None => self.rows.entry(self.key.clone()).or_insert(vec![0.0; self.actions]),
            };
            let entry = &mut row[action as usize];
            if batch.cloning == Cloning::Only {
                // The entries count the demonstrated actions, so the best is the most frequent.
                *entry += f32::from(column < batch.demonstrated);
                continue;
            }
            squared_error += (target - *entry).powi(2);
            *entry += (step_size * pace.weight(*entry, target)).min(1.0) * (target - *entry);
        }
        Diagnostics { critic_error: squared_error / batch.targets.len() as f32, ..Diagnostics::default() }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn entries_move_by_the_step_size_and_a_state_is_worth_its_best_action() {
        let rng = &mut Generator::seed_from_u64(0);
        let mut actions = Matrix::zeros(1, 3);
        actions.set(0, 0, 1.0);
        let batch = Batch {
            observations: Matrix::zeros(1, 3),
            actions,
            targets: vec![1.0, 0.75, 0.75],
            ..Batch::default()
        };
        let mut table = Table::new(2, TableConfig::default());
        table.update(&batch, Pace { progress: 0.0, learning_rate: 0.0, caution: 0.0 }, rng);

        // Action 1 went halfway to 1 once, and action 0 halfway to 0.75 twice.
        assert_eq!(table.values(&Matrix::zeros(1, 1), rng), [0.5625]);
        assert_eq!(table.greedy(), [(vec![0.0], 0, 0.5625)]);
    }

    #[test]
    fn cloning_counts_the_actions_of_each_observation_apart() {
        let (mut observations, mut actions) = (Matrix::zeros(1, 5), Matrix::zeros(1, 5));
        observations.row_mut(0).copy_from_slice(&[0.0, 0.0, 0.0, 1.0, 0.0]);
        actions.row_mut(0).copy_from_slice(&[1.0, 1.0, 0.0, 0.0, 0.0]);
        let (mut table, pace) =
            (Table::new(2, TableConfig::default()), Pace { progress: 0.0, learning_rate: 0.0, caution: 0.0 });
        table.update(
            &Batch { observations, actions, targets: vec![0.0; 5], demonstrated: 4, cloning: Cloning::Only },
            pace,
            &mut Generator::seed_from_u64(0),
        );
        assert_eq!(table.greedy(), [(vec![0.0], 1, 2.0), (vec![1.0], 0, 1.0)]);
    }
}
