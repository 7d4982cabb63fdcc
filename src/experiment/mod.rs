//! Sweeps over tasks, methods and seeds, with their statistics and reports.
//!
//! ```no_run
//! # struct Workshop;
//! # impl Workshop { fn start() -> Result<tiloil::env::Simulator, tiloil::EnvError> { unimplemented!() } }
//! use tiloil::Demonstrations;
//! use tiloil::experiment::{Report, Runner, Sweep, SweepTask};
//!
//! let workshop = SweepTask::new("workshop", "GF(shelf & XF bench) & G!press", Workshop::start)
//!     .with_demonstrations(Demonstrations::read("demos.csv")?);
//! let text = r#"
//!     tasks = ["workshop", "flatworld-cycle"]
//!     methods = ["tiloil", "printed"]
//!     seeds = 10
//! "#;
//! let sweep = Sweep::from_toml(text, &[workshop])?;
//! Runner::new(&sweep, "results").run(|run, end| eprintln!("{}: {end}", run.name()))?;
//! Report::read("results")?.write("results")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/sweeps.md` explains the file, the folder and each figure.

mod error;
mod file;
mod folder;
mod report;
mod run;
mod runner;
mod slurm;
pub mod statistics;
mod sweep;
mod task;

pub use error::SweepError;
pub use report::Report;
pub use run::{End, Run};
pub use runner::{Runner, Tally};
pub use slurm::Submission;
pub use sweep::Sweep;
pub use task::SweepTask;
