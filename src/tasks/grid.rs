//! Deterministic grids with lettered zones.

use std::array::from_fn;
use std::cell::OnceCell;

use rand::seq::IndexedRandom;

use super::world::{Pilot, Skill, World};
use crate::plot::{Point, Scene, Shape};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

/// North, east, south, west, and stay.
const MOVES: [[isize; 2]; 5] = [[0, 1], [1, 0], [0, -1], [-1, 0], [0, 0]];
const STAY: usize = 4;
/// The side of a lettered square.
const SQUARE: usize = 7;
const FLOOR: char = '.';
const HAZARD: char = 'z';

#[derive(Clone)]
pub(super) struct Grid {
    size: [usize; 2],
    /// Row by row from the bottom. A cell is a place in this list.
    letters: Vec<char>,
    propositions: Vec<char>,
    start: usize,
    episode_steps: usize,
    /// The zones that the pilots pass, in order.
    tour: Vec<char>,
    repeats: bool,
    plans: OnceCell<Vec<Vec<u32>>>,
    at: usize,
}

impl Grid {
    /// A corridor through `z` whose cells are `a` from `distance` steps on.
    pub fn reach_avoid(distance: usize) -> Self {
        Self::new([distance + 12, 3], [1, 1], 1, distance + 10, |x, y| match (x, y) {
            (1.., 1) if x > distance => 'a',
            (1.., 1) => FLOOR,
            _ => HAZARD,
        })
    }

    /// A row of squares: the start's, then one for each of the zones.
    pub fn sequential(zones: usize) -> Self {
        let letter = |x, _| [FLOOR, 'a', 'b', 'c', 'd', 'e'][x / SQUARE];
        Self::new([(zones + 1) * SQUARE, SQUARE], [3, 3], zones, 72, letter)
    }

    /// A cross of squares around `z`, of whose arms the first `zones` make a lap.
    pub fn circular(zones: usize, episode_steps: usize) -> Self {
        let letter = |x, y| match (x / SQUARE, y / SQUARE) {
            (2, 1) => 'a',
            (1, 2) => 'b',
            (0, 1) => 'c',
            (1, 0) => 'd',
            (1, 1) if x <= 12 && y <= 12 => HAZARD,
            _ => FLOOR,
        };
        Self { repeats: true, ..Self::new([3 * SQUARE; 2], [17, 3], zones, episode_steps, letter) }
    }

    fn new(
        size @ [width, height]: [usize; 2],
        [x, y]: [usize; 2],
        zones: usize,
        episode_steps: usize,
        letter: impl Fn(usize, usize) -> char,
    ) -> Self {
        let letters: Vec<char> = (0..width * height).map(|cell| letter(cell % width, cell / width)).collect();
        let propositions = ('a'..='z').filter(|name| letters.contains(name)).collect();
        let (start, tour) = (y * width + x, ('a'..).take(zones).collect());
        Self {
            size,
            letters,
            propositions,
            start,
            episode_steps,
            tour,
            repeats: false,
            plans: OnceCell::new(),
            at: start,
        }
    }

    fn coordinates(&self, cell: usize) -> [usize; 2] {
        [cell % self.size[0], cell / self.size[0]]
    }

    fn point(&self, cell: usize) -> Point {
        self.coordinates(cell).map(|index| index as f32)
    }

    /// The cell that covers `point`.
    fn cell(&self, point: &[f32]) -> Option<usize> {
        let [x, y] = from_fn(|axis| {
            let index = point[axis].round();
            (0.0..self.size[axis] as f32).contains(&index).then_some(index as usize)
        });
        Some(y? * self.size[0] + x?)
    }

    fn moved(&self, cell: usize, by: [isize; 2]) -> usize {
        let from = self.coordinates(cell);
        let [x, y] = from_fn(|axis| from[axis].saturating_add_signed(by[axis]).min(self.size[axis] - 1));
        y * self.size[0] + x
    }

