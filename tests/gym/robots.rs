//! The paper's robots.

use std::assert_matches;
use std::f32::consts::TAU;
use std::process::Command;
use std::time::Instant;

use tiloil::env::{Moment, Simulator};
use tiloil::tasks::{self, RecordingError};
use tiloil::{Environment, ltl};

/// The name, then the numbers in a state and in an action, and the steps of an episode.
const ROBOTS: [(&str, [usize; 3]); 7] = [
    ("cheetah-flip", [18, 6, 1000]),
    ("fetch-avoid", [10, 4, 50]),
    ("fetch-align", [45, 4, 50]),
    ("fetch-place-button", [32, 4, 500]),
    ("fetch-place-tray", [30, 4, 500]),
    ("doggo-avoid", [66, 12, 500]),
    ("doggo-navigate", [66, 12, 500]),
];

fn simulator(name: &str) -> Simulator {
    tasks::find(name).unwrap().simulator().unwrap()
}

#[test]
fn the_robots_are_described_without_python() {
    let robots: Vec<_> = tasks::all().iter().filter(|task| task.is_robot()).collect();
    assert!(robots.iter().map(|task| task.name).eq(ROBOTS.map(|(name, _)| name)));
    for task in robots {
        assert!(ltl::translate(task.formula, &task.propositions()).is_ok(), "{}", task.name);
        assert!(task.scene().is_none());
        assert_matches!(task.expert_runs(1, 1, 0), Err(RecordingError::NoExpert));
    }
}

#[test]
#[ignore = "needs the simulators"]
fn every_robot_has_its_sizes_and_demonstrates_its_formula() {
    for (name, sizes) in ROBOTS {
        let (task, simulator) = (tasks::find(name).unwrap(), simulator(name));
        let spec = simulator.spec();
        assert_eq!([spec.state_width, spec.actions.width(), spec.episode_steps], sizes, "{name}");
        assert_eq!(spec.propositions, task.propositions());

        let automaton = ltl::translate(task.formula, &spec.propositions).unwrap();
        let count = if name.starts_with("fetch") { 5 } else { 2 };
        let demos = task.demonstrations(count, 0).unwrap();
        assert_eq!(demos.episodes().len(), count);
        assert_ne!(demos.episodes()[0], demos.episodes()[1], "{name}");
        for episode in demos.episodes() {
            let label = |state| simulator.label_of(state, Moment::start("test", 0)).unwrap();
            let run = automaton.run(&episode.states().map(label).collect::<Vec<_>>());
            assert!(automaton.is_accepting(*run.states().last().unwrap()), "{name}");
            if task.formula.contains("GF") {
                assert_eq!(run.visits(), 2, "{name}");
            }
        }
    }
}

#[test]
#[ignore = "needs the simulators"]
fn the_cheetah_demonstrates_flips_and_not_rocking() {
    let demos = tasks::find("cheetah-flip").unwrap().demonstrations(1, 0).unwrap();
    let pitches: Vec<f32> = demos.episodes()[0].states().map(|state| state[1].atan2(state[2])).collect();
    let turn = |pair: &[f32]| ((pair[1] - pair[0]) / TAU + 0.5).rem_euclid(1.0) - 0.5;
    // The second stand on the back legs comes at one and three quarter turns.
    assert!((pitches.windows(2).map(turn).sum::<f32>() - 1.75).abs() < 0.1);
}

#[test]
#[ignore = "needs the simulators"]
fn an_episode_owes_nothing_to_the_one_before() {
    for (name, [_, width, _]) in ROBOTS {
        let mut simulator = simulator(name);
        let mut play = |seed| {
            simulator.reset(seed, Moment::start("test", seed)).unwrap();
            for action in wiggle(width, 20) {
                simulator.step(&action).unwrap();
            }
            simulator.state().to_vec()
        };
        let [first, _, _, again] = [0, 1, 2, 0].map(&mut play);
        assert_eq!(first, again, "{name}");
    }
}

