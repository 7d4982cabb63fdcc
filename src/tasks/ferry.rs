//! A heavy boat that must round a rock and reach a landing just above a weir. Metres and seconds.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};

use super::steering::{Disc, distance, position};
use super::world::{Pilot, Random, Skill, World};
use crate::plot::{Point, Scene, Shape};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

const RIVER: Point = [400.0, 200.0];
const ROCK: Disc = Disc::new(170.0, 100.0, 40.0);
const LANDING: Disc = Disc::new(320.0, 100.0, 20.0);
const WEIR: f32 = 360.0;
const CURRENT: Point = [1.5, 0.0];
/// The share of the boat's speed through the water that it loses in a second.
const DRAG: f32 = 0.05;
const THRUST: f32 = 0.4;
const TIME_STEP: f32 = 2.0;

/// Position and velocity.
type State = [f32; 4];

#[derive(Default)]
pub(super) struct Ferry {
    state: State,
}

fn wrecked(at: Point) -> bool {
    ROCK.contains(at) || at[0] >= WEIR
}

/// The acceleration that the water gives the boat along one axis.
fn drift(state: &[f32], axis: usize) -> f32 {
    DRAG * (CURRENT[axis] - state[2 + axis])
}

impl Environment for Ferry {
    type State = State;
    type Action = [f32; 2];

    fn spec(&self) -> Spec {
        Spec::new(4, ActionSpace::continuous([-THRUST..=THRUST, -THRUST..=THRUST]), ["a", "z"], 80)
    }

    fn reset(&mut self, seed: u64) -> Result<State, EnvError> {
        let mut random = Random::seed_from_u64(seed);
        self.state = [random.random_range(20.0..=60.0), random.random_range(70.0..=130.0), 0.0, 0.0];
        Ok(self.state)
    }

    fn step(&mut self, action: &[f32; 2]) -> Result<Step<State>, EnvError> {
        let [[x, vx], [y, vy]] = from_fn(|axis| {
            let acceleration = action[axis].clamp(-THRUST, THRUST) + drift(&self.state, axis);
            let velocity = self.state[2 + axis] + acceleration * TIME_STEP;
            let free = self.state[axis] + velocity * TIME_STEP;
            // A bank stops the boat without harm.
            let held = free.clamp(0.0, RIVER[axis]);
            [held, if held == free { velocity } else { 0.0 }]
        });
        self.state = [x, y, vx, vy];
        Ok(Step::to(self.state).terminated_if(wrecked([x, y])))
    }

    fn label(&self, state: &State) -> Result<Label, EnvError> {
        Ok([LANDING.contains(position(state)), wrecked(position(state))].into())
    }
}

impl World for Ferry {
    fn scene(&self) -> Scene {
        Scene::new(0.0..=RIVER[0], 0.0..=RIVER[1])
            .with_hazard("z", ROCK)
            .with_hazard("z", Shape::Rectangle { low: [WEIR, 0.0], high: RIVER })
            .with_zone("a", LANDING)
    }

    /// Holds the speed from which it can still brake to a stop at its berth, and then stays there.
    fn pilot(&self, skill: Skill, _episode: u64, _start: &[f32]) -> Pilot {
        let (cruise, braking, margin, berth) = match skill {
            Skill::Demonstrator => (3.5, 0.1, 30.0, LANDING.centre),
            Skill::Expert => (9.5, 0.4, 8.0, [335.0, 100.0]),
        };
        Box::new(move |state, _| {
            let (at, left) = (position(state), distance(position(state), berth));
            let speed = f32::sqrt(2.0 * braking * left).min(left / (2.0 * TIME_STEP)).min(cruise);
            let course = ROCK.widened(margin).way_round(at, berth);
            let thrust =
                |axis: usize| (speed * course[axis] - state[2 + axis]) / TIME_STEP - drift(state, axis);
            vec![thrust(0), thrust(1)]
        })
    }
}
