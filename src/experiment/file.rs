//! What a sweep's file says, before it is multiplied out.
//!
//! A key that is not the sweep's own goes to [`Config::set`], so no setting or method is listed here.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeString, DeValue};

use crate::agent::toml::{Located, json, parse};
use crate::agent::{Config, SettingsProblem};

pub(super) const MAX_RUNS: usize = 100_000;

const OWN_KEYS: [&str; 7] = ["tasks", "methods", "seeds", "demonstrations", "preset", "variant", "vary"];

/// A key with its value.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub key: String,
    offset: usize,
    value: Spanned<DeValue<'a>>,
    /// The whole file.
    text: &'a str,
}

/// The top of the file, or a section that overrides it.
#[derive(Default)]
pub(super) struct Layer<'a> {
    pub preset: Option<Config>,
    pub methods: Option<Vec<Entry<'a>>>,
    pub demonstrations: Option<Vec<Entry<'a>>>,
    pub seeds: Option<Vec<u64>>,
    pub settings: Vec<Entry<'a>>,
}

/// A layer, under the entry that names it.
pub(super) type Section<'a> = (Entry<'a>, Layer<'a>);

#[derive(Default)]
pub(super) struct SweepFile<'a> {
    pub tasks: Vec<Entry<'a>>,
    pub top: Layer<'a>,
    pub task_sections: Vec<Section<'a>>,
    pub variants: Vec<Section<'a>>,
    /// For each setting that varies, its values.
    pub varied: Vec<Vec<Entry<'a>>>,
}

impl<'a> SweepFile<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Located> {
        let value = Spanned::new(0..0, DeValue::Table(parse(text)?));
        let (mut file, mut rest) = (Self::default(), Vec::new());
        for entry in (Entry { key: String::new(), offset: 0, value, text }).children()? {
            match entry.key.as_str() {
                "task" | "tasks" if entry.is_section() => file.task_sections.extend(entry.sections()?),
                "task" | "tasks" => file.tasks.extend(entry.items()?),
                "variant" | "variants" => file.variants.extend(entry.sections()?),
                "vary" => {
                    for setting in leaves(entry.children()?)? {
                        if own_key(&setting.key).is_some() {
                            return Err(
                                setting.refused("it belongs at the top or in a variant, not in [vary]")
                            );
                        }
                        file.varied.push(setting.items()?);
                    }
                }
                _ => rest.push(entry),
            }
        }
        Ok(Self { top: Layer::of(rest)?, ..file })
    }
}

impl<'a> Layer<'a> {
    fn of(entries: Vec<Entry<'a>>) -> Result<Self, Located> {
        let mut layer = Self::default();
        for entry in leaves(entries)? {
            match own_key(&entry.key) {
                Some("preset") => layer.preset = Some(entry.preset()?),
                Some("methods") => layer.methods = Some(entry.renamed("method").items()?),
                Some("demonstrations") => layer.demonstrations = Some(entry.items()?),
                Some("seeds") => layer.seeds = Some(entry.seeds()?),
                Some(_) => return Err(entry.refused("it belongs at the top of the file")),
                None => layer.settings.push(entry),
            }
        }
        Ok(layer)
    }
}

impl<'a> Entry<'a> {
    /// Makes this one of the settings.
    pub fn apply(&self, config: &mut Config) -> Result<(), Located> {
        config.set(&format!("{}={}", self.key, self.source())).map_err(|error| match error.problem {
            SettingsProblem::UnknownKey { key, nearest } => {
                let likeness = |known: &&str| strsim::jaro_winkler(&key, known);
                let known = [nearest.as_str()].into_iter().chain(OWN_KEYS);
                let best = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                let own = best.filter(|best| likeness(best) > 0.85).map(str::to_owned);
                (self.offset, SettingsProblem::UnknownKey { key, nearest: own.unwrap_or(nearest) })
            }
            problem => (self.offset, problem),
        })
    }

    /// The value, spelled in one way however it was typed.
    pub fn spelling(&self) -> String {
        spelling(self.value.get_ref())
    }

    pub fn get<T: DeserializeOwned>(&self) -> Result<T, Located> {
        let value = json(self.value.get_ref()).map_err(|cause| self.refused(cause))?;
        serde_json::from_value(value).map_err(|cause| self.refused(cause))
    }

    pub fn refused(&self, cause: impl ToString) -> Located {
        (self.offset, SettingsProblem::Value { key: self.key.clone(), cause: cause.to_string() })
    }

