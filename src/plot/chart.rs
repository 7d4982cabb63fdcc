use std::collections::BTreeMap;

use super::axis::{Axis, Frame, drawable};
use super::palette::{self, MUTED};
use super::panel::{Key, Panel, number_of};
use super::stroke;
use super::svg::{Canvas, Picture, Pixel, ellipse, pair};

const SIZE: Pixel = [380.0, 240.0];
/// The dashes of reference lines, in turn.
const DASHES: [&str; 4] = ["6 4", "1.5 3", "9 3 1.5 3", "3 3"];

/// A line chart, such as a learning curve. Its vertical axis includes zero.
///
/// Points that are not finite are left out.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    axes: [String; 2],
    lines: Vec<(String, Vec<[f64; 2]>)>,
    bands: Vec<(String, Vec<[f64; 3]>)>,
    references: Vec<(String, f64)>,
}

impl Chart {
    /// An empty chart whose axes have these titles.
    pub fn new(x: impl Into<String>, y: impl Into<String>) -> Self {
        let axes = [x.into(), y.into()];
        Self { title: String::new(), axes, lines: Vec::new(), bands: Vec::new(), references: Vec::new() }
    }

    /// Sets the heading.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds a line through the points `[x, y]`. Lines with one label share a colour.
    pub fn with_line(mut self, label: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.lines.push((label.into(), drawable_rows(points)));
        self
    }

    /// Shades the spread `[x, low, high]`, in the colour of the line with this label.
    pub fn with_band(mut self, label: impl Into<String>, spread: impl IntoIterator<Item = [f64; 3]>) -> Self {
        self.bands.push((label.into(), drawable_rows(spread)));
        self
    }

    /// Adds a dashed level to compare with, such as the score of the demonstrations.
    pub fn with_reference(mut self, label: impl Into<String>, y: f64) -> Self {
        self.references.extend(drawable(y).then(|| (label.into(), y)));
        self
    }

    /// Draws the chart with its axes and a legend.
    pub fn draw(&self) -> Picture {
        let (frame, mut canvas) = (self.frame(), Canvas::default());
        let (mut labels, mut legend, mut lines) = (Vec::new(), Vec::new(), Canvas::default());
        for (label, points) in &self.lines {
            let colour = palette::line(number_of(label, &mut labels));
            let data = stroke::through(points.iter().map(|&point| frame.pixel(point)), frame.size);
            lines.path(data, stroke::style(colour));
            if let Some(&last) = points.last() {
                lines.path(ellipse(frame.pixel(last), [2.5; 2]), format_args!("fill='{colour}'"));
            }
            legend.push(Key { label: label.clone(), style: stroke::style(colour), patch: false });
        }
        for (label, spread) in &self.bands {
            let number = number_of(label, &mut labels);
            let style = format!("fill='{}' opacity='.16'", palette::line(number));
            canvas.path(band(spread, &frame), &style);
            if self.lines.iter().all(|(line, _)| line != label) {
                legend.push(Key { label: label.clone(), style, patch: true });
            }
        }
        for ((label, y), dashes) in self.references.iter().zip(DASHES.iter().cycle()) {
            let style = format!("stroke='{MUTED}' stroke-width='1.3' stroke-dasharray='{dashes}'");
            canvas.path(format!("M{}h{}", pair(frame.pixel([frame.axes[0].low, *y])), SIZE[0]), &style);
            legend.push(Key { label: label.clone(), style, patch: false });
        }
        canvas.shifted([0.0; 2], &lines);
        Panel { title: &self.title, axes: Some(&self.axes), frame: &frame, legend }.around(&canvas, 3.0)
    }

    fn frame(&self) -> Frame {
        let on_lines = self.lines.iter().flat_map(|(_, points)| points).copied();
        let on_bands = self
            .bands
            .iter()
            .flat_map(|(_, spread)| spread)
            .flat_map(|&[x, low, high]| [[x, low], [x, high]]);
        let points = on_lines.chain(on_bands);
        let levels = self.references.iter().map(|&(_, y)| y).chain([0.0]);
        let across = Axis::covering(points.clone().map(|[x, _]| x));
        // A curve that begins soon after zero reads best from zero.
        let across = if (0.0..across.length() / 4.0).contains(&across.low) {
            Axis { low: 0.0, ..across }
        } else {
            across
        };
        Frame { axes: [across, Axis::covering(points.map(|[_, y]| y).chain(levels)).rounded()], size: SIZE }
    }
}

fn drawable_rows<const N: usize>(rows: impl IntoIterator<Item = [f64; N]>) -> Vec<[f64; N]> {
    rows.into_iter().filter(|row| row.iter().copied().all(drawable)).collect()
}

/// The path data of a band, with its widest spread in each column of pixels.
fn band(spread: &[[f64; 3]], frame: &Frame) -> String {
    let mut columns = BTreeMap::new();
    for [x, y] in spread.iter().flat_map(|&[x, low, high]| [frame.pixel([x, low]), frame.pixel([x, high])]) {
        let (top, bottom) = columns.entry(x.round() as i32).or_insert((y, y));
        (*top, *bottom) = (y.min(*top), y.max(*bottom));
    }
    let tops = columns.iter().map(|(&x, &(top, _))| [x.into(), top]);
    let bottoms = columns.iter().rev().map(|(&x, &(_, bottom))| [x.into(), bottom]);
    let corners = tops.chain(bottoms).enumerate();
    corners.map(|(place, corner)| format!("{}{}", if place == 0 { 'M' } else { 'L' }, pair(corner))).collect()
}