    /// The steps to go while each zone of the tour is the next. On a loop they look two laps ahead.
    fn plans(&self) -> &[Vec<u32>] {
        self.plans.get_or_init(|| {
            let (zones, ahead) = (self.tour.len(), self.tour.repeat(if self.repeats { 3 } else { 1 }));
            (0..zones).map(|next| self.steps_to_go(&ahead[next..ahead.len().min(next + 2 * zones)])).collect()
        })
    }

    /// For each cell, the fewest steps after arriving in it that pass `stops` in order and keep out of `z`.
    fn steps_to_go(&self, stops: &[char]) -> Vec<u32> {
        let Some((&stop, rest)) = stops.split_first() else { return Vec::new() };
        let onward = |steps: &[u32], cell| {
            MOVES.map(|by| steps[self.moved(cell, by)]).into_iter().fold(u32::MAX, u32::min).saturating_add(1)
        };
        let later = self.steps_to_go(rest);
        let mut steps = vec![u32::MAX; self.letters.len()];
        loop {
            let relax = |(cell, &letter)| match letter {
                HAZARD => u32::MAX,
                _ if letter != stop => onward(&steps, cell),
                _ if rest.is_empty() => 0,
                _ => onward(&later, cell),
            };
            let relaxed: Vec<u32> = self.letters.iter().enumerate().map(relax).collect();
            if relaxed == steps {
                return steps;
            }
            steps = relaxed;
        }
    }
}

impl Environment for Grid {
    type State = Point;
    type Action = usize;

    fn spec(&self) -> Spec {
        let names = self.propositions.iter().copied();
        Spec::new(2, ActionSpace::Discrete(MOVES.len()), names, self.episode_steps).with_finite_states()
    }

    fn reset(&mut self, _seed: u64) -> Result<Point, EnvError> {
        self.at = self.start;
        Ok(self.point(self.at))
    }

    fn step(&mut self, action: &usize) -> Result<Step<Point>, EnvError> {
        let by = MOVES.get(*action).ok_or_else(|| format!("a grid's actions are 0 to 4, not {action}"))?;
        self.at = self.moved(self.at, *by);
        Ok(Step::to(self.point(self.at)))
    }

    fn label(&self, state: &Point) -> Result<Label, EnvError> {
        let [width, height] = self.size;
        let cell =
            self.cell(state).ok_or_else(|| format!("{state:?} is off the {width} by {height} grid"))?;
        Ok(self.propositions.iter().map(|&name| name == self.letters[cell]).collect())
    }
}

impl World for Grid {
    fn scene(&self) -> Scene {
        let [x, y] = self.size.map(|cells| -0.5..=cells as f32 - 0.5);
        self.propositions.iter().fold(Scene::new(x, y), |scene, &name| {
            let cells = (0..self.letters.len()).filter(|&cell| self.letters[cell] == name);
            let shape = Shape::Cells(cells.map(|cell| self.point(cell)).collect());
            if name == HAZARD { scene.with_hazard(name, shape) } else { scene.with_zone(name, shape) }
        })
    }

    /// Takes a shortest path through the tour, with ties broken at random.
    fn pilot(&self, _skill: Skill, _episode: u64, _start: &[f32]) -> Pilot {
        let (grid, zones, plans) = (self.clone(), self.tour.len(), self.plans().to_vec());
        let mut next = 0;
        Box::new(move |state, random| {
            let cell = grid.cell(state).unwrap_or(grid.start);
            if grid.tour.get(next) == Some(&grid.letters[cell]) {
                next = if grid.repeats { (next + 1) % zones } else { next + 1 };
            }
            let Some(plan) = plans.get(next) else { return vec![STAY as f32] };
            let steps = MOVES.map(|by| plan[grid.moved(cell, by)]);
            let fewest = steps.iter().min();
            let best: Vec<usize> = (0..MOVES.len()).filter(|&action| steps.get(action) == fewest).collect();
            vec![*best.choose(random).unwrap_or(&STAY) as f32]
        })
    }
}
