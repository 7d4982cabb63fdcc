//! Settings as TOML.

use toml::{Table, Value};

use super::Config;

/// Settings that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

impl Config {
    /// Changes one setting, given as `key=value`, such as `sac.temperature=0.1`.
    pub fn set(&mut self, assignment: &str) -> Result<(), SettingsError> {
        let error =
            |cause: &dyn std::fmt::Display| SettingsError(format!("cannot set `{assignment}`: {cause}"));
        let (key, value) = assignment.split_once('=').ok_or_else(|| error(&"write it as key=value"))?;
        let value = value.trim().parse().unwrap_or_else(|_| Value::from(value.trim()));
        let change: Table = format!("{key} = {value}").parse().map_err(|cause| error(&cause))?;
        let mut settings = Table::try_from(&*self).map_err(|cause| error(&cause))?;
        merge(&mut settings, change);
        *self = settings.try_into().map_err(|cause| error(&cause))?;
        Ok(())
    }
}

fn merge(settings: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (settings.get_mut(&key), change) {
            (Some(Value::Table(section)), Value::Table(changes)) => merge(section, changes),
            (_, change) => drop(settings.insert(key, change)),
        }
    }
}
