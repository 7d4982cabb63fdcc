//! Demonstrations: recorded states, with no actions.
//!
//! They come from memory ([`Demonstrations::new`]), from a controller ([`Demonstrations::record`]) or from
//! files ([`Demonstrations::read`]). `docs/demonstrations.md` describes each file format.

mod coverage;
mod demonstrations;
mod error;
mod read;
mod record;
mod write;

pub use coverage::{Conduct, Coverage, Milestone, Uncovered};
pub use demonstrations::{Demonstrations, Episode};
pub use error::DemoError;
pub use read::{Account, Backwards, Dropped, FileError, Format, Place, ReadOptions, Source};
