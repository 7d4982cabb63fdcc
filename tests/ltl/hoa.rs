use std::assert_matches;
use std::fs;

use rand::RngExt;
use tiloil::ldba::{HoaError, Label, Ldba};

use crate::{
    lasso::assert_language,
    support::{automaton, both_lists, hoa_path, random_formula, repeated, seeded, size},
};

const SMALL: &str = "HOA: v1 States: 2 Start: 0 AP: 2 \"a\" \"b\" Alias: @go 0 Acceptance: 1 Inf(0)
--BODY--
State: 0 [!@go] 0 [@go] 1
State: 1 {0} [!1] 1
--END--";

#[test]
fn files_are_read_as_their_formulas() {
    let mut random = seeded(10);
    for (name, formula, expected) in [
        ("cycle-state-based", "GF(y & XF(g & XF r)) & G!b", (4, 0)),
        ("response-transition-based", "G(a -> F b)", (2, 0)),
        ("generalised", "GF a & GF b & G!c", (3, 0)),
        ("implicit-labels", "a U b", (2, 0)),
        ("aliases", "F(a & XF b) & G!z", (3, 0)),
        ("one-line-quoted", "F\"x > 2\" & G!\"Wall\"", (2, 0)),
        ("monitor", "G(a -> X b)", (2, 0)),
        ("semi-deterministic", "FG y & G!b", (3, 1)),
        ("empty", "false", (0, 0)),
        ("state-labels", "a U b", (3, 1)),
        ("comments-and-odd-headers", "GF'say \"go\"' & GF'at: goal'", (3, 0)),
        ("early-guess", "true", (1, 0)),
        ("epsilon-edges", "(FG a | FG b) & G!c", (3, 2)),
        ("autohyper-lasso", "G(!l0 & !l1) & !l2 & X l2 & XX l2 & XG(l2 <-> XX!l2)", (4, 0)),
        ("autohyper-dead-end", "false", (0, 0)),
    ] {
        let ldba = Ldba::read_hoa(hoa_path(name)).unwrap();
        assert_eq!(size(&ldba), expected, "{name}");
        assert_language(&ldba, formula, &mut random, 2_000);
    }
}

#[test]
fn other_kinds_of_automata_are_refused_with_file_line_and_reason() {
    for (name, expected) in [
        ("refuse-parity", "line 7, column 15: acceptance \"Inf(0) | Fin(1)\" is not Büchi"),
        ("refuse-alternating", "line 12, column 6: alternating automata are not supported"),
        ("refuse-guess-forever", "state 0 lies on an accepting cycle and reaches a choice at state 0"),
        ("refuse-autohyper-nondeterministic", "not limit-deterministic"),
        ("refuse-truncated", "`--END--`, but the text ends"),
        ("no-such-file", "os error"),
    ] {
        let message = Ldba::read_hoa(hoa_path(name)).unwrap_err().to_string();
        assert!(message.starts_with(&hoa_path(name)) && message.contains(expected), "{message}");
    }
}

