//! Learning, tested by outcome on seeded runs. The bounds leave a margin for other processors.
#![cfg(feature = "train")]

mod bad_input;
mod baselines;
mod determinism;
mod headway;
mod invariance;
mod large;
mod line;
mod stopping;
mod tasks;

use tiloil::{Config, ProductMdp, TiLoIL};

/// A run on a ready-made task with its five demonstrations, and by default its step budget.
fn agent(task: &str, mut config: Config) -> TiLoIL {
    let task = tiloil::tasks::find(task).unwrap();
    config.steps.get_or_insert(task.steps as u64);
    let product = ProductMdp::new(task.simulator().unwrap(), task.formula).unwrap();
    TiLoIL::new(product, &task.demonstrations(5, config.seed).unwrap(), config).unwrap()
}

/// The default settings, changed by `key=value` words.
fn config(changes: &str) -> Config {
    let mut config = Config::default();
    changes.split_whitespace().for_each(|change| config.set(change).unwrap());
    config
}
