use rand::RngExt;
use tiloil::{ldba::Ldba, ltl};

use crate::support::{CYCLE, automaton, both_lists, seeded};

/// Saved policies hold this form, so it must stay readable.
const STABILISING: &str = r#"{"propositions":["b","spare","y"],"tested":["y","b"],"branches":[
{"test":1,"if_false":{"state":0},"if_true":{"state":2}},{"test":1,"if_false":{"state":1},"if_true":{"state":2}},
{"test":0,"if_false":{"state":2},"if_true":{"branch":1}}],"states":[
{"accepting":false,"next":{"branch":0},"jumps":[1]},{"accepting":true,"next":{"branch":2},"jumps":[]},
{"accepting":false,"next":{"state":2},"jumps":[]}]}"#;

#[test]
fn the_stored_form_is_fixed() {
    let ldba = ltl::translate("FG y & G!b", &["b", "spare", "y"]).unwrap();
    assert_eq!(serde_json::to_string(&ldba).unwrap(), STABILISING.replace('\n', ""));
    assert_eq!(serde_json::from_str::<Ldba>(STABILISING).unwrap(), ldba);
}

#[test]
fn json_and_message_pack_give_back_an_equal_automaton() {
    for ldba in both_lists().chain(["true", "false"]).map(automaton) {
        assert_eq!(serde_json::from_str::<Ldba>(&serde_json::to_string(&ldba).unwrap()).unwrap(), ldba);
        assert_eq!(rmp_serde::from_slice::<Ldba>(&rmp_serde::to_vec(&ldba).unwrap()).unwrap(), ldba);
    }
}

#[test]
fn damage_is_named() {
    for (sound, damaged, expected) in [
        (r#""if_true":{"branch":1}"#, r#""if_true":{"branch":2}"#, "branch 2 is missing"),
        (r#""jumps":[1]"#, r#""jumps":[4294967297]"#, "state 4294967297 is missing"),
        (r#""test":0"#, r#""test":1"#, "branch 2 has its test out of order"),
        (r#""test":1"#, r#""test":2"#, "branch 0 has its test out of order"),
        (r#""accepting":true"#, r#""accepting":false"#, "state 0 leads to no cycle"),
        (r#""spare","y""#, r#""spare""#, "unknown proposition \"y\""),
    ] {
        let error = serde_json::from_str::<Ldba>(&STABILISING.replace(sound, damaged)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn random_damage_is_refused_or_leaves_a_usable_automaton() {
    let sound = rmp_serde::to_vec(&automaton(&format!("{CYCLE} | FG r"))).unwrap();
    let (mut random, mut refused) = (seeded(7), 0);
    for _ in 0..5_000 {
        let mut bytes = sound.clone();
        bytes[random.random_range(0..sound.len())] = random.random_range(0..16);
        match rmp_serde::from_slice::<Ldba>(&bytes) {
            Ok(ldba) => assert!(ldba.to_string().lines().count() > ldba.state_count()),
            Err(_) => refused += 1,
        }
    }
    assert!((1..5_000).contains(&refused));
}
