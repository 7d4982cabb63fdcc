use rand::SeedableRng;
use rand_xoshiro::SplitMix64;

use super::ProductMdp;
use crate::env::{Moment, SimulationError};

const EPISODES: u64 = 8;
const MOST_STEPS: usize = 100;

impl ProductMdp {
    /// Whether the same actions lead to different states in a few episodes, as they do with
    /// random starts or noisy dynamics.
    pub(crate) fn episodes_vary(&mut self, seed: u64) -> Result<bool, SimulationError> {
        let first = self.wander(seed, 0)?;
        for episode in 1..EPISODES {
            if self.wander(seed, episode)? != first {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The states under random actions that are the same in every episode.
    fn wander(&mut self, seed: u64, episode: u64) -> Result<Vec<f32>, SimulationError> {
        self.reset(seed, Moment::start("trial", episode), self.spec().episode_steps.min(MOST_STEPS))?;
        let (mut rng, mut states) = (SplitMix64::seed_from_u64(seed), self.state().to_vec());
        let mut action = vec![0.0; self.spec().actions.width()];
        loop {
            self.spec().actions.sample(&mut rng, &mut action);
            self.spec().actions.rescale(&mut action);
            let transition = self.step(&action)?;
            states.extend_from_slice(self.state());
            if transition.is_last {
                return Ok(states);
            }
        }
    }
}
