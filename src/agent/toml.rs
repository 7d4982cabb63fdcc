//! Settings as TOML.
//!
//! No setting is listed here: the serialised [`Config`] says which keys exist, and deserialising it
//! again says whether a value fits.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::{Config, OutOfRange};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// Up to here, an `f64` holds every whole number.
const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Settings that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
#[non_exhaustive]
pub struct SettingsError {
    /// The file and line, or the assignment.
    pub place: String,
    /// What is wrong there.
    pub problem: SettingsProblem,
}

/// The kinds of [`SettingsError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum SettingsProblem {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is too large to be settings.
    #[error("the file passes the limit of {MAX_FILE_BYTES} bytes")]
    TooLarge,
    /// The text is not TOML.
    #[error("{0}")]
    Syntax(String),
    /// No setting has this key.
    #[error("there is no setting `{key}`; the nearest is `{nearest}`")]
    UnknownKey { key: String, nearest: String },
    /// Two spellings of one key are both given.
    #[error("the setting `{key}` is given twice")]
    Repeated { key: String },
    /// The value is of the wrong kind.
    #[error("the setting `{key}` cannot take this value: {cause}")]
    Value { key: String, cause: String },
    /// The value is outside its range.
    #[error(transparent)]
    Range(#[from] OutOfRange),
}

impl Config {
    /// These settings, changed by those that a TOML file names.
    ///
    /// Letter case is ignored, `-` stands for `_`, and `2e4` is a whole number. The value `"auto"`
    /// leaves a setting to be derived.
    pub fn with_file(self, path: impl AsRef<Path>) -> Result<Self, SettingsError> {
        let name = path.as_ref().display().to_string();
        match read(path.as_ref()) {
            Ok(text) => self.with_text(&text, |line| format!("{name}, line {line}")),
            Err(problem) => Err(SettingsError { place: name, problem }),
        }
    }

    /// [`with_file`](Self::with_file) on text.
    ///
    /// ```
    /// let config = tiloil::Config::paper().with_toml("seed = 7\nsteps = 2e4")?;
    /// assert_eq!(config, tiloil::Config::paper().with_seed(7).with_steps(20_000));
    /// # Ok::<(), tiloil::agent::SettingsError>(())
    /// ```
    pub fn with_toml(self, text: &str) -> Result<Self, SettingsError> {
        self.with_text(text, |line| format!("line {line}"))
    }

    /// Changes one setting, given as `key=value`, such as `sac.temperature=0.1`.
    ///
    /// A word needs no quotes, and a list no brackets. After an error the settings are as they were.
    pub fn set(&mut self, assignment: &str) -> Result<(), SettingsError> {
        let error = |problem| SettingsError { place: format!("in `{assignment}`"), problem };
        let plain = plain(assignment);
        let Some((key, value)) = plain.split_once('=') else {
            return Err(error(SettingsProblem::Syntax("write it as key=value".to_owned())));
        };
        let spellings = [value.trim().to_owned(), format!("[{value}]")];
        let parsed =
            spellings.iter().filter(|_| !spellings[0].is_empty()).find_map(|text| DeValue::parse(text).ok());
        let value = parsed.map_or_else(|| DeValue::String(value.into()), |value| value.into_inner());
        let mut editor = Editor::new(self.clone());
        editor.assign(key.trim(), 0, &value).map_err(|(_, problem)| error(problem))?;
        *self = editor.config;
        Ok(())
    }

    /// Every setting that has a value. Applied to the default settings, the text gives these again.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are numbers, words, lists and sections")
    }

    fn with_text(self, text: &str, place: impl Fn(usize) -> String) -> Result<Self, SettingsError> {
        let text = plain(text);
        let edit = || {
            let mut editor = Editor::new(self);
            editor.assign_all("", &parse(&text)?)?;
            Ok(editor.config)
        };
        edit().map_err(|(offset, problem): Located| SettingsError {
            place: place(1 + line_breaks(&text, offset)),
            problem,
        })
    }
}

pub(crate) fn read(path: &Path) -> Result<String, SettingsProblem> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(SettingsProblem::TooLarge);
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub(crate) fn parse(text: &str) -> Result<DeTable<'_>, Located> {
    DeTable::parse(text).map(|table| table.into_inner()).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(line_breaks(text, offset)).unwrap_or_default().trim();
        (offset, SettingsProblem::Syntax(format!("`{line:.60}` is not TOML: {}", error.message())))
    })
}

pub(crate) fn line_breaks(text: &str, before: usize) -> usize {
    text.bytes().take(before).filter(|&byte| byte == b'\n').count()
}

/// Settings hold no free text, so letter case and the kind of space or quote never carry meaning.
pub(crate) fn plain(text: &str) -> String {
    let simplify = |character: char| match character {
        '\r' | '\n' => '\n',
        '“' | '”' | '‘' | '’' => '"',
        '−' => '-',
        _ if character.is_whitespace() => ' ',
        _ => character.to_ascii_lowercase(),
    };
    text.replace("\r\n", "\n").chars().map(simplify).collect()
}

