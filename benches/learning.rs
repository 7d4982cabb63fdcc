//! Trains tasks over several seeds, and prints a line of scores for each task.
//!
//! `cargo bench --bench learning -- TASK... [seeds=0..10] [demos=KIND] [paper] [curves] [KEY=VALUE]...`
//!
//! A task is named in full, or by a prefix and `*`. `KIND` is `given`, `none`, `unsafe`,
//! `incomplete`, `half-rate` or `double-rate`, and the other assignments are settings.

use std::ops::Range;

use tiloil::agent::Outcome;
use tiloil::demos::Episode;
use tiloil::env::Moment;
use tiloil::ldba::Run;
use tiloil::tasks::{self, Task};
use tiloil::{Config, Demonstrations, ProductMdp, TiLoIL};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let (mut chosen, mut seeds, mut kind, mut curves) = (Vec::new(), 0..10, "given".to_owned(), false);
    let mut config = Config::default();
    config.evaluation.episodes = 1000;
    for word in std::env::args().skip(1).filter(|word| word != "--bench") {
        match (word.split_once('='), word.strip_suffix('*')) {
            (Some(("seeds", range)), _) => seeds = parse_range(range)?,
            (Some(("demos", name)), _) => kind = name.to_owned(),
            (Some(_), _) => config.set(&word)?,
            (None, Some(prefix)) => {
                chosen.extend(tasks::all().iter().filter(|task| task.name.starts_with(prefix)))
            }
            _ if word == "paper" => config = Config { evaluation: config.evaluation, ..Config::paper() },
            _ if word == "curves" => curves = true,
            _ => chosen.push(tasks::find(&word)?),
        }
    }
    for task in chosen {
        let outcomes = seeds.clone().map(|seed| train(task, &kind, config.clone().with_seed(seed)));
        report(task, &outcomes.collect::<Result<Vec<_>>>()?, curves);
    }
    Ok(())
}

fn parse_range(text: &str) -> Result<Range<u64>> {
    let (start, end) = text.split_once("..").ok_or("write seeds as 0..10")?;
    Ok(start.parse()?..end.parse()?)
}

fn train(task: &Task, kind: &str, mut config: Config) -> Result<Outcome> {
    config.steps.get_or_insert(task.steps as u64);
    let product = ProductMdp::new(task.simulator()?, task.formula)?;
    let demonstrations = spoil(task, &product, kind, config.seed)?;
    Ok(TiLoIL::new(product, &demonstrations, config)?.train()?)
}

/// The task's five demonstrations, made worse in the way that `kind` names.
fn spoil(task: &Task, product: &ProductMdp, kind: &str, seed: u64) -> Result<Demonstrations> {
    let given = task.demonstrations(5, seed)?;
    let (run, ldba) = (monitor(&given.episodes()[0], product)?, product.ldba());
    let first_visit = run.states().iter().skip(1).position(|&state| ldba.is_accepting(state)).unwrap_or(0);
    let source =
        if kind == "unsafe" { task.faulty_demonstrations(5, first_visit * 3 / 5, seed)? } else { given };

    let mut episodes = Vec::new();
    for episode in source.episodes() {
        let states = episode.states().map(<[f32]>::to_vec);
        episodes.push(match kind {
            "given" => states.collect(),
            "none" => continue,
            "unsafe" => states
                .take(monitor(episode, product)?.violated_at().map_or(usize::MAX, |step| step + 1))
                .collect(),
            "incomplete" => states.take(1 + first_visit * 4 / 5).collect(),
            "half-rate" => states.step_by(2).collect(),
            "double-rate" => with_midpoints(episode),
            _ => return Err(format!("unknown kind of demonstrations {kind:?}").into()),
        });
    }
    Ok(Demonstrations::new(episodes)?)
}

fn monitor(episode: &Episode, product: &ProductMdp) -> Result<Run> {
    let label = |state| product.simulator().label_of(state, Moment::start("demonstration", 0));
    Ok(product.ldba().run(&episode.states().map(label).collect::<std::result::Result<Vec<_>, _>>()?))
}

fn with_midpoints(episode: &Episode) -> Vec<Vec<f32>> {
    let halfway =
        |from: &[f32], to: &[f32]| from.iter().zip(to).map(|(from, to)| from.midpoint(*to)).collect();
    let later = episode
        .states()
        .zip(episode.states().skip(1))
        .flat_map(|(from, to)| [halfway(from, to), to.to_vec()]);
    episode.states().take(1).map(<[f32]>::to_vec).chain(later).collect()
}

fn report(task: &Task, outcomes: &[Outcome], curves: bool) {
    let list = |show: &dyn Fn(&Outcome) -> String| outcomes.iter().map(show).collect::<Vec<_>>().join(" ");
    let mean =
        |measure: fn(&Outcome) -> f64| outcomes.iter().map(measure).sum::<f64>() / outcomes.len() as f64;
    let first_as_good = |outcome: &Outcome| {
        let is_as_good = |visits| visits >= 0.98 * outcome.verdict.episodes.visits;
        outcome
            .curve
            .iter()
            .find(|point| point.success_rate == 1.0 && is_as_good(point.visits))
            .map_or(outcome.steps, |point| point.step)
    };
    let mut firsts: Vec<_> = outcomes.iter().map(first_as_good).collect();
    firsts.sort_unstable();
    println!(
        "{}: visits {:.2} [{}] violating % [{}] long runs failing % [{}] reached at {} in {:.1} s a run",
        task.name,
        mean(|outcome| outcome.verdict.episodes.visits),
        list(&|outcome| format!("{:.2}", outcome.verdict.episodes.visits).replace(".00", "")),
        list(&|outcome| format!("{:.1}", 100.0 * outcome.verdict.episodes.violation_rate).replace(".0", "")),
        list(&|outcome| format!("{:.0}", 100.0 * (1.0 - outcome.verdict.long_run.success_rate))),
        firsts[(firsts.len() - 1) / 2].midpoint(firsts[firsts.len() / 2]),
        mean(|outcome| outcome.seconds),
    );
    for outcome in outcomes.iter().filter(|_| curves) {
        let marked = outcome
            .curve
            .iter()
            .map(|point| format!("{:.0}{}", point.visits, if point.violation_rate > 0.0 { "!" } else { "" }));
        println!("  {} (kept at {})", marked.collect::<Vec<_>>().join(" "), outcome.kept_at);
    }
}
