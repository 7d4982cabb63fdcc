/// What a critic expects from a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Estimate {
    /// The discounted progress on the task.
    pub value: f32,
    /// The chance of violating the formula, under a milder discount.
    pub risk: f32,
}

impl Estimate {
    /// The number by which options are compared: `value * exp(-caution * risk)`.
    pub fn merit(self, caution: f32) -> f32 {
        self.value * (-caution * self.risk).exp()
    }
}

/// The place of the largest score, and of the first such if several tie.
pub(crate) fn best(scores: impl IntoIterator<Item = f32>) -> usize {
    let larger = |best: (usize, f32), other: (usize, f32)| if other.1 > best.1 { other } else { best };
    scores.into_iter().enumerate().reduce(larger).map_or(0, |(place, _)| place)
}
