use std::ops::RangeInclusive;

use super::axis::{Axis, Frame};
use super::palette::{self, FLOOR, HAZARD_LINE, INK, PAPER, RULE};
use super::panel::{Key, Panel, number_of};
use super::shape::{Point, Shape};
use super::stroke;
use super::svg::{Canvas, HATCHED, Picture, Pixel, ellipse, pair, rectangle};

/// The most room that a map takes.
const MAX_SIZE: Pixel = [480.0, 280.0];
/// The size of a map whose axes have unlike scales.
const STRETCHED_SIZE: Pixel = [320.0, 240.0];
/// Cells narrower than this many pixels get no grid lines.
const MIN_RULED_CELL: f64 = 5.0;

/// A map of a world: where its propositions hold, and where a state lies on it.
#[derive(Clone, Debug)]
pub struct Scene {
    extent: [RangeInclusive<f32>; 2],
    zones: Vec<Zone>,
    projection: fn(&[f32]) -> Option<Point>,
    axes: Option<[String; 2]>,
    title: String,
    paths: Vec<(String, Vec<Point>)>,
}

#[derive(Clone, Debug)]
struct Zone {
    name: String,
    shape: Shape,
    role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Goal,
    Hazard,
    Floor,
}

impl Scene {
    /// An empty map of this part of the plane, on which a state lies at its first two numbers.
    pub fn new(x: RangeInclusive<f32>, y: RangeInclusive<f32>) -> Self {
        let projection = |state: &[f32]| state.first_chunk().copied();
        Self {
            extent: [x, y],
            zones: Vec::new(),
            projection,
            axes: None,
            title: String::new(),
            paths: Vec::new(),
        }
    }

    /// Adds a named zone. Later zones cover earlier ones.
    pub fn with_zone(self, name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        self.with(name.into(), shape.into(), Role::Goal)
    }

    /// Adds a zone to keep out of. It is hatched, and named in the legend.
    pub fn with_hazard(self, name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        self.with(name.into(), shape.into(), Role::Hazard)
    }

    /// Adds open ground on top of the earlier zones, such as a door through a wall.
    pub fn with_floor(self, shape: impl Into<Shape>) -> Self {
        self.with(String::new(), shape.into(), Role::Floor)
    }

    /// Sets where a state lies on the map, for the paths added after this.
    pub fn with_projection(self, projection: fn(&[f32]) -> Option<Point>) -> Self {
        Self { projection, ..self }
    }

    /// Draws titled axes, each on its own scale, for a plane of unlike quantities such as height and speed.
    pub fn with_axes(self, x: impl Into<String>, y: impl Into<String>) -> Self {
        Self { axes: Some([x.into(), y.into()]), ..self }
    }

    /// Sets the heading.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds the path through `states`, from a ring to an arrowhead. Paths with one label share a colour.
    ///
    /// A state is left out if it has no finite place on the map.
    pub fn with_path(
        mut self,
        label: impl Into<String>,
        states: impl IntoIterator<Item = impl AsRef<[f32]>>,
    ) -> Self {
        let points = states.into_iter().filter_map(|state| (self.projection)(state.as_ref()));
        let points = points.filter(is_finite).collect();
        self.paths.push((label.into(), points));
        self
    }

    /// Draws the zones, the paths over them, and a legend.
    pub fn draw(&self) -> Picture {
        let (frame, mut canvas, mut legend) = (self.frame(), Canvas::default(), Vec::new());
        let border = rectangle([0.0; 2], frame.size);
        canvas.path(&border, format_args!("fill='{FLOOR}'"));
        let hazards = self.draw_zones(&mut canvas, &frame);
        self.draw_grid(&mut canvas, &frame);
        canvas.path(&border, format_args!("fill='none' stroke='{RULE}' stroke-width='2'"));
        self.draw_paths(&mut canvas, &frame, &mut legend);
        self.draw_names(&mut canvas, &frame);
        legend.extend(hazards);
        Panel { title: &self.title, axes: self.axes.as_ref(), frame: &frame, legend }.around(&canvas, 0.0)
    }

    fn with(mut self, name: String, shape: Shape, role: Role) -> Self {
        self.zones.push(Zone { name, shape, role });
        self
    }

