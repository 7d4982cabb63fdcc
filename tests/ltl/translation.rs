use tiloil::{Label, ltl};

use crate::support::{
    CYCLE, LITERATURE, RL_TASKS, after, automaton, both_lists, listed, repeated, size, word,
};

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

#[test]
fn deadlines_take_one_state_per_step() {
    for (formula, states) in [("G(a -> F[0:100] b)", 101), ("G(a -> G[0:100] b)", 101), ("F G[0:100] a", 102)]
    {
        assert_eq!(size(&automaton(formula)), (states, 0), "{formula}");
    }
}

#[test]
fn all_sixty_four_propositions_can_be_used() {
    let ldba = automaton(&repeated("GF p#", " & ", 64));
    assert_eq!(ldba.stage(ldba.next(0, Label::from_bits(u64::MAX >> 1))).to_string(), "63/64");
    assert!(ldba.is_accepting(ldba.next(0, Label::from_bits(u64::MAX))));
}

#[test]
fn accepting_states_are_told_apart_by_what_can_follow() {
    for (formula, universal) in [("F a", true), ("F a & G!z", false), ("GF a & G!z", false)] {
        let ldba = automaton(formula);
        let goal = after(&ldba, "a");
        assert!(ldba.is_accepting(goal) && !ldba.is_universal(0));
        assert_eq!(ldba.is_universal(goal), universal, "{formula}");
    }
}

#[test]
fn the_end_of_a_lap_acts_as_its_start() {
    let ldba = automaton(CYCLE);
    assert_eq!((0..5).map(|state| ldba.representative(state)).collect::<Vec<_>>(), [0, 1, 2, 0, 4]);
}

#[test]
fn states_are_described_in_plain_words() {
    for (formula, prefix, expected) in [
        ("F(a | b) & G!z", "", "waiting for a | b"),
        ("F(a & !b)", "", "waiting for a & !b"),
        ("F\"x > 2\"", "", "waiting for \"x > 2\""),
        ("X F a", "", "waiting for the next step"),
        ("F(a & X b)", "a", "waiting for b"),
        ("FG y", "", "waiting for a jump to state 1"),
        ("F(a xor b xor c xor d xor e)", "", "waiting for one of many labels"),
    ] {
        let ldba = automaton(formula);
        assert_eq!(ldba.describe(after(&ldba, prefix)), expected);
    }
}
