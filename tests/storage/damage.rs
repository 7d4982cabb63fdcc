//! Files that are not what was saved.

use std::assert_matches;
use std::path::Path;

use tiloil::Policy;
use tiloil::agent::checkpoint::Checkpoint;
use tiloil::storage::{Fault, FileError};

use crate::support::{Kind, scratch};

type Load = fn(&Path) -> Option<FileError>;

/// The bytes of a policy and of a checkpoint, each with the way to load it.
fn files() -> [(Vec<u8>, Load); 2] {
    let ((_folder, path), agent) = (scratch("checkpoint"), Kind::Continuous.trained_for(100));
    agent.save_checkpoint(&path).unwrap();
    [
        (agent.current_policy().to_bytes().unwrap(), |path| Policy::load(path).err()),
        (std::fs::read(&path).unwrap(), |path| Checkpoint::load(path).err()),
    ]
}

fn refusal(load: Load, path: &Path, bytes: &[u8]) -> Fault {
    std::fs::write(path, bytes).unwrap();
    let error = load(path).expect("the file should have been refused");
    assert!(error.to_string().starts_with(path.to_str().unwrap()));
    error.fault
}

/// Every place near either end, and many between.
fn places(length: usize) -> impl Iterator<Item = usize> {
    (0..64).chain((64..length).step_by(length / 300)).chain(length - 16..length)
}

#[test]
fn a_file_cut_short_or_added_to_is_called_damaged() {
    let (_folder, path) = scratch("file");
    for (bytes, load) in files() {
        for length in places(bytes.len()) {
            assert_matches!(refusal(load, &path, &bytes[..length]), Fault::Damaged, "at {length}");
        }
        assert_matches!(refusal(load, &path, &[&bytes[..], b"\n"].concat()), Fault::Damaged);
    }
}

#[test]
fn a_flipped_bit_never_goes_unnoticed() {
    let (_folder, path) = scratch("file");
    for (bytes, load) in files() {
        for place in places(bytes.len()) {
            let mut bytes = bytes.clone();
            bytes[place] ^= 1 << (place % 8);
            let fault = refusal(load, &path, &bytes);
            assert!(
                matches!((&fault, place), (Fault::Damaged, _) | (Fault::Foreign { .. }, ..64)),
                "{fault}"
            );
        }
    }
}

#[test]
fn other_files_are_called_foreign() {
    let (_folder, path) = scratch("file");
    let [(policy, load_policy), (checkpoint, load_checkpoint)] = files();
    let tensors = safetensors::SafeTensors::deserialize(&policy).unwrap();
    let other_model = safetensors::serialize(tensors.iter(), None).unwrap();
    for bytes in [&checkpoint[..], &other_model, b"x,y\n1,2\n3,4\n"] {
        assert_eq!(refusal(load_policy, &path, bytes).to_string(), "this is not a tiloil policy");
    }
    assert_eq!(refusal(load_checkpoint, &path, &policy).to_string(), "this is not a tiloil checkpoint");
}

#[test]
fn a_missing_file_or_a_folder_cannot_be_read_or_written() {
    let ((folder, missing), agent) = (scratch("no/such/file"), Kind::Table.agent());
    let inner = folder.path().join("folder");
    std::fs::create_dir(&inner).unwrap();
    for path in [missing, inner] {
        for (_, load) in files() {
            assert_matches!(load(&path).unwrap().fault, Fault::Read(_));
        }
        for error in
            [agent.save_checkpoint(&path), agent.current_policy().save(&path)].map(Result::unwrap_err)
        {
            assert!(error.path == path && matches!(error.fault, Fault::Write(_)));
        }
    }
}
