use rand::{RngExt, SeedableRng};
use tiloil::experiment::statistics::*;

fn x() -> [Vec<f64>; 2] {
    [vec![0.0, 0.0, 0.6, 0.8], vec![0.1, 0.2, 0.4, 0.5]]
}

fn pooled(strata: &[Vec<f64>]) -> f64 {
    interquartile_mean(&strata.concat())
}

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
}

#[test]
fn the_mean_and_the_interquartile_mean_of_eight_scores() {
    assert_near([mean(&x().concat()), pooled(&x())], [0.325, 0.3]);
    assert_near(
        [interquartile_mean(&[9.0, 0.0, 0.0]), interquartile_mean(&[9.0, 1.0, 2.0, 0.0, 6.0])],
        [3.0; 2],
    );
}

#[test]
fn the_interquartile_mean_hides_two_failures_in_ten() {
    let scores = [3.0, 3.0, 0.0, 3.0, 3.0, 3.0, 3.0, 0.0, 3.0, 3.0];
    assert_near([mean(&scores), deviation(&scores), interquartile_mean(&scores)], [2.4, 1.2, 3.0]);
}

#[test]
fn the_bootstrap_keeps_to_its_strata_and_agrees_with_all_resamples() {
    let Interval { value, low, high } = bootstrap(&x(), RESAMPLES, pooled);
    assert_near([low, value, high], [0.075, 0.3, 0.55]);

    let scores = x();
    let resample = |code: usize| (0..8).map(|draw| scores[draw / 4][(code >> (2 * draw)) & 3]).collect();
    let mut all: Vec<_> = (0..1 << 16).map(|code| pooled(&[resample(code)])).collect();
    all.sort_by(f64::total_cmp);
    assert_near([all[all.len() / 40], all[all.len() * 39 / 40]], [low, high]);

    let mixed = bootstrap(&[x().concat()], RESAMPLES, pooled);
    assert_near([mixed.low, mixed.high], [0.05, 0.575]);
}

#[test]
fn the_probability_of_improvement_counts_ties_as_half() {
    let y = [vec![0.0, 0.0, 0.8, 0.9], vec![0.1, 0.2, 0.3, 0.5]];
    assert_near([probability_of_improvement(&x(), &y)], [15.0 / 32.0]);
}

#[test]
fn the_probability_of_improvement_is_the_share_of_all_pairs() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    for size in 0..100 {
        let mut draw = |runs| (0..runs).map(|_| f64::from(random.random_range(0..4))).collect::<Vec<_>>();
        let (ours, rival) = (draw(1 + size % 10), draw(1 + size / 10));
        let points = |a: f64| rival.iter().map(move |&b| if a == b { 0.5 } else { f64::from(a > b) });
        let share = mean(&ours.iter().copied().flat_map(points).collect::<Vec<_>>());
        assert_near([probability_of_improvement(&[ours], &[rival])], [share]);
    }
}

#[test]
fn no_scores_give_no_number() {
    let empty = bootstrap(&[vec![]], 10, pooled);
    let unsampled = bootstrap(&x(), 0, pooled);
    let numbers =
        [deviation(&[]), empty.value, empty.low, unsampled.high, probability_of_improvement(&[], &[])];
    assert!(numbers.iter().all(|number| number.is_nan()));
}
