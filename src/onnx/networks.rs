//! The actor and the critic as a graph.

use super::controller::{Decisions, Situation};
use super::graph::Graph;
use super::proto::FLOAT;
use crate::env::ActionSpace;
use crate::nn::Weights;
use crate::policy::Critic;

/// Values are laid out as `[batch, options, features]`.
const FEATURES: (&str, i64) = ("axis", 2);

pub(super) fn decide(
    graph: &Graph,
    situation: &Situation<'_>,
    actor: &Weights,
    critic: Option<&Critic>,
) -> Decisions {
    let observations = observe(graph, situation);
    let outputs = forward(graph, actor, &observations);
    match &situation.policy.spec.actions {
        ActionSpace::Continuous(bounds) => {
            let means = graph.integers(&[bounds.len()], 0..bounds.len());
            let actions =
                graph.apply("Tanh", &[&graph.apply_with("Gather", &[&outputs, &means], &[FEATURES])]);
            let merits = critic.map(|critic| {
                let inputs = graph.apply_with("Concat", &[&observations, &actions], &[FEATURES]);
                let outputs = forward(graph, &critic.weights, &inputs);
                merit(graph, critic, 1, |place| {
                    graph.apply_with("Gather", &[&outputs, &graph.integers(&[], [place])], &[FEATURES])
                })
            });
            Decisions { actions, merits }
        }
        &ActionSpace::Discrete(count) => {
            let actions = graph.apply_with("ArgMax", &[&outputs], &[FEATURES, ("keepdims", 0)]);
            let merits = critic.map(|critic| {
                let outputs = forward(graph, &critic.weights, &observations);
                merit(graph, critic, count, |first| {
                    let places = graph.apply("Add", &[&actions, &graph.integers(&[], [first])]);
                    graph.apply_with(
                        "GatherND",
                        &[&outputs, &graph.unsqueeze(&places, 2)],
                        &[("batch_dims", 2)],
                    )
                })
            });
            Decisions { actions, merits }
        }
    }
}

/// The scaled state, then the one-hot code of each option.
fn observe(graph: &Graph, Situation { policy, scaled, codes, option_count }: &Situation<'_>) -> String {
    let states = graph.apply("Expand", &[scaled, &graph.integers(&[3], [1, *option_count, 1])]);
    let is_hot = graph.equals_each(codes, 0..policy.encoder.code_count);
    let one_hot = graph.apply_with("Cast", &[&is_hot], &[("to", FLOAT.into())]);
    graph.apply_with("Concat", &[&states, &one_hot], &[FEATURES])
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

/// `value * exp(-caution * risk)`. The critic's outputs are the values of the `choices`, then perhaps
/// their risks; `pick` takes the action's own from the group that starts at a given place.
fn merit(graph: &Graph, critic: &Critic, choices: usize, pick: impl Fn(usize) -> String) -> String {
    let value = if critic.bounded { sigmoid(graph, &pick(0)) } else { pick(0) };
    if critic.weights.architecture().outputs == choices {
        return value;
    }
    let penalty = graph.apply("Mul", &[&sigmoid(graph, &pick(choices)), &graph.scalar(-critic.caution)]);
    graph.apply("Mul", &[&value, &graph.apply("Exp", &[&penalty])])
}

/// Runtimes approximate `Sigmoid` to an absolute error, which loses the order of very small values.
fn sigmoid(graph: &Graph, logit: &str) -> String {
    let odds_against = graph.apply("Exp", &[&graph.apply("Neg", &[logit])]);
    graph.apply("Reciprocal", &[&graph.apply("Add", &[&odds_against, &graph.scalar(1.0)])])
}
