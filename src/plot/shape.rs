use super::axis::Frame;
use super::svg::{ellipse, rectangle};

/// A place in the plane. The second coordinate points up.
pub type Point = [f32; 2];

/// A region of a [`Scene`](super::Scene).
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Shape {
    /// The points within `radius` of `centre`.
    Disc { centre: Point, radius: f32 },
    /// The points between the `inner` and the `outer` radius.
    Ring { centre: Point, inner: f32, outer: f32 },
    /// The points between the corners `low` and `high`.
    Rectangle { low: Point, high: Point },
    /// Squares of side 1 around these centres, which are whole numbers. They give the scene a grid.
    Cells(Vec<Point>),
}

impl Shape {
    /// The shape's path data, to be filled by the even-odd rule; `None` if it holds a NaN.
    pub(super) fn outline(&self, frame: &Frame) -> Option<String> {
        let circle =
            |centre, radius: f32| ellipse(frame.pixel(centre), frame.pixels([radius.abs().into(); 2]));
        let data = match *self {
            Self::Disc { centre, radius } => circle(centre, radius),
            Self::Ring { centre, inner, outer } => circle(centre, inner) + &circle(centre, outer),
            Self::Rectangle { low, high } => rectangle(frame.pixel(low), frame.pixel(high)),
            Self::Cells(ref cells) => {
                let mut cells = cells.clone();
                cells.sort_by(|a, b| a[1].total_cmp(&b[1]).then(a[0].total_cmp(&b[0])));
                cells.dedup();
                let corner = |cell: Point, offset| frame.pixel(cell.map(|centre| centre + offset));
                let runs = cells.chunk_by(|a, b| [a[0] + 1.0, a[1]] == *b);
                runs.map(|run| rectangle(corner(run[0], -0.5), corner(run[run.len() - 1], 0.5))).collect()
            }
        };
        (!data.contains("NaN")).then_some(data)
    }

    /// A point of the shape at which to write its name.
    pub(super) fn anchor(&self) -> Option<Point> {
        match *self {
            Self::Disc { centre, .. } => Some(centre),
            Self::Ring { centre: [x, y], inner, outer } => Some([x, y + inner.midpoint(outer)]),
            Self::Rectangle { low, high } => Some([0, 1].map(|axis| low[axis].midpoint(high[axis]))),
            Self::Cells(ref cells) => {
                let [x, y] =
                    [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).sum::<f32>() / cells.len() as f32);
                let off_centre = |cell: &Point| (cell[0] - x).hypot(cell[1] - y);
                cells.iter().copied().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))
            }
        }
    }
}
