use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use serde_json::Value;
use tiloil::experiment::{End, Runner, Sweep};

/// Settings under which a run takes a moment.
pub const TINY: &str = "steps = 400\nbatch = 8\nnetworks.actor = [16]\n\
                        evaluation = { times = 4, episodes = 4, confirmation_episodes = 10 }\n";

pub fn tiny(text: &str) -> Sweep {
    Sweep::from_toml(&format!("{TINY}{text}"), &[]).unwrap()
}

pub fn runner<'a>(sweep: &'a Sweep, folder: &Path, jobs: usize) -> Runner<'a> {
    Runner::new(sweep, folder).with_jobs(NonZeroUsize::new(jobs).unwrap())
}

/// How each run ended, in the order of their names.
pub fn ends(runner: &Runner<'_>) -> Vec<End> {
    let mut ends = std::collections::BTreeMap::new();
    runner.run(|run, end| drop(ends.insert(run.name().to_owned(), end.clone()))).unwrap();
    ends.into_values().collect()
}

/// Each run's score without its time, and its policy's bytes.
pub fn results(sweep: &Sweep, folder: &Path) -> Vec<(Value, Vec<u8>)> {
    let result = |name: &str| {
        let read = |file| fs::read(folder.join("runs").join(name).join(file)).unwrap();
        let mut score: Value = serde_json::from_slice(&read("score.json")).unwrap();
        score["seconds"].take();
        (score, read("policy.safetensors"))
    };
    sweep.runs().iter().map(|run| result(run.name())).collect()
}
