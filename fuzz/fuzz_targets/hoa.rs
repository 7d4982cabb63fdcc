//! Any text is refused with a reason, or gives an automaton that survives being written and read.
#![no_main]

use libfuzzer_sys::fuzz_target;
use tiloil::ldba::{HoaError, Label, Ldba, Limits};

fuzz_target!(|text: &str| {
    let ldba = match Ldba::from_hoa_within(text, Limits { states: 200, guesses: 64, steps: 20_000 }) {
        Ok(ldba) => ldba,
        Err(HoaError::Automaton(error)) => panic!("the conversion made a faulty automaton: {error}"),
        Err(_) => return,
    };
    let read_back = Ldba::from_hoa(&ldba.to_hoa()).unwrap();
    let labels: Vec<_> = text.bytes().rev().take(24).map(|byte| Label::from_bits(byte.into())).collect();
    for word in labels.windows(4) {
        assert_eq!(read_back.accepts(&word[..2], &word[2..]), ldba.accepts(&word[..2], &word[2..]));
    }
});
