use serde::{Deserialize, Serialize};

use crate::argmax::argmax;
use crate::env::ActionSpace;
use crate::nn::{Inference, Weights};

/// What a policy has learned: the part of it that changes during training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rule {
    /// The critic is kept only if the automaton has jumps to choose from.
    Networks { actor: Weights, critic: Option<Weights> },
    /// Rows in the order of their observations' bits.
    Table(Vec<TableRow>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableRow {
    pub(crate) observation: Vec<f32>,
    pub(crate) action: usize,
    pub(crate) value: f32,
}

/// A [`Rule`] with the working memory to apply it without allocating.
#[derive(Clone)]
pub(super) enum Decider {
    Networks { actor: Inference, critic: Option<Box<Inference>> },
    Table(Vec<TableRow>),
}

impl Decider {
    pub(super) fn new(rule: Rule) -> Self {
        match rule {
            Rule::Networks { actor, critic } => Self::Networks {
                actor: Inference::new(&actor),
                critic: critic.map(|critic| Box::new(Inference::new(&critic))),
            },
            Rule::Table(rows) => Self::Table(rows),
        }
    }

    /// Writes the likeliest action, in the learner's units.
    pub(super) fn act(
        &mut self,
        observation: &[f32],
        state_width: usize,
        space: &ActionSpace,
        action: &mut [f32],
    ) {
        match (self, space) {
            (Self::Table(rows), _) => {
                action[0] = look_up(rows, observation, state_width).map_or(0, |row| row.action) as f32
            }
            (Self::Networks { actor, .. }, ActionSpace::Discrete(_)) => {
                action[0] = argmax(actor.forward(observation).iter().copied()) as f32;
            }
            (Self::Networks { actor, .. }, ActionSpace::Continuous(_)) => {
                action
                    .iter_mut()
                    .zip(actor.forward(observation))
                    .for_each(|(element, mean)| *element = mean.tanh());
            }
        }
    }

    /// A number that grows with the value of taking `action`. It uses `observation` up.
    pub(super) fn value(
        &mut self,
        observation: &mut Vec<f32>,
        state_width: usize,
        space: &ActionSpace,
        action: &[f32],
    ) -> f32 {
        match (self, space) {
            (Self::Table(rows), _) => look_up(rows, observation, state_width).map_or(0.0, |row| row.value),
            (Self::Networks { critic: None, .. }, _) => 0.0,
            (Self::Networks { critic: Some(critic), .. }, ActionSpace::Discrete(_)) => {
                critic.forward(observation)[action[0] as usize]
            }
            (Self::Networks { critic: Some(critic), .. }, ActionSpace::Continuous(_)) => {
                observation.extend_from_slice(action);
                critic.forward(observation)[0]
            }
        }
    }
}

/// The row of this observation. A state never seen borrows the nearest one's with the same code.
fn look_up<'a>(rows: &'a [TableRow], observation: &[f32], state_width: usize) -> Option<&'a TableRow> {
    let bits = bytemuck::cast_slice::<f32, u32>;
    if let Ok(place) = rows.binary_search_by(|row| bits(&row.observation).cmp(bits(observation))) {
        return Some(&rows[place]);
    }
    let distance =
        |row: &TableRow| row.observation.iter().zip(observation).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
    let same_code = rows.iter().filter(|row| row.observation[state_width..] == observation[state_width..]);
    same_code.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
