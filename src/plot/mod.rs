//! Pictures in SVG: scenes, paths and learning curves.
//!
//! ```
//! use tiloil::plot::{Chart, Picture};
//!
//! let task = tiloil::tasks::find("flatworld-cycle")?;
//! let demos = task.demonstrations(1, 0)?;
//! let map = task.scene().ok_or("a robot has no map")?.with_path("demonstration", demos.episodes()[0].states());
//! let curve = Chart::new("steps", "visits")
//!     .with_line("policy", [[0.0, 0.0], [2000.0, 1.0], [4000.0, 3.0]])
//!     .with_reference("demonstrations", 2.0);
//! let svg = Picture::row([map.draw(), curve.draw()]).to_string();
//! assert!(svg.starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axis;
mod chart;
mod palette;
mod panel;
mod scene;
mod shape;
mod stroke;
mod svg;

pub use chart::Chart;
pub use scene::Scene;
pub use shape::{Point, Shape};
pub use svg::Picture;
