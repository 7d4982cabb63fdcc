//! A point in four by four rooms, with a door in every shared wall.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};

use super::steering::Route;
use super::world::{Pilot, Random, Skill, World};
use crate::plot::{Point, Scene, Shape};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

const ROOMS_PER_SIDE: u8 = 4;
const ROOM_SIDE: f32 = 8.0;
/// A room and a wall.
const PITCH: f32 = 10.0;
/// Where a door begins and ends along a room's side.
const DOOR: [f32; 2] = [3.0, 5.0];

const LARGE_LOOP: &[Point] = &[[4.0, 14.0], [4.0, 34.0], [24.0, 34.0], [24.0, 14.0]];
const SMALL_LOOP: &[Point] = &[[24.0, 24.0], [24.0, 34.0], [34.0, 34.0], [34.0, 24.0]];

/// A rectangle with its edges.
#[derive(Clone, Copy)]
struct Area {
    low: Point,
    high: Point,
}

impl Area {
    fn contains(self, point: Point) -> bool {
        (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&point[axis]))
    }
}

impl From<Area> for Shape {
    fn from(Area { low, high }: Area) -> Self {
        Self::Rectangle { low, high }
    }
}

/// Each room's column and row, from 0.
fn places() -> impl Iterator<Item = [u8; 2]> {
    (0..ROOMS_PER_SIDE).flat_map(|column| (0..ROOMS_PER_SIDE).map(move |row| [column, row]))
}

fn room(place: [u8; 2]) -> Area {
    let low = place.map(|index| f32::from(index) * PITCH);
    Area { low, high: low.map(|edge| edge + ROOM_SIDE) }
}

/// Rooms, and the straight corridors that each line of doors makes through them.
fn floor() -> impl Iterator<Item = Area> {
    let far = f32::from(ROOMS_PER_SIDE - 1) * PITCH + ROOM_SIDE;
    let corridors = (0..ROOMS_PER_SIDE).flat_map(move |line| {
        let [from, to] = DOOR.map(|offset| f32::from(line) * PITCH + offset);
        [Area { low: [from, 0.0], high: [to, far] }, Area { low: [0.0, from], high: [far, to] }]
    });
    corridors.chain(places().map(room))
}

fn in_wall(point: Point) -> bool {
    !floor().any(|area| area.contains(point))
}

#[derive(Default)]
pub(super) struct Rooms {
    at: Point,
}

impl Environment for Rooms {
    type State = Point;
    type Action = [f32; 2];

    fn spec(&self) -> Spec {
        let names = places().map(|[column, row]| format!("room_{}_{}", column + 1, row + 1));
        Spec::new(2, ActionSpace::continuous([-1.0..=1.0, -1.0..=1.0]), names.chain(["wall".into()]), 300)
    }

    fn reset(&mut self, seed: u64) -> Result<Point, EnvError> {
        let mut random = Random::seed_from_u64(seed);
        self.at = from_fn(|_| random.random_range(3.0..=5.0));
        Ok(self.at)
    }

    fn step(&mut self, action: &[f32; 2]) -> Result<Step<Point>, EnvError> {
        self.at = from_fn(|axis| self.at[axis] + action[axis].clamp(-1.0, 1.0));
        Ok(Step::to(self.at).terminated_if(in_wall(self.at)))
    }

    fn label(&self, state: &Point) -> Result<Label, EnvError> {
        Ok(places().map(|place| room(place).contains(*state)).chain([in_wall(*state)]).collect())
    }
}

impl World for Rooms {
    fn scene(&self) -> Scene {
        let walls = Scene::new(-2.0..=40.0, -2.0..=40.0)
            .with_hazard("wall", Area { low: [-2.0; 2], high: [40.0; 2] });
        let in_formula = [[1, 2], [1, 4], [3, 4], [3, 2], [3, 3], [4, 4], [4, 3]];
        in_formula.into_iter().fold(floor().fold(walls, Scene::with_floor), |scene, [column, row]| {
            scene.with_zone(format!("{column}_{row}"), room([column - 1, row - 1]))
        })
    }

    fn pilot(&self, skill: Skill, episode: u64, _start: &[f32]) -> Pilot {
        let stroll = |lead_in, lap| Route { lead_in, lap, effort: 0.8, tolerance: 0.45 };
        let route = match skill {
            Skill::Demonstrator if episode.is_multiple_of(2) => stroll(&[[24.0, 4.0]], SMALL_LOOP),
            Skill::Demonstrator => stroll(&[], LARGE_LOOP),
            // Diagonally from door post to door post.
            Skill::Expert => Route::exact(
                &[[9.0, 5.0], [13.0, 9.0], [19.0, 15.0], [23.0, 19.0]],
                &[[25.0, 29.0], [29.0, 33.0], [33.0, 29.0], [29.0, 25.0]],
            ),
        };
        route.pilot(1.0)
    }
}