#[test]
#[ignore = "needs the simulators"]
fn labels_change_where_the_manual_says() {
    type Case = (&'static [(usize, f32)], &'static str);
    let cases: [(&str, &[Case]); 7] = [
        ("cheetah-flip", &[(&[(1, 0.87)], "b"), (&[(1, 0.86)], ""), (&[(1, -0.87)], "d")]),
        ("fetch-avoid", &[(&[(0, 1.71), (1, 0.79)], "a"), (&[(0, 1.69), (1, 0.69)], "z")]),
        (
            "fetch-align",
            &[
                (&[(7, 0.71), (8, 0.42), (20, 0.81), (21, 0.42), (33, 0.75), (34, 0.39)], "a"),
                (&[(20, 0.79), (21, 0.42), (33, 0.75), (34, 0.42)], "b c"),
            ],
        ),
        (
            "fetch-place-button",
            &[
                (&[(3, 0.04), (31, 1.0)], "grasp goal_reached"),
                (&[(0, 1.2), (1, 0.55), (2, 0.49), (3, 0.06)], "button_reached"),
            ],
        ),
        (
            "fetch-place-tray",
            &[
                (&[(3, 1.45), (4, 0.92), (5, 0.43), (29, 1.0)], "tray_present in_tray"),
                (&[(3, 1.42), (4, 0.95), (5, 0.43), (28, 1.0)], "grasp"),
                (&[(3, 0.04)], "in_goal"),
                (&[(3, 0.04), (29, 1.0)], "tray_present"),
            ],
        ),
        ("doggo-avoid", &[(&[(0, 1.5), (1, 0.24)], "a"), (&[(0, 1.49), (1, -0.26)], "z")]),
        (
            "doggo-navigate",
            &[(&[(0, 0.71)], "a"), (&[(0, 1.0), (1, 0.5)], ""), (&[(0, 1.0), (1, 0.71)], "b")],
        ),
    ];
    for (name, cases) in cases {
        let simulator = simulator(name);
        for (elements, expected) in cases {
            let mut state = vec![0.0; simulator.spec().state_width];
            elements.iter().for_each(|&(place, value)| state[place] = value);
            let label = simulator.label_of(&state, Moment::start("test", 0)).unwrap();
            let names = simulator.spec().propositions.iter().enumerate();
            let holding: Vec<_> =
                names.filter(|(place, _)| label.holds(*place)).map(|(_, name)| &**name).collect();
            assert_eq!(holding.join(" "), *expected, "{name} at {elements:?}");
        }
    }
}

fn wiggle(width: usize, steps: usize) -> Vec<Vec<f32>> {
    (0..steps).map(|step| (0..width).map(|motor| ((step * (motor + 1)) as f32).sin()).collect()).collect()
}

/// With `--nocapture`, this also shows what the bridge costs.
#[test]
#[ignore = "needs the simulators"]
fn the_bridge_reaches_the_state_of_a_plain_python_loop() {
    const EPISODES: usize = 10;
    for (name, [_, width, steps]) in ROBOTS {
        let actions = wiggle(width, steps);
        let plain = Command::new(std::env::var_os("TILOIL_PYTHON").unwrap_or("python3".into()))
            .args(["-B", "tests/gym/plain_loop.py", &name.replace('-', "_"), &EPISODES.to_string()])
            .arg(serde_json::to_string(&actions).unwrap())
            .output()
            .unwrap();
        let (expected, plain): (Vec<f32>, Vec<f64>) =
            serde_json::from_slice(&plain.stdout).unwrap_or_else(|_| panic!("{plain:?}"));

        let (mut simulator, mut bridged) = (simulator(name), Vec::new());
        for _ in 0..EPISODES {
            simulator.reset(0, Moment::start("test", 0)).unwrap();
            let start = Instant::now();
            actions.iter().for_each(|action| assert_eq!(simulator.step(action).unwrap(), None));
            bridged.push(start.elapsed().as_secs_f64());
        }
        assert_eq!(simulator.state(), expected, "{name}");
        let [plain, bridged] = [plain, bridged].map(|mut seconds| {
            seconds.sort_by(f64::total_cmp);
            1e6 * seconds[EPISODES / 2] / steps as f64
        });
        let added = 100.0 * (bridged / plain - 1.0);
        println!("{name}: {plain:.1} us plain, {bridged:.1} us bridged, {added:+.1}%");
    }
}

#[test]
#[ignore = "needs the simulators"]
fn filming_changes_nothing_and_writes_either_kind_of_picture() {
    let folder = tempfile::tempdir().unwrap();
    for (name, file, magic) in [
        ("cheetah-flip", "a.gif", "GIF"),
        ("fetch-place-tray", "b.PNG", "PNG"),
        ("doggo-avoid", "c.gif", "GIF"),
    ] {
        let mut gym = tasks::find(name).unwrap().gym().unwrap().unwrap();
        let mut player = gym.share();
        let mut play = || {
            player.reset(0).unwrap();
            let actions = wiggle(player.spec().actions.width(), 3);
            actions.iter().map(|action| player.step(action).unwrap()).collect::<Vec<_>>()
        };
        let unfilmed = play();
        gym.start_filming().unwrap();
        assert_eq!(play(), unfilmed, "{name}");
        gym.save_film(folder.path().join(file)).unwrap();
        let picture = std::fs::read(folder.path().join(file)).unwrap();
        assert!(String::from_utf8_lossy(&picture[..4]).contains(magic));
    }
}
