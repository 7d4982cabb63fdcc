use std::assert_matches;

use tiloil::{
    ldba::NameError,
    ltl::{self, LtlError, Translator},
};

use crate::support::{both_lists, random_formula, seeded};

fn read(text: &str) -> String {
    Translator::new().parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

#[test]
fn every_spelling_of_an_operator_reads_alike() {
    for spellings in [
        "-> --> => ==> IMP → ⇒",
        "<-> <--> <=> BIIMP ↔ ⇔",
        "| || \\/ + OR ∨",
        "xor XOR ^ ⊕",
        "& && /\\ * AND ∧",
        "R V",
    ] {
        let usual = format!("a {} b", spellings.split(' ').next().unwrap());
        spellings.split(' ').for_each(|spelling| assert_eq!(read(&format!("a {spelling} b")), usual));
    }
    for (usual, spellings) in
        [("!a", "! ~ NOT ¬"), ("X a", "X X[!] X[1] () ○ ◯"), ("F a", "F <> ◇ ◊ ⋄ ♢"), ("G a", "G [] □ ◻")]
    {
        spellings.split(' ').for_each(|spelling| assert_eq!(read(&format!("{spelling} a")), usual));
    }
    for (usual, spellings) in [("true", "true TRUE True 1 tt ⊤"), ("false", "false FALSE False 0 ff ⊥")] {
        spellings.split(' ').for_each(|spelling| assert_eq!(read(spelling), usual));
    }
}

#[test]
fn texts_read_as_in_spot() {
    for (text, expected) in [
        ("G a U b", "G a U b"),
        ("G(a U b)", "G (a U b)"),
        ("a & b -> c", "(a & b) -> c"),
        ("a -> b <-> c", "a -> (b <-> c)"),
        ("a U b R c", "a U (b R c)"),
        ("a | b xor c & d U e", "a | (b xor (c & (d U e)))"),
        ("a & b & c | d", "(a & b & c) | d"),
        ("[]<>a", "G F a"),
        ("F[]a", "F G a"),
        ("GF[1..3]a", "G F[1:3] a"),
        ("G[ 0 : 2 ]X[3]a", "G[0:2] X[3] a"),
        ("aUb", "aUb"),
        ("GF1", "G \"F1\""),
        ("GoalReached", "G oalReached"),
        ("robot.arm", "\"robot.arm\""),
        ("'x > 2' & \"say \\\"go\\\\\"", "\"x > 2\" & \"say \\\"go\\\\\""),
        ("\"U\" U \"true\"", "\"U\" U \"true\""),
        ("\u{feff}G\u{a0}a\r\n&\tb\n", "G a & b"),
    ] {
        assert_eq!(read(text), expected);
    }
}

#[test]
fn known_names_are_not_taken_apart() {
    let translator = Translator::new().with_propositions(&["GoalReached", "r", "a", "Fa", "X1"]);
    for (text, expected) in [
        ("GoalReached", "\"GoalReached\""),
        ("GFGoalReached", "G F \"GoalReached\""),
        ("XFr", "X F r"),
        ("GFa", "G \"Fa\""),
        ("FX1", "F \"X1\""),
        ("GFtrue", "G F true"),
    ] {
        assert_eq!(translator.parse(text).unwrap().to_string(), expected);
    }
}

#[test]
fn a_printed_formula_reads_back_the_same() {
    let mut random = seeded(3);
    for text in both_lists().map(str::to_owned).chain((0..500).map(|_| random_formula(&mut random, 15))) {
        assert_eq!(Translator::new().parse(&read(&text)), Translator::new().parse(&text));
    }
}

#[test]
fn a_syntax_error_names_the_character_and_what_was_expected() {
    for (text, position, expected) in [
        ("", 1, "found the end"),
        ("□◇a ∧", 6, "expected a proposition"),
        ("G(a & F b", 10, "a `)` for the `(` at character 2"),
        ("a b", 3, "expected an operator such as"),
        ("a)", 2, "found `)`"),
        ("a S b", 3, "found `S`"),
        ("{a;b}", 1, "found `{`"),
        ("F R", 3, "needs quotes"),
        ("F x > 2", 5, "needs straight quotes"),
        ("F “goal”", 3, "needs straight quotes"),
        ("F \"goal", 3, "a closing \""),
        ("F ''", 3, "a name between the quotes"),
        ("F[3:1] a", 2, "such as `[1:3]`"),
        ("X[two] a", 2, "such as `[3]`"),
    ] {
        let error = Translator::new().parse(text).unwrap_err();
        assert_matches!(error, LtlError::Syntax { position: at, .. } if at == position, "{text}: {error}");
        assert!(error.to_string().contains(expected), "{text}: {error}");
    }
}

#[test]
fn an_unknown_proposition_comes_with_the_nearest_name() {
    for (text, position, meant) in
        [("G!stairs & F dor", 14, "door"), ("GFdsek", 1, "desk"), ("F 'Door'", 3, "door")]
    {
        let error = ltl::translate(text, &["desk", "door", "stairs"]).unwrap_err();
        assert_matches!(error, LtlError::Proposition { position: at, .. } if at == position);
        assert!(error.to_string().contains(&format!("did you mean \"{meant}\"?")), "{error}");
    }
}

#[test]
fn a_list_cannot_repeat_a_name() {
    assert_eq!(ltl::translate("F a", &["a", "a"]), Err(LtlError::Names(NameError::Repeated("a".into()))));
}
