use rand::RngExt;
use tiloil::ldba::{Jump, Label};

use crate::support::{CYCLE, automaton, random_formula, seeded, word};

#[test]
fn two_laps_and_a_crash() {
    let ldba = automaton(CYCLE);
    let run = ldba.run(&word(&ldba, "- y - g r - y g r - y b y"));
    assert_eq!(run.states(), [0, 1, 1, 2, 3, 0, 1, 2, 3, 0, 1, 4, 4]);
    assert_eq!((run.visits(), run.furthest(), run.violated_at()), (2, 3, Some(11)));
}

#[test]
fn an_unfinished_lap_reports_its_furthest_stage() {
    let ldba = automaton(CYCLE);
    for (labels, furthest, violated_at) in
        [("y g -", 2, None), ("y b", 1, Some(1)), ("b", 0, Some(0)), ("", 0, None)]
    {
        let run = ldba.run(&word(&ldba, labels));
        assert_eq!((run.visits(), run.furthest(), run.violated_at()), (0, furthest, violated_at));
    }
}

#[test]
fn the_jump_waits_for_the_stay_that_lasts() {
    let ldba = automaton("FG y & G!b");
    let run = ldba.run(&word(&ldba, "- y y y - y y"));
    assert_eq!(run.states(), [0, 0, 0, 0, 0, 1, 1]);
    assert_eq!(run.jump(), Some(Jump { before: 5, target: 1 }));

    let left = ldba.run(&word(&ldba, "y y -"));
    assert_eq!((left.visits(), left.violated_at()), (0, None), "leaving is no violation: it may come back");
    let crashed = ldba.run(&word(&ldba, "- y y b"));
    assert_eq!((crashed.visits(), crashed.violated_at()), (2, Some(3)));
}

#[test]
fn the_run_is_the_best_of_all_runs() {
    let mut random = seeded(6);
    for _ in 0..1_000 {
        let ldba = automaton(&format!("FG {}", random_formula(&mut random, 7)));
        let labels: Vec<_> = (0..10).map(|_| Label::from_bits(random.random_range(0..8))).collect();
        let score = |states: &[usize]| {
            let count = |test: &dyn Fn(usize) -> bool| states.iter().filter(|&&state| test(state)).count();
            (count(&|state| !ldba.is_sink(state)), count(&|state| ldba.is_accepting(state)))
        };
        let mut runs = vec![vec![0]];
        for &label in &labels {
            let extend = |run: &Vec<usize>| {
                let last = &run[run.len() - 1..];
                let sources = [last, ldba.jumps(last[0])].concat();
                sources.iter().map(|&from| [&run[..], &[ldba.next(from, label)]].concat()).collect::<Vec<_>>()
            };
            runs = runs.iter().flat_map(extend).collect();
        }
        assert_eq!(Some(score(ldba.run(&labels).states())), runs.iter().map(|run| score(&run[1..])).max());
    }
}

#[test]
fn recorded_states_are_labelled_by_name() {
    let ldba = automaton("GF(high & XF low) & G!crash");
    let run = ldba.monitor([5.0, 9.5, 4.0, 0.5, -1.0], |&height, name| match name {
        "high" => height > 9.0,
        "low" => height < 1.0,
        _ => height < 0.0,
    });
    assert_eq!((run.visits(), run.violated_at()), (1, Some(4)));
}

#[test]
fn a_last_label_can_be_read_for_ever() {
    for (formula, label, accepted) in [
        ("FG y", "y", true),
        ("FG y", "-", false),
        ("G!b", "-", true),
        ("F(a & XF b)", "a", false),
        ("F(a & XF b)", "a,b", true),
        (CYCLE, "r", false),
        (CYCLE, "y,g,r", true),
    ] {
        let ldba = automaton(formula);
        assert_eq!(ldba.accepts_forever(0, word(&ldba, label)[0]), accepted, "{formula} on {label}");
    }
}
