//! Each mistake gets a typed error that names it.

use std::assert_matches;

use tiloil::agent::TrainError;
use tiloil::env::{Moment, SimulationError, SpecError};
use tiloil::product::ProductError;
use tiloil::{Config, Demonstrations, ProductMdp, TiLoIL};

use crate::config;
use crate::line::{Line, PATROL};

fn product_error(line: Line, formula: &str) -> ProductError {
    ProductMdp::new(line, formula).err().expect("the product should be refused")
}

fn start_error(demonstrations: &Demonstrations, config: Config) -> TrainError {
    let product = ProductMdp::new(Line::default(), PATROL).unwrap();
    TiLoIL::new(product, demonstrations, config).err().expect("the run should be refused")
}

#[track_caller]
fn assert_mentions(error: impl ToString, words: &[&str]) {
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn a_syntax_error_has_its_position_and_an_unknown_name_its_nearest() {
    let syntax = product_error(Line::default(), "GF(left & ) & G!edge");
    assert_matches!(syntax, ProductError::Formula(_));
    assert_mentions(syntax, &["11"]);
    assert_mentions(product_error(Line::default(), "F rihgt"), &["rihgt", "did you mean", "right"]);
}

#[test]
fn an_unsatisfiable_formula_is_refused() {
    assert_matches!(product_error(Line::default(), "F left & G!left"), ProductError::Unsatisfiable);
}

#[test]
fn infinite_crossed_and_equal_bounds_are_refused() {
    for (low, high) in [(0.0, f32::INFINITY), (1.0, -1.0), (2.0, 2.0), (f32::NAN, 1.0)] {
        let error = product_error(Line { bounds: low..=high, ..Line::default() }, PATROL);
        assert_matches!(error, ProductError::Spec(SpecError::Bounds { element: 0, .. }));
    }
}

#[test]
fn demonstrations_of_another_width_are_refused() {
    let error = start_error(&Demonstrations::new([[[0.0; 3]]]).unwrap(), Config::default());
    assert_matches!(error, TrainError::Demonstrations(_));
    assert_mentions(error, &["3", "2"]);
}

#[test]
fn a_setting_out_of_range_is_named() {
    let mut settings = Config::default();
    settings.target.discount = Some(1.1);
    let error = start_error(&Demonstrations::default(), settings);
    assert_matches!(error, TrainError::Setting(_));
    assert_mentions(error, &["target.discount", "is 1.1,"]);

    let error = start_error(&Demonstrations::default(), Config { batch: 0, ..Config::default() });
    assert_mentions(error, &["batch", "between 1 and"]);
    assert_matches!(
        start_error(&Demonstrations::default(), config("learner=table")),
        TrainError::TableNeedsDiscreteActions
    );
}

#[test]
fn a_nan_is_traced_to_its_episode_step_and_element_and_the_run_can_go_on() {
    let product =
        ProductMdp::new(Line { steps_to_nan: Some(67), ..Line::default() }, "GF(left & XF right)").unwrap();
    let mut agent =
        TiLoIL::new(product, &Demonstrations::default(), config("steps=200 safety.caution=0")).unwrap();
    let Err(TrainError::Simulation(SimulationError::NotFinite { at, element, .. })) = agent.train() else {
        panic!("the NaN should be reported");
    };
    assert_eq!((at, element), (Moment { purpose: "training", episode: 1, step: 7 }, 1));
    assert_eq!(agent.train().unwrap().steps, 200);
}

#[test]
fn a_start_that_always_violates_is_reported() {
    let product = ProductMdp::new(Line::default(), "left & F right").unwrap();
    let mut agent = TiLoIL::new(product, &Demonstrations::default(), Config::default()).unwrap();
    assert_matches!(agent.train(), Err(TrainError::AlwaysViolatedAtStart(_)));
}

#[test]
fn a_controller_reports_a_violation_until_it_is_restarted() {
    use tiloil::Label;
    use tiloil::policy::ControlError;

    let mut controller = Line::default().agent(Config::default()).current_policy().start();
    let mut act = |state: [f32; 2], label| controller.act::<f32>(&state, label).err();
    assert_eq!(act([0.0, 0.0], Label::EMPTY), None);
    assert_matches!(act([0.0, f32::NAN], Label::EMPTY), Some(ControlError::NotFinite { element: 1, .. }));
    assert_eq!(act([0.0, 2.0], Label::from([false, true, true])), Some(ControlError::Violated { step: 1 }));
    assert_eq!(act([0.0, 0.0], Label::EMPTY), Some(ControlError::Violated { step: 1 }));
    controller.restart();
    assert!(controller.act::<f32>(&[0.0, 0.0], Label::EMPTY).is_ok());
}
