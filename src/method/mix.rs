use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::inverse::InverseModel;
use super::{Builder, Experience, Reward, Row};
use crate::env::ActionSpace;
use crate::learner::{Generator, Pace};
use crate::nn::{Matrix, NetworkError};
use crate::replay::{Move, Replay};

/// The inverse model's steps before the first update, and the updates per step of it after that.
const FIRST_INVERSE_STEPS: usize = 1000;
const INVERSE_EVERY: u64 = 4;

/// The recent moves are the newest fifth.
const RECENT_DIVISOR: usize = 5;

/// The further draws that are made for one row, in search of a move whose reward is known.
const MORE_ATTEMPTS: usize = 15;

/// What batches are drawn from. Methods other than the default read only `capacity` and `recent`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplayConfig {
    /// The most states remembered, at least 2. Memory is taken as it fills. Default: 1,000,000.
    pub capacity: usize,
    /// The share of a batch that is demonstrated moves while no episode succeeds, from 0 to 1. It
    /// fades with the square of the share that fail. Default: 0.25.
    pub demonstrations: f32,
    /// The actor's [pull](crate::learner::Cloning::Pull) towards the actions of those moves, from 0
    /// to 1,000,000. Default: 0, or 1,000 for a large task.
    pub cloning: Option<f32>,
    /// The share of a batch that is replayed from a random automaton state, from 0 to 1. Default: 0.1.
    pub other_states: f32,
    /// The share of training episodes that begin by following a demonstration to a random point
    /// of it, from 0 to 1. It falls to nothing over the run. Default: 0.5, or 0.3 for a large task.
    pub guided: Option<f32>,
    /// The share of the agent's moves in a batch that come from the newest fifth of its memory,
    /// from 0 to 1. It fades as caution rises. Default: 0.75.
    pub recent: f32,
}

impl Default for ReplayConfig {
    fn default() -> Self {
        Self {
            capacity: 1_000_000,
            demonstrations: 0.25,
            cloning: None,
            other_states: 0.1,
            guided: None,
            recent: 0.75,
        }
    }
}

/// The shares of a batch that a method asks for. See [`ReplayConfig`].
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub(super) demonstrations: f32,
    /// Whether demonstrations give way as episodes succeed, and are replayed from other states too.
    pub(super) fades: bool,
    /// Whether episodes may begin by following a demonstration.
    pub(super) guides: bool,
    pub(super) other_states: f32,
    pub(super) recent: f32,
}

/// The rule that fills a batch.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mix {
    recipe: Recipe,
    inverse: Option<InverseModel>,
    live_states: Vec<usize>,
    #[serde(skip)]
    ids: Vec<u64>,
}

