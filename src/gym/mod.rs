//! Gymnasium environments, run in a Python child process. `docs/gymnasium.md` is the manual.
//!
//! ```no_run
//! use tiloil::gym::Gym;
//! use tiloil::{Config, ProductMdp, TiLoIL};
//!
//! let mut pendulum = Gym::open("examples/gymnasium_pendulum.py")?;
//! let demos = pendulum.demonstrations(5, 0)?;
//! let product = ProductMdp::new(pendulum, "GF(left & XF right) & G!over")?;
//! let outcome = TiLoIL::new(product, &demos, Config::default())?.train()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod environment;
mod error;
mod link;
mod mailbox;
mod memory;
mod python;
mod supervisor;

pub use environment::Gym;
pub use error::GymError;
pub use python::Python;

/// The shell command that installs the simulators, at the versions that the robot tasks need.
pub const INSTALL: &str = include_str!("install.sh");
