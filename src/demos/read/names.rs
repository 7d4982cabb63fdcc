//! Names with numbers in them.

/// A key that sorts `demo_2` before `demo_10`, whatever the letter case.
pub(super) fn natural(name: &str) -> impl Ord + use<> {
    let lower = name.to_lowercase();
    let runs = lower.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (false, digits.len(), digits)
        }
        false => (true, 0, run.to_vec()),
    };
    (runs.map(key).collect::<Vec<_>>(), name.to_owned())
}

/// What stands before the number that ends a name: `demo` for `demo_10`.
pub(super) fn stem(name: &str) -> Option<&str> {
    let before = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (before.len() < name.len()).then(|| before.trim_end_matches(['_', '-', ' ', '.']))
}

/// The stem of names that differ only in their last number.
pub(super) fn common_stem<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut stems = names.into_iter().map(stem);
    let first = stems.next()??;
    stems.all(|other| other == Some(first)).then_some(first)
}

/// The name of `key` inside `parent`, which is empty at the top.
pub(super) fn nested(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}
