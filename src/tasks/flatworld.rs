//! A point among four coloured discs.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};

use super::steering::{Disc, Route, bearing, polar, position};
use super::world::{Pilot, Random, Skill, World};
use crate::plot::{Point, Scene};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

const NAMES: [&str; 4] = ["r", "g", "y", "b"];
const DISCS: [Disc; 4] = [
    Disc::new(0.45, -0.75, 0.3),
    Disc::new(0.45, 1.0, 0.3),
    Disc::new(-0.85, 0.15, 0.3),
    Disc::new(0.0, 0.0, 0.8),
];
const STRIDE: f32 = 0.4;
const EDGE: f32 = 2.0;
const START: Point = [-1.0, -1.0];
const SECOND_START: Point = [0.0, -1.5];

/// Twelve steps through y, g and r, close around b.
#[rustfmt::skip]
const TIGHT_LAP: &[Point] = &[
    [-0.8, 0.2], [-0.55, 0.6], [-0.15, 0.9], [0.25, 0.9], [0.65, 0.5], [0.85, 0.1],
    [0.8, -0.3], [0.45, -0.7], [0.05, -0.85], [-0.35, -0.8], [-0.7, -0.5], [-0.85, -0.15],
];

/// The formula that the start and the pilots are chosen for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Cycle,
    Stabilization,
    Disjunction,
}

pub(super) struct FlatWorld {
    aim: Aim,
    at: Point,
}

impl FlatWorld {
    pub fn new(aim: Aim) -> Self {
        Self { aim, at: START }
    }
}

impl Environment for FlatWorld {
    type State = Point;
    type Action = [f32; 2];

    fn spec(&self) -> Spec {
        Spec::new(2, ActionSpace::continuous([-1.0..=1.0, -1.0..=1.0]), NAMES, 50)
    }

    fn reset(&mut self, seed: u64) -> Result<Point, EnvError> {
        let second = self.aim == Aim::Disjunction && Random::seed_from_u64(seed).random();
        self.at = if second { SECOND_START } else { START };
        Ok(self.at)
    }

    fn step(&mut self, action: &[f32; 2]) -> Result<Step<Point>, EnvError> {
        self.at = from_fn(|axis| (self.at[axis] + STRIDE * action[axis].clamp(-1.0, 1.0)).clamp(-EDGE, EDGE));
        Ok(Step::to(self.at))
    }

    fn label(&self, state: &Point) -> Result<Label, EnvError> {
        Ok(DISCS.map(|disc| disc.contains(*state)).into())
    }
}

impl World for FlatWorld {
    fn scene(&self) -> Scene {
        let [r, g, y, b] = DISCS;
        let scene = Scene::new(-EDGE..=EDGE, -EDGE..=EDGE).with_hazard("b", b);
        scene.with_zone("y", y).with_zone("g", g).with_zone("r", r)
    }

    fn pilot(&self, skill: Skill, _episode: u64, start: &[f32]) -> Pilot {
        let route = match (skill, self.aim) {
            (_, Aim::Stabilization) => Route::exact(&[], &[[-1.0, 0.15]]),
            (Skill::Demonstrator, _) => return circle(if start == START { -0.25 } else { 0.25 }),
            (Skill::Expert, _) if start == START => Route::exact(&[[-1.0, -0.2]], TIGHT_LAP),
            (Skill::Expert, _) => Route::exact(&[[0.6, -0.7], [0.85, 0.1], [0.65, 0.5]], &[[0.45, 0.9]]),
        };
        route.pilot(STRIDE)
    }
}

/// Goes round b by `turn` radians a step.
fn circle(turn: f32) -> Pilot {
    Box::new(move |state, _| {
        let target = polar(1.05, bearing([0.0, 0.0], position(state)) + turn);
        target.iter().zip(state).map(|(to, from)| (to - from) / STRIDE).collect()
    })
}
