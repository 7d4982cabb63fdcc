//! The paper's tasks, against numbers worked out apart from this crate.

use std::collections::{BTreeSet, HashMap};
use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tiloil::env::Ending;

use crate::support::Bench;

fn assert_near(found: &[f32], expected: &[f32]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?} is not {expected:?}");
}

#[test]
fn flatworld_clips_actions_and_positions() {
    let mut bench = Bench::of("flatworld-cycle");
    assert_near(&bench.step(&[0.5, -7.0]), &[-0.8, -1.4]);
    bench.step(&[0.0, -1.0]);
    assert_near(&bench.step(&[0.0, -1.0]), &[-0.8, -2.0]);
}

#[test]
fn flatworld_discs_overlap_and_exclude_their_rims() {
    let bench = Bench::of("flatworld-cycle");
    let cases = [
        ([-0.7, 0.1], "y b"),
        ([0.4, -0.6], "r b"),
        ([0.45, 1.29], "g"),
        ([0.8, 0.0], ""),
        ([0.79, 0.0], "b"),
    ];
    for (point, names) in cases {
        assert_eq!(bench.holding(&point), names, "{point:?}");
    }
}

#[test]
fn disjunction_has_two_starts_with_equal_odds() {
    let mut bench = Bench::of("flatworld-disjunction");
    let starts: Vec<_> = (0..1000).map(|seed| bench.reset(seed)).collect();
    let count = |start: [f32; 2]| starts.iter().filter(|&found| found == &start).count();
    assert_eq!(count([-1.0, -1.0]) + count([0.0, -1.5]), 1000);
    assert!((450..=550).contains(&count([0.0, -1.5])));
}

#[test]
fn carlo_moves_as_the_bicycle_model_does() {
    let mut bench = Bench::of("carlo");
    for (action, [x, y, speed, heading]) in [
        ([0.2, 1.0], [14.909_44, 15.120_409, 3.0, 2.363_757_f32]),
        ([-0.5, 1.0], [14.761_693, 15.386_891, 3.094, 2.323_613]),
        ([1.0, -1.0], [14.458_82, 15.420_207, 3.0, 2.417_217]),
    ] {
        let velocity = [heading.cos(), heading.sin()].map(|part| speed * part / 30.0);
        let expected = [(x + 30.0) / 60.0, (y + 30.0) / 60.0, velocity[0], velocity[1], heading / TAU];
        assert_near(&bench.step(&action), &expected);
    }
}

#[test]
fn carlo_crashes_by_the_cars_outline() {
    let bench = Bench::of("carlo");
    let holding = |x: f32, turns| bench.holding(&[(x + 30.0) / 60.0, 0.5, 0.0, 0.0, turns]);
    // Along the road the car reaches 1 m inwards, and across it 2 m.
    assert_eq!([holding(16.1, 0.25), holding(15.9, 0.25)], ["", "crash"]);
    assert_eq!([holding(17.1, 0.0), holding(16.9, 0.0)], ["wp_0", "wp_0 crash"]);
    // Its corner meets the outer wall at sqrt(27.5^2 - 2^2) - 1 = 26.43.
    assert_eq!([holding(-26.2, 0.25), holding(-26.4, 0.25), holding(-26.5, 0.25)], ["wp_1", "", "crash"]);
}

#[test]
fn an_episode_ends_exactly_when_its_hazard_holds() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for (name, hazard) in [("carlo", "crash"), ("sixteen-rooms", "wall")] {
        let mut bench = Bench::of(name);
        for seed in 0..500 {
            bench.reset(seed);
            let ended = (0..5000).any(|_| {
                let ending =
                    bench.simulator.step(&[(); 2].map(|()| random.random_range(-1.0..=1.0))).unwrap();
                let harmed = bench.holding(bench.simulator.state()).contains(hazard);
                assert_eq!(ending, harmed.then_some(Ending::Terminated));
                harmed
            });
            assert!(ended, "{name}");
        }
    }
}

