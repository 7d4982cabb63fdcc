//! Pictures in SVG: scenes, paths and learning curves.

mod scene;

pub use scene::{Point, Scene, Shape};
