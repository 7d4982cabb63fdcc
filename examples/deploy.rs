//! Runs a saved policy in a program that has no training code.
//!
//! Each line of input is a state's numbers, then the names of the propositions that hold in it.
//! Each line of output is the action.
//!
//! ```text
//! echo "0.2 -0.5 left" | cargo run --no-default-features --example deploy -- policy.safetensors
//! ```

use std::error::Error;
use std::process::ExitCode;

use tiloil::{Label, Policy};

fn run() -> Result<(), Box<dyn Error>> {
    let policy = Policy::load(std::env::args_os().nth(1).ok_or("usage: deploy POLICY")?)?;
    let (width, names) = (policy.spec().state_width, &policy.spec().propositions);
    let mut controller = policy.start();
    for line in std::io::stdin().lines() {
        let line = line?;
        let mut words = line.split_whitespace();
        let state = words.by_ref().take(width).map(str::parse).collect::<Result<Vec<f32>, _>>()?;
        let holding: Vec<_> = words.collect();
        if let Some(word) = holding.iter().find(|&word| !names.iter().any(|name| name == word)) {
            return Err(format!("{word:?} is not one of the propositions {names:?}").into());
        }
        let label: Label = names.iter().map(|name| holding.contains(&name.as_str())).collect();
        println!("{:?}", controller.act_on_slice(&state, label)?);
    }
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
