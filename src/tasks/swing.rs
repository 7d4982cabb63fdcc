//! A swing, pumped by a weak push, that must keep ringing a bell without hitting the beam above it.

use rand::{RngExt, SeedableRng};

use super::world::{Pilot, Random, Skill, World};
use crate::plot::{Scene, Shape};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

// Angles are in degrees from straight down, and everything else in radians and seconds.
const BELL: f32 = 60.0;
const BEAM: f32 = 80.0;
/// Gravity over the length of the rope.
const STIFFNESS: f32 = 5.0;
const DAMPING: f32 = 0.1;
/// The angular acceleration of each action. A steady push holds the swing at only 14 degrees.
const PUSHES: [f32; 3] = [-1.2, 0.0, 1.2];
const BACK: f32 = 0.0;
const COAST: f32 = 1.0;
const FORTH: f32 = 2.0;
const TIME_STEP: f32 = 0.1;
const SUBSTEPS: u8 = 10;

/// Angle and angular velocity.
type State = [f32; 2];

#[derive(Default)]
pub(super) struct Swing {
    state: State,
}

fn energy(angle: f32, spin: f32) -> f32 {
    spin * spin / 2.0 + STIFFNESS * (1.0 - angle.to_radians().cos())
}

fn crashed(angle: f32) -> bool {
    angle.abs() >= BEAM
}

impl Environment for Swing {
    type State = State;
    type Action = usize;

    fn spec(&self) -> Spec {
        Spec::new(2, ActionSpace::Discrete(PUSHES.len()), ["a", "z"], 150)
    }

    fn reset(&mut self, seed: u64) -> Result<State, EnvError> {
        let mut random = Random::seed_from_u64(seed);
        self.state = [20.0, 0.3].map(|most: f32| random.random_range(-most..=most));
        Ok(self.state)
    }

    fn step(&mut self, action: &usize) -> Result<Step<State>, EnvError> {
        let push =
            PUSHES.get(*action).ok_or_else(|| format!("the swing's actions are 0 to 2, not {action}"))?;
        let ([angle, spin], interval) = (&mut self.state, TIME_STEP / f32::from(SUBSTEPS));
        for _ in 0..SUBSTEPS {
            *spin += (push - STIFFNESS * angle.to_radians().sin() - DAMPING * *spin) * interval;
            *angle += spin.to_degrees() * interval;
        }
        Ok(Step::to(self.state).terminated_if(crashed(self.state[0])))
    }

    fn label(&self, &[angle, _]: &State) -> Result<Label, EnvError> {
        Ok([angle >= BELL, crashed(angle)].into())
    }
}

impl World for Swing {
    fn scene(&self) -> Scene {
        let angles = |from, to| Shape::Rectangle { low: [from, -3.5], high: [to, 3.5] };
        Scene::new(-95.0..=95.0, -3.5..=3.5)
            .with_hazard("z", angles(-95.0, -BEAM))
            .with_hazard("z", angles(BEAM, 95.0))
            .with_zone("a", angles(BELL, BEAM))
            .with_axes("angle (degrees)", "angular velocity (rad/s)")
    }

    /// Pushes along the motion while the swing has too little energy for its peak angle.
    /// The demonstrator misses some pushes, and the expert also pushes to linger at the bell.
    fn pilot(&self, skill: Skill, _episode: u64, _start: &[f32]) -> Pilot {
        let (peak, diligence) = if skill == Skill::Expert { (76.0, 1.0) } else { (68.0, 0.7) };
        Box::new(move |state, random| {
            let (angle, spin) = (state[0], state[1]);
            let action = if skill == Skill::Expert && angle >= BELL && spin < 0.0 {
                FORTH
            } else if energy(angle, spin) >= energy(peak, 0.0) || !random.random_bool(diligence) {
                COAST
            } else if spin < 0.0 {
                BACK
            } else {
                FORTH
            };
            vec![action]
        })
    }
}
