use rand::RngExt;
use tiloil::ldba::{Ldba, Stage};

use crate::support::{CYCLE, after, automaton, both_lists, random_formula, seeded};

#[test]
fn worked_examples_have_their_stages() {
    let examples: [(&str, &[(&str, &str)]); 6] = [
        (CYCLE, &[("", "0/3"), ("y", "1/3"), ("y g", "2/3"), ("y g r", "3/3"), ("b", "0/3")]),
        ("F a & F b", &[("", "0/2"), ("a", "1/2"), ("b", "1/2"), ("a,b", "2/2")]),
        (
            "(a & XF d) | (!a & XF(b & XF c))",
            &[("", "0/3"), ("a", "1/2"), ("-", "1/3"), ("- b", "2/3"), ("a d", "3/3")],
        ),
        ("F(a & X b)", &[("", "0/2"), ("a", "1/2"), ("a b", "2/2")]),
        ("G(a -> F b)", &[("", "2/2"), ("a", "1/2")]),
        ("false", &[("", "0/1")]),
    ];
    for (formula, states) in examples {
        let ldba = automaton(formula);
        for (prefix, stage) in states {
            assert_eq!(ldba.stage(after(&ldba, prefix)).to_string(), *stage, "{formula} after {prefix:?}");
        }
    }
    let ldba = automaton("FG y");
    assert_eq!([0, 1].map(|state| ldba.stage(state).to_string()), ["0/1", "1/1"]);
}

#[test]
fn the_index_reaches_the_total_just_in_accepting_states() {
    let mut random = seeded(4);
    for text in both_lists().map(str::to_owned).chain((0..500).map(|_| random_formula(&mut random, 12))) {
        let ldba = automaton(&text);
        for state in 0..ldba.state_count() {
            let Stage { index, total } = ldba.stage(state);
            assert!(total >= index.max(1) && (index == total) == ldba.is_accepting(state), "{text}\n{ldba}");
        }
    }
}

/// Tries every path without repetition that extends `path`.
fn longest_paths(ldba: &Ldba, path: &mut Vec<usize>, stages: &mut [Stage]) {
    let (last, length) = (path[path.len() - 1], path.len() - 1);
    stages[last].index = stages[last].index.max(length);
    if ldba.is_accepting(last) {
        return path.iter().for_each(|&state| stages[state].total = stages[state].total.max(length));
    }
    for next in ldba.successors(last) {
        if !ldba.is_sink(next) && !path.contains(&next) {
            path.push(next);
            longest_paths(ldba, path, stages);
            path.pop();
        }
    }
}

#[test]
fn stages_of_random_graphs_are_their_longest_simple_paths() {
    let (mut random, mut compared) = (seeded(5), 0);
    for _ in 0..1_000 {
        let edges = (0..8).flat_map(|from| [(from, &[("a", true)][..]), (from, &[("b", true)]), (from, &[])]);
        let builder = Ldba::builder(&["a", "b"]).accepting(6).accepting(7);
        let builder =
            edges.fold(builder, |builder, (from, when)| builder.edge(from, when, random.random_range(0..8)));
        let Ok(ldba) = builder.build() else { continue };
        let mut expected = [Stage { index: 0, total: 0 }; 8];
        longest_paths(&ldba, &mut vec![0], &mut expected);
        for state in (0..8).filter(|&state| expected[state].total > expected[state].index) {
            assert_eq!(ldba.stage(state), expected[state], "state {state} of {}", ldba.to_dot());
            compared += 1;
        }
    }
    assert!(compared > 2_000);
}

#[test]
fn a_large_tangle_says_that_its_stages_are_approximate() {
    assert!(automaton("F(a & X[4] b)").has_exact_stages());
    let ldba = automaton("F(a & X[5] b)");
    assert!(!ldba.has_exact_stages() && ldba.to_string().contains("approximate"));
}

#[test]
fn only_progress_lies_beyond_a_state() {
    let beyond =
        |ldba: &Ldba, from| (0..ldba.state_count()).filter(|&to| ldba.leads_to(from, to)).collect::<Vec<_>>();
    let cycle = automaton(CYCLE);
    assert_eq!([0, 1, 2, 3, 4].map(|from| beyond(&cycle, from)), [&[1, 2, 3][..], &[2, 3], &[3], &[], &[]]);
    let either_order = automaton("F a & F b");
    assert_eq!(beyond(&either_order, after(&either_order, "a")), [after(&either_order, "a b")]);
    assert_eq!(beyond(&automaton("F(a & X b)"), 1), [2], "falling back to the start is no progress");
    assert_eq!(beyond(&automaton("FG y"), 0), [1]);
}

#[test]
fn the_manual_gives_each_common_task_its_number_of_stages() {
    let table =
        include_str!("../../docs/formulas.md").lines().skip_while(|line| !line.starts_with("| Reach"));
    let rows: Vec<_> = table.take_while(|line| !line.is_empty()).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let [_, formula, stages] = row.split('`').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let total = automaton(&formula.replace("\\|", "|")).stage(0).total;
        assert_eq!(total.to_string(), stages.trim_matches([' ', '|']), "{formula}");
    }
}
