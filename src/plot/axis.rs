//! From values to pixels, and round numbers to mark on the way.

use super::svg::Pixel;

/// Beyond this many pixels a point is so far off the page that its exact place does not matter.
const FAR: f64 = 1e5;
/// The most gaps between ticks.
const MAX_GAPS: f64 = 6.0;

/// An interval of values, of positive and finite length.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub low: f64,
    pub high: f64,
}

impl Axis {
    /// The shortest axis that holds every value that can be drawn.
    pub fn covering(values: impl IntoIterator<Item = f64>) -> Self {
        let bounds = values.into_iter().filter(|&value| drawable(value)).map(|value| (value, value));
        let (low, high) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let resolved = high - low > (1e-9 * low.abs()).max(1e-100);
        Self { low, high: if resolved { high } else { low + low.abs().max(1.0) } }
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    /// Widened to the nearest ticks.
    pub fn rounded(self) -> Self {
        let step = self.step();
        Self { low: (self.low / step + 1e-9).floor() * step, high: (self.high / step - 1e-9).ceil() * step }
    }

    /// Round values within the axis, each with its text, such as `0.5` or `20k`.
    pub fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let (step, largest) = (self.step(), self.high.max(-self.low));
        let (unit, suffix) = match largest {
            1e3..1e6 if step >= 1e3 => (1e3, "k".to_owned()),
            1e6..1e9 => (1e6, "M".to_owned()),
            1e-3..1e6 => (1.0, String::new()),
            _ => (10_f64.powf(largest.log10().floor()), format!("e{}", largest.log10().floor())),
        };
        let decimals = (-(step / unit).log10() - 1e-9).ceil().max(0.0) as usize;
        let (first, last) = ((self.low / step - 1e-9).ceil(), (self.high / step + 1e-9).floor());
        (first as i64..=last as i64).map(move |count| {
            let value = count as f64 * step;
            (value, if count == 0 { "0".to_owned() } else { format!("{:.decimals$}{suffix}", value / unit) })
        })
    }

    /// The least of 1, 2 or 5 times a power of ten that leaves few enough gaps.
    fn step(self) -> f64 {
        let least = self.length() / MAX_GAPS * (1.0 - 1e-9);
        let power = 10_f64.powf(least.log10().floor());
        power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0)
    }
}

/// False for a NaN, and for values so large that arithmetic on them would overflow.
pub(super) fn drawable(value: f64) -> bool {
    value.abs() < 1e100
}

/// A rectangle of pixels that shows a rectangle of values.
pub(super) struct Frame {
    pub axes: [Axis; 2],
    pub size: Pixel,
}

impl Frame {
    pub fn pixel(&self, point: [impl Into<f64>; 2]) -> Pixel {
        let ([x, y], [across, up]) = (point.map(Into::into), self.axes);
        self.pixels([x - across.low, up.high - y])
    }

    /// A width and a height, in pixels.
    pub fn pixels(&self, lengths: [f64; 2]) -> Pixel {
        std::array::from_fn(|axis| {
            (lengths[axis] / self.axes[axis].length() * self.size[axis]).clamp(-FAR, FAR)
        })
    }
}