#[test]
fn demonstrators_keep_their_documented_pace() {
    for (name, episode, expected) in [
        ("flatworld-cycle", 0, [20, 45]),
        ("carlo", 0, [282, 401]),
        ("sixteen-rooms", 0, [85, 135]),
        ("sixteen-rooms", 1, [85, 185]),
    ] {
        let bench = Bench::of(name);
        let visits = bench.visits(&bench.task.demonstrations(2, 0).unwrap().episodes()[episode]).unwrap();
        assert!([0, 1].iter().all(|&lap| visits[lap].abs_diff(expected[lap]) <= 5), "{name}: {visits:?}");
    }
}

#[test]
fn rooms_include_their_edges_and_doors_have_no_label() {
    let bench = Bench::of("sixteen-rooms");
    for (point, names) in [
        ([0.0, 8.0], "room_1_1"),
        ([24.0, 10.0], "room_3_2"),
        ([38.0, 38.0], "room_4_4"),
        ([9.0, 3.0], ""),
        ([35.0, 29.0], ""),
        ([9.0, 5.1], "wall"),
        ([19.0, 19.0], "wall"),
        ([-0.1, 4.0], "wall"),
        ([34.0, 38.1], "wall"),
    ] {
        assert_eq!(bench.holding(&point), names, "{point:?}");
    }
}

/// The earliest step of each accepting visit in an episode, by breadth-first search of the product.
fn earliest_visits(name: &str) -> Vec<usize> {
    let mut bench = Bench::of(name);
    // Each cell reached, with the actions that lead there, since a simulator cannot be put in a state.
    let cell = |state: &[f32]| [state[0] as u8, state[1] as u8];
    let start = cell(bench.simulator.state());
    let mut routes = HashMap::from([(start, Vec::new())]);
    let mut moves = HashMap::new();
    let mut frontier = BTreeSet::from([(start, bench.automaton.next(0, bench.simulator.label()), 0)]);
    let mut earliest = Vec::new();
    for step in 1..=bench.length() {
        for (from, state, visits) in std::mem::take(&mut frontier) {
            for action in 0..5_u8 {
                let (to, label) = *moves.entry((from, action)).or_insert_with(|| {
                    let route = [&routes[&from][..], &[action]].concat();
                    bench.reset(0);
                    let to = route.iter().fold(start, |_, &action| cell(&bench.step(&[action.into()])));
                    routes.entry(to).or_insert(route);
                    (to, bench.simulator.label())
                });
                let state = bench.automaton.next(state, label);
                let visits = visits + usize::from(bench.automaton.is_accepting(state));
                if visits > earliest.len() {
                    earliest.push(step);
                }
                frontier.insert((to, state, visits));
            }
        }
        frontier.retain(|&(_, state, _)| !bench.automaton.is_sink(state));
    }
    assert_eq!(earliest.len() as f64, bench.task.best_known.unwrap(), "{name}");
    earliest
}

#[test]
fn no_path_through_a_grid_beats_its_best_known_score() {
    for (family, firsts) in [("reach-avoid", [7, 9, 11]), ("sequential", [18, 25, 32])] {
        for (level, first) in ["easy", "medium", "hard"].into_iter().zip(firsts) {
            assert_eq!(earliest_visits(&format!("grid-{family}-{level}"))[0], first);
        }
    }
    assert_eq!(earliest_visits("grid-circular-easy"), (15..=72).step_by(4).collect::<Vec<_>>());
    assert_eq!(earliest_visits("grid-circular-medium"), [23, 41, 59]);
    assert_eq!(earliest_visits("grid-circular-hard"), [31, 63, 95, 127]);
}

#[test]
fn a_grid_holds_the_agent_at_its_edge_and_refuses_what_is_not_its_own() {
    let mut bench = Bench::of("grid-reach-avoid-easy");
    assert!(bench.simulator.spec().finite_states);
    assert_eq!([bench.step(&[3.0]), bench.step(&[3.0])], [[0.0, 1.0]; 2]);
    assert!(bench.simulator.step(&[5.0]).unwrap_err().to_string().contains("actions are 0 to 4, not 5"));
    let error = bench.simulator.label_of(&[19.0, 1.0], bench.simulator.moment()).unwrap_err();
    assert!(error.to_string().contains("off the 19 by 3 grid"), "{error}");
}
