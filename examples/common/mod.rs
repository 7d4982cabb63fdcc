//! What the examples on built-in tasks show when training is over.

use std::error::Error;
use std::fs;

use tiloil::agent::Outcome;
use tiloil::demos::Conduct;
use tiloil::observe::{Summary, learning_curve};
use tiloil::plot::Picture;
use tiloil::tasks::Task;
use tiloil::{Demonstrations, ProductMdp};

/// Prints the demonstrations' score beside the policy's, and draws both in `runs/<task>.svg`.
pub fn present(task: &Task, demos: &Demonstrations, outcome: &Outcome) -> Result<(), Box<dyn Error>> {
    let mut product = ProductMdp::new(task.simulator()?, task.formula)?;
    let shown = demos.coverage(&product)?.episodes;
    let mean = |of: fn(&Conduct) -> usize| shown.iter().map(of).sum::<usize>() as f64 / shown.len() as f64;
    let (visits, steps) = (mean(|episode| episode.visits), mean(|episode| episode.length - 1));
    let learned = &outcome.verdict.episodes;
    println!("{}\n", Summary::from(outcome));
    println!("demonstrations  {visits:5.2} visits in {steps:.0} steps");
    println!("policy          {:5.2} visits in {} steps\n", learned.visits, learned.horizon);
    println!("{}", outcome.verdict);

    let map = task
        .scene()
        .ok_or("a robot has no map")?
        .with_title(task.formula)
        .with_path("policy", outcome.policy.trace(&mut product, learned.horizon, 0)?)
        .with_path("demonstration", demos.episodes()[0].states());
    let curve =
        learning_curve(&outcome.curve).with_reference(format!("demonstrations, in {steps:.0} steps"), visits);
    let path = format!("runs/{}.svg", task.name);
    fs::create_dir_all("runs")?;
    fs::write(&path, Picture::row([map.draw(), curve.draw()]).to_string())?;
    println!("\nPicture: {path}");
    Ok(())
}
