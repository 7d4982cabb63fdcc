//! Ways to watch a run: a progress bar, logs, checkpoints and a page of results.
//!
//! Each is an [`Observer`](crate::agent::Observer). A [`RunFolder`] attaches all that write files:
//!
//! ```no_run
//! use tiloil::observe::{Progress, RunFolder};
//! use tiloil::{Config, ProductMdp, TiLoIL};
//!
//! let task = tiloil::tasks::find("flatworld-cycle")?;
//! let product = ProductMdp::new(task.simulator()?, task.formula)?;
//! let agent = TiLoIL::new(product, &task.demonstrations(5, 0)?, Config::default())?;
//!
//! let folder = RunFolder::numbered("runs/cycle")?;
//! let outcome = folder.record(agent)?.with_observer(Progress::new()).train()?;
//! println!("{}", outcome.verdict);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/logs.md` explains each file and each figure.

mod checkpoints;
mod csv;
mod figures;
pub(crate) mod file;
mod folder;
mod journal;
pub(crate) mod page;
mod progress;
mod summary;
mod tensorboard;

pub use checkpoints::Checkpoints;
pub use csv::CsvLog;
pub use figures::learning_curve;
pub use folder::{FolderError, RunFolder};
pub use page::Page;
pub use progress::Progress;
pub use summary::Summary;
pub use tensorboard::TensorBoardLog;
