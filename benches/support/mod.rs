//! What the speed benchmarks share.

pub mod peak;
pub mod plain_sac;

use std::time::{Duration, Instant};

/// How many times a second `work` runs: the median of 21 stretches of at least 30 ms.
pub fn rate(mut work: impl FnMut()) -> f64 {
    let mut time = |calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| work());
        start.elapsed()
    };
    // Finding the length of a stretch also warms the caches.
    let mut calls = 1;
    while time(calls) < Duration::from_millis(30) {
        calls *= 2;
    }
    let mut times = [(); 21].map(|()| time(calls));
    times.sort();
    f64::from(calls) / times[times.len() / 2].as_secs_f64()
}
