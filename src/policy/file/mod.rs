//! The policy file: safetensors, with a JSON header in its metadata.

mod consistency;
mod tensors;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::tensors::{Reader, Writer};
use super::rule::TableRow;
use super::{Encoder, Policy, Rule};
use crate::env::Spec;
use crate::ldba::Ldba;
use crate::nn::Architecture;
use crate::storage::{Fault, FileError, Format, at_path};

/// The only key of the metadata. Several would be written in a random order.
const HEADER_KEY: &str = "tiloil.policy";

const FORMAT: Format = Format {
    name: "policy",
    signature: br#"{"__metadata__":{"tiloil.policy":"#,
    signature_offset: 8,
    version: 1,
};

/// The part of the header that every version has.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    spec: Spec,
    automaton: Ldba,
    state_limit: f32,
    frequencies: Vec<f32>,
    action_gain: f32,
    codes: Vec<usize>,
    code_count: usize,
    rule: RuleHeader,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RuleHeader {
    Networks { actor: Architecture, critic: Option<Architecture> },
    Table { rows: usize },
}

impl Policy {
    /// Writes the policy to one safetensors file. An older file is replaced whole or not at all.
    #[cfg(feature = "train")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        at_path(path.as_ref(), |path| {
            let bytes = self.to_bytes()?;
            crate::storage::replace(path, |file| file.write_all(&bytes))
        })
    }

    /// Reads and checks a policy that this release or an earlier one saved.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        at_path(path.as_ref(), |path| {
            let (mut file, mut bytes) = (File::open(path).map_err(Fault::Read)?, Vec::new());
            FORMAT.verify(&mut file)?;
            file.read_to_end(&mut bytes).map_err(Fault::Read)?;
            Self::decode(&bytes)
        })
    }

    /// The contents of the policy's file. Equal policies give equal bytes.
    ///
    /// # Errors
    /// If learning diverged, so that the file could not be loaded again.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Fault> {
        self.check_consistency()?;
        let Encoder { centre, gain, limit, frequencies, action_gain, codes, code_count } = &self.encoder;
        let mut tensors = Writer::default();
        tensors.add("state.centre", &[centre.len()], centre);
        tensors.add("state.gain", &[gain.len()], gain);
        let header = Header {
            version: FORMAT.version,
            spec: self.spec.clone(),
            automaton: self.ldba.clone(),
            state_limit: *limit,
            frequencies: frequencies.clone(),
            action_gain: *action_gain,
            codes: codes.clone(),
            code_count: *code_count,
            rule: write_rule(&self.rule, self.encoder.width(), &mut tensors),
        };
        tensors.finish(HEADER_KEY, serde_json::to_string(&header).map_err(Fault::invalid)?)
    }

    /// [`load`](Self::load) from memory, as for a file built in with `include_bytes!`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        FORMAT.verify(&mut Cursor::new(bytes))?;
        Self::decode(bytes)
    }

    fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        let (tensors, header) = Reader::open(bytes, HEADER_KEY)?;
        let Versioned { version } = serde_json::from_str(&header).map_err(Fault::invalid)?;
        FORMAT.check_version(version)?;
        let header: Header = serde_json::from_str(&header).map_err(Fault::invalid)?;
        let state_width = header.spec.state_width;
        let encoder = Encoder {
            centre: tensors.get("state.centre", &[state_width])?,
            gain: tensors.get("state.gain", &[state_width])?,
            limit: header.state_limit,
            frequencies: header.frequencies,
            action_gain: header.action_gain,
            codes: header.codes,
            code_count: header.code_count,
        };
        let rule = read_rule(header.rule, state_width.saturating_add(header.code_count), &tensors)?;
        let policy = Self { spec: header.spec, ldba: header.automaton, encoder, rule };
        policy.check_consistency()?;
        Ok(policy)
    }
}

fn write_rule(rule: &Rule, observation_width: usize, tensors: &mut Writer) -> RuleHeader {
    match rule {
        Rule::Networks { actor, critic } => RuleHeader::Networks {
            actor: tensors.add_network("actor", actor),
            critic: critic.as_ref().map(|critic| tensors.add_network("critic", critic)),
        },
        Rule::Table(table) => {
            let rows = table.len();
            let observations = table.iter().flat_map(|row| &row.observation);
            tensors.add("table.observation", &[rows, observation_width], observations);
            tensors.add("table.action", &[rows], table.iter().map(|row| row.action as f32));
            tensors.add("table.value", &[rows], table.iter().map(|row| row.value));
            RuleHeader::Table { rows }
        }
    }
}

fn read_rule(header: RuleHeader, observation_width: usize, tensors: &Reader<'_>) -> Result<Rule, Fault> {
    match header {
        RuleHeader::Networks { actor, critic } => {
            let critic = critic.map(|critic| tensors.network("critic", critic)).transpose()?;
            Ok(Rule::Networks { actor: tensors.network("actor", actor)?, critic })
        }
        RuleHeader::Table { rows } => {
            let observations = tensors.get("table.observation", &[rows, observation_width])?;
            let (actions, values) =
                (tensors.get("table.action", &[rows])?, tensors.get("table.value", &[rows])?);
            if let Some(action) = actions.iter().find(|&&action| action as usize as f32 != action) {
                return Err(Fault::invalid(format!("the table's action {action} is not an index")));
            }
            let row = |place: usize| TableRow {
                observation: observations[place * observation_width..][..observation_width].to_vec(),
                action: actions[place] as usize,
                value: values[place],
            };
            Ok(Rule::Table((0..rows).map(row).collect()))
        }
    }
}
