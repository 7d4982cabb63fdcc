use serde::{Deserialize, Serialize};

/// The weight of entropy, learned in log space by Adam.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Temperature {
    log: f32,
    mean: f32,
    square: f32,
    steps: i32,
}

impl Temperature {
    pub(super) fn new(value: f32) -> Self {
        Self { log: value.ln(), mean: 0.0, square: 0.0, steps: 0 }
    }

    pub(super) fn value(&self) -> f32 {
        self.log.exp()
    }

    /// Cools when the policy has more entropy than wanted, and warms when it has less.
    pub(super) fn step(&mut self, excess_entropy: f32, learning_rate: f32) {
        // The bias corrections are 1 long before this, and their powers would turn denormal.
        self.steps = (self.steps + 1).min(20_000);
        self.mean += 0.1 * (excess_entropy - self.mean);
        self.square += 0.001 * (excess_entropy * excess_entropy - self.square);
        let mean = self.mean / (1.0 - 0.9_f32.powi(self.steps));
        let square = self.square / (1.0 - 0.999_f32.powi(self.steps));
        // An entropy that cannot be reached must not drive the temperature out of reach too.
        self.log = (self.log - learning_rate * mean / (square.sqrt() + 1e-8)).clamp(-14.0, 5.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_step_moves_the_logarithm_by_the_learning_rate() {
        for (excess, expected) in [(3.0, (-0.1_f32).exp()), (-0.5, 0.1_f32.exp())] {
            let mut temperature = Temperature::new(1.0);
            temperature.step(excess, 0.1);
            assert!((temperature.value() - expected).abs() < 1e-4);
        }
    }
}
