//! Statistics for a few runs on each of a few tasks, after Agarwal et al., "Deep reinforcement
//! learning at the edge of the statistical precipice" (NeurIPS 2021).
//!
//! A statistic of no scores is NaN.
//!
//! ```
//! use tiloil::experiment::statistics::{RESAMPLES, bootstrap, interquartile_mean};
//!
//! let tasks = [vec![0.0, 0.0, 6.0, 8.0], vec![1.0, 2.0, 4.0, 5.0]];
//! let pooled = bootstrap(&tasks, RESAMPLES, |tasks| interquartile_mean(&tasks.concat()));
//! assert_eq!([pooled.low, pooled.value, pooled.high], [0.75, 3.0, 5.5]);
//! ```

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The resamples behind each interval in a report's tables.
pub const RESAMPLES: usize = 50_000;

/// A statistic with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The statistic of the scores themselves.
    pub value: f64,
    /// Its 2.5th percentile over the resamples.
    pub low: f64,
    /// Its 97.5th percentile.
    pub high: f64,
}

/// The arithmetic mean.
pub fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len() as f64
}

/// The standard deviation, dividing by the number of scores.
pub fn deviation(scores: &[f64]) -> f64 {
    let centre = mean(scores);
    (scores.iter().map(|score| (score - centre).powi(2)).sum::<f64>() / scores.len() as f64).sqrt()
}

/// The mean without the lowest and the highest quarter, each rounded down.
pub fn interquartile_mean(scores: &[f64]) -> f64 {
    let quarter = scores.len() / 4;
    mean(&sorted(scores)[quarter..scores.len() - quarter])
}

/// The chance that a run of one method beats a run of its rival, on a task drawn at random.
///
/// Each side has a list of scores per task. A tie counts one half.
pub fn probability_of_improvement(ours: &[Vec<f64>], rival: &[Vec<f64>]) -> f64 {
    let on_task = |(ours, rival): (&Vec<f64>, &Vec<f64>)| {
        let rival = sorted(rival);
        let half_points = |&score: &f64| {
            rival.partition_point(|&other| other < score) + rival.partition_point(|&other| other <= score)
        };
        ours.iter().map(half_points).sum::<usize>() as f64 / (2 * ours.len() * rival.len()) as f64
    };
    mean(&ours.iter().zip(rival).map(on_task).collect::<Vec<_>>())
}

/// The stratified bootstrap: each resample redraws each stratum's scores from that stratum alone.
///
/// The same scores always give the same interval.
pub fn bootstrap(strata: &[Vec<f64>], resamples: usize, statistic: impl Fn(&[Vec<f64>]) -> f64) -> Interval {
    let (mut random, mut redrawn) = (Xoshiro256PlusPlus::seed_from_u64(0), strata.to_vec());
    let resample = |_| {
        for (redrawn, scores) in redrawn.iter_mut().zip(strata) {
            redrawn.fill_with(|| scores[random.random_range(..scores.len())]);
        }
        statistic(&redrawn)
    };
    let values = sorted(&(0..resamples).map(resample).collect::<Vec<_>>());
    let at = |place: Option<&f64>| place.copied().unwrap_or(f64::NAN);
    let tail = resamples / 40;
    Interval { value: statistic(strata), low: at(values.get(tail)), high: at(values.iter().nth_back(tail)) }
}

fn sorted(scores: &[f64]) -> Vec<f64> {
    let mut sorted = scores.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}
