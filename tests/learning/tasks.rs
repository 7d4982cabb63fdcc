//! Default settings on the ready-made tasks. `benches/learning.rs` runs all of them on more seeds.

use tiloil::policy::Verdict;

use crate::{agent, config};

fn verdict(task: &str, changes: &str) -> Verdict {
    agent(task, config(changes)).train().unwrap().verdict
}

#[track_caller]
fn assert_scores(task: &str, changes: &str, visits: f64) {
    let verdict = verdict(task, changes);
    assert!(verdict.is_satisfying() && verdict.episodes.visits >= visits, "{task}: {verdict}");
}

#[test]
fn the_cycle_reaches_its_optimum_and_laps_for_1000_steps() {
    let succeeds = |seed: &u64| {
        let mut agent = agent("flatworld-cycle", config("").with_seed(*seed));
        let outcome = agent.train().unwrap();
        let long = outcome.policy.evaluate(&mut agent.into_product(), 1, 1000, 0).unwrap();
        outcome.verdict.episodes.visits == 4.0 && long.success_rate == 1.0 && long.visits >= 75.0
    };
    assert!((0..10).filter(succeeds).count() >= 9);
}

#[test]
fn the_printed_method_laps_on_the_default_learner() {
    assert_scores("flatworld-cycle", "method=printed steps=100000 stop.visits=3", 3.0);
}

#[test]
#[cfg(feature = "burn")]
fn the_burn_engine_learns_the_cycle() {
    assert_scores("flatworld-cycle", "engine=burn stop.visits=3", 3.0);
}

#[test]
fn a_jump_is_taken_at_the_right_time() {
    assert_scores("flatworld-stabilization", "steps=6000", 47.0);
}

#[test]
fn the_nearer_of_two_ways_is_chosen() {
    // Both ways right score 45. One seed alone may miss one of them, depending on the processor.
    let verdicts = ["seed=0", "seed=1", "seed=2"].map(|seed| verdict("flatworld-disjunction", seed));
    assert!(verdicts.iter().all(Verdict::is_satisfying), "{verdicts:?}");
    assert!(
        verdicts.iter().map(|verdict| verdict.episodes.visits).sum::<f64>() >= 3.0 * 44.0,
        "{verdicts:?}"
    );
}

#[test]
fn the_table_finds_the_optimum_of_each_grid() {
    for task in tiloil::tasks::all().iter().filter(|task| task.name.starts_with("grid")) {
        assert_scores(task.name, "steps=10000", task.best_known.unwrap());
    }
}

#[test]
fn sac_learns_discrete_actions() {
    assert_scores("grid-circular-hard", "learner=sac steps=100000 stop.visits=3", 3.0);
}

#[test]
fn noise_and_inertia_leave_at_most_one_episode_in_a_hundred_unsafe() {
    for (task, visits) in [("patrol", 4.0), ("ferry", 50.0), ("hover", 50.0)] {
        let found =
            [0, 1, 2].map(|seed| verdict(task, &format!("evaluation.episodes=1000 seed={seed}")).episodes);
        assert!(found.iter().all(|found| found.violation_rate <= 0.01), "{task}: {found:?}");
        assert!(found.iter().map(|found| found.visits).sum::<f64>() >= 3.0 * visits, "{task}: {found:?}");
    }
}

#[test]
fn a_run_that_is_too_short_says_where_it_stuck() {
    let verdict = verdict("sixteen-rooms", "steps=10");
    assert!(verdict.is_failure() && verdict.to_string().starts_with("No policy"), "{verdict}");
    assert_eq!(verdict.episodes.stuck.map(|stuck| stuck.stage), Some(0));
}
