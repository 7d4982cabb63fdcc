//! A grid world of the paper. Its states are few, so a table takes the place of the networks.
//!
//! `cargo run --example grid`, or for another grid `cargo run --example grid -- grid-sequential-hard`

mod common;

use tiloil::observe::Progress;
use tiloil::{Config, ProductMdp, TiLoIL};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1);
    let task = tiloil::tasks::find(name.as_deref().unwrap_or("grid-circular-medium"))?;
    let demos = task.demonstrations(5, 0)?;
    let config = Config::default().with_steps(task.steps as u64);
    let product = ProductMdp::new(task.simulator()?, task.formula)?;
    let outcome = TiLoIL::new(product, &demos, config)?.with_observer(Progress::new()).train()?;

    common::present(task, &demos, &outcome)
}
