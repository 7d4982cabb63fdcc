/// The place of the largest score, and of the first such if several tie.
pub(crate) fn argmax(scores: impl IntoIterator<Item = f32>) -> usize {
    let larger = |best: (usize, f32), other: (usize, f32)| if other.1 > best.1 { other } else { best };
    scores.into_iter().enumerate().reduce(larger).map_or(0, |(place, _)| place)
}
