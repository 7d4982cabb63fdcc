//! Our own tasks are hard in the ways that they claim to be.

use tiloil::Demonstrations;

use crate::support::{Bench, OUR_OWN};

/// In how many of 100 episodes a fresh controller violates the formula.
fn violations<C: FnMut(&[f32]) -> Vec<f32>>(name: &str, controller: impl Fn() -> C) -> usize {
    let mut bench = Bench::of(name);
    (0..100).filter(|&seed| bench.violates(seed, controller())).count()
}

/// The straight line from `state` to `target`, with this length.
fn beeline(state: &[f32], target: &[f32], length: f32) -> Vec<f32> {
    let [dx, dy] = [target[0] - state[0], target[1] - state[1]];
    vec![length * dx / dx.hypot(dy), length * dy / dx.hypot(dy)]
}

#[test]
fn the_straight_way_runs_into_the_hazard() {
    let patrol = || {
        let mut post = 1.0;
        move |state: &[f32]| {
            if (state[0] - post).hypot(state[1] - 3.5) < 0.7 {
                post = 10.0 - post;
            }
            beeline(state, &[post, 3.5], 0.6)
        }
    };
    assert_eq!(violations("patrol", patrol), 100);
    assert_eq!(violations("courier", || |state: &[f32]| beeline(state, &state[2..], 0.5)), 100);
    assert_eq!(violations("ferry", || |state: &[f32]| beeline(state, &[320.0, 100.0], 0.4)), 100);
}

#[test]
fn full_power_overshoots_the_goal() {
    assert!(violations("hover", || |state: &[f32]| vec![if state[0] < 235.0 { 16.0 } else { 0.0 }]) >= 90);
    assert!(violations("swing", || |state: &[f32]| vec![if state[1] < 0.0 { 0.0 } else { 2.0 }]) >= 90);
}

#[test]
fn the_ferry_drifts_over_the_weir_if_it_rests_at_the_landing() {
    let mut bench = Bench::of("ferry");
    // Round the rock along y = 170, come to rest at the landing, and stop the engine.
    let mut landed = false;
    let violated = bench.violates(0, |state| {
        landed |= (state[0] - 320.0).hypot(state[1] - 100.0) < 20.0;
        let target = if state[0] < 200.0 { [260.0, 180.0] } else { [320.0, 100.0] };
        let thrust = |axis: usize| ((target[axis] - state[axis]) / 12.0).clamp(-5.0, 5.0) - state[2 + axis];
        if landed { vec![0.0; 2] } else { vec![thrust(0) / 2.0, thrust(1) / 2.0] }
    });
    assert!(landed && violated && bench.simulator.state()[0] >= 360.0);
}

#[test]
fn one_steady_action_earns_no_visit() {
    for (name, action) in [("courier", vec![0.0, 0.0]), ("patrol", vec![0.0, 0.0]), ("swing", vec![2.0])] {
        let mut bench = Bench::of(name);
        let runs =
            Demonstrations::record(&mut bench.simulator, 100, 0, |_: &Vec<f32>, _| action.clone()).unwrap();
        assert!(runs.episodes().iter().all(|run| bench.visits(run).unwrap_or_default().is_empty()), "{name}");
    }
}

#[test]
fn each_call_for_the_courier_comes_from_another_desk() {
    let bench = Bench::of("courier");
    let runs = bench.task.expert_runs(1, 1000, 0).unwrap();
    let states: Vec<&[f32]> = runs.episodes()[0].states().collect();
    let waits = |state| bench.holding(state).contains('a');
    let calls: Vec<_> = states.windows(2).filter(|pair| !waits(pair[0]) && waits(pair[1])).collect();
    assert!(calls.len() > 50 && calls.iter().all(|pair| pair[0][2..4] != pair[1][2..4]));
}

#[test]
fn starts_are_random_and_demonstrators_are_well_short_of_the_best() {
    for mut bench in OUR_OWN.map(Bench::of) {
        assert_ne!(bench.reset(1), bench.reset(2), "{}", bench.task.name);
        let first_visits = |runs: Demonstrations| -> usize {
            runs.episodes().iter().map(|run| bench.visits(run).unwrap()[0]).sum()
        };
        let demonstrator = first_visits(bench.task.demonstrations(100, 0).unwrap());
        let expert = first_visits(bench.task.expert_runs(100, bench.length(), 0).unwrap());
        assert!(demonstrator * 4 > expert * 5, "{}: {demonstrator} against {expert}", bench.task.name);
    }
}
