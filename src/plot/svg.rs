//! The one place where markup is written. Text from outside enters only through [`Canvas::text`].

use std::fmt::{self, Display};

use super::palette::{HAZARD, HAZARD_LINE, INK, PAPER, RULE};

/// A place or a size on the page, in pixels from the top left.
pub(super) type Pixel = [f64; 2];

/// The fill of a hazard.
pub(super) const HATCHED: &str = "url(#tiloil-hatch)";

/// A finished drawing on a background of its own.
///
/// It displays as one `<svg>` element with no script and no outside reference, which can be
/// saved as a file or put straight into an HTML page.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    size: Pixel,
    canvas: Canvas,
}

impl Picture {
    /// Puts pictures side by side, with their tops in line.
    pub fn row(pictures: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(pictures, 0)
    }

    /// Puts pictures one below the other, with their left edges in line.
    pub fn column(pictures: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(pictures, 1)
    }

    /// The width and height, in pixels.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }

    fn joined(pictures: impl IntoIterator<Item = Self>, along: usize) -> Self {
        let (mut canvas, mut size) = (Canvas::default(), [0.0_f64; 2]);
        for picture in pictures {
            let mut corner = [0.0; 2];
            corner[along] = size[along];
            canvas.shifted(corner, &picture.canvas);
            size[along] += picture.size[along];
            size[1 - along] = size[1 - along].max(picture.size[1 - along]);
        }
        canvas.finish(size)
    }
}

impl Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size.map(|side| side.max(1.0));
        writeln!(
            f,
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='system-ui,Helvetica,Arial,sans-serif' \
             font-size='12' fill='{INK}' stroke-linejoin='round'>\n\
             <pattern id='tiloil-hatch' width='6' height='6' patternUnits='userSpaceOnUse' \
             patternTransform='rotate(45)'><path d='M0 0h6v6H0z' fill='{HAZARD}'/>\
             <path d='M3 0v6' stroke='{HAZARD_LINE}' stroke-width='.7'/></pattern>\n\
             <rect x='.5' y='.5' width='{}' height='{}' rx='8' fill='{PAPER}' stroke='{RULE}'/>\n{}</svg>",
            width - 1.0,
            height - 1.0,
            self.canvas.0
        )
    }
}

/// Elements, in the order of painting.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Canvas(String);

impl Canvas {
    /// Draws path data with the attributes in `style`.
    pub fn path(&mut self, data: impl Display, style: impl Display) {
        self.0 += &format!("<path d='{data}' {style}/>\n");
    }

    /// Writes `text`, whatever it holds, with its middle at the height of `at`.
    pub fn text(&mut self, at: Pixel, text: &str, style: impl Display) {
        let [x, y] = at.map(tenths);
        self.0 += &format!("<text x='{x}' y='{y}' dy='.35em' {style}>");
        for character in text.chars() {
            match character {
                '&' => self.0 += "&amp;",
                '<' => self.0 += "&lt;",
                '>' => self.0 += "&gt;",
                // XML has no way to write most of these.
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => self.0.push(' '),
                _ => self.0.push(character),
            }
        }
        self.0 += "</text>\n";
    }

    /// Shows `inside` with its origin at `corner`.
    pub fn shifted(&mut self, corner: Pixel, inside: &Self) {
        self.0 += &format!("<g transform='translate({})'>\n{}</g>\n", pair(corner), inside.0);
    }

    /// Shows `inside` with its origin at `corner`, cut off at `size`.
    pub fn window(&mut self, [x, y]: Pixel, [width, height]: Pixel, inside: &Self) {
        self.0 += &format!("<svg x='{x}' y='{y}' width='{width}' height='{height}'>\n{}</svg>\n", inside.0);
    }

    pub fn finish(self, size: Pixel) -> Picture {
        Picture { size, canvas: self }
    }
}

/// Rounds to a tenth of a pixel, which the eye cannot tell from exact.
pub(super) fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

/// A point in path data.
pub(super) fn pair(at: Pixel) -> String {
    format!("{} {}", tenths(at[0]), tenths(at[1]))
}

/// The path data of a rectangle with these opposite corners.
pub(super) fn rectangle(from: Pixel, to: Pixel) -> String {
    format!("M{}H{}V{}H{}z", pair(from), tenths(to[0]), tenths(to[1]), tenths(from[0]))
}

/// The path data of an ellipse.
pub(super) fn ellipse([x, y]: Pixel, radii: Pixel) -> String {
    let (left, right, radii) = (pair([x - radii[0], y]), pair([x + radii[0], y]), pair(radii));
    format!("M{left}A{radii} 0 0 0 {right}A{radii} 0 0 0 {left}z")
}
