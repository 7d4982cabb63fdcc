//! What a policy does on a seeded stream of states and labels.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use tiloil::learner::Generator;
use tiloil::policy::ControlError;
use tiloil::{Label, Policy};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub restart: bool,
    pub state: [f32; 2],
    pub label: Label,
    /// `None` after a violation.
    pub action: Option<Vec<f32>>,
    pub automaton_state: usize,
}

/// Half of the states are cells of the yard. The rest lie between them, around them or far away.
pub fn record(policy: &Policy, calls: usize) -> Vec<Call> {
    let mut rng = Generator::seed_from_u64(0);
    let question = |_| {
        let state = match rng.random_range(0..8) {
            0 => [(); 2].map(|()| rng.random_range(-1e3..1e3)),
            1..4 => [(); 2].map(|()| rng.random_range(-1.0..5.0)),
            _ => [(); 2].map(|()| rng.random_range(0..=4_u8).into()),
        };
        let label = [0.5, 0.5, 0.5, 0.02].map(|chance| rng.random_bool(chance)).into();
        Call { restart: rng.random_bool(0.25), state, label, action: None, automaton_state: 0 }
    };
    replay(policy, &(0..calls).map(question).collect::<Vec<_>>())
}

/// The same calls, with this policy's answers.
pub fn replay(policy: &Policy, calls: &[Call]) -> Vec<Call> {
    let mut controller = policy.start();
    let answer = |call: &Call| {
        if call.restart {
            controller.restart();
        }
        let action = match controller.act(&call.state, call.label) {
            Err(ControlError::Violated { .. }) => None,
            action => Some(action.unwrap()),
        };
        Call { action, automaton_state: controller.automaton_state(), ..*call }
    };
    calls.iter().map(answer).collect()
}

/// One JSON object per line.
pub fn write(calls: &[Call], path: &Path) {
    let lines = calls.iter().map(|call| serde_json::to_string(call).unwrap() + "\n");
    std::fs::write(path, lines.collect::<String>()).unwrap();
}

pub fn read(path: &Path) -> Vec<Call> {
    std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
