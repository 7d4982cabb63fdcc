//! What surrounds a drawing: its title, its axes and its legend.

use super::axis::Frame;
use super::palette::{MUTED, RULE};
use super::svg::{Canvas, Picture, Pixel, pair, rectangle};

const MARGIN: f64 = 16.0;
const LINE_HEIGHT: f64 = 20.0;
/// A generous mean for common fonts, since the viewer chooses the font.
const CHARACTER_WIDTH: f64 = 7.0;
const SAMPLE_WIDTH: f64 = 14.0;
/// The size of a legend's text, against other text.
const LEGEND_SCALE: f64 = 0.9;
const MIN_WIDTH: f64 = 240.0;

/// One entry of a legend.
pub(super) struct Key {
    pub label: String,
    /// The attributes of its sample.
    pub style: String,
    /// Whether the sample is a patch rather than a line.
    pub patch: bool,
}

/// The place of `name` in `seen`, to which it is added if new. Things of one name share a colour.
pub(super) fn number_of<'a>(name: &'a str, seen: &mut Vec<&'a str>) -> usize {
    seen.iter().position(|&earlier| earlier == name).unwrap_or_else(|| {
        seen.push(name);
        seen.len() - 1
    })
}

pub(super) struct Panel<'a> {
    pub title: &'a str,
    /// The titles of the axes. Without them there are no ticks either.
    pub axes: Option<&'a [String; 2]>,
    pub frame: &'a Frame,
    pub legend: Vec<Key>,
}

impl Panel<'_> {
    /// Lays the panel out around `drawing`, which is cut off `bleed` pixels outside the frame.
    pub fn around(mut self, drawing: &Canvas, bleed: f64) -> Picture {
        let ([width, height], mut canvas) = (self.frame.size, Canvas::default());
        let [left, right] = self.axes.map_or([0.0; 2], |_| [self.tick_width() + 26.0, 10.0]);
        let inner_width = (left + width + right).max(MIN_WIDTH);
        let mut top = MARGIN;
        if !self.title.is_empty() {
            let title = fitted(self.title, inner_width / 1.2);
            canvas.text([MARGIN, top + 6.0], &title, "font-size='13' font-weight='600'");
            top += LINE_HEIGHT + 4.0;
        }
        let corner = [MARGIN + left, top];
        top += height;
        if let Some(titles) = self.axes {
            self.draw_axes(&mut canvas, corner, titles);
            top += 2.0 * LINE_HEIGHT;
        }
        let (mut bled, size) = (Canvas::default(), self.frame.size.map(|side| side + 2.0 * bleed));
        bled.shifted([bleed; 2], drawing);
        canvas.window(corner.map(|at| at - bleed), size, &bled);
        let bottom = self.draw_legend(&mut canvas, top, inner_width);
        canvas.finish([inner_width + 2.0 * MARGIN, bottom + MARGIN])
    }

    fn tick_width(&self) -> f64 {
        self.frame.axes[1].ticks().map(|(_, text)| text_width(&text)).fold(0.0, f64::max)
    }

    fn draw_axes(&self, canvas: &mut Canvas, [left, top]: Pixel, [x_title, y_title]: &[String; 2]) {
        let ([width, height], [across, up]) = (self.frame.size, self.frame.axes);
        let anchored = |anchor| format!("fill='{MUTED}' text-anchor='{anchor}'");
        let mut rules = String::new();
        let needed: f64 = across.ticks().map(|(_, text)| text_width(&text) + CHARACTER_WIDTH).sum();
        for (value, text) in across.ticks().step_by(1 + (needed / width) as usize) {
            let x = left + self.frame.pixel([value, up.low])[0];
            rules += &format!("M{}v4", pair([x, top + height]));
            canvas.text([x, top + height + 14.0], &text, anchored("middle"));
        }
        for (value, text) in up.ticks() {
            let y = top + self.frame.pixel([across.low, value])[1];
            rules += &format!("M{}h{}", pair([left - 4.0, y]), width + 4.0);
            canvas.text([left - 8.0, y], &text, anchored("end"));
        }
        canvas.path(rules, format_args!("stroke='{RULE}'"));
        canvas.text([left + width / 2.0, top + height + 33.0], &fitted(x_title, width), anchored("middle"));
        let turned = anchored("middle") + " transform='rotate(-90)'";
        canvas.text([-top - height / 2.0, MARGIN + 5.0], &fitted(y_title, height), turned);
    }

    /// Draws each labelled key once, in rows below `top`, and returns where they end.
    fn draw_legend(&mut self, canvas: &mut Canvas, top: f64, width: f64) -> f64 {
        let mut seen = rustc_hash::FxHashSet::default();
        self.legend.retain(|key| !key.label.is_empty() && seen.insert((key.label.clone(), key.patch)));
        let (mut used, mut bottom) = (f64::INFINITY, top);
        for key in &self.legend {
            let label = fitted(&key.label, width - SAMPLE_WIDTH - 6.0);
            let key_width = SAMPLE_WIDTH + 6.0 + LEGEND_SCALE * text_width(&label);
            if used + key_width > width {
                (used, bottom) = (0.0, bottom + LINE_HEIGHT);
            }
            let [x, y] = [MARGIN + used, bottom - 4.0];
            let sample = match key.patch {
                true => rectangle([x, y - 6.0], [x + SAMPLE_WIDTH, y + 6.0]),
                false => format!("M{}h{SAMPLE_WIDTH}", pair([x, y])),
            };
            canvas.path(sample, &key.style);
            canvas.text([x + SAMPLE_WIDTH + 6.0, y], &label, format_args!("font-size='{LEGEND_SCALE}em'"));
            used += key_width + 10.0;
        }
        bottom
    }
}

fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

/// `text`, cut short with an ellipsis if it is wider than `width`.
fn fitted(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.to_owned();
    }
    text.chars().take((width / CHARACTER_WIDTH - 1.0) as usize).chain(['…']).collect()
}