#[test]
fn each_fault_is_named() {
    for (sound, faulty, expected) in [
        ("v1", "v2", "expected version `v1`, found `v2`"),
        ("HOA: v1", "digraph {", "expected `HOA: v1`"),
        ("Start: 0", "Start: 2", "state 2 is not below the declared count of 2"),
        ("Start: 0", "Start: 0&1", "alternating"),
        ("Start:", "start:", "must be spelled `Start:`"),
        ("Start:", "Strange: Start:", "`Strange:` is unknown"),
        ("Start:", "States: 2 Start:", "`States:` is given twice"),
        ("AP: 2", "AP: 3", "declares 3 names in straight quotes, but has 2"),
        ("AP: 2", "AP: 65", "limit of 64"),
        ("\"b\"", "\"a\"", "\"a\" is named twice"),
        ("\"b\"", "\"b", "string is never closed"),
        ("@go 0", "@go 0 Alias: @go 1", "@go is defined twice"),
        ("@go 0", "@go @go", "@go is not defined"),
        ("@go 0", "@go 2", "proposition 2 is not below"),
        ("Acceptance: 1 Inf(0)", "", "`Acceptance:` is missing"),
        ("Inf(0)", "Inf(1)", "set 1 is not below"),
        ("--BODY--", "", "`--BODY--` is missing"),
        ("--BODY--", "/* /* */", "comment is never closed"),
        ("State: 1", "State: 0", "line 4, column 8: state 0 is defined twice"),
        ("State: 1", "State: [t] 1", "an edge cannot have a label"),
        ("[!1] 1", "[!7] 1", "line 4, column 16: proposition 7 is not below"),
        ("[!1] 1", "[!1] 99999999999999999999", "too large"),
        ("[!1] 1", &format!("[{}1] 1", "(".repeat(100_000)), "limit of 200 levels"),
        ("[!@go] 0", "0", "ε-edge from state 0 does not end in the deterministic part"),
        ("[!@go] 0", "1 [t] 0", "state 0 is nondeterministic in a file with ε-edges"),
        ("[!@go] 0 [@go] 1\nState: 1 {0} [!1] 1", "0 1 0", "3 edges without a label"),
        ("--END--", "--ABORT--", "gave up"),
        ("--END--", "--END-- HOA: v1", "a second automaton"),
    ] {
        let error = Ldba::from_hoa(&SMALL.replacen(sound, faulty, 1)).unwrap_err();
        assert!(error.to_string().contains(expected), "{faulty:.50}: {error}");
    }
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let expected = Ldba::from_hoa(SMALL).unwrap();
    for text in [
        format!("\u{feff}{}\r\n\r\n", SMALL.replace('\n', "\r\n")),
        SMALL.replace(' ', "\t"),
        SMALL.replace(' ', "\n\n"),
        SMALL.replace("States: 2", "States: 4000000000"),
    ] {
        assert_eq!(Ldba::from_hoa(&text).unwrap(), expected);
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("utf16.hoa"), b"\xff\xfeH\0O\0A\0").unwrap();
    let error = Ldba::read_hoa(folder.path().join("utf16.hoa")).unwrap_err();
    assert!(error.to_string().contains("save the file as UTF-8"), "{error}");
}

#[test]
fn no_start_or_an_impossible_condition_accepts_nothing() {
    for text in [SMALL.replace("Start: 0", ""), SMALL.replace("Inf(0)", "f")] {
        assert!(Ldba::from_hoa(&text).unwrap().is_unsatisfiable());
    }
}

#[test]
fn an_exploding_subset_construction_is_refused() {
    let chain: String = (1..40).map(|state| format!("State: {state} [t] {}\n", state + 1)).collect();
    let text = format!(
        "HOA: v1 Start: 0 AP: 2 \"a\" \"b\" Acceptance: 1 Inf(0) --BODY--
         State: 0 [t] 0 [0] 1 {chain} State: 40 {{0}} [1] 40 --END--"
    );
    assert_matches!(Ldba::from_hoa(&text), Err(HoaError::Limit(_)));
}

#[test]
fn what_is_written_reads_back_with_the_same_states_and_jumps() {
    let mut random = seeded(11);
    let parity = format!("FG({})", repeated("p#", " xor ", 40));
    let formulas: Vec<_> = (0..500).map(|_| random_formula(&mut random, 12)).chain([parity]).collect();
    for formula in both_lists().chain(formulas.iter().map(String::as_str)) {
        let ldba = automaton(formula);
        let back = Ldba::from_hoa(&ldba.to_hoa()).unwrap();
        assert_eq!(
            (back.propositions(), back.state_count()),
            (ldba.propositions(), ldba.state_count()),
            "{formula}"
        );
        for state in 0..ldba.state_count() {
            let labels = [(); 32].map(|()| Label::from_bits(random.random()));
            let view = |ldba: &Ldba| {
                (
                    ldba.is_accepting(state),
                    ldba.jumps(state).to_vec(),
                    labels.map(|label| ldba.next(state, label)),
                )
            };
            assert_eq!(view(&back), view(&ldba), "{formula}");
        }
    }
}

#[test]
fn a_missing_or_unfitting_jumps_header_leaves_the_language() {
    let mut random = seeded(12);
    for formula in both_lists().filter(|formula| automaton(formula).has_jumps()) {
        let text = automaton(formula).to_hoa();
        for header in ["note:", "tiloil-jumps: 0 0"] {
            let ldba = Ldba::from_hoa(&text.replace("tiloil-jumps:", header)).unwrap();
            assert_language(&ldba, formula, &mut random, 100);
        }
    }
}
