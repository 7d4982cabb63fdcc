use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::inverse::InverseModel;
use super::{Builder, Experience, Row};
use crate::env::Spec;
use crate::learner::{Generator, Pace, Ramp};
use crate::nn::{Matrix, NetworkError};

/// The inverse model's steps before the first update, and the updates per step of it after that.
const FIRST_INVERSE_STEPS: usize = 1000;
const INVERSE_EVERY: u64 = 4;

/// What batches are drawn from. The printed method uses the agent's own moves alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplayConfig {
    /// The most states remembered, at least 2. Memory is taken as it fills. Default: 1,000,000.
    pub capacity: usize,
    /// The share of a batch that is demonstrated moves, from 0 to 1. Default: from 0.25 to 0.
    pub demonstrations: Ramp,
    /// The share of a batch that is replayed from a random automaton state, from 0 to 1. Default: 0.1.
    pub other_states: f32,
}

impl Default for ReplayConfig {
    fn default() -> Self {
        Self { capacity: 1_000_000, demonstrations: Ramp { from: 0.25, to: 0.0 }, other_states: 0.1 }
    }
}

/// The rule that fills a batch.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mix {
    demonstrations: Option<(Ramp, InverseModel)>,
    other_states: f32,
    live_states: Vec<usize>,
}

impl Mix {
    /// The agent's moves, as they happened.
    pub(crate) fn real() -> Self {
        Self { demonstrations: None, other_states: 0.0, live_states: Vec::new() }
    }

    /// Also demonstrated moves, and moves replayed from other automaton states.
    pub(crate) fn enriched(
        config: &ReplayConfig,
        spec: &Spec,
        experience: &Experience,
        hidden: &[usize],
        build: &mut Builder<'_>,
    ) -> Result<Self, NetworkError> {
        let (share, ldba) = (config.demonstrations, &experience.ldba);
        let replays_demonstrations = experience.demonstrations.moves() > 0 && share.from + share.to > 0.0;
        let inverse = replays_demonstrations.then(|| InverseModel::new(spec, hidden, build)).transpose()?;
        Ok(Self {
            demonstrations: inverse.map(|inverse| (share, inverse)),
            other_states: config.other_states,
            live_states: (0..ldba.state_count()).filter(|&state| !ldba.is_sink(state)).collect(),
        })
    }

    /// Trains the inverse model, if the update with this number is due to.
    pub(crate) fn learn(
        &mut self,
        update: u64,
        experience: &Experience,
        batch: usize,
        pace: Pace,
        rng: &mut Generator,
    ) {
        let Some((_, inverse)) = &mut self.demonstrations else { return };
        if update == 0 {
            inverse.standardise(experience);
        }
        let steps =
            if update == 0 { FIRST_INVERSE_STEPS } else { update.is_multiple_of(INVERSE_EVERY).into() };
        (0..steps).for_each(|_| inverse.fit(experience, batch, pace.learning_rate, rng));
    }

    /// Draws a row for each column of `actions`, and writes the action taken there.
    pub(crate) fn draw(
        &mut self,
        experience: &Experience,
        progress: f32,
        rng: &mut Generator,
        rows: &mut Vec<Row>,
        actions: &mut Matrix,
    ) {
        rows.clear();
        if let Some((share, inverse)) = &mut self.demonstrations {
            let count = (share.at(progress) * actions.batch() as f32).round() as usize;
            let moves = (0..count).filter_map(|_| experience.demonstrations.sample(rng));
            rows.extend(moves.map(|(id, made)| Row {
                demonstrated: true,
                id,
                automaton_state: made.automaton_state,
            }));
            if !rows.is_empty() {
                inverse.label(rows, experience, actions);
            }
        }
        let own_columns = rows.len()..actions.batch();
        for (column, (id, made)) in own_columns.zip(std::iter::from_fn(|| experience.own.sample(rng))) {
            made.action.iter().enumerate().for_each(|(row, &element)| actions.set(row, column, element));
            rows.push(Row { demonstrated: false, id, automaton_state: made.automaton_state });
        }
        for row in rows {
            if rng.random::<f32>() < self.other_states {
                row.automaton_state = *self.live_states.choose(rng).unwrap_or(&row.automaton_state);
            }
        }
    }
}
