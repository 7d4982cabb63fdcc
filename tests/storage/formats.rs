//! Files that releases have stored. See `tests/fixtures/formats/README.md`.

use std::path::{Path, PathBuf};

use tiloil::Policy;
use tiloil::agent::checkpoint::Checkpoint;

use crate::support::{Kind, STEPS, scratch};
use crate::trace::{self, Call};

/// The versions that this release writes.
const POLICY_VERSION: u32 = 1;
const CHECKPOINT_VERSION: u32 = 2;

const SAVED_AFTER: u64 = 200;

fn folder(format: &str, version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/formats/{format}-v{version}"))
}

/// The stored file of each kind of run in each version, without its extension.
fn stored(format: &str, newest: u32) -> impl Iterator<Item = (Kind, u32, PathBuf)> {
    let files =
        move |version| Kind::ALL.map(|kind| (kind, version, folder(format, version).join(kind.name())));
    (1..=newest).flat_map(files)
}

/// Processors round differently, so the actions need only be close.
fn assert_acts_as_recorded(policy: &Policy, stem: &Path) {
    let recorded = trace::read(&stem.with_extension("jsonl"));
    assert!(recorded.iter().any(|call| call.action.is_some()));
    for (now, then) in trace::replay(policy, &recorded).into_iter().zip(recorded) {
        assert_eq!(now.automaton_state, then.automaton_state, "{stem:?}");
        let [now, then] = [now, then].map(|Call { action, .. }| action.unwrap_or_default());
        assert!(
            now.len() == then.len() && now.iter().zip(then).all(|(a, b)| (a - b).abs() < 1e-5),
            "{stem:?}"
        );
    }
}

#[test]
fn every_stored_policy_acts_as_it_did() {
    for (kind, version, stem) in stored("policy", POLICY_VERSION) {
        let path = stem.with_extension("safetensors");
        let policy = Policy::load(&path).unwrap();
        assert_eq!(policy.spec(), &kind.yard().spec);
        assert_acts_as_recorded(&policy, &stem);
        if version == POLICY_VERSION {
            assert!(policy.to_bytes().unwrap() == std::fs::read(path).unwrap(), "the format has changed");
        }
    }
}

#[test]
fn every_stored_checkpoint_opens_whole_and_trains_on() {
    for (kind, version, stem) in stored("checkpoint", CHECKPOINT_VERSION) {
        let path = stem.with_extension("checkpoint");
        let checkpoint = Checkpoint::load(&path).unwrap();
        assert!((SAVED_AFTER..SAVED_AFTER + 10).contains(&checkpoint.steps()));
        let mut agent = checkpoint.resume(kind.yard()).unwrap();
        assert_eq!((agent.config().seed, agent.curve().len()), (7, 2));
        assert_eq!(agent.config().reward.headway, (version > 1).then_some(0.0));
        assert_acts_as_recorded(&agent.current_policy(), &stem);
        if version == CHECKPOINT_VERSION {
            // The clock and the order of a table's rows may differ, but no field may come or go.
            let (_folder, copy) = scratch("checkpoint");
            agent.save_checkpoint(&copy).unwrap();
            let [now, then] = [copy, path].map(|path| path.metadata().unwrap().len());
            assert_eq!(now, then, "the format has changed");
        }
        assert_eq!(agent.train().unwrap().steps, STEPS);
    }
}

#[test]
#[ignore = "writes the fixtures of a new format version"]
fn write_missing_fixtures() {
    let is_new = |folder: &PathBuf| std::fs::create_dir(folder).is_ok();
    let policies = Some(folder("policy", POLICY_VERSION)).filter(is_new);
    let checkpoints = Some(folder("checkpoint", CHECKPOINT_VERSION)).filter(is_new);
    for kind in Kind::ALL {
        let agent = kind.trained_for(SAVED_AFTER);
        let policy = agent.current_policy();
        let file = |folder: &Path, extension| folder.join(kind.name()).with_extension(extension);
        if let Some(folder) = &policies {
            policy.save(file(folder, "safetensors")).unwrap();
        }
        if let Some(folder) = &checkpoints {
            agent.save_checkpoint(file(folder, "checkpoint")).unwrap();
        }
        for folder in policies.iter().chain(&checkpoints) {
            trace::write(&trace::record(&policy, 30), &file(folder, "jsonl"));
        }
    }
}
