//! Lines whose size in the file is bounded by the picture's area, however many points they have.

use rustc_hash::FxHashSet;

use super::svg::{Pixel, pair};

/// Detail finer than this many pixels is left out.
const GRAIN: f64 = 1.5;
/// A line keeps every segment up to this length of text, since leaving some out frays it a little.
const WHOLE_BYTES: usize = 12_000;

/// The path data of a line through `points`. A long one loses segments that add no ink within `size`.
pub(super) fn through(points: impl IntoIterator<Item = Pixel>, size: Pixel) -> String {
    let mut points = points.into_iter().peekable();
    let Some(mut from) = points.next() else { return String::new() };
    // A segment of no length shows a lone point as a dot.
    let (mut data, mut pen) = (format!("M{}h0", pair(from)), from);
    let mut inked = FxHashSet::default();
    while let Some(to) = points.next() {
        let length = distance(from, to);
        if length < GRAIN && points.peek().is_some() {
            continue;
        }
        let (before, samples) = (inked.len(), (length / GRAIN).ceil().min(1000.0));
        let along = (1..=samples as u16).map(|sample| {
            [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(sample) / samples)
        });
        let visible = along.filter(|at| (0..2).all(|axis| (-GRAIN..=size[axis] + GRAIN).contains(&at[axis])));
        inked.extend(visible.map(|at| at.map(|pixels| (pixels / GRAIN) as u16)));
        if inked.len() > before || data.len() < WHOLE_BYTES {
            if pen != from {
                data += &format!("M{}", pair(from));
            }
            data += &format!("L{}", pair(to));
            pen = to;
        }
        from = to;
    }
    data
}

/// The path data of an arrowhead at the last of `points`; `None` if they go nowhere.
pub(super) fn arrowhead(mut points: impl DoubleEndedIterator<Item = Pixel>) -> Option<String> {
    let tip = points.next_back()?;
    let tail = points.rfind(|&point| distance(point, tip) > 6.0)?;
    let [dx, dy] = [0, 1].map(|axis| (tip[axis] - tail[axis]) / distance(tail, tip));
    let corner =
        |ahead: f64, aside: f64| pair([tip[0] + ahead * dx - aside * dy, tip[1] + ahead * dy + aside * dx]);
    Some(format!("M{}L{}L{}z", corner(4.0, 0.0), corner(-5.0, 4.0), corner(-5.0, -4.0)))
}

/// The attributes of a solid line.
pub(super) fn style(colour: &str) -> String {
    format!("fill='none' stroke='{colour}' stroke-width='1.8' stroke-linecap='round'")
}

fn distance(from: Pixel, to: Pixel) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}
