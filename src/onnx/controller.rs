//! A controller's step as a graph. It acts from every option at once, and keeps the best.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::proto::{FLOAT, INT64, Model};
use super::{networks, table};
use crate::env::ActionSpace;
use crate::method::options;
use crate::policy::{Encoder, Policy, Rule};

/// What a rule is asked about.
pub(super) struct Situation<'a> {
    pub(super) policy: &'a Policy,
    /// The scaled states, `[batch, 1, width]`.
    pub(super) scaled: String,
    /// The code of each option, `[batch, options]`.
    pub(super) codes: String,
    pub(super) option_count: usize,
}

/// What a rule answers.
pub(super) struct Decisions {
    /// `[batch, options, width]` in [-1, 1], or `[batch, options]` if discrete.
    pub(super) actions: String,
    /// `[batch, options]`. Without them no jump is taken.
    pub(super) values: Option<String>,
}

pub(super) fn model(policy: &Policy) -> Model {
    let Policy { spec, encoder, rule, .. } = policy;
    let graph = Graph::default();
    let state = graph.input("state", FLOAT, Some(spec.state_width));
    let automaton_state = graph.input("automaton_state", INT64, None);

    let (all_options, option_count) = option_table(&graph, policy);
    let options = graph.apply("Gather", &[&all_options, &automaton_state]);
    let all_codes = graph.integers(&[encoder.codes.len()], encoder.codes.iter().copied());
    let situation = Situation {
        policy,
        scaled: graph.unsqueeze(&scale(&graph, encoder, &state), 1),
        codes: graph.apply("Gather", &[&all_codes, &options]),
        option_count,
    };
    let Decisions { actions, values } = match rule {
        Rule::Networks { actor, critic } => networks::decide(&graph, &situation, actor, critic.as_ref()),
        Rule::Table(rows) => table::decide(&graph, &situation, rows),
    };

    let best = values.map(|values| graph.apply_with("ArgMax", &[&values], &[("axis", 1)]));
    let chosen = |per_option: &str| match &best {
        Some(best) => graph.apply_with("GatherND", &[per_option, best], &[("batch_dims", 1)]),
        None => graph.apply_with("Gather", &[per_option, &graph.integers(&[], [0])], &[("axis", 1)]),
    };
    match &spec.actions {
        ActionSpace::Discrete(_) => graph.output("action", &chosen(&actions), INT64, None),
        ActionSpace::Continuous(bounds) => {
            let action = graph.apply("Mul", &[&chosen(&actions), &graph.scalar(encoder.action_gain)]);
            graph.output("action", &rescale(&graph, bounds, &action), FLOAT, Some(bounds.len()));
        }
    }
    graph.output("next_automaton_state", &chosen(&options), INT64, None);
    graph.into_model()
}

/// A row for each automaton state: itself, its jumps' targets, and itself again as padding.
///
/// Options that share a code tie, and the first wins. The others are left out, so that a runtime's
/// rounding cannot break the tie another way.
fn option_table(graph: &Graph, Policy { ldba, encoder, .. }: &Policy) -> (String, usize) {
    let distinct = |state| {
        let mut seen = FxHashSet::default();
        options(ldba, state).filter(move |&option| seen.insert(encoder.code(option)))
    };
    let states = 0..ldba.state_count();
    let count = states.clone().map(|state| distinct(state).count()).fold(1, usize::max);
    let rows = states.flat_map(|state| distinct(state).chain(std::iter::repeat(state)).take(count));
    (graph.integers(&[ldba.state_count(), count], rows), count)
}

fn scale(graph: &Graph, Encoder { centre, gain, limit, .. }: &Encoder, state: &str) -> String {
    let centred = graph.apply("Sub", &[state, &graph.floats(&[centre.len()], centre)]);
    let scaled = graph.apply("Mul", &[&centred, &graph.floats(&[gain.len()], gain)]);
    graph.apply("Clip", &[&scaled, &graph.scalar(-limit), &graph.scalar(*limit)])
}

/// As [`ActionSpace::rescale`].
fn rescale(graph: &Graph, bounds: &[RangeInclusive<f32>], action: &str) -> String {
    let per_element = |of: fn(f32, f32) -> f32| {
        graph.floats(&[bounds.len()], bounds.iter().map(|range| of(*range.start(), *range.end())))
    };
    let stretched = graph.apply("Mul", &[action, &per_element(|low, high| high / 2.0 - low / 2.0)]);
    let shifted = graph.apply("Add", &[&stretched, &per_element(f32::midpoint)]);
    let raised = graph.apply("Max", &[&shifted, &per_element(|low, _| low)]);
    graph.apply("Min", &[&raised, &per_element(|_, high| high)])
}
