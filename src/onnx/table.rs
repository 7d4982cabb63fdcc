//! A table as a graph: the nearest row among those with the option's code.

use std::collections::BTreeSet;

use super::controller::{Decisions, Situation};
use super::graph::Graph;
use crate::policy::TableRow;

struct Row<'a> {
    state: &'a [f32],
    code: usize,
    action: usize,
    value: f32,
}

pub(super) fn decide(graph: &Graph, situation: &Situation<'_>, table: &[TableRow]) -> Decisions {
    let Situation { policy, scaled, codes, .. } = situation;
    let origin = vec![0.0; policy.spec.state_width];
    let rows = rows_for_every_code(table, &origin, policy.encoder.code_count);
    let states = graph.floats(&[rows.len(), origin.len()], rows.iter().flat_map(|row| row.state));

    let differences = graph.apply("Sub", &[scaled, &states]);
    let squares = graph.apply("Mul", &[&differences, &differences]);
    // Unlike `ReduceSum` it adds in the controller's order, so equally near rows round alike.
    let sums = graph.apply("CumSum", &[&squares, &graph.integers(&[], [2])]);
    let totals =
        graph.apply_with("Gather", &[&sums, &graph.integers(&[], [origin.len() - 1])], &[("axis", 2)]);
    // Even a distance that overflowed must beat a row of another code.
    let distances = graph.unsqueeze(&graph.apply("Min", &[&totals, &graph.scalar(f32::MAX)]), 1);
    let has_code = graph.equals_each(codes, rows.iter().map(|row| row.code));
    let distances = graph.apply("Where", &[&has_code, &distances, &graph.scalar(f32::INFINITY)]);
    let nearest = graph.apply_with("ArgMin", &[&distances], &[("axis", 2), ("keepdims", 0)]);

    let actions = graph.integers(&[rows.len()], rows.iter().map(|row| row.action));
    let values = graph.floats(&[rows.len()], rows.iter().map(|row| row.value));
    Decisions {
        actions: graph.apply("Gather", &[&actions, &nearest]),
        values: Some(graph.apply("Gather", &[&values, &nearest])),
    }
}

/// The table's rows, and for each code that it never saw, one with the first action and no value.
fn rows_for_every_code<'a>(table: &'a [TableRow], origin: &'a [f32], code_count: usize) -> Vec<Row<'a>> {
    let split = |&TableRow { ref observation, action, value }: &'a TableRow| {
        let (state, one_hot) = observation.split_at(origin.len());
        Some(Row { state, code: one_hot.iter().position(|&element| element == 1.0)?, action, value })
    };
    let mut rows: Vec<_> = table.iter().filter_map(split).collect();
    let seen: BTreeSet<_> = rows.iter().map(|row| row.code).collect();
    let unseen = (0..code_count).filter(|code| !seen.contains(code));
    rows.extend(unseen.map(|code| Row { state: origin, code, action: 0, value: 0.0 }));
    rows
}
