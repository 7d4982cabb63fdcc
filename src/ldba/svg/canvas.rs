//! The markup of an automaton's picture.

use layout::core::{
    format::{ClipHandle, RenderBackend},
    geometry::Point,
    style::StyleAttr,
};

use super::{DIAMETER, LOOP_HEIGHT};

const FONT_SIZE: f64 = 13.0;
const LINE_HEIGHT: f64 = 16.0;
const MARGIN: f64 = 12.0;
const INK: &str = "#24292f";

/// The room for a caption. The font is monospaced, so this needs no font metrics.
pub(super) fn text_size(text: &str) -> Point {
    let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    Point::new(columns as f64 * 0.61 * FONT_SIZE + 10.0, text.lines().count() as f64 * LINE_HEIGHT + 4.0)
}

#[derive(Default)]
pub(super) struct Canvas {
    elements: String,
    /// Points that must be in view.
    extremes: Vec<Point>,
}

impl Canvas {
    pub fn dot(&mut self, centre: Point) {
        self.circle(centre, 3.0, INK);
    }

    pub fn state(&mut self, centre: Point, caption: &str, accepting: bool) {
        self.circle(centre, DIAMETER / 2.0, "white");
        if accepting {
            self.circle(centre, DIAMETER / 2.0 - 4.0, "#d3f0d8");
        }
        self.text(centre, caption);
    }

    pub fn caption(&mut self, centre: Point, caption: &str) {
        let size = text_size(caption);
        let corner = centre.sub(size.scale(0.5));
        self.extremes.extend([corner, corner.add(size)]);
        self.elements += &format!(
            "<rect x='{:.1}' y='{:.1}' width='{:.1}' height='{:.1}' rx='5' fill='#eff2f5'/>\n",
            corner.x, corner.y, size.x, size.y
        );
        self.text(centre, caption);
    }

    /// An arrow from the top of the state at `centre` back to it.
    pub fn self_loop(&mut self, centre: Point, caption: &str) {
        let at = |x: f64, y: f64| centre.add(Point::new(x, -y));
        let (foot, top) = (DIAMETER / 2.0 - 2.0, DIAMETER / 2.0 + LOOP_HEIGHT);
        let curve = [(at(-10.0, foot), at(-24.0, top + 6.0)), (at(24.0, top + 6.0), at(10.0, foot))];
        self.draw_arrow(&curve, false, (false, true), &StyleAttr::simple(), None, "");
        self.caption(at(0.0, top + text_size(caption).y / 2.0), caption);
    }

    fn circle(&mut self, centre @ Point { x, y }: Point, radius: f64, fill: &str) {
        self.extremes.extend([-radius, radius].map(|offset| centre.add(Point::splat(offset))));
        self.elements +=
            &format!("<circle cx='{x:.1}' cy='{y:.1}' r='{radius}' fill='{fill}' stroke='{INK}'/>\n");
    }

    fn text(&mut self, Point { x, y }: Point, text: &str) {
        let first = y - (text.lines().count() - 1) as f64 * LINE_HEIGHT / 2.0;
        for (row, line) in text.lines().enumerate() {
            let y = first + row as f64 * LINE_HEIGHT;
            let line = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            self.elements += &format!("<text x='{x:.1}' y='{y:.1}' dy='.35em'>{line}</text>\n");
        }
    }

    pub fn finish(self) -> String {
        let span = |coordinate: fn(&Point) -> f64| {
            let values = || self.extremes.iter().map(coordinate);
            let low = (values().fold(f64::INFINITY, f64::min) - MARGIN).floor();
            (low, (values().fold(low, f64::max) + MARGIN).ceil() - low)
        };
        let ((left, width), (top, height)) = (span(|point| point.x), span(|point| point.y));
        let marker = |id: &str, tip: u8, outline: &str| {
            format!(
                "<marker id='ldba-{id}' markerWidth='9' markerHeight='7' refX='{tip}' refY='3.5' orient='auto'>\
                 <path d='{outline}'/></marker>\n"
            )
        };
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='{left} {top} {width} {height}' font-family='monospace' font-size='{FONT_SIZE}' \
             text-anchor='middle' fill='{INK}'>\n{}{}\
             <rect x='{left}' y='{top}' width='{width}' height='{height}' fill='white'/>\n{}</svg>\n",
            marker("start", 0, "M9 0 0 3.5 9 7z"),
            marker("end", 9, "M0 0 9 3.5 0 7z"),
            self.elements
        )
    }
}

/// The layout only gets to draw the curves that it has routed.
impl RenderBackend for Canvas {
    /// `path` holds the start and its control point, and then each later point after its own.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        dashed: bool,
        (head_at_start, head_at_end): (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let commands = ["M", "C", ""].into_iter().chain(["", "S"].into_iter().cycle());
        let points: Vec<_> = path.iter().flat_map(|&(first, second)| [first, second]).collect();
        let data: String = commands
            .zip(&points)
            .map(|(command, Point { x, y })| format!("{command}{x:.1},{y:.1} "))
            .collect();
        let options = [
            (dashed, " stroke-dasharray='5 4'"),
            (head_at_start, " marker-start='url(#ldba-start)'"),
            (head_at_end, " marker-end='url(#ldba-end)'"),
        ];
        let options: String =
            options.into_iter().filter(|&(wanted, _)| wanted).map(|(_, option)| option).collect();
        self.elements += &format!("<path d='{}' fill='none' stroke='{INK}'{options}/>\n", data.trim_end());
        self.extremes.extend(points);
    }

    fn draw_rect(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {}

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
