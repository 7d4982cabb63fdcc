use std::ops::RangeInclusive;

/// A place in the plane. The second coordinate points up.
pub type Point = [f32; 2];

/// A region of a [`Scene`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Shape {
    /// The points within `radius` of `centre`.
    Disc { centre: Point, radius: f32 },
    /// The points between the `inner` and the `outer` radius.
    Ring { centre: Point, inner: f32, outer: f32 },
    /// The points between the corners `low` and `high`.
    Rectangle { low: Point, high: Point },
    /// Squares of side 1 around these centres.
    Cells(Vec<Point>),
}

/// A map of a world: where its propositions hold, and where a state lies on it.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(super) extent: [RangeInclusive<f32>; 2],
    pub(super) zones: Vec<Zone>,
    pub(super) projection: fn(&[f32]) -> Option<Point>,
    pub(super) axes: Option<[String; 2]>,
}

#[derive(Clone, Debug)]
#[allow(dead_code)]
pub(super) struct Zone {
    pub name: String,
    pub shape: Shape,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Goal,
    Hazard,
    Floor,
}

impl Scene {
    /// An empty map of this part of the plane, on which a state lies at its first two numbers.
    pub fn new(x: RangeInclusive<f32>, y: RangeInclusive<f32>) -> Self {
        let projection = |state: &[f32]| state.first_chunk().copied();
        Self { extent: [x, y], zones: Vec::new(), projection, axes: None }
    }

    /// Adds a named zone. Later zones cover earlier ones.
    pub fn with_zone(self, name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        self.with(name.into(), shape.into(), Role::Goal)
    }

    /// Adds a zone to keep out of. It is hatched.
    pub fn with_hazard(self, name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        self.with(name.into(), shape.into(), Role::Hazard)
    }

    /// Adds open ground on top of the earlier zones, such as a door through a wall.
    pub fn with_floor(self, shape: impl Into<Shape>) -> Self {
        self.with(String::new(), shape.into(), Role::Floor)
    }

    /// Sets where a state lies on the map. States that give `None` are left out of paths.
    pub fn with_projection(self, projection: fn(&[f32]) -> Option<Point>) -> Self {
        Self { projection, ..self }
    }

    /// Draws titled axes, each on its own scale, for a plane of unlike quantities such as height and speed.
    pub fn with_axes(self, x: impl Into<String>, y: impl Into<String>) -> Self {
        Self { axes: Some([x.into(), y.into()]), ..self }
    }

    /// Where `state` lies on the map.
    pub fn project(&self, state: &[f32]) -> Option<Point> {
        let _ = (&self.extent, &self.axes);
        (self.projection)(state)
    }

    fn with(mut self, name: String, shape: Shape, role: Role) -> Self {
        self.zones.push(Zone { name, shape, role });
        self
    }
}
