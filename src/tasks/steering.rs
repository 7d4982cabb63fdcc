//! Plane geometry, and the ways of steering that several pilots share.

use std::array::from_fn;

use super::world::Pilot;
use crate::plot::{Point, Shape};

#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub centre: Point,
    pub radius: f32,
}

impl Disc {
    pub const fn new(x: f32, y: f32, radius: f32) -> Self {
        Self { centre: [x, y], radius }
    }

    /// The rim is outside.
    pub fn contains(self, point: Point) -> bool {
        distance(self.centre, point) < self.radius
    }

    pub fn widened(self, margin: f32) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// The unit direction of the shortest way from `from` to `to` that stays out of the disc.
    /// From inside, it slants outwards.
    pub fn way_round(self, from: Point, to: Point) -> Point {
        let (range, ahead) = (distance(from, self.centre), bearing(from, self.centre));
        let tangent = match self.radius / range {
            sine @ ..=1.0 => sine.asin(),
            depth => depth.min(1.5) * std::f32::consts::FRAC_PI_2,
        };
        let turn = wrap(f64::from(bearing(from, to) - ahead)) as f32;
        let blocked = turn.abs() < tangent && distance(from, to) > range * tangent.cos();
        polar(1.0, ahead + if blocked { tangent.copysign(turn) } else { turn })
    }
}

impl From<Disc> for Shape {
    fn from(Disc { centre, radius }: Disc) -> Self {
        Self::Disc { centre, radius }
    }
}

/// The first two numbers of a state.
pub(super) fn position(state: &[f32]) -> Point {
    [state[0], state[1]]
}

pub(super) fn distance(from: Point, to: Point) -> f32 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

pub(super) fn bearing(from: Point, to: Point) -> f32 {
    (to[1] - from[1]).atan2(to[0] - from[0])
}

pub(super) fn polar(radius: f32, angle: f32) -> Point {
    [radius * angle.cos(), radius * angle.sin()]
}

/// The same angle, in [-pi, pi).
pub(super) fn wrap(angle: f64) -> f64 {
    use std::f64::consts::{PI, TAU};
    (angle + PI).rem_euclid(TAU) - PI
}

/// The longest move along `direction` with neither coordinate beyond `limit`.
pub(super) fn stretch(direction: Point, limit: f32) -> Point {
    direction.map(|part| part * limit / direction[0].abs().max(direction[1].abs()))
}

/// Waypoints for a point that moves by `gain` times its action.
pub(super) struct Route {
    /// Visited once.
    pub lead_in: &'static [Point],
    /// Visited in turn, for ever. It is not empty.
    pub lap: &'static [Point],
    /// The largest action in either coordinate.
    pub effort: f32,
    /// How near counts as being at a waypoint.
    pub tolerance: f32,
}

impl Route {
    /// Passes exactly through each waypoint, at full speed.
    pub const fn exact(lead_in: &'static [Point], lap: &'static [Point]) -> Self {
        Self { lead_in, lap, effort: 1.0, tolerance: 5e-7 }
    }

    pub fn pilot(self, gain: f32) -> Pilot {
        let mut later = self.lead_in.iter().chain(self.lap.iter().cycle()).copied();
        let mut target = later.next().unwrap_or_default();
        Box::new(move |state, _| {
            if distance(position(state), target) < self.tolerance {
                target = later.next().unwrap_or(target);
            }
            let action: Point = from_fn(|axis| (target[axis] - state[axis]) / gain);
            action.map(|part| part.clamp(-self.effort, self.effort)).to_vec()
        })
    }
}
