//! What must not matter to learning.

use tiloil::{ActionSpace, Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step, TiLoIL};

use crate::config;
use crate::line::{Line, PATROL};

#[track_caller]
fn assert_patrols(mut agent: TiLoIL) {
    let verdict = agent.train().unwrap().verdict;
    assert!(verdict.is_satisfying() && verdict.episodes.visits >= 5.0, "{verdict}");
}

#[test]
fn one_demonstration_shorter_than_a_batch_is_enough() {
    assert_patrols(Line::default().agent(config("steps=6000")));
}

#[test]
fn bounds_of_0_to_5_are_learned_as_well() {
    assert_patrols(Line { bounds: 0.0..=5.0, ..Line::default() }.agent(config("steps=6000")));
}

#[test]
fn states_scaled_by_100_and_shifted_by_1000_are_learned_as_well() {
    assert_patrols(Line { scale: 100.0, shift: 1000.0, ..Line::default() }.agent(config("steps=6000")));
}

#[test]
fn a_replay_that_wraps_many_times_still_learns() {
    assert_patrols(Line::default().agent(config("steps=10000 replay.capacity=2500")));
}

#[test]
fn no_demonstration_or_one_that_runs_off_the_edge_still_learns() {
    let off_the_edge = Demonstrations::new([(0..15_u8).map(|step| [0.0, f32::from(step) / 10.0])]).unwrap();
    let one_state = Demonstrations::new([[[0.0, 0.0]]]).unwrap();
    for demonstrations in [Demonstrations::default(), off_the_edge, one_state] {
        let product = ProductMdp::new(Line::default(), PATROL).unwrap();
        assert_patrols(TiLoIL::new(product, &demonstrations, config("steps=10000")).unwrap());
    }
}

/// Ten cells between a pit and a goal. Episodes start anywhere and last one step.
struct Corridor(usize);

impl Environment for Corridor {
    type State = usize;
    type Action = usize;

    fn spec(&self) -> Spec {
        Spec::new(1, ActionSpace::Discrete(2), ["pit", "goal"], 1).with_finite_states()
    }

    fn reset(&mut self, seed: u64) -> Result<usize, EnvError> {
        self.0 = 1 + (seed % 10) as usize;
        Ok(self.0)
    }

    fn step(&mut self, action: &usize) -> Result<Step<usize>, EnvError> {
        self.0 = self.0 + 2 * action - 1;
        Ok(Step::to(self.0))
    }

    fn label(&self, cell: &usize) -> Result<Label, EnvError> {
        Ok(Label::from([*cell == 0, *cell == 11]))
    }
}

/// Every move but one ends by the time limit, so the goal's value spreads only by bootstrapping through it.
#[test]
fn a_time_limit_bootstraps() {
    let product = ProductMdp::new(Corridor(0), "!pit U goal").unwrap();
    let settings = config("steps=3000 evaluation.times=0 reward.weight=0");
    let mut agent = TiLoIL::new(product, &Demonstrations::default(), settings).unwrap();
    let policy = agent.train().unwrap().policy;
    let evaluation = policy.evaluate(&mut agent.into_product(), 100, 10, 0).unwrap();
    assert_eq!((evaluation.success_rate, evaluation.violation_rate), (1.0, 0.0));
}
