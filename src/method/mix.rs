use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::inverse::InverseModel;
use super::{Builder, Experience, Row};
use crate::env::ActionSpace;
use crate::learner::{Generator, Pace, Ramp};
use crate::nn::{Matrix, NetworkError};

/// The inverse model's steps before the first update, and the updates per step of it after that.
const FIRST_INVERSE_STEPS: usize = 1000;
const INVERSE_EVERY: u64 = 4;

/// The recent moves are the newest fifth.
const RECENT_DIVISOR: usize = 5;

/// What batches are drawn from. Methods other than the default use the agent's own moves alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplayConfig {
    /// The most states remembered, at least 2. Memory is taken as it fills. Default: 1,000,000.
    pub capacity: usize,
    /// The share of a batch that is demonstrated moves while no episode succeeds, from 0 to 1. It
    /// fades with the square of the share that fail. Default: 0.25.
    pub demonstrations: f32,
    /// The share of a batch that is replayed from a random automaton state, from 0 to 1. Default: 0.1.
    pub other_states: f32,
    /// The share of training episodes that begin by following a demonstration to a random point
    /// of it, from 0 to 1. Default: from 0.3 to 0.
    pub guided: Ramp,
    /// The share of the agent's moves in a batch that come from the newest fifth of its memory, from 0 to 1. It fades as caution
    /// rises. Default: 0.75.
    pub recent: f32,
}

impl Default for ReplayConfig {
    fn default() -> Self {
        Self {
            capacity: 1_000_000,
            demonstrations: 0.25,
            other_states: 0.1,
            guided: Ramp { from: 0.3, to: 0.0 },
            recent: 0.75,
        }
    }
}

/// The rule that fills a batch.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mix {
    demonstrations: Option<(f32, InverseModel)>,
    other_states: f32,
    recent: f32,
    live_states: Vec<usize>,
}

impl Mix {
    /// The agent's moves, as they happened.
    pub(super) fn real() -> Self {
        Self { demonstrations: None, other_states: 0.0, recent: 0.0, live_states: Vec::new() }
    }

    /// Also demonstrated moves and moves replayed from other automaton states, and more of the recent ones.
    pub(super) fn enriched(
        config: &ReplayConfig,
        actions: &ActionSpace,
        experience: &Experience,
        hidden: &[usize],
        build: &mut Builder<'_>,
    ) -> Result<Self, NetworkError> {
        let (share, ldba) = (config.demonstrations, &experience.ldba);
        let replays_demonstrations =
            experience.demonstrations.moves() > 0 && share + config.guided.from + config.guided.to > 0.0;
        let inverse = replays_demonstrations
            .then(|| InverseModel::new(experience.encoder.centre.len(), actions, hidden, build))
            .transpose()?;
        Ok(Self {
            demonstrations: inverse.map(|inverse| (share, inverse)),
            other_states: config.other_states,
            recent: config.recent,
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

    /// The demonstrated states that a new episode is to follow. Without an inverse model there are none.
    ///
    /// Replay alone values a demonstrated route at the demonstrator's pace, so a slower route that
    /// the agent has practised would win for good. Starting along the route lets it practise there too.
    pub(crate) fn guide(&self, experience: &Experience, rng: &mut Generator) -> Range<u64> {
        let demonstrations = &experience.demonstrations;
        let last = self.demonstrations.as_ref().and_then(|_| demonstrations.sample(rng));
        last.map_or(0..0, |(last, _)| {
            let first = (0..=last).rev().take_while(|&id| demonstrations.move_from(id).is_some()).last();
            first.unwrap_or(last) + 1..last + 2
        })
    }

    /// Writes the action that should lead from `state` to the demonstrated state `id`.
    pub(crate) fn follow(&mut self, state: &[f32], id: u64, experience: &Experience, action: &mut [f32]) {
        if let Some((_, inverse)) = &mut self.demonstrations {
            inverse.label(
                [(state, experience.demonstrations.state(id))].into_iter(),
                &experience.encoder,
                |_, element, guess| action[element] = guess,
            );
        }
    }

    /// Draws a row for each column of `actions`, and writes the action taken there.
    ///
    /// `success` is the share of recent episodes that succeed, and `wariness` how far caution has risen.
    pub(crate) fn draw(
        &mut self,
        experience: &Experience,
        (success, wariness): (f32, f32),
        rng: &mut Generator,
        rows: &mut Vec<Row>,
        actions: &mut Matrix,
    ) {
        rows.clear();
        if let Some((share, inverse)) = &mut self.demonstrations {
            // Once the agent succeeds its own moves are better teachers, and never mislabelled.
            let count = (*share * (1.0 - success).powi(2) * actions.batch() as f32).round() as usize;
            let moves = (0..count).filter_map(|_| experience.demonstrations.sample(rng));
            rows.extend(moves.map(|(id, made)| Row {
                demonstrated: true,
                id,
                automaton_state: made.automaton_state,
            }));
            if !rows.is_empty() {
                let moves = rows.iter().map(|&row| experience.ends(row));
                inverse.label(moves, &experience.encoder, |column, element, guess| {
                    actions.set(element, column, guess)
                });
            }
        }
        let (own, first_own) = (&experience.own, rows.len());
        // Caution learns from old disasters, so a wary agent draws from all its memory alike.
        let recent_end =
            first_own + ((1.0 - wariness) * self.recent * (actions.batch() - first_own) as f32) as usize;
        for column in first_own..actions.batch() {
            let drawn = if column < recent_end {
                own.sample_newest(own.moves() / RECENT_DIVISOR, rng)
            } else {
                own.sample(rng)
            };
            let Some((id, made)) = drawn else { break };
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
