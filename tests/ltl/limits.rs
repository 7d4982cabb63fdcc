use std::assert_matches;

use tiloil::{
    ldba::{LimitExceeded, Limits},
    ltl::{LtlError, Translator},
};

use crate::support::{automaton, repeated};

fn refusal(text: &str) -> LtlError {
    Translator::new().translate(text).unwrap_err()
}

#[test]
fn deep_nesting_is_refused() {
    for opening in ["(", "!", "X", "G ", "a U ", "a -> ", "a xor ", "F[1:150]", "X[0]"] {
        let error = refusal(&(opening.repeat(100_000) + "a"));
        assert!(error.to_string().contains("limit of 200 levels"), "{opening}: {error}");
    }
}

#[test]
fn the_deepest_allowed_formulas_fit_the_stack_of_a_thread() {
    assert_eq!(automaton(&("X".repeat(200) + "a")).state_count(), 203);
    // Each pair of parentheses holds five levels of operators.
    let tall = "(".repeat(199) + "a" + &" U a & b xor b | a <-> a)".repeat(199);
    assert_matches!(Translator::new().translate(&tall), Ok(_) | Err(LtlError::Limit(_)));
    assert_eq!(automaton(&repeated("F[0:190] p#", " | ", 5)).state_count(), 193);
}

#[test]
fn an_explosion_is_refused_by_the_limit_that_it_meets() {
    let limits = Limits::default();
    for (text, limit) in [
        ("G(a -> X[100] b)".to_owned(), LimitExceeded::States(limits.states)),
        (repeated("F p#", " & ", 64), LimitExceeded::Steps(limits.steps)),
        (repeated("G(p# | F(q# & ", "", 30) + "a" + &"))".repeat(30), LimitExceeded::Guesses(limits.guesses)),
        (repeated("X[150] p#", " & ", 10), LimitExceeded::Subformulas(1_024)),
    ] {
        assert_eq!(refusal(&text), LtlError::Limit(limit));
    }
    assert!(refusal(&repeated("p#", " & ", 65)).to_string().contains("65 propositions pass the limit of 64"));
    assert_matches!(refusal(&"a & ".repeat(300_000)), LtlError::TooLong { .. });
}

#[test]
fn limits_can_be_changed() {
    let within = |states| Translator::new().with_limits(Limits { states, ..Limits::default() });
    assert_eq!(within(15).translate("F a & F b & F c & F d"), Err(LimitExceeded::States(15).into()));
    assert_eq!(within(20_000).translate("F(a & X[13] b)").map(|ldba| ldba.state_count()), Ok(8_193));
}