/// A problem, after the offset in the text at which it lies.
pub(crate) type Located = (usize, SettingsProblem);

struct Editor {
    config: Config,
    assigned: BTreeSet<String>,
}

impl Editor {
    fn new(config: Config) -> Self {
        Self { config, assigned: BTreeSet::new() }
    }

    fn assign_all(&mut self, prefix: &str, table: &DeTable<'_>) -> Result<(), Located> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        entries.into_iter().try_for_each(|(key, value)| {
            self.assign(&format!("{prefix}{}", key.get_ref()), key.span().start, value.get_ref())
        })
    }

    fn assign(&mut self, key: &str, offset: usize, value: &DeValue<'_>) -> Result<(), Located> {
        let key = key.replace('-', "_");
        let mut tree = serde_json::to_value(&self.config).unwrap_or_default();
        let cause = match (slot(&mut tree, &key), value) {
            (None, _) => {
                let nearest = nearest(&key, &tree);
                return Err((offset, SettingsProblem::UnknownKey { key, nearest }));
            }
            (Some(Value::Object(_)), DeValue::Table(table)) => {
                return self.assign_all(&format!("{key}."), table);
            }
            (Some(Value::Object(section)), _) => {
                let keys: Vec<_> = section.keys().map(|inner| format!("`{key}.{inner}`")).collect();
                format!("it is a section, so set {}", keys.join(" or "))
            }
            _ if !self.assigned.insert(key.clone()) => {
                return Err((offset, SettingsProblem::Repeated { key }));
            }
            _ => match json(value).and_then(|value| replaced(tree, &key, value)) {
                Ok(config) => {
                    self.config = config;
                    return self.config.validate().map_err(|error| (offset, error.into()));
                }
                Err(cause) => cause,
            },
        };
        Err((offset, SettingsProblem::Value { key, cause }))
    }
}

fn slot<'a>(tree: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    key.split('.').try_fold(tree, |section, name| section.get_mut(name))
}

/// The settings in `tree`, with `value` at `key`.
fn replaced(mut tree: Value, key: &str, value: Value) -> Result<Config, String> {
    let is_auto = value.is_null();
    if let Some(slot) = slot(&mut tree, key) {
        *slot = value;
    }
    serde_json::from_value(tree)
        .map_err(|error| if is_auto { "it is never derived".to_owned() } else { error.to_string() })
}

/// A number is the same in every spelling, quoted or not.
pub(crate) fn json(value: &DeValue<'_>) -> Result<Value, String> {
    match value {
        DeValue::Boolean(truth) => Ok((*truth).into()),
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
            .ok()
            .and_then(serde_json::Number::from_i128)
            .map(Value::Number)
            .ok_or_else(|| format!("{integer} does not fit in 64 bits")),
        DeValue::Float(float) => number(float.as_str()),
        DeValue::String(text) => {
            match (text.trim(), DeValue::parse(text.trim()).map(|inner| inner.into_inner())) {
                ("auto", _) => Ok(Value::Null),
                (_, Ok(inner @ (DeValue::Boolean(_) | DeValue::Integer(_) | DeValue::Float(_)))) => {
                    json(&inner)
                }
                (text, _) if text.parse::<f64>().is_ok() => number(text),
                (text, _) => Ok(text.replace('_', "-").into()),
            }
        }
        DeValue::Array(items) => items.iter().map(|item| json(item.get_ref())).collect(),
        DeValue::Table(_) => Err("it is a single setting, not a section".to_owned()),
        DeValue::Datetime(_) => Err("it is not a date or a time".to_owned()),
    }
}

/// A whole number becomes an integer, which suits counts and reals alike.
fn number(text: &str) -> Result<Value, String> {
    // `20.000` may mean twenty thousand, so it is never taken as a count.
    let may_group_thousands = text.ends_with(".000");
    match text.parse::<f64>().ok().filter(|number| number.is_finite()) {
        None => Err("a number must be finite".to_owned()),
        Some(number) if number.fract() != 0.0 || number.abs() >= MAX_EXACT || may_group_thousands => {
            Ok(number.into())
        }
        Some(whole) => Ok((whole as i64).into()),
    }
}

/// The last part of a key counts most, since a right name in a wrong section is the commonest slip.
fn nearest(key: &str, tree: &Value) -> String {
    let last = |key: &str| key.rsplit('.').next().unwrap_or(key).to_owned();
    let likeness = |known: &String| {
        4.0 * strsim::jaro_winkler(&last(key), &last(known)) + strsim::jaro_winkler(key, known)
    };
    keys("", tree).into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

fn keys(prefix: &str, tree: &Value) -> Vec<String> {
    let with_inner = |(name, value): (&String, &Value)| {
        [vec![format!("{prefix}{name}")], keys(&format!("{prefix}{name}."), value)].concat()
    };
    tree.as_object().into_iter().flatten().flat_map(with_inner).collect()
}
