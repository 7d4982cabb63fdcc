//! The ways for a run to end.

use std::ops::ControlFlow;

use tiloil::TiLoIL;
use tiloil::agent::{Event, StopReason};

use crate::config;
use crate::line::Line;

#[test]
fn the_step_budget_is_met_exactly_however_small() {
    for steps in [1, 2, 61, 1234] {
        let outcome = Line::default().agent(config("").with_steps(steps)).train().unwrap();
        assert_eq!((outcome.stop, outcome.steps), (StopReason::Steps, steps));
    }
}

#[test]
fn a_score_stops_the_run_with_a_policy_that_has_it() {
    let outcome = Line::default().agent(config("stop.visits=4")).train().unwrap();
    assert_eq!(outcome.stop, StopReason::Score);
    assert!(outcome.steps < 20_000 && outcome.verdict.episodes.visits >= 4.0);
}

#[test]
fn a_time_limit_stops_the_run_after_an_episode() {
    let outcome = Line::default().agent(config("stop.seconds=0")).train().unwrap();
    assert_eq!(outcome.stop, StopReason::Time);
    assert!(outcome.steps <= 60);
}

#[test]
fn an_observer_stops_the_run() {
    let at_the_second_evaluation = |_: Event<'_>, agent: &TiLoIL| match agent.curve().len() {
        2 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let outcome = Line::default().agent(config("")).with_observer(at_the_second_evaluation).train().unwrap();
    assert_eq!((outcome.stop, outcome.curve.len()), (StopReason::Request, 2));
}
