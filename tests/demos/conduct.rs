use tiloil::env::Simulator;
use tiloil::{ActionSpace, Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step};

use crate::support::*;

/// A line that starts at the seed, with `a` at 1, `b` at 2, `c` at 3 and a pit below 0.
struct Line(f32);

impl Environment for Line {
    type State = f32;
    type Action = f32;

    fn spec(&self) -> Spec {
        Spec::new(1, ActionSpace::continuous([-1.0..=1.0]), ["a", "b", "c", "pit"], 3)
    }

    fn reset(&mut self, seed: u64) -> Result<f32, EnvError> {
        self.0 = seed as f32;
        Ok(self.0)
    }

    fn step(&mut self, action: &f32) -> Result<Step<f32>, EnvError> {
        self.0 += action;
        Ok(Step::to(self.0).terminated_if(self.0 < 0.0))
    }

    fn label(&self, &at: &f32) -> Result<Label, EnvError> {
        Ok(Label::from([at == 1.0, at == 2.0, at == 3.0, at < 0.0]))
    }
}

#[test]
fn recording_seeds_clamps_and_stops() {
    let demos = Demonstrations::record(&mut Line(0.0).into(), 3, 1, |_: &f32, _| -5.0).unwrap();
    assert_eq!(demos, episodes("1, 0, -1 | 2, 1, 0, -1 | 3, 2, 1, 0"));
}

#[test]
fn a_faulty_controller_is_named_with_its_moment() {
    let line = &mut Simulator::from(Line(0.0));
    let nan_later = Demonstrations::record(line, 2, 0, |&at: &f32, _| if at < 3.0 { 1.0 } else { f32::NAN });
    assert_refused(nan_later, "chose [NaN] at demonstration episode 1, step 2");
    assert_refused(Demonstrations::record(line, 1, 0, |_: &f32, _| [0.0; 2]), "chose [0.0, 0.0]");
    assert_refused(Demonstrations::record(line, 1, 0, |_: &[f32; 2], _| 0.0), "do not make a `[f32; 2]`");
    assert_refused(
        Demonstrations::try_record(line, 1, 0, |_: &f32, _| Err::<f32, _>("lost".into())),
        "step 0: lost",
    );
}

#[test]
fn coverage_follows_each_episode_and_names_the_stages_left() {
    let product = ProductMdp::new(Line(0.0), "F(a & XF(b & XF c)) & G!pit").unwrap();
    let coverage = episodes("0, 1, 0 | 0, -1, 1, 2").coverage(&product).unwrap();
    let open: Vec<_> =
        coverage.uncovered.iter().map(|open| (open.milestone.meaning.as_str(), open.reached)).collect();
    assert_eq!(open, [("waiting for b", true), ("waiting for c", false)]);
    let expected = "episode  states  visits  furthest
      0       3       0  stage 1/3, waiting for b
      1       4       0  stage 0/3, waiting for a; violates the formula at step 1
No episode gets past:
  stage 1/3, waiting for b (state 1)
  stage 2/3, waiting for c (state 2, never reached)";
    assert_eq!(coverage.to_string(), expected);
    assert_eq!(serde_json::to_value(&coverage).unwrap()["uncovered"][1]["stage"], 2);
}

#[test]
fn a_full_demonstration_covers_every_stage() {
    for (formula, states, visits) in
        [("GF(a & XF b)", "0, 1, 2, 1, 2", 2), ("FG c", "0, 3, 3", 2), ("G!pit", "0", 1)]
    {
        let coverage = episodes(states).coverage(&ProductMdp::new(Line(0.0), formula).unwrap()).unwrap();
        assert_eq!((coverage.episodes[0].visits, &coverage.uncovered[..]), (visits, &[][..]), "{formula}");
    }
}

#[test]
fn another_width_gives_both_numbers() {
    let product = ProductMdp::new(Line(0.0), "F a").unwrap();
    assert_refused(pattern(THREE).coverage(&product), "have 2 numbers in a state, but the environment has 1");
}
