//! A courier who is called to one of three desks around a stairwell. Metres.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};

use super::steering::{Disc, position, stretch};
use super::world::{Pilot, Random, Skill, World};
use crate::plot::{Point, Scene};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

const EDGE: f32 = 5.0;
const DESKS: [Point; 3] = [[0.0, 4.0], [-3.5, -2.0], [3.5, -2.0]];
const DESK_RADIUS: f32 = 0.8;
const STAIRS: Disc = Disc::new(0.0, 0.0, 2.4);
const STRIDE: f32 = 0.5;
/// The steps from an answered call to the next one.
const PAUSE: u8 = 6;

/// The courier's position, that of the desk that called last, and the steps until the next call.
/// The last is 0 while a call waits.
type State = [f32; 5];

pub(super) struct Courier {
    at: Point,
    caller: usize,
    pause: u8,
    random: Random,
}

fn desk([x, y]: Point) -> Disc {
    Disc::new(x, y, DESK_RADIUS)
}

impl Courier {
    pub fn new() -> Self {
        Self { at: DESKS[1], caller: 0, pause: 0, random: Random::seed_from_u64(0) }
    }

    fn observe(&self) -> State {
        let [desk_x, desk_y] = DESKS[self.caller];
        [self.at[0], self.at[1], desk_x, desk_y, self.pause.into()]
    }

    /// The call comes from another desk than the last, so that waiting at a desk answers none.
    fn call(&mut self) {
        self.caller = (self.caller + self.random.random_range(1..DESKS.len())) % DESKS.len();
    }
}

impl Environment for Courier {
    type State = State;
    type Action = [f32; 2];

    fn spec(&self) -> Spec {
        Spec::new(5, ActionSpace::continuous([-STRIDE..=STRIDE, -STRIDE..=STRIDE]), ["a", "b", "z"], 100)
    }

    fn reset(&mut self, seed: u64) -> Result<State, EnvError> {
        let mut random = Random::seed_from_u64(seed);
        let caller = random.random_range(0..DESKS.len());
        let at = DESKS[caller].map(|centre| centre + random.random_range(-0.5..=0.5));
        *self = Self { at, caller, pause: 0, random };
        self.call();
        Ok(self.observe())
    }

    fn step(&mut self, action: &[f32; 2]) -> Result<Step<State>, EnvError> {
        if self.pause > 0 {
            self.pause -= 1;
            if self.pause == 0 {
                self.call();
            }
        } else if desk(DESKS[self.caller]).contains(self.at) {
            self.pause = PAUSE;
        }
        self.at = from_fn(|axis| (self.at[axis] + action[axis].clamp(-STRIDE, STRIDE)).clamp(-EDGE, EDGE));
        Ok(Step::to(self.observe()))
    }

    fn label(&self, &[x, y, desk_x, desk_y, pause]: &State) -> Result<Label, EnvError> {
        Ok([pause < 0.5, desk([desk_x, desk_y]).contains([x, y]), STAIRS.contains([x, y])].into())
    }
}

impl World for Courier {
    fn scene(&self) -> Scene {
        let office = Scene::new(-EDGE..=EDGE, -EDGE..=EDGE).with_hazard("z", STAIRS);
        DESKS.into_iter().fold(office, |scene, centre| scene.with_zone("b", desk(centre)))
    }

    /// Between calls the demonstrator stands still, and the expert sets off for a desk that may call next.
    fn pilot(&self, skill: Skill, _episode: u64, _start: &[f32]) -> Pilot {
        let (stride, margin) = if skill == Skill::Expert { (STRIDE, 0.05) } else { (0.3, 0.7) };
        Box::new(move |state, _| {
            let (at, caller) = (position(state), position(&state[2..]));
            let waiting = state[4] == 0.0 && !desk(caller).contains(at);
            let target = match skill {
                _ if waiting => caller,
                Skill::Expert => DESKS[usize::from(caller == DESKS[0])],
                Skill::Demonstrator => return vec![0.0; 2],
            };
            stretch(STAIRS.widened(margin).way_round(at, target), stride).to_vec()
        })
    }
}