impl Mix {
    pub(crate) fn new(
        recipe: Recipe,
        actions: &ActionSpace,
        experience: &Experience,
        hidden: &[usize],
        build: &mut Builder<'_>,
    ) -> Result<Self, NetworkError> {
        let Experience { ldba, encoder, demonstrations, .. } = experience;
        let needs_actions = demonstrations.moves() > 0 && (recipe.demonstrations > 0.0 || recipe.guides);
        let inverse = needs_actions.then(|| InverseModel::new(encoder.centre.len(), actions, hidden, build));
        Ok(Self {
            recipe,
            inverse: inverse.transpose()?,
            live_states: ldba.live_states().collect(),
            ids: Vec::new(),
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
        let Some(inverse) = &mut self.inverse else { return };
        if update == 0 {
            inverse.standardise(experience);
        }
        let steps =
            if update == 0 { FIRST_INVERSE_STEPS } else { update.is_multiple_of(INVERSE_EVERY).into() };
        (0..steps).for_each(|_| inverse.fit(experience, batch, pace.learning_rate, rng));
    }

    /// The demonstrated states that a new episode is to follow. Not every method has any.
    ///
    /// Replay alone values a demonstrated route at the demonstrator's pace, so a slower route that
    /// the agent has practised would win for good. Starting along the route lets it practise there too.
    pub(crate) fn guide(&self, experience: &Experience, rng: &mut Generator) -> Range<u64> {
        let demonstrations = &experience.demonstrations;
        let last = self.recipe.guides.then(|| demonstrations.sample(rng)).flatten();
        last.map_or(0..0, |(last, _)| {
            let first = (0..=last).rev().take_while(|&id| demonstrations.move_from(id).is_some()).last();
            first.unwrap_or(last) + 1..last + 2
        })
    }

    /// Writes the action that should lead from `state` to the demonstrated state `id`.
    pub(crate) fn follow(&mut self, state: &[f32], id: u64, experience: &Experience, action: &mut [f32]) {
        if let Some(inverse) = &mut self.inverse {
            inverse.label(
                [(state, experience.demonstrations.state(id))].into_iter(),
                &experience.encoder,
                |_, element, guess| action[element] = guess,
            );
        }
    }

    /// Draws a row for each column of `actions`, and writes the action taken there. Demonstrated rows come first.
    ///
    /// `success` is the share of recent episodes that succeed, and `wariness` how far caution has risen.
    /// A target looks up to `reach` moves ahead.
    pub(crate) fn draw(
        &mut self,
        experience: &Experience,
        (reward, reach): (&Reward, usize),
        (success, wariness): (f32, f32),
        rng: &mut Generator,
        rows: &mut Vec<Row>,
        actions: &mut Matrix,
    ) {
        rows.clear();
        let Recipe { demonstrations: share, fades, other_states, recent, .. } = self.recipe;
        if let Some(inverse) = &mut self.inverse {
            // Once the agent succeeds its own moves are better teachers, and never mislabelled.
            let share = if fades { share * (1.0 - success).powi(2) } else { share };
            let count = (share * actions.batch() as f32).round() as usize;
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
        let draws = actions.batch() - first_own;
        let recent = ((1.0 - wariness) * recent * draws as f32) as usize;
        self.ids.clear();
        own.sample_many(recent, own.moves() / RECENT_DIVISOR, reach, rng, &mut self.ids);
        own.sample_many(draws - recent, usize::MAX, reach, rng, &mut self.ids);
        for (column, &id) in (first_own..).zip(&self.ids) {
            let Some((id, made, automaton_state)) = replayable(own, id, reward, rng) else { break };
            made.action.iter().enumerate().for_each(|(row, &element)| actions.set(row, column, element));
            rows.push(Row { demonstrated: false, id, automaton_state });
        }
        for row in &mut rows[if fades { 0 } else { first_own }..] {
            if rng.random::<f32>() < other_states {
                row.automaton_state = *self.live_states.choose(rng).unwrap_or(&row.automaton_state);
            }
        }
    }
}

/// The agent's move `id`, with its id and the automaton state to replay it in.
///
/// CyclER knows a move's reward only once its episode has ended, so another move may have to serve.
fn replayable<'a>(
    own: &'a Replay,
    id: u64,
    reward: &Reward,
    rng: &mut Generator,
) -> Option<(u64, Move<'a>, usize)> {
    let (mut id, mut made) = (id, own.move_from(id)?);
    for _ in 0..MORE_ATTEMPTS {
        if let Some(state) = reward.replay_state(id, made.automaton_state, rng) {
            return Some((id, made, state));
        }
        (id, made) = own.sample(rng)?;
    }
    Some((id, made, made.automaton_state))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::method::Method;
    use crate::method::reward::Signal;
    use crate::method::worked::{experience, network, walk};

    /// A batch of 64 rows, when half of the episodes succeed.
    fn drawn(method: Method) -> Vec<Row> {
        let experience = Experience { demonstrations: walk(&[&[0.0, 1.0]]), ..experience("--") };

        let recipe = method.recipe(&ReplayConfig::default());
        let mut mix = Mix::new(recipe, &ActionSpace::Discrete(2), &experience, &[4], &mut network).unwrap();
        let (reward, mut rows) = (Reward { per_visit: 0.0, signal: Signal::None }, Vec::new());
        let (rng, actions) = (&mut Generator::seed_from_u64(0), &mut Matrix::zeros(1, 64));
        mix.draw(&experience, (&reward, 1), (0.5, 0.0), rng, &mut rows, actions);
        rows
    }

    #[test]
    fn each_method_gets_its_share_of_demonstrated_rows() {
        let demonstrated = |method| drawn(method).iter().filter(|row| row.demonstrated).count();
        assert_eq!([Method::Sqil, Method::Tiloil, Method::Gail].map(demonstrated), [32, 4, 0]);
    }

    #[test]
    fn counterfactual_replay_covers_every_live_state() {
        let states = |method| drawn(method).iter().fold(0, |seen, row| seen | 1 << row.automaton_state);
        assert_eq!([Method::Lcer, Method::Printed].map(states), [0b1111, 0b1]);
    }
}
