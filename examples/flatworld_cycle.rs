//! The paper's FlatWorld Cycle: lap the yellow, green and red discs for ever, and never touch the blue one.
//!
//! `cargo run --example flatworld_cycle`

mod common;

use tiloil::observe::Progress;
use tiloil::{Config, ProductMdp, TiLoIL};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let task = tiloil::tasks::find("flatworld-cycle")?;
    let product = ProductMdp::new(task.simulator()?, task.formula)?;
    println!("{}\n\n{}\n", task.formula, product.ldba());

    // Five slow demonstrations of two laps each, with states and no actions.
    let demos = task.demonstrations(5, 0)?;
    let mut agent = TiLoIL::new(product, &demos, Config::default())?.with_observer(Progress::new());
    let outcome = agent.train()?;

    common::present(task, &demos, &outcome)
}