    fn source(&self) -> &'a str {
        self.text.get(self.value.span()).unwrap_or_default()
    }

    fn renamed(self, key: impl Into<String>) -> Self {
        Self { key: key.into(), ..self }
    }

    fn is_section(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// The entries of a section, in the order of the file.
    fn children(&self) -> Result<Vec<Self>, Located> {
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.refused("it is a section, whose heading stands in brackets"))?;
        let child = |(key, value): (&Spanned<DeString<'a>>, &Spanned<DeValue<'a>>)| Self {
            key: key.get_ref().to_string(),
            offset: key.span().start,
            value: value.clone(),
            text: self.text,
        };
        let mut children: Vec<_> = table.iter().map(child).collect();
        children.sort_by_key(|child| child.offset);
        Ok(children)
    }

    fn sections(&self) -> Result<Vec<Section<'a>>, Located> {
        let unnamed = || self.refused(format!("give each section a name, as in [{}.NAME]", self.key));
        let section = |named: Self| {
            let layer = Layer::of(named.children().map_err(|_| unnamed())?)?;
            Ok((named, layer))
        };
        self.children().map_err(|_| unnamed())?.into_iter().map(section).collect()
    }

    /// An entry for each item of a list. A single value is a list of one.
    fn items(&self) -> Result<Vec<Self>, Located> {
        let item = |value: &Spanned<DeValue<'a>>| Self {
            key: self.key.clone(),
            offset: value.span().start,
            value: value.clone(),
            text: self.text,
        };
        let items: Vec<_> = match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(item).collect(),
            _ => vec![self.clone()],
        };
        let mut seen = BTreeSet::new();
        match items.iter().find(|item| !seen.insert(item.spelling())) {
            Some(again) => Err(again.refused(format!("{} is listed twice", again.source()))),
            None if items.is_empty() => Err(self.refused("the list is empty")),
            None => Ok(items),
        }
    }

    fn preset(&self) -> Result<Config, Located> {
        match self.spelling().as_str() {
            "default" => Ok(Config::default()),
            "paper" => Ok(Config::paper()),
            _ => Err(self.refused("it is \"default\" or \"paper\"")),
        }
    }

    /// `seeds = 3` counts them, while `seed = 3` and `seeds = [3]` name one.
    fn seeds(&self) -> Result<Vec<u64>, Located> {
        if self.key == "seed" || self.value.get_ref().is_array() {
            return self.items()?.iter().map(Self::get).collect();
        }
        match self.get::<usize>() {
            Ok(count @ 1..=MAX_RUNS) => Ok((0..count as u64).collect()),
            _ => Err(self.refused(format!("it is a count from 1 to {MAX_RUNS}, or a list of seeds"))),
        }
    }
}

fn spelling(value: &DeValue<'_>) -> String {
    let list = |parts: Vec<String>| format!("[{}]", parts.join(","));
    match (value, json(value)) {
        (DeValue::Array(items), _) => list(items.iter().map(|item| spelling(item.get_ref())).collect()),
        (DeValue::Table(table), _) => {
            list(table.iter().map(|(key, value)| format!("{key}={}", spelling(value.get_ref()))).collect())
        }
        (_, Ok(Value::Null)) => "auto".to_owned(),
        (_, Ok(Value::String(text)) | Err(text)) => text,
        (_, Ok(number)) => number.to_string(),
    }
}

/// Which of the sweep's own keys this is, in the singular or the plural.
fn own_key(key: &str) -> Option<&'static str> {
    OWN_KEYS.into_iter().find(|own| own.trim_end_matches('s') == key.strip_suffix('s').unwrap_or(key))
}

/// The entries that are not sections, under their whole dotted keys.
fn leaves<'a>(mut pending: Vec<Entry<'a>>) -> Result<Vec<Entry<'a>>, Located> {
    let (mut leaves, mut seen) = (Vec::new(), BTreeSet::new());
    pending.reverse();
    while let Some(entry) = pending.pop() {
        let key = entry.key.replace('-', "_");
        if entry.is_section() && own_key(&key).is_none() {
            let nested = |child: Entry<'a>| Entry { key: format!("{key}.{}", child.key), ..child };
            pending.extend(entry.children()?.into_iter().rev().map(nested));
        } else if seen.insert(own_key(&key).unwrap_or(&key).to_owned()) {
            leaves.push(entry.renamed(key));
        } else {
            return Err((entry.offset, SettingsProblem::Repeated { key }));
        }
    }
    Ok(leaves)
}
