//! No rival is a straw man: each learns a task that suits it.

use std::assert_matches;

use tiloil::agent::TrainError;
use tiloil::method::MethodError;
use tiloil::{Demonstrations, ProductMdp, TiLoIL};

use crate::config;
use crate::line::{Line, PATROL};

/// Fails with the verdict, unless the policy satisfies the formula with this many visits.
fn learn(changes: &str, formula: &str, demonstrations: &Demonstrations, visits: f64) -> Result<(), String> {
    let product = ProductMdp::new(Line::default(), formula).unwrap();
    let config = config(&format!("{changes} steps=10000 stop.visits={visits}"));
    let verdict = TiLoIL::new(product, demonstrations, config).unwrap().train().unwrap().verdict;
    let has_learned = verdict.is_satisfying() && verdict.episodes.visits >= visits;
    if has_learned { Ok(()) } else { Err(format!("{changes}: {verdict}")) }
}

#[test]
fn those_that_read_the_formula_patrol_without_demonstrations() {
    for method in ["lcer", "drl2", "cycler"] {
        learn(&format!("method={method}"), PATROL, &Demonstrations::default(), 4.0).unwrap();
    }
}

#[test]
fn those_that_copy_moves_repeat_a_demonstrated_lap() {
    // It turns as soon as it is in a zone, so no state shows two actions.
    let lap = (0..4_i8).map(|step| -step).chain(-4..=4).map(|fifths| [0.0, 0.19 * f32::from(fifths)]);
    let lap = Demonstrations::new([lap]).unwrap();
    for method in ["sqil", "bc"] {
        learn(&format!("method={method}"), PATROL, &lap, 2.0).unwrap();
    }
}

#[test]
fn those_that_match_states_go_to_a_goal_and_rest_there() {
    let rest = Demonstrations::new([(0..60_u8).map(|step| [0.0, f32::from(step.min(8)) / 10.0])]).unwrap();
    for method in ["gail", "pwil"] {
        learn(&format!("method={method}"), "GF right & G!edge", &rest, 45.0).unwrap();
    }
}

#[test]
fn each_half_of_the_printed_method_learns_a_sequence_on_most_seeds() {
    for method in ["no-segment", "no-stage"] {
        let learns = |seed: &u64| {
            let changes = format!("method={method} seed={seed}");
            learn(&changes, "F(left & XF right)", &Line::default().demonstration(), 45.0).is_ok()
        };
        assert!((0..8).filter(learns).count() > 4, "{method}");
    }
}

#[test]
fn imitation_of_nothing_is_refused() {
    for method in ["gail", "pwil", "sqil", "bc"] {
        let product = ProductMdp::new(Line::default(), PATROL).unwrap();
        let refusal =
            TiLoIL::new(product, &Demonstrations::default(), config(&format!("method={method}"))).err();
        assert_matches!(refusal, Some(TrainError::Method(MethodError::NeedsDemonstrations)), "{method}");
    }
}
