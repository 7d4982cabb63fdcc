use serde::{Deserialize, Serialize};

use super::{Builder, Experience};
use crate::argmax::argmax;
use crate::env::ActionSpace;
use crate::learner::Generator;
use crate::nn::{Matrix, Network, NetworkError};
use crate::policy::Encoder;
use crate::softmax::Softmax;

/// Guesses the action behind a demonstrated move, having seen the agent's own: `(s, s' - s) -> a`.
#[derive(Serialize, Deserialize)]
pub(super) struct InverseModel {
    network: Box<dyn Network>,
    discrete: bool,
    /// What brings each element of `s' - s` to a size near 1.
    change_gain: Vec<f32>,
    #[serde(skip)]
    ids: Vec<u64>,
    #[serde(skip)]
    inputs: Matrix,
    #[serde(skip)]
    gradient: Matrix,
    #[serde(skip)]
    softmax: Softmax,
}

impl InverseModel {
    pub(super) fn new(
        state_width: usize,
        actions: &ActionSpace,
        hidden: &[usize],
        build: &mut Builder<'_>,
    ) -> Result<Self, NetworkError> {
        let (discrete, outputs) = match actions {
            ActionSpace::Continuous(bounds) => (false, bounds.len()),
            ActionSpace::Discrete(count) => (true, *count),
        };
        let network = build(2 * state_width, hidden, outputs)?;
        let (ids, inputs, gradient, softmax) = Default::default();
        Ok(Self { network, discrete, change_gain: vec![1.0; state_width], ids, inputs, gradient, softmax })
    }

    /// Fits the scale of changes to the agent's moves so far and to the demonstrated ones.
    pub(super) fn standardise(&mut self, experience: &Experience) {
        for (gain, size) in self.change_gain.iter_mut().zip(experience.mean_square_changes()) {
            *gain = if size > 0.0 { size.sqrt().recip() as f32 } else { 0.0 };
        }
    }

    /// One step on `batch` of the agent's moves: by squared error, or cross-entropy for discrete actions.
    pub(super) fn fit(
        &mut self,
        experience: &Experience,
        batch: usize,
        learning_rate: f32,
        rng: &mut Generator,
    ) {
        let mut ids = std::mem::take(&mut self.ids);
        ids.clear();
        experience.own.sample_many(batch, usize::MAX, 1, rng, &mut ids);
        let moves = ids.iter().map(|&id| (experience.own.state(id), experience.own.state(id + 1)));
        self.describe(moves, &experience.encoder);

        let output = self.network.forward(&self.inputs);
        if self.discrete {
            self.softmax.set(output);
        }
        self.gradient.clone_from(if self.discrete { &self.softmax.probability } else { output });
        for (column, made) in ids.iter().filter_map(|&id| experience.own.move_from(id)).enumerate() {
            for (row, errors) in self.gradient.rows_mut().enumerate() {
                let truth =
                    if self.discrete { f32::from(made.action[0] == row as f32) } else { made.action[row] };
                errors[column] = (errors[column] - truth) / batch as f32;
            }
        }
        self.network.backward(&self.inputs, &self.gradient);
        self.network.step(learning_rate, 0.0);
        self.ids = ids;
    }

    /// Calls `write(place, element, number)` with the likeliest action of each of `moves`.
    pub(super) fn label<'a>(
        &mut self,
        moves: impl Moves<'a>,
        encoder: &Encoder,
        mut write: impl FnMut(usize, usize, f32),
    ) {
        self.describe(moves, encoder);
        let output = self.network.forward(&self.inputs);
        for place in 0..output.batch() {
            let guesses = output.rows().map(|row| row[place]);
            if self.discrete {
                write(place, 0, argmax(guesses) as f32);
            } else {
                guesses
                    .enumerate()
                    .for_each(|(element, guess)| write(place, element, guess.clamp(-1.0, 1.0)));
            }
        }
    }

    fn describe<'a>(&mut self, moves: impl Moves<'a>, encoder: &Encoder) {
        self.inputs.resize(2 * self.change_gain.len(), moves.len());
        for (column, (from, to)) in moves.enumerate() {
            let changes =
                from.iter().zip(to).zip(&self.change_gain).map(|((from, to), gain)| (to - from) * gain);
            let numbers = encoder.scale(from).chain(changes);
            numbers.enumerate().for_each(|(feature, number)| self.inputs.set(feature, column, number));
        }
    }
}

/// Moves, each as the states at its two ends.
pub(super) trait Moves<'a>: ExactSizeIterator<Item = (&'a [f32], &'a [f32])> {}

impl<'a, I: ExactSizeIterator<Item = (&'a [f32], &'a [f32])>> Moves<'a> for I {}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::ldba::Label;
    use crate::method::worked::{experience, network};

    use crate::replay::{Move, Replay};

    #[test]
    fn a_move_of_flatworld_is_labelled_with_its_action() {
        let (rng, mut experience) = (&mut Generator::seed_from_u64(0), experience(""));
        experience.own = Replay::new(2, 2, 4000);
        experience.demonstrations = Replay::new(2, 0, 0);
        experience.encoder = Encoder::new(2, &experience.ldba, true);
        for _ in 0..2000 {
            let [x, y, right, up] = [2.0, 2.0, 1.0, 1.0].map(|reach| rng.random_range(-reach..reach));
            let made = Move {
                automaton_state: 0,
                action: &[right, up],
                next_label: Label::default(),
                terminated: false,
            };
            experience.own.start_episode(&[x, y]);
            experience.own.push(made, &[x + 0.4 * right, y + 0.4 * up]);
        }

        let mut model =
            InverseModel::new(2, &ActionSpace::Continuous(vec![-1.0..=1.0; 2]), &[64, 64], &mut network)
                .unwrap();
        model.standardise(&experience);
        (0..1000).for_each(|_| model.fit(&experience, 64, 3e-3, rng));

        let (moves, mut action) = ([(&[-1.0, -1.0][..], &[-0.8, -0.68][..])], [0.0; 2]);
        model.label(moves.into_iter(), &experience.encoder, |_, element, guess| action[element] = guess);
        assert!((action[0] - 0.5).abs() < 0.05 && (action[1] - 0.8).abs() < 0.05, "{action:?}");
    }
}
