//! A classifier that tells states on the way to success from the others.

use serde::{Deserialize, Serialize};

use crate::nn::{Matrix, Network, math};

/// A network with one output, the logit of being a positive example, trained by cross-entropy.
#[derive(Serialize, Deserialize)]
pub struct Discriminator {
    network: Box<dyn Network>,
    #[serde(skip)]
    gradient: Matrix,
}

impl Discriminator {
    /// Wraps a network that has one output.
    pub fn new(network: Box<dyn Network>) -> Self {
        Self { network, gradient: Matrix::default() }
    }

    /// The logit of each column of `inputs`.
    pub fn logits(&mut self, inputs: &Matrix) -> &[f32] {
        self.network.forward(inputs).row(0)
    }

    /// One step on `examples`, whose first half of columns are positive and the rest negative.
    pub fn fit(&mut self, examples: &Matrix, learning_rate: f32) {
        self.gradient.clone_from(self.network.forward(examples));
        loss_gradient(self.gradient.row_mut(0));
        self.network.backward(examples, &self.gradient);
        self.network.step(learning_rate, 0.0);
    }
}

/// Replaces logits, positives first, by the gradient of their mean cross-entropy.
fn loss_gradient(logits: &mut [f32]) {
    let count = logits.len();
    math::sigmoid(logits);
    for (place, chance) in logits.iter_mut().enumerate() {
        *chance = (*chance - f32::from(place < count / 2)) / count as f32;
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::learner::Generator;
    use crate::nn::{Architecture, Engine, Weights};

    #[test]
    fn the_gradient_is_the_predicted_chance_minus_the_class() {
        let mut logits = [2.0, 0.0, -1.0, 0.0];
        loss_gradient(&mut logits);
        for (found, expected) in logits.into_iter().zip([-0.029_801, -0.125, 0.067_235, 0.125]) {
            assert!((found - expected).abs() < 1e-6, "{logits:?}");
        }
    }

    #[test]
    fn a_state_three_times_as_frequent_among_positives_gets_the_logit_ln_3() {
        let architecture = Architecture { inputs: 1, hidden: vec![8], outputs: 1, layer_norm: false };
        let weights = Weights::random(architecture, &mut Generator::seed_from_u64(0));
        let mut discriminator = Discriminator::new(Engine::default().build(weights).unwrap());
        let mut examples = Matrix::zeros(1, 8);
        examples.row_mut(0).copy_from_slice(&[1.0, 1.0, 1.0, -1.0, 1.0, -1.0, -1.0, -1.0]);
        (0..500).for_each(|_| discriminator.fit(&examples, 0.01));
        assert!((discriminator.logits(&examples)[0] - 3.0_f32.ln()).abs() < 0.01);
    }
}
