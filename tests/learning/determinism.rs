//! One seed gives one result.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::Command;

use crate::{agent, config};

/// A hash of the final weights, on a task with noise and a jump.
fn final_weights(changes: &str) -> u64 {
    let mut agent = agent("hover", config(&format!("steps=2000 {changes}")));
    agent.train().unwrap();
    let mut hasher = DefaultHasher::new();
    agent.current_policy().to_bytes().unwrap().hash(&mut hasher);
    hasher.finish()
}

#[test]
fn two_threads_at_once_agree_and_another_seed_differs() {
    let runs = ["seed=3", "seed=3", "seed=4"].map(|seed| std::thread::spawn(move || final_weights(seed)));
    let [first, second, other] = runs.map(|run| run.join().unwrap());
    assert_eq!(first, second);
    assert_ne!(first, other);
}

#[test]
fn neither_evaluation_nor_the_number_of_threads_changes_the_weights() {
    let weights = final_weights("");
    assert_eq!(weights, final_weights("evaluation.times=0"));
    assert_eq!(weights, final_weights("threads=2"));
}

#[test]
fn two_processes_agree() {
    let report = format!("weights {:016x}", final_weights("seed=7"));
    if std::env::var_os("TILOIL_TEST_CHILD").is_some() {
        return println!("{report}");
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["two_processes_agree", "--nocapture"]).env("TILOIL_TEST_CHILD", "1");
    assert!(String::from_utf8(child.output().unwrap().stdout).unwrap().contains(&report));
}
