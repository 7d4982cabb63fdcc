//! What holds for every task.

use std::assert_matches;

use tiloil::check::{Fault, Options, check};
use tiloil::tasks::{self, RecordingError};

use crate::support::{Bench, OUR_OWN, in_rust};

#[test]
fn a_name_is_found_as_people_type_it() {
    for task in tasks::all() {
        assert_eq!(tasks::find(task.name).unwrap().summary, task.summary);
    }
    assert_eq!(tasks::find(" FlatWorld_Cycle").unwrap().name, "flatworld-cycle");
    assert_eq!(tasks::find("sixteen rooms").unwrap().name, "sixteen-rooms");
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    for (typed, nearest) in
        [("carol", "carlo"), ("rooms", "sixteen-rooms"), ("grid-circle-hard", "grid-circular-hard")]
    {
        assert_eq!(tasks::find(typed).unwrap_err().nearest, nearest);
    }
    let message = tasks::find("flatworld-cicle").unwrap_err().to_string();
    assert_eq!(message, r#"there is no task named "flatworld-cicle"; the nearest is "flatworld-cycle""#);
}

#[test]
fn demonstrations_are_accepted_and_laps_stop_at_the_second() {
    for bench in Bench::every() {
        let name = bench.task.name;
        for episode in bench.task.demonstrations(300, 1).unwrap().episodes() {
            let visits = bench.visits(episode).unwrap_or_else(|| panic!("{name} violates"));
            let last = episode.states().len() - 1;
            if bench.task.formula.contains("GF") {
                assert_eq!(visits.get(1..), Some(&[last][..]), "{name}");
            } else {
                assert!(!visits.is_empty() && last == bench.length(), "{name}");
            }
        }
    }
}

#[test]
fn demonstrations_follow_from_their_seed_and_grow_by_appending() {
    for task in in_rust() {
        let (three, ten) = (task.demonstrations(3, 7).unwrap(), task.demonstrations(10, 7).unwrap());
        assert_eq!(three.episodes(), &ten.episodes()[..3], "{}", task.name);
        // These grids have only one shortest path.
        if !task.name.starts_with("grid-reach") && !task.name.starts_with("grid-sequential") {
            assert_ne!(ten.episodes()[0], ten.episodes()[2], "{}", task.name);
            assert_ne!(three, task.demonstrations(3, 8).unwrap(), "{}", task.name);
        }
    }
}

#[test]
fn no_demonstrations_are_none_and_too_many_are_refused() {
    let task = tasks::find("carlo").unwrap();
    assert!(task.demonstrations(0, 0).unwrap().episodes().is_empty());
    assert_matches!(task.demonstrations(usize::MAX, 0), Err(RecordingError::TooLarge { .. }));
    assert_matches!(task.expert_runs(1, usize::MAX, 0), Err(RecordingError::TooLarge { .. }));
}

/// The violations and mean visits of the expert.
fn expert_score(bench: &Bench, episodes: usize, steps: usize) -> (usize, f64) {
    let runs = bench.task.expert_runs(episodes, steps, 0).unwrap();
    let safe: Vec<usize> = runs.episodes().iter().filter_map(|run| Some(bench.visits(run)?.len())).collect();
    (episodes - safe.len(), safe.iter().sum::<usize>() as f64 / episodes as f64)
}

#[test]
fn the_expert_reaches_the_best_known_score_with_no_violation_in_a_thousand_episodes() {
    for bench in Bench::every() {
        let (violations, visits) = expert_score(&bench, 1000, bench.length());
        assert_eq!(violations, 0, "{}", bench.task.name);
        assert!((visits - bench.task.best_known.unwrap()).abs() < 0.1, "{} scores {visits}", bench.task.name);
    }
}

#[test]
fn the_expert_stays_safe_and_keeps_visiting_for_ten_times_as_long() {
    for bench in Bench::every() {
        let episodes = if OUR_OWN.contains(&bench.task.name) { 1000 } else { 10 };
        let (violations, visits) = expert_score(&bench, episodes, 10 * bench.length());
        assert_eq!(violations, 0, "{}", bench.task.name);
        assert!(visits >= 9.5 * bench.task.best_known.unwrap(), "{} scores {visits}", bench.task.name);
    }
}

#[test]
fn every_task_passes_the_checker() {
    for task in in_rust() {
        let report =
            check(task.simulator().unwrap(), &task.demonstrations(5, 0).unwrap(), Options::default());
        // Some rooms lie far from the start and on neither loop.
        let expected = |fault| task.name == "sixteen-rooms" && fault == Fault::NeverHolds;
        assert!(
            report.passed() && report.warnings.iter().all(|w| expected(w.fault)),
            "{}: {report}",
            task.name
        );
    }
}
