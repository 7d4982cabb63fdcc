use std::assert_matches;
use std::fs;
use std::time::Duration;

use serde_json::Value;
use tempfile::tempdir;
use tiloil::observe::{FolderError, RunFolder};

use crate::support::{Corridor, stop_at};

fn corridor() -> Corridor {
    Corridor::with_goal_at(3)
}

#[test]
fn a_moved_folder_gives_back_the_policy_the_settings_and_the_notes() {
    let root = tempdir().unwrap();
    let folder = RunFolder::new(root.path().join("deep/run")).with_note("operator", "night shift");
    let mut agent = folder.record(corridor().agent()).unwrap();
    let (outcome, config) = (agent.train().unwrap(), agent.config().clone());
    drop(agent);
    fs::rename(folder.path(), root.path().join("moved")).unwrap();

    let moved = RunFolder::open(root.path().join("moved")).unwrap();
    assert_eq!(moved.policy().unwrap(), outcome.policy);
    assert_eq!(moved.settings().unwrap(), config);
    assert_eq!(moved.note("operator"), Some("night shift"));
    assert_eq!(moved.checkpoint().unwrap().steps(), 1000);
    let result: Value = serde_json::from_slice(&fs::read(moved.path().join("result.json")).unwrap()).unwrap();
    assert_eq!(result["visits"], outcome.verdict.episodes.visits);
}

#[test]
fn a_new_run_overwrites_nothing() {
    let root = tempdir().unwrap();
    let numbered = || RunFolder::numbered(root.path().join("run")).unwrap();
    let (first, second) = (numbered(), numbered());
    assert!(first.path().ends_with("run-1") && second.path().ends_with("run-2"));

    drop(first.record(corridor().agent()).unwrap());
    let again = RunFolder::new(first.path()).with_note("try", "second").record(corridor().agent());
    assert_matches!(again.err(), Some(FolderError::Taken { .. }));
    assert_eq!(RunFolder::open(first.path()).unwrap().note("try"), None);

    let own = second.path().join("settings.toml");
    fs::write(&own, "# mine").unwrap();
    assert_matches!(second.record(corridor().agent()).err(), Some(FolderError::Taken { path }) if path == own);
    assert_matches!(RunFolder::new(&own).record(corridor().agent()).err(), Some(FolderError::Taken { .. }));
    assert_eq!(fs::read_to_string(own).unwrap(), "# mine");
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let root = tempdir().unwrap();
    let first = RunFolder::new(root.path()).record(corridor().agent()).unwrap();
    let folder = RunFolder::open(root.path()).unwrap();
    let resume = || folder.record(folder.checkpoint().unwrap().resume(corridor()).unwrap());
    assert_matches!(resume().err(), Some(FolderError::Busy { .. }));
    drop(first);
    assert!(resume().is_ok());
}

#[test]
fn what_is_missing_is_named() {
    let root = tempdir().unwrap();
    assert_matches!(RunFolder::open(root.path()), Err(FolderError::NoRun { .. }));
    let folder = RunFolder::new(root.path());
    drop(folder.record(corridor().agent()).unwrap());
    assert_matches!(folder.policy(), Err(FolderError::Unfinished { .. }));
}

#[test]
fn a_run_that_never_stepped_or_was_stopped_or_met_a_nan_resumes_to_the_same_policy() {
    let expected = corridor().agent().train().unwrap().policy;
    for (cut, saved_steps) in [("unstarted", 0..1), ("stopped", 400..401), ("nan", 10..333)] {
        let root = tempdir().unwrap();
        let folder = RunFolder::new(root.path()).with_checkpoints_every(Duration::ZERO);
        let environment = corridor().failing_after(if cut == "nan" { 333 } else { usize::MAX });
        let mut agent = folder.record(environment.agent().with_observer(stop_at(400))).unwrap();
        if cut != "unstarted" {
            assert_eq!(agent.train().is_ok(), cut == "stopped");
        }
        let checkpoint = folder.checkpoint().unwrap();
        assert!(saved_steps.contains(&checkpoint.steps()), "{cut}: {}", checkpoint.steps());
        assert_eq!(checkpoint.resume(corridor()).unwrap().train().unwrap().policy, expected, "{cut}");
    }
}
