//! The cost of a whole default training step, and how it grows with the run and the automaton.
//!
//! With `-- --laps` it only prints the seconds that `flatworld-cycle` takes to reach 4 laps.

#[expect(dead_code, reason = "the `update` benchmark uses the rest")]
mod support;

use std::time::Instant;

use support::plain_sac::{PlainSac, Shape};
use support::rate;
use tiloil::nn::Engine;
use tiloil::product::Objective;
use tiloil::{Config, Ldba, ProductMdp, TiLoIL, tasks};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CYCLE: &str = "flatworld-cycle";

fn main() -> Result<()> {
    if std::env::args().any(|word| word == "--laps") {
        println!("{}", seconds_to_four_laps()?);
        return Ok(());
    }
    // An observation is the state, its waves, and a one-hot code of the automaton state.
    for (task, observations) in [(CYCLE, 2 + 8 + 3), ("carlo", 5 + 2)] {
        let shape = Shape { observations, actions: 2, actor: &[64; 2], critic: &[64; 2], batch: 64 };
        let mut plain = PlainSac::new(shape, Engine::default())?;
        let (update, step) = (1e6 / rate(|| plain.update()), microseconds_per_step(task, None)?);
        println!("{task}: {step:.1} us a step, {:.2} plain updates of {update:.1} us", step / update);
    }
    let [few, many] = [4, 100].map(|states| microseconds_per_step(CYCLE, Some(ring(states)?)));
    let (few, many) = (few?, many?);
    println!("4 automaton states: {few:.1} us a step; 100: {many:.1} us, {:.2} times as long", many / few);
    long_run()
}

fn agent(task: &str, ldba: Option<Ldba>, mut config: Config) -> Result<TiLoIL> {
    let task = tasks::find(task)?;
    config.steps.get_or_insert(task.steps as u64);
    let product = ProductMdp::new(task.simulator()?, ldba.map_or(task.formula.into(), Objective::from))?;
    Ok(TiLoIL::new(product, &task.demonstrations(5, config.seed)?, config)?)
}

/// A whole run with its evaluations and its verdict, over the steps that made an update.
fn microseconds_per_step(task: &str, ldba: Option<Ldba>) -> Result<f64> {
    let mut agent = agent(task, ldba, Config::default())?;
    let outcome = agent.train()?;
    Ok(1e6 * outcome.seconds / (outcome.steps - agent.config().warm_up.unwrap_or(0)) as f64)
}

/// An automaton that asks for the cycle's zones in turn, and accepts after `states - 1` of them.
fn ring(states: usize) -> Result<Ldba> {
    let mut builder = Ldba::builder(&["y", "g", "r", "b"]).accepting(states - 1);
    for state in 0..states {
        let waiting = state % (states - 1);
        let zone = ["y", "g", "r"][waiting % 3];
        builder = builder.edge(state, &[(zone, true), ("b", false)], waiting + 1).edge(
            state,
            &[(zone, false), ("b", false)],
            waiting,
        );
    }
    Ok(builder.build()?)
}

fn long_run() -> Result<()> {
    let mut config = Config::default().with_steps(1_000_000);
    // Candidate policies take memory too, which is not the replay's.
    config.evaluation.times = Some(0);
    let (mut young, mut old) = (agent(CYCLE, None, config.clone())?, agent(CYCLE, None, config)?);
    advance(&mut young, 10_000)?;
    advance(&mut old, 10_000)?;
    let mut result = Ok(0.0);
    let heap = allocation_counter::measure(|| result = advance(&mut old, 980_000));
    let bytes = result.map(|_| heap.bytes_current as f64 / 980_000.0)?;
    // Taking turns spreads the machine's moods over both.
    let (mut early, mut late) = (0.0, 0.0);
    for _ in 0..20 {
        early += advance(&mut young, 500)? / 20.0;
        late += advance(&mut old, 500)? / 20.0;
    }
    println!("{early:.1} us a step after 10,000 steps, {late:.1} us just before 1,000,000");
    println!("Memory grows by {:.1} bytes a step beyond a state and an action", bytes - 16.0);
    Ok(())
}

/// Makes some steps, and returns the microseconds that each took.
fn advance(agent: &mut TiLoIL, steps: u32) -> Result<f64> {
    let start = Instant::now();
    (0..steps).try_for_each(|_| agent.step().map(drop))?;
    Ok(1e6 * start.elapsed().as_secs_f64() / f64::from(steps))
}

/// The median of five seeds, each stopped once a confirmed policy has the optimum.
fn seconds_to_four_laps() -> Result<f64> {
    let mut seconds = Vec::new();
    for seed in 0..5 {
        let (start, mut config) = (Instant::now(), Config::default().with_seed(seed));
        config.stop.visits = Some(4.0);
        let visits = agent(CYCLE, None, config)?.train()?.verdict.episodes.visits;
        seconds.push(if visits >= 4.0 { start.elapsed().as_secs_f64() } else { f64::INFINITY });
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[2])
}
