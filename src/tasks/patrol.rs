//! A walker in gusty wind, between two posts on either side of a pond. Metres.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};

use super::steering::{Disc, position, stretch};
use super::world::{Pilot, Random, Skill, World};
use crate::plot::{Point, Scene};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

const FIELD: Point = [10.0, 7.0];
const POSTS: [Disc; 2] = [Disc::new(1.0, 3.5, 0.7), Disc::new(9.0, 3.5, 0.7)];
const POND: Disc = Disc::new(5.0, 3.5, 1.8);
const STRIDE: f32 = 0.6;
const GUST: f32 = 0.12;

pub(super) struct Patrol {
    at: Point,
    random: Random,
}

impl Patrol {
    pub fn new() -> Self {
        Self { at: [0.0; 2], random: Random::seed_from_u64(0) }
    }
}

impl Environment for Patrol {
    type State = Point;
    type Action = [f32; 2];

    fn spec(&self) -> Spec {
        Spec::new(2, ActionSpace::continuous([-STRIDE..=STRIDE, -STRIDE..=STRIDE]), ["a", "b", "z"], 120)
    }

    fn reset(&mut self, seed: u64) -> Result<Point, EnvError> {
        self.random = Random::seed_from_u64(seed);
        loop {
            self.at = FIELD.map(|side| self.random.random_range(0.0..=side));
            if !POND.widened(0.5).contains(self.at) {
                return Ok(self.at);
            }
        }
    }

    fn step(&mut self, action: &[f32; 2]) -> Result<Step<Point>, EnvError> {
        let moved = action.map(|part| part.clamp(-STRIDE, STRIDE) + self.random.random_range(-GUST..=GUST));
        self.at = from_fn(|axis| (self.at[axis] + moved[axis]).clamp(0.0, FIELD[axis]));
        Ok(Step::to(self.at))
    }

    fn label(&self, state: &Point) -> Result<Label, EnvError> {
        Ok([POSTS[0], POSTS[1], POND].map(|disc| disc.contains(*state)).into())
    }
}

impl World for Patrol {
    fn scene(&self) -> Scene {
        let field = Scene::new(0.0..=FIELD[0], 0.0..=FIELD[1]);
        field.with_hazard("z", POND).with_zone("a", POSTS[0]).with_zone("b", POSTS[1])
    }

    fn pilot(&self, skill: Skill, _episode: u64, _start: &[f32]) -> Pilot {
        // A gust moves the walker by at most 0.17, so neither margin can be blown through.
        let (stride, margin) = if skill == Skill::Expert { (STRIDE, 0.18) } else { (0.38, 0.8) };
        let mut next = 0;
        Box::new(move |state, _| {
            let at = position(state);
            if POSTS[next].contains(at) {
                next = 1 - next;
            }
            stretch(POND.widened(margin).way_round(at, POSTS[next].centre), stride).to_vec()
        })
    }
}