    fn frame(&self) -> Frame {
        let axes =
            self.extent.clone().map(|range| Axis::covering([*range.start(), *range.end()].map(f64::from)));
        let scale = f64::min(MAX_SIZE[0] / axes[0].length(), MAX_SIZE[1] / axes[1].length());
        let to_scale = axes.map(|axis| (axis.length() * scale).round().max(1.0));
        Frame { axes, size: if self.axes.is_some() { STRETCHED_SIZE } else { to_scale } }
    }

    /// Returns the legend's keys for the hazards.
    fn draw_zones(&self, canvas: &mut Canvas, frame: &Frame) -> Vec<Key> {
        let (mut goals, mut keys) = (Vec::new(), Vec::new());
        for Zone { name, shape, role } in &self.zones {
            let Some(outline) = shape.outline(frame) else { continue };
            let [fill, edge] = match role {
                Role::Goal => palette::zone(number_of(name, &mut goals)),
                Role::Hazard => [HATCHED, HAZARD_LINE],
                Role::Floor => [FLOOR, "none"],
            };
            // Cells are drawn row by row, and outlines would show the rows.
            let edge = if matches!(shape, Shape::Cells(_)) { "none" } else { edge };
            let style = format!("fill='{fill}' stroke='{edge}' fill-rule='evenodd'");
            canvas.path(outline, &style);
            if *role == Role::Hazard {
                keys.push(Key { label: format!("avoid {name}"), style, patch: true });
            }
        }
        keys
    }

    fn draw_grid(&self, canvas: &mut Canvas, frame: &Frame) {
        let ([width, height], cell) = (frame.size, frame.pixels([1.0; 2]));
        let has_cells = self.zones.iter().any(|zone| matches!(zone.shape, Shape::Cells(_)));
        if !has_cells || cell[0].min(cell[1]) < MIN_RULED_CELL {
            return;
        }
        let edges =
            |axis: Axis| (0..=axis.length() as u16).map(move |n| axis.low.round() + f64::from(n) - 0.5);
        let upright =
            edges(frame.axes[0]).map(|x| format!("M{}v{height}", pair([frame.pixel([x, 0.0])[0], 0.0])));
        let level =
            edges(frame.axes[1]).map(|y| format!("M{}h{width}", pair([0.0, frame.pixel([0.0, y])[1]])));
        canvas.path(upright.chain(level).collect::<String>(), format_args!("stroke='{INK}' opacity='.08'"));
    }

    fn draw_paths(&self, canvas: &mut Canvas, frame: &Frame, legend: &mut Vec<Key>) {
        let mut labels = Vec::new();
        for (label, points) in &self.paths {
            let Some(&start) = points.first() else { continue };
            let colour = palette::line(number_of(label, &mut labels));
            let pixels = points.iter().map(|&point| frame.pixel(point));
            canvas.path(stroke::through(pixels.clone(), frame.size), stroke::style(colour));
            let ring = format!("fill='{PAPER}' stroke='{colour}' stroke-width='1.8'");
            canvas.path(ellipse(frame.pixel(start), [3.5; 2]), ring);
            if let Some(arrowhead) = stroke::arrowhead(pixels) {
                canvas.path(arrowhead, format_args!("fill='{colour}'"));
            }
            legend.push(Key { label: label.clone(), style: stroke::style(colour), patch: false });
        }
    }

    /// Each name has a halo in its zone's colour, so that it can be read where a path crosses it.
    fn draw_names(&self, canvas: &mut Canvas, frame: &Frame) {
        let mut goals = Vec::new();
        for zone in
            self.zones.iter().filter(|zone| zone.role == Role::Goal && zone.shape.outline(frame).is_some())
        {
            let [fill, _] = palette::zone(number_of(&zone.name, &mut goals));
            let halo = format!(
                "text-anchor='middle' font-weight='600' stroke='{fill}' stroke-width='4' paint-order='stroke'"
            );
            if let Some(anchor) = zone.shape.anchor().filter(is_finite) {
                canvas.text(frame.pixel(anchor), &zone.name, halo);
            }
        }
    }
}

fn is_finite(point: &Point) -> bool {
    point.iter().all(|number| number.is_finite())
}
