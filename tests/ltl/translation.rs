use tiloil::ltl;

use crate::support::{CYCLE, LITERATURE, RL_TASKS, automaton, both_lists, listed, size, word};

#[test]
fn the_cycle_is_the_automaton_of_the_paper() {
    let ldba = ltl::translate(CYCLE, &["r", "g", "y", "b"]).unwrap();
    assert_eq!(ldba.propositions(), ["r", "g", "y", "b"]);
    let row = |state| word(&ldba, "- y g r b y,b").iter().map(|&label| ldba.next(state, label)).collect();
    let table: Vec<Vec<_>> = (0..ldba.state_count()).map(row).collect();
    assert_eq!(
        table,
        [[0, 1, 0, 0, 4, 4], [1, 1, 2, 1, 4, 4], [2, 2, 2, 3, 4, 4], [0, 1, 0, 0, 4, 4], [4; 6]]
    );
    let expected = "\
state  stage  meaning
    0    0/3  waiting for y
    1    1/3  waiting for g
    2    2/3  waiting for r
    3    3/3  accepting
    4      -  violated";
    assert_eq!(ldba.to_string(), expected);
}

#[test]
fn stabilising_takes_one_jump() {
    let ldba = automaton("FG y");
    assert_eq!((ldba.jumps(0), ldba.is_accepting(1), ldba.sink()), (&[1][..], true, Some(2)));
    assert_eq!(ldba.successors(0).collect::<Vec<_>>(), [0]);
    assert_eq!(word(&ldba, "y -").iter().map(|&label| ldba.next(1, label)).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn common_tasks_have_small_automata() {
    for (formula, states, jumps) in [
        ("G!b", 1, 0),
        ("F a & G!z", 2, 0),
        ("G(a -> F b)", 2, 0),
        ("GF a & GF b & GF c", 4, 0),
        ("FG y & G!b", 2, 1),
        ("FG a & GF b", 3, 1),
        ("(FG a | FG b) & G!c", 4, 1),
        ("GF a -> GF b", 4, 1),
    ] {
        assert_eq!(size(&automaton(formula)), (states, jumps), "{formula}");
    }
}

#[test]
fn deterministic_automata_have_at_most_a_fifth_more_states_than_spots() {
    for (list, allowed_with_jumps) in [(RL_TASKS, 0), (LITERATURE, 4)] {
        let (mut ours, mut spots, mut with_jumps) = (0, 0, 0);
        for (formula, spot) in listed(list) {
            let Some(spot) = spot else { continue };
            let (states, jumps) = size(&automaton(formula));
            (ours, spots, with_jumps) = (ours + states, spots + spot, with_jumps + usize::from(jumps > 0));
        }
        println!("{ours} states, Spot {spots}; {with_jumps} with jumps");
        assert!(with_jumps <= allowed_with_jumps, "{with_jumps} automata have needless jumps");
        assert!(ours * 5 <= spots * 6, "{ours} states against {spots}");
    }
}

#[test]
fn the_order_of_the_names_does_not_change_the_numbering() {
    for formula in both_lists() {
        let ldba = automaton(formula);
        let reversed: Vec<_> = ldba.propositions().iter().rev().collect();
        assert_eq!(ltl::translate(formula, &reversed).unwrap(), ldba.with_propositions(&reversed).unwrap());
    }
}

#[test]
fn a_contradiction_is_the_sink_alone() {
    for formula in ["false", "F a & G!a", "GF a & FG!a", "a U b & G!b"] {
        let ldba = automaton(formula);
        assert!(ldba.is_unsatisfiable() && ldba.state_count() == 1, "{formula}");
    }
}
