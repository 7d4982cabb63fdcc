//! The actor and the critic as a graph.

use super::controller::{Decisions, Situation};
use super::graph::Graph;
use super::proto::FLOAT;
use crate::env::ActionSpace;
use crate::nn::Weights;
use crate::policy::PHASES;

/// Values are laid out as `[batch, options, features]`.
const FEATURES: (&str, i64) = ("axis", 2);

pub(super) fn decide(
    graph: &Graph,
    situation: &Situation<'_>,
    actor: &Weights,
    critic: Option<&Weights>,
) -> Decisions {
    let observations = observe(graph, situation);
    let outputs = forward(graph, actor, &observations);
    match &situation.policy.spec.actions {
        ActionSpace::Continuous(bounds) => {
            let means = graph.integers(&[bounds.len()], 0..bounds.len());
            let actions =
                graph.apply("Tanh", &[&graph.apply_with("Gather", &[&outputs, &means], &[FEATURES])]);
            let values = critic.map(|critic| {
                let inputs = graph.apply_with("Concat", &[&observations, &actions], &[FEATURES]);
                graph.apply_with(
                    "Gather",
                    &[&forward(graph, critic, &inputs), &graph.integers(&[], [0])],
                    &[FEATURES],
                )
            });
            Decisions { actions, values }
        }
        ActionSpace::Discrete(_) => {
            let actions = graph.apply_with("ArgMax", &[&outputs], &[FEATURES, ("keepdims", 0)]);
            let values = critic.map(|critic| {
                let outputs = forward(graph, critic, &observations);
                graph.apply_with("GatherND", &[&outputs, &graph.unsqueeze(&actions, 2)], &[("batch_dims", 2)])
            });
            Decisions { actions, values }
        }
    }
}

/// The scaled state, its waves, and the one-hot code of each option.
fn observe(graph: &Graph, Situation { policy, scaled, codes, option_count }: &Situation<'_>) -> String {
    let mut parts = vec![scaled.clone()];
    for &frequency in &policy.encoder.frequencies {
        let periods = graph.apply("Mul", &[scaled, &graph.scalar(frequency)]);
        parts.extend(
            PHASES.map(|phase| triangle(graph, &graph.apply("Add", &[&periods, &graph.scalar(phase)]))),
        );
    }
    let features =
        graph.apply_with("Concat", &parts.iter().map(String::as_str).collect::<Vec<_>>(), &[FEATURES]);
    let states = graph.apply("Expand", &[&features, &graph.integers(&[3], [1, *option_count, 1])]);
    let is_hot = graph.equals_each(codes, 0..policy.encoder.code_count);
    let one_hot = graph.apply_with("Cast", &[&is_hot], &[("to", FLOAT.into())]);
    graph.apply_with("Concat", &[&states, &one_hot], &[FEATURES])
}

fn triangle(graph: &Graph, x: &str) -> String {
    let distance = graph.apply("Abs", &[&graph.apply("Sub", &[x, &graph.apply("Round", &[x])])]);
    graph.apply("Sub", &[&graph.apply("Add", &[&distance, &distance]), &graph.scalar(0.5)])
}

fn forward(graph: &Graph, weights: &Weights, input: &str) -> String {
    let architecture = weights.architecture();
    let mut value = input.to_owned();
    for (place, (layer, (inputs, outputs))) in weights.layers().zip(architecture.layer_shapes()).enumerate() {
        value = graph.apply("MatMul", &[&value, &graph.floats(&[inputs, outputs], layer.weight)]);
        value = graph.apply("Add", &[&value, &graph.floats(&[outputs], layer.bias)]);
        if place < architecture.hidden.len() {
            if architecture.layer_norm {
                // The operator's default epsilon is the architecture's.
                let ones = graph.floats(&[outputs], vec![1.0; outputs]);
                value = graph.apply("LayerNormalization", &[&value, &ones]);
            }
            value = graph.apply("Relu", &[&value]);
        }
    }
    value
}
