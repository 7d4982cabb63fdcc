//! The defaults for large tasks, on a line that is seen through twenty sensors.

use tiloil::{Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step, TiLoIL};

use crate::config;
use crate::line::{Line, PATROL};

struct Sensed(Line);

fn sense([_, at]: [f32; 2]) -> [f32; 20] {
    std::array::from_fn(|sensor| if sensor == 0 { at } else { (at * sensor as f32 / 4.0).sin() })
}

impl Environment for Sensed {
    type State = [f32; 20];
    type Action = f32;

    fn spec(&self) -> Spec {
        let line = self.0.spec();
        Spec::new(20, line.actions, line.propositions, line.episode_steps)
    }

    fn reset(&mut self, seed: u64) -> Result<[f32; 20], EnvError> {
        self.0.reset(seed).map(sense)
    }

    fn step(&mut self, action: &f32) -> Result<Step<[f32; 20]>, EnvError> {
        Ok(Step::to(sense(self.0.step(action)?.state)))
    }

    fn label(&self, state: &[f32; 20]) -> Result<Label, EnvError> {
        self.0.label(&[0.0, state[0]])
    }
}

#[test]
fn a_large_task_keeps_its_reward_and_still_outruns_the_demonstrator() {
    let lap = Line::default().demonstration();
    let lap = Demonstrations::new([lap.episodes()[0].states().map(|state| sense([0.0, state[1]]))]).unwrap();
    let product = ProductMdp::new(Sensed(Line::default()), PATROL).unwrap();
    let mut agent = TiLoIL::new(product, &lap, config("steps=15000 stop.visits=3")).unwrap();
    assert_eq!((agent.config().reward.fades, agent.config().reward.headway), (Some(false), Some(1.5)));

    // The demonstrator's pace makes fewer than two laps in an episode.
    let verdict = agent.train().unwrap().verdict;
    assert!(verdict.is_satisfying() && verdict.episodes.visits >= 3.0, "{verdict}");
}
