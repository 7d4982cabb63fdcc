use serde::{Deserialize, Serialize};

use crate::discriminator::Discriminator;
use crate::learner::Generator;
use crate::method::{Experience, Row};
use crate::nn::{Matrix, math};

/// The reward `tanh f(s)`, from one discriminator of demonstrated states against the agent's.
///
/// It knows no stages: every state is shown to it in automaton state 0.
#[derive(Serialize, Deserialize)]
pub(crate) struct Imitation {
    discriminator: Discriminator,
    #[serde(skip)]
    rows: Vec<Row>,
    #[serde(skip)]
    inputs: Matrix,
}

impl Imitation {
    pub(crate) fn new(discriminator: Discriminator) -> Self {
        Self { discriminator, rows: Vec::new(), inputs: Matrix::default() }
    }

    pub(super) fn learn(
        &mut self,
        experience: &Experience,
        batch: usize,
        learning_rate: f32,
        rng: &mut Generator,
    ) {
        if experience.demonstrations.moves() == 0 {
            return;
        }
        self.rows.clear();
        for (demonstrated, replay) in [(true, &experience.demonstrations), (false, &experience.own)] {
            let moves = (0..batch.div_ceil(2)).filter_map(|_| replay.sample(rng));
            self.rows.extend(moves.map(|(id, _)| Row { demonstrated, id, automaton_state: 0 }));
        }
        experience.observe(&self.rows, &mut self.inputs);
        self.discriminator.fit(&self.inputs, learning_rate);
    }

    pub(super) fn evaluate(&mut self, rows: &[Row], experience: &Experience, rewards: &mut [f32]) {
        if experience.demonstrations.moves() == 0 {
            return;
        }
        self.rows.clear();
        self.rows.extend(rows.iter().map(|&row| Row { automaton_state: 0, ..row }));
        experience.observe(&self.rows, &mut self.inputs);
        rewards.copy_from_slice(self.discriminator.logits(&self.inputs));
        math::tanh(rewards);
    }
}
