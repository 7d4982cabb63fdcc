//! Any text is refused with a reason, or gives an automaton that disagrees with that of its negation.
#![no_main]

use libfuzzer_sys::fuzz_target;
use tiloil::{
    ldba::{Label, Limits},
    ltl::{LtlError, Translator},
};

fuzz_target!(|text: &str| {
    _ = Translator::new().with_propositions(&["a", "Fa", "Goal", "x > 2"]).parse(text);

    let translator = Translator::new().with_limits(Limits { states: 200, guesses: 64, steps: 20_000 });
    let Ok(formula) = translator.parse(text) else { return };
    match translator.parse(&formula.to_string()) {
        // Printing adds parentheses, which count as nesting.
        Err(LtlError::TooDeep { .. }) => return,
        read_back => assert_eq!(read_back.as_ref(), Ok(&formula)),
    }
    let automata = [text, &format!("!({formula})")].map(|text| match translator.translate(text) {
        Err(LtlError::Limit(_) | LtlError::TooDeep { .. }) => None,
        other => Some(other.unwrap()),
    });
    if let [Some(holds), Some(fails)] = automata {
        let labels: Vec<_> = text.bytes().take(8).map(|byte| Label::from_bits(byte.into())).collect();
        let (prefix, cycle) = labels.split_at(labels.len() / 2);
        assert_ne!(holds.accepts(prefix, cycle), fails.accepts(prefix, cycle));
    }
});
