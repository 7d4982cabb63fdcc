//! A drone that must climb to just under the ceiling and stay there, in gusts.

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};

use super::world::{Pilot, Random, Skill, World};
use crate::plot::{Scene, Shape};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

// Heights are in centimetres, and everything else in metres and seconds.
const CENTIMETRES_PER_METRE: f32 = 100.0;
const CEILING: f32 = 300.0;
const BAND: RangeInclusive<f32> = 235.0..=275.0;
const GRAVITY: f32 = 9.81;
const MAX_THRUST: f32 = 16.0;
const GUST: f32 = 1.0;
const TIME_STEP: f32 = 0.1;

/// Height and rate of climb.
type State = [f32; 2];

pub(super) struct Hover {
    state: State,
    random: Random,
}

impl Hover {
    pub fn new() -> Self {
        Self { state: [0.0; 2], random: Random::seed_from_u64(0) }
    }
}

fn crashed(height: f32) -> bool {
    height <= 0.0 || height >= CEILING
}

impl Environment for Hover {
    type State = State;
    type Action = f32;

    fn spec(&self) -> Spec {
        Spec::new(2, ActionSpace::continuous([0.0..=MAX_THRUST]), ["a", "z"], 60)
    }

    fn reset(&mut self, seed: u64) -> Result<State, EnvError> {
        self.random = Random::seed_from_u64(seed);
        self.state = [40.0..=120.0, -0.5..=0.5].map(|range| self.random.random_range(range));
        Ok(self.state)
    }

    fn step(&mut self, thrust: &f32) -> Result<Step<State>, EnvError> {
        let [height, climb] = &mut self.state;
        let lift = thrust.clamp(0.0, MAX_THRUST) + self.random.random_range(-GUST..=GUST);
        *climb += (lift - GRAVITY) * TIME_STEP;
        *height += *climb * TIME_STEP * CENTIMETRES_PER_METRE;
        Ok(Step::to(self.state).terminated_if(crashed(self.state[0])))
    }

    fn label(&self, &[height, _]: &State) -> Result<Label, EnvError> {
        Ok([BAND.contains(&height), crashed(height)].into())
    }
}

impl World for Hover {
    fn scene(&self) -> Scene {
        let layer = |from, to| Shape::Rectangle { low: [-2.0, from], high: [5.0, to] };
        Scene::new(-2.0..=5.0, -30.0..=CEILING + 30.0)
            .with_hazard("z", layer(-30.0, 0.0))
            .with_hazard("z", layer(CEILING, CEILING + 30.0))
            .with_zone("a", layer(*BAND.start(), *BAND.end()))
            .with_projection(|state| state.first_chunk().map(|&[height, climb]| [climb, height]))
            .with_axes("rate of climb (m/s)", "height (cm)")
    }

    /// Climbs no faster than it can brake before its aim, in the worst gusts.
    fn pilot(&self, skill: Skill, _episode: u64, _start: &[f32]) -> Pilot {
        let (urgency, top_rate, aim) =
            if skill == Skill::Expert { (8.0, 5.0, 268.0) } else { (2.0, 0.7, 255.0) };
        Box::new(move |state, _| {
            let left = (aim - state[0]) / CENTIMETRES_PER_METRE;
            let (braking, lag) = (GRAVITY - GUST, (GRAVITY - GUST) * TIME_STEP / 2.0);
            let stoppable = (2.0 * braking * left.max(0.0) + lag * lag).sqrt() - lag;
            let rate = (urgency * left).min(stoppable).min(top_rate);
            vec![GRAVITY + (rate - state[1]) / TIME_STEP]
        })
    }
}
