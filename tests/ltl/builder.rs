use std::assert_matches;

use tiloil::ldba::{Label, Ldba, LdbaBuilder, LdbaError};

use crate::support::automaton;

fn stabilising() -> LdbaBuilder {
    Ldba::builder(&["y"]).edge(0, &[], 0).jump(0, 1).edge(1, &[("y", true)], 1).accepting(1)
}

#[test]
fn an_automaton_made_by_hand_equals_the_translated_one() {
    assert_eq!(stabilising().build().unwrap(), automaton("FG y"));
}

#[test]
fn numbers_are_kept_and_the_first_fitting_edge_wins() {
    let builder =
        Ldba::builder(&["goal", "lava"]).edge(0, &[("lava", true)], 1).edge(0, &[("goal", true)], 2);
    let ldba = builder.edge(0, &[], 0).edge(2, &[], 2).accepting(2).build().unwrap();
    assert_eq!([0, 1, 2, 3].map(|bits| ldba.next(0, Label::from_bits(bits))), [0, 2, 1, 1]);
    assert_eq!((ldba.sink(), ldba.state_count()), (Some(1), 3));
}

#[test]
fn a_faulty_automaton_is_refused_with_its_state() {
    for (builder, expected) in [
        (stabilising().edge(2, &[], 1), LdbaError::Unreachable(2)),
        (stabilising().edge(1, &[], 2).edge(2, &[], 3), LdbaError::Hopeless(2)),
        (stabilising().edge(1, &[], 0), LdbaError::LateJump(0)),
        (stabilising().jump(0, 2), LdbaError::JumpToSink(0)),
    ] {
        assert_eq!(builder.build(), Err(expected));
    }
    assert_matches!(stabilising().accepting(usize::MAX).build(), Err(LdbaError::Limit(_)));
    assert_matches!(stabilising().edge(0, &[("x", true)], 1).build(), Err(LdbaError::Name(_)));
}

#[test]
fn propositions_are_rebound_by_name() {
    let ldba = automaton("F goal & G!lava");
    let rebound = ldba.with_propositions(&["lava", "spare", "goal"]).unwrap();
    assert_eq!([0b100, 0b010, 0b001].map(|bits| rebound.next(0, Label::from_bits(bits))), [1, 0, 2]);
    let error = ldba.with_propositions(&["lava", "gaol"]).unwrap_err();
    assert!(error.to_string().contains("unknown proposition \"goal\"; did you mean \"gaol\"?"), "{error}");
}
