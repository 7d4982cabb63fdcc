//! A run that has stalled is paid for headway, on a walk that is too long for chance.

use tiloil::{ActionSpace, Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step, TiLoIL};

use crate::config;

const FINISH: f32 = 40.0;

/// A place along a track, and a leg that swings whatever is done.
#[derive(Default)]
struct Track([f32; 2]);

impl Environment for Track {
    type State = [f32; 2];
    type Action = [f32; 4];

    fn spec(&self) -> Spec {
        Spec::new(2, ActionSpace::continuous(vec![-1.0..=1.0; 4]), ["finish"], 60)
    }

    fn reset(&mut self, _seed: u64) -> Result<[f32; 2], EnvError> {
        self.0 = [0.0, 50.0];
        Ok(self.0)
    }

    fn step(&mut self, pushes: &[f32; 4]) -> Result<Step<[f32; 2]>, EnvError> {
        // All four pushes must be in time with the leg, so no actor arrives by luck.
        let error: f32 = pushes.iter().map(|push| (push - self.0[1] / 100.0).abs()).sum();
        self.0 = [self.0[0] + 1.0 - error / 2.0, -self.0[1]];
        Ok(Step::to(self.0))
    }

    fn label(&self, state: &[f32; 2]) -> Result<Label, EnvError> {
        Ok(Label::from([state[0] >= FINISH]))
    }
}

/// Whether the policy finishes, when the demonstration helps in no other way.
fn finishes(settings: &str, seed: u64) -> bool {
    let walk = (0..=51_u8).map(|step| [0.8 * f32::from(step), if step % 2 == 0 { 50.0 } else { -50.0 }]);
    let unaided =
        "steps=6000 reward.weight=0 replay.demonstrations=0 replay.guided=0 reward.stalled_after=1500";
    let config = config(&format!("{unaided} {settings}")).with_seed(seed);
    let product = ProductMdp::new(Track::default(), "F finish").unwrap();
    let mut agent = TiLoIL::new(product, &Demonstrations::new([walk]).unwrap(), config).unwrap();
    agent.train().unwrap().verdict.is_satisfying()
}

#[test]
fn headway_finishes_a_walk_that_the_visits_alone_never_teach() {
    assert_eq!([0, 1].map(|seed| finishes("reward.headway=1.5", seed)), [true; 2]);
    assert_eq!([0, 1].map(|seed| finishes("reward.headway=0", seed)), [false; 2]);
}
