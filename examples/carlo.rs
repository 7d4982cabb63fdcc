//! The paper's Carlo: drive laps of a ring road without crashing. The run is kept in a folder.
//!
//! `cargo run --example carlo`

mod common;

use tiloil::observe::{Progress, RunFolder};
use tiloil::{Config, ProductMdp, TiLoIL};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let task = tiloil::tasks::find("carlo")?;
    let demos = task.demonstrations(5, 0)?;
    let config = Config::default().with_steps(task.steps as u64);
    let agent = TiLoIL::new(ProductMdp::new(task.simulator()?, task.formula)?, &demos, config)?;

    // With this note, `tiloil resume` and `tiloil eval` can find the environment.
    let folder = RunFolder::numbered("runs/carlo")?.with_note("task", task.name);
    let outcome = folder.record(agent)?.with_observer(Progress::new()).train()?;

    common::present(task, &demos, &outcome)?;
    println!("Report: {}", folder.page().display());
    Ok(())
}
