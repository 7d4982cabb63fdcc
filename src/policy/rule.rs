use serde::{Deserialize, Serialize};

use crate::env::ActionSpace;
use crate::estimate::{Estimate, best};
use crate::nn::{Inference, Weights};

/// What a policy has learned: the part of it that changes during training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rule {
    /// The critic is kept only if the automaton has jumps to choose from.
    Networks { actor: Weights, critic: Option<Critic> },
    /// Rows in the order of their observations' bits.
    Table(Vec<TableRow>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Critic {
    pub(crate) weights: Weights,
    /// Whether its values are logits.
    pub(crate) bounded: bool,
    pub(crate) caution: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableRow {
    pub(crate) observation: Vec<f32>,
    pub(crate) action: usize,
    pub(crate) merit: f32,
}

/// A [`Rule`] with the working memory to apply it without allocating.
#[derive(Clone)]
pub(super) enum Decider {
    Networks { actor: Inference, critic: Option<Box<(Inference, bool, f32)>> },
    Table(Vec<TableRow>),
}

impl Decider {
    pub(super) fn new(rule: Rule) -> Self {
        match rule {
            Rule::Networks { actor, critic } => Self::Networks {
                actor: Inference::new(&actor),
                critic: critic.map(|critic| {
                    Box::new((Inference::new(&critic.weights), critic.bounded, critic.caution))
                }),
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
                action[0] = best(actor.forward(observation).iter().copied()) as f32;
            }
            (Self::Networks { actor, .. }, ActionSpace::Continuous(_)) => {
                action
                    .iter_mut()
                    .zip(actor.forward(observation))
                    .for_each(|(element, mean)| *element = mean.tanh());
            }
        }
    }

    /// The merit of taking `action`. It uses `observation` up.
    pub(super) fn merit(
        &mut self,
        observation: &mut Vec<f32>,
        state_width: usize,
        space: &ActionSpace,
        action: &[f32],
    ) -> f32 {
        let (critic, bounded, caution) = match self {
            Self::Table(rows) => return look_up(rows, observation, state_width).map_or(0.0, |row| row.merit),
            Self::Networks { critic: None, .. } => return 0.0,
            Self::Networks { critic: Some(critic), .. } => &mut **critic,
        };
        let (choice, choices) = match space {
            ActionSpace::Discrete(count) => (action[0] as usize, *count),
            ActionSpace::Continuous(_) => {
                observation.extend_from_slice(action);
                (0, 1)
            }
        };
        let output = critic.forward(observation);
        let sigmoid = |logit: f32| 1.0 / (1.0 + (-logit).exp());
        let value = if *bounded { sigmoid(output[choice]) } else { output[choice] };
        Estimate { value, risk: output.get(choices + choice).copied().map_or(0.0, sigmoid) }.merit(*caution)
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
