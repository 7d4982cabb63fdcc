//! Learning curves across seeds.

use super::results::{Results, TaskResults};
use crate::experiment::folder::Score;
use crate::experiment::statistics::{Interval, bootstrap, interquartile_mean};
use crate::plot::{Chart, Picture};

/// A band has an interval at every point, and more resamples would not show.
const RESAMPLES: usize = 2_000;
const MAX_POINTS: usize = 100;

/// A chart holds the first arm and at most this many others, so that colours stay distinct.
const MAX_RIVALS: usize = 5;

pub(super) fn charts(results: &Results) -> Vec<Picture> {
    let mut charts = Vec::new();
    for task in &results.tasks {
        let arms: Vec<_> = task.ended.keys().copied().collect();
        let Some((&first, rivals)) = arms.split_first() else { continue };
        let groups = rivals.chunks(MAX_RIVALS).chain(rivals.is_empty().then_some(rivals));
        charts.extend(groups.map(|rivals| chart(results, task, &[&[first], rivals].concat())));
    }
    charts
}

fn chart(results: &Results, task: &TaskResults, arms: &[usize]) -> Picture {
    let mut chart = Chart::new("training steps", "visits per episode").with_title(&task.name);
    for &arm in arms {
        let (label, band) = (&results.arms[arm], band(&results.ended(task, arm)));
        chart = chart
            .with_line(label, band.iter().map(|(step, visits)| [*step, visits.value]))
            .with_band(label, band.iter().map(|(step, visits)| [*step, visits.low, visits.high]));
    }
    if task.is_reference_known { chart.with_reference("reference", task.reference) } else { chart }.draw()
}

/// Runs are evaluated where their own episodes end, so they are compared at evenly spaced steps.
fn band(runs: &[Option<&Score>]) -> Vec<(f64, Interval)> {
    let curves: Vec<&[[f64; 2]]> = runs.iter().map(|run| run.map_or(&[][..], |score| &score.curve)).collect();
    let latest = |end: fn(&[[f64; 2]]) -> Option<&[f64; 2]>| {
        curves.iter().filter_map(|curve| end(curve)).map(|&[step, _]| step).fold(0.0, f64::max)
    };
    let (start, end) = (latest(<[_]>::first), latest(<[_]>::last));
    let points = curves.iter().map(|curve| curve.len()).max().unwrap_or(0).min(MAX_POINTS);
    let point = |number: usize| {
        let step = start + (end - start) * number as f64 / (points - 1).max(1) as f64;
        let visits = curves.iter().map(|curve| value_at(curve, step)).collect();
        (step, bootstrap(&[visits], RESAMPLES, |strata| interquartile_mean(&strata[0])))
    };
    (0..points).map(point).collect()
}

/// A curve is straight between its points and level beyond them. With none, it is 0.
fn value_at(curve: &[[f64; 2]], step: f64) -> f64 {
    let (before, after) = curve.split_at(curve.partition_point(|point| point[0] <= step));
    match (before.last(), after.first()) {
        (Some(&[from, low]), Some(&[to, high])) => low + (high - low) * (step - from) / (to - from),
        (nearest, other) => nearest.or(other).map_or(0.0, |point| point[1]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_evaluated_at_different_steps_meet_at_common_ones() {
        let run = |curve: &[[f64; 2]]| Score {
            visits: 0.0,
            violation_rate: 0.0,
            last_visits: 0.0,
            steps: 0,
            seconds: 0.0,
            curve: curve.to_vec(),
        };
        let (whole, early) =
            (run(&[[10.0, 0.0], [30.0, 6.0], [40.0, 9.0]]), run(&[[20.0, 3.0], [25.0, 6.0]]));
        let band = band(&[Some(&whole), Some(&early), None]);
        let line: Vec<_> = band.iter().map(|(step, visits)| [*step, visits.value]).collect();
        assert_eq!(line, [[20.0, 2.0], [30.0, 4.0], [40.0, 5.0]]);
    }
}
