use rand::RngExt;

use crate::env::ActionSpace;
use crate::learner::Generator;

/// The chance per step that a detour starts, and the most steps that one lasts.
const START_CHANCE: f32 = 0.1;
const MOST_STEPS: usize = 8;

/// Exploration by holding one random action for a few steps.
///
/// The policy's own noise is drawn afresh each step and mostly cancels, so it rarely finds a zone
/// that lies several steps off the beaten path.
#[derive(Default)]
pub(super) struct Detours {
    action: Vec<f32>,
    steps_left: usize,
}

impl Detours {
    /// The action to take instead of the policy's, if a detour is under way or starts now.
    pub(super) fn next(&mut self, space: &ActionSpace, rng: &mut Generator) -> Option<&[f32]> {
        if self.steps_left == 0 && rng.random::<f32>() < START_CHANCE {
            self.action.resize(space.width(), 0.0);
            space.sample(rng, &mut self.action);
            self.steps_left = rng.random_range(1..=MOST_STEPS);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(&self.action)
    }
}
