//! Adam's constants (Kingma and Ba, 2015), which both engines share. They are PyTorch's defaults.

pub(super) const FIRST_DECAY: f32 = 0.9;
pub(super) const SECOND_DECAY: f32 = 0.999;
pub(super) const EPSILON: f32 = 1e-8;

/// One Adam step, `weight -= rate * first / (sqrt(second) + epsilon)`, and the soft update after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Update {
    pub rate: f32,
    pub epsilon: f32,
    pub target_rate: f32,
}

impl Update {
    /// Folds the bias corrections of step number `step`, counted from 1, into the rate and epsilon.
    pub fn new(step: u64, learning_rate: f32, target_rate: f32) -> Self {
        let correction = |decay: f32| 1.0 - f64::from(decay).powf(step as f64);
        let (first, second) = (correction(FIRST_DECAY) as f32, correction(SECOND_DECAY).sqrt() as f32);
        Self { rate: learning_rate * second / first, epsilon: EPSILON * second, target_rate }
    }
}
