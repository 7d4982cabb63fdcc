//! A car on a ring road. Metres, seconds and radians, from the centre of the ring.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use super::steering::{Disc, wrap};
use super::world::{Pilot, Skill, World};
use crate::plot::{Scene, Shape};
use crate::{ActionSpace, EnvError, Environment, Label, Spec, Step};

const TIME_STEP: f64 = 0.1;
const FRICTION: f64 = 0.06;
const MIN_SPEED: f64 = 3.0;
const MAX_SPEED: f64 = 30.0;
const HALF_LENGTH: f64 = 2.0;
const HALF_WIDTH: f64 = 1.0;
const INNER_WALL: f64 = 15.0;
const OUTER_WALL: f64 = 27.5;
const CENTRE_LINE: f64 = 21.25;
const WAYPOINT_RADIUS: f64 = 5.0;
/// Half the side of the square that observations map to [0, 1].
const EDGE: f64 = 30.0;

type Observation = [f32; 5];

#[derive(Default)]
pub(super) struct Carlo {
    pose: Pose,
    speed: f64,
}

#[derive(Clone, Copy, Default)]
struct Pose {
    x: f64,
    y: f64,
    heading: f64,
}

impl Pose {
    fn seen_in(observation: &[f32]) -> Self {
        let metres = |share: f32| (2.0 * f64::from(share) - 1.0) * EDGE;
        let heading = f64::from(observation[4]) * TAU;
        Self { x: metres(observation[0]), y: metres(observation[1]), heading }
    }

    /// Whether the car's nearest point touches the inner wall, or its farthest corner the outer one.
    fn crashed(self) -> bool {
        let (sin, cos) = self.heading.sin_cos();
        let (along, across) = ((self.x * cos + self.y * sin).abs(), (self.y * cos - self.x * sin).abs());
        let nearest = (along - HALF_LENGTH).max(0.0).hypot((across - HALF_WIDTH).max(0.0));
        nearest <= INNER_WALL || (along + HALF_LENGTH).hypot(across + HALF_WIDTH) >= OUTER_WALL
    }
}

impl Carlo {
    fn observe(&self) -> Observation {
        let (Pose { x, y, heading }, pace) = (self.pose, self.speed / MAX_SPEED);
        let share = |metres: f64| (metres + EDGE) / (2.0 * EDGE);
        [share(x), share(y), pace * heading.cos(), pace * heading.sin(), heading / TAU].map(|n| n as f32)
    }
}

impl Environment for Carlo {
    type State = Observation;
    /// The steering angle, positive to the left, and the acceleration.
    type Action = [f32; 2];

    fn spec(&self) -> Spec {
        Spec::new(5, ActionSpace::continuous([-1.0..=1.0, -1.0..=1.0]), ["wp_0", "wp_1", "crash"], 500)
    }

    fn reset(&mut self, _seed: u64) -> Result<Observation, EnvError> {
        let offset = CENTRE_LINE * FRAC_PI_4.cos();
        *self = Self { pose: Pose { x: offset, y: offset, heading: 3.0 * FRAC_PI_4 }, speed: 0.0 };
        Ok(self.observe())
    }

    /// The kinematic bicycle model, at the mean of the old and new speeds and headings.
    fn step(&mut self, action: &[f32; 2]) -> Result<Step<Observation>, EnvError> {
        let [steering, throttle] = action.map(|part| f64::from(part.clamp(-1.0, 1.0)));
        let slip = (steering.tan() / 2.0).atan();
        let speed = (self.speed + (throttle - FRICTION) * TIME_STEP).clamp(MIN_SPEED, MAX_SPEED);
        let travel = self.speed.midpoint(speed) * TIME_STEP;
        let Pose { x, y, heading } = self.pose;
        let turn = travel / HALF_LENGTH * slip.sin();
        let (sin, cos) = (heading + turn / 2.0 + slip).sin_cos();
        let heading = (heading + turn).rem_euclid(TAU);
        *self = Self { pose: Pose { x: x + travel * cos, y: y + travel * sin, heading }, speed };
        // Judged on the rounded observation, as the label is, so that the two always agree.
        let observation = self.observe();
        Ok(Step::to(observation).terminated_if(Pose::seen_in(&observation).crashed()))
    }

    fn label(&self, state: &Observation) -> Result<Label, EnvError> {
        let pose = Pose::seen_in(state);
        let near = |x: f64| (pose.x - x).hypot(pose.y) <= WAYPOINT_RADIUS;
        Ok([near(CENTRE_LINE), near(-CENTRE_LINE), pose.crashed()].into())
    }
}

impl World for Carlo {
    fn scene(&self) -> Scene {
        let edge = EDGE as f32;
        let waypoint = |x: f64| Disc::new(x as f32, 0.0, WAYPOINT_RADIUS as f32);
        Scene::new(-edge..=edge, -edge..=edge)
            .with_hazard("crash", Shape::Rectangle { low: [-edge; 2], high: [edge; 2] })
            .with_floor(Shape::Ring { centre: [0.0; 2], inner: INNER_WALL as f32, outer: OUTER_WALL as f32 })
            .with_zone("wp_0", waypoint(CENTRE_LINE))
            .with_zone("wp_1", waypoint(-CENTRE_LINE))
            .with_projection(|state| {
                let pose = Pose::seen_in(state.get(..5)?);
                Some([pose.x as f32, pose.y as f32])
            })
    }

    /// Holds a circle counterclockwise, at a steady throttle.
    fn pilot(&self, skill: Skill, _episode: u64, _start: &[f32]) -> Pilot {
        let (lane, throttle) = match skill {
            Skill::Demonstrator => (CENTRE_LINE, 0.3),
            Skill::Expert => (17.0, 1.0),
        };
        let slip = (HALF_LENGTH / lane).asin();
        Box::new(move |state, _| {
            let Pose { x, y, heading } = Pose::seen_in(state);
            let course = y.atan2(x) + FRAC_PI_2 + (0.15 * (x.hypot(y) - lane)).atan();
            let steering = (2.0 * slip.tan()).atan() + wrap(course - heading - slip);
            vec![steering as f32, throttle]
        })
    }
}
