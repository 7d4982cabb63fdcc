use std::path::{Path, PathBuf};

use tiloil::demos::{Account, DemoError, Demonstrations, ReadOptions};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/demos").join(name)
}

/// What the fixtures hold, for episodes of these lengths.
pub fn pattern(lengths: &[usize]) -> Demonstrations {
    let states = |(episode, &length): (usize, &usize)| {
        (0..length).map(move |step| [episode as f32 + step as f32 / 8.0, -(step as f32 + 1.0) / 4.0])
    };
    Demonstrations::new(lengths.iter().enumerate().map(states)).unwrap()
}

pub const THREE: &[usize] = &[5, 3, 4];
pub const ELEVEN: &[usize] = &[5, 3, 4, 5, 3, 4, 5, 3, 4, 5, 3];

#[track_caller]
pub fn assert_fixture(name: &str, lengths: &[usize]) {
    let demos = Demonstrations::read(fixture(name)).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(demos, pattern(lengths), "{name}");
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, DemoError>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

pub fn options(toml: &str) -> ReadOptions {
    toml::from_str(toml).unwrap()
}

/// Reads `content` from a file called `name`, with options written in TOML.
pub fn read(
    name: &str,
    content: impl AsRef<[u8]>,
    toml: &str,
) -> Result<(Demonstrations, Account), DemoError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    Demonstrations::read_with([folder.path().join(name)], &options(toml))
}

/// Episodes in short: `"1 2, 3 4 | 5 6"` is two states and then one.
pub fn episodes(text: &str) -> Demonstrations {
    let state =
        |text: &str| text.split_whitespace().map(|number| number.parse().unwrap()).collect::<Vec<f32>>();
    Demonstrations::new(text.split('|').map(|episode| episode.split(',').map(state))).unwrap()
}

/// Checks files given as (content, options, episodes).
#[track_caller]
pub fn assert_all_read(name: &str, cases: &[(&str, &str, &str)]) {
    let faults = cases.iter().filter_map(|(content, toml, expected)| match read(name, content, toml) {
        Ok((demos, _)) if demos == episodes(expected) => None,
        other => Some(format!("{content:?} gave {:?}", other.map(|(demos, _)| demos))),
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Checks files given as (content, options, words of the error).
#[track_caller]
pub fn assert_all_refused(name: &str, cases: &[(&str, &str, &str)]) {
    let faults = cases.iter().filter_map(|(content, toml, words)| match read(name, content, toml) {
        Err(error) if error.to_string().contains(words) => None,
        other => Some(format!("{content:?} gave {:?}", other.map(|(demos, _)| demos))),
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
