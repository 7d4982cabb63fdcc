//! A policy for other runtimes: an ONNX model, with its automaton beside it in JSON.
//!
//! At each step the caller lets the automaton read the label, and then runs the model, which jumps
//! and acts as a [`Controller`](crate::policy::Controller) does. `examples/run_onnx.py` shows how.
//!
//! | Name | | Type | Meaning |
//! | --- | --- | --- | --- |
//! | `state` | input | `float[batch, width]` | As the environment gives it |
//! | `automaton_state` | input | `int64[batch]` | After the state's label was read |
//! | `action` | output | `float[batch, width]`, or `int64[batch]` if discrete | As the environment takes it |
//! | `next_automaton_state` | output | `int64[batch]` | After any jump; it reads the next label |

mod controller;
mod graph;
mod networks;
mod proto;
mod table;

use std::path::{Path, PathBuf};

use prost::Message;
use serde::Serialize;

use crate::ldba::Ldba;
use crate::policy::Policy;
use crate::storage::{Fault, FileError, at_path, replace};

/// Protocol buffers cannot be longer.
const MAX_MODEL_BYTES: usize = i32::MAX as usize;

#[derive(Serialize)]
struct Automaton<'a> {
    version: u32,
    sink: Option<usize>,
    #[serde(flatten)]
    ldba: &'a Ldba,
}

/// Writes the model to `path`, and the automaton to [`automaton_path`]`(path)`.
pub fn export(policy: &Policy, path: impl AsRef<Path>) -> Result<(), FileError> {
    at_path(path.as_ref(), |path| {
        policy.check_consistency()?;
        let model = controller::model(policy);
        if model.encoded_len() > MAX_MODEL_BYTES {
            return Err(Fault::invalid("the model is past ONNX's limit of 2 GiB"));
        }
        replace(path, |file| file.write_all(&model.encode_to_vec()))
    })?;
    let automaton = Automaton { version: 1, sink: policy.ldba().sink(), ldba: policy.ldba() };
    at_path(&automaton_path(path), |path| {
        replace(path, |file| file.write_all(&serde_json::to_vec_pretty(&automaton)?))
    })
}

/// Where the automaton of a model lies: `policy.automaton.json` for `policy.onnx`.
pub fn automaton_path(model: impl AsRef<Path>) -> PathBuf {
    model.as_ref().with_extension("automaton.json")
}
