//! Pictures in SVG: scenes, paths and learning curves.
