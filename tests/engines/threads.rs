//! Threads change the speed and nothing else.

use std::sync::Mutex;

use tiloil::nn::{Engine, Team, Weights};

use crate::support::*;

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let weights = Weights::random(architecture(21, &[150, 131], 13, true), &mut rng(0));
    let run = |threads| {
        let mut network = Engine { threads, ..Engine::default() }.build(weights.clone()).unwrap();
        assert_eq!((network.team(300), network.team(3)), (Team::new(threads), Team::ALONE));
        (0..20).for_each(|seed| train(&mut *network, 21, 300, seed));
        let input_gradient = network.input_gradient(&normal(13, 300, 0), 2..9).clone();
        let target = network.forward_target(&normal(21, 300, 1)).clone();
        (network.weights(), network.gradient(), input_gradient, target)
    };
    let alone = run(1);
    for threads in [2, 3, 16] {
        assert!(run(threads) == alone, "{threads} threads");
    }
}

#[test]
fn nested_jobs_each_run_once() {
    for threads in [1, 2, 8] {
        let (team, done) = (Team::new(threads), Mutex::new(Vec::new()));
        team.for_each(0..3, |outer| {
            team.for_each(0..50, |inner| done.lock().unwrap().push(50 * outer + inner))
        });
        let mut done = done.into_inner().unwrap();
        done.sort_unstable();
        assert_eq!(done, (0..150).collect::<Vec<_>>());
    }
}

#[test]
#[should_panic = "job 1 failed"]
fn a_panic_in_a_job_reaches_the_caller() {
    Team::new(2).for_each(0..2, |job| assert!(job == 0, "job {job} failed"));
}
