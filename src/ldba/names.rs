//! Lists of proposition names.

use super::Label;

/// A proposition's name, or a list of them, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum NameError {
    /// A name is not in the list.
    #[error(
        "unknown proposition {name:?}{} (the known ones are {known:?})",
        nearest.as_ref().map_or_default(|nearest| format!("; did you mean {nearest:?}?"))
    )]
    Unknown { name: String, nearest: Option<String>, known: Vec<String> },
    /// A list holds a name twice.
    #[error("the proposition {0:?} is named twice")]
    Repeated(String),
    /// A list is longer than a [`Label`].
    #[error("{0} propositions pass the limit of {limit}", limit = Label::CAPACITY)]
    TooMany(usize),
}

/// The names as a list that labels can refer to.
pub(crate) fn checked(names: &[impl AsRef<str>]) -> Result<Vec<String>, NameError> {
    if names.len() > Label::CAPACITY {
        return Err(NameError::TooMany(names.len()));
    }
    let names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
    match names.iter().enumerate().find(|&(place, name)| names[..place].contains(name)) {
        Some((_, name)) => Err(NameError::Repeated(name.clone())),
        None => Ok(names),
    }
}

/// The place of `name` in `known`.
pub(crate) fn place(name: &str, known: &[String]) -> Result<usize, NameError> {
    known.iter().position(|other| other == name).ok_or_else(|| unknown(name, &[name], known))
}

/// The error for `name`, suggesting the known name that is nearest to any of its `readings`.
pub(crate) fn unknown(name: &str, readings: &[&str], known: &[String]) -> NameError {
    // Edit distance is quadratic, and the start of a name is enough to tell which was meant.
    let comparable = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let distance = |candidate: &&String| {
        let candidate = comparable(candidate);
        readings.iter().map(|reading| strsim::osa_distance(&comparable(reading), &candidate)).min()
    };
    let nearest = known.iter().min_by_key(distance).cloned();
    NameError::Unknown { name: name.to_owned(), nearest, known: known.to_vec() }
}

/// The name as a formula spells it: in quotes unless it is a plain lower-case word.
pub(crate) fn spelled(name: &str) -> String {
    let keyword = ["true", "false", "tt", "ff", "xor"].iter().any(|word| name.eq_ignore_ascii_case(word));
    let plain = name.starts_with(|first: char| first.is_ascii_lowercase() || first == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if plain && !keyword { name.to_owned() } else { quoted(name) }
}

/// The text as a string of a formula, of HOA or of DOT, which all escape alike.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
