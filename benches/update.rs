//! The speed of plain SAC against the core's peak, and of a deployed policy.
//!
//! `cargo bench --bench update` prints a table. With `-- --json` it prints the figures that
//! `benches/peers/compare.py` sets beside those of other libraries.

mod support;

use std::hint::black_box;

use serde::Serialize;
use support::plain_sac::{PlainSac, Shape};
use support::{peak, rate};
use tiloil::nn::{Engine, EngineKind, InstructionSet};
use tiloil::{Config, Label, ProductMdp, TiLoIL, tasks};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SHAPES: [Shape; 3] = [
    Shape { observations: 3, actions: 1, actor: &[64; 2], critic: &[64; 2], batch: 100 },
    Shape { observations: 6, actions: 2, actor: &[256; 3], critic: &[256; 2], batch: 64 },
    Shape { observations: 66, actions: 12, actor: &[256; 3], critic: &[256; 2], batch: 256 },
];

/// Rates, all per second.
#[derive(Serialize)]
struct Figures {
    peak_flops: f64,
    shapes: Vec<ShapeFigures>,
    policy_actions: f64,
}

#[derive(Serialize)]
struct ShapeFigures {
    shape: Shape,
    /// On one thread, and on two.
    updates: [f64; 2],
    /// On one thread, and on two.
    loop_steps: [f64; 2],
    burn_updates: Option<f64>,
    /// Batches drawn from a buffer of a million steps.
    batches: f64,
}

fn main() -> Result<()> {
    let shapes = SHAPES.into_iter().map(measure).collect::<Result<_>>()?;
    let figures = Figures { peak_flops: peak::flops(), shapes, policy_actions: policy_actions()? };
    eprint!("{figures}");
    if std::env::args().any(|word| word == "--json") {
        println!("{}", serde_json::to_string(&figures)?);
    }
    Ok(())
}

fn measure(shape: Shape) -> Result<ShapeFigures> {
    let time = |kind, threads, work: fn(&mut PlainSac)| {
        PlainSac::new(shape, Engine { kind, threads }).map(|mut learner| rate(|| work(&mut learner)))
    };
    let fused = |work| Result::Ok([time(EngineKind::Fused, 1, work)?, time(EngineKind::Fused, 2, work)?]);
    let mut full = PlainSac::new(shape, Engine::default())?;
    full.act_at_random(1_000_000);
    Ok(ShapeFigures {
        shape,
        updates: fused(PlainSac::update)?,
        loop_steps: fused(PlainSac::train_step)?,
        burn_updates: time(EngineKind::Burn, 1, PlainSac::update).ok(),
        batches: rate(|| full.sample()),
    })
}

/// A 2 x 64 policy for `flatworld-cycle`: checks, automaton, scaling, network and action bounds.
fn policy_actions() -> Result<f64> {
    let task = tasks::find("flatworld-cycle")?;
    let product = ProductMdp::new(task.simulator()?, task.formula)?;
    let agent = TiLoIL::new(product, &task.demonstrations(1, 0)?, Config::default())?;
    let mut controller = agent.current_policy().start();
    controller.act_on_slice(&[0.0; 2], Label::default())?;
    Ok(rate(|| _ = black_box(controller.act::<[f32; 2]>(black_box(&[0.1, -0.2]), Label::default()))))
}

impl std::fmt::Display for Figures {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(
            out,
            "One core's peak with {}: {:.0} GFLOP/s",
            InstructionSet::best(),
            self.peak_flops / 1e9
        )?;
        writeln!(out, "One action of a deployed 2 x 64 policy: {:.0} ns\n", 1e9 / self.policy_actions)?;
        writeln!(
            out,
            "| Shape | Updates/s | Of peak | Two threads | Loop steps/s | burn updates/s | Fused / burn | Batch drawn in |"
        )?;
        writeln!(out, "|---|---|---|---|---|---|---|---|")?;
        for (index, figures) in self.shapes.iter().enumerate() {
            let [alone, paired] = figures.updates;
            let burn = figures
                .burn_updates
                .map_or("- | -".into(), |burn| format!("{burn:.0} | {:.1}x", alone / burn));
            writeln!(
                out,
                "| {} | {alone:.0} | {:.1}% | {:.2}x | {:.0} | {burn} | {:.1} us |",
                index + 1,
                100.0 * alone * figures.shape.useful_flops() / self.peak_flops,
                paired / alone,
                figures.loop_steps[0],
                1e6 / figures.batches,
            )?;
        }
        Ok(())
    }
}
