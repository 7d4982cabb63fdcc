use tiloil::ldba::{Ldba, LimitExceeded};

use crate::support::{CYCLE, automaton, random_formula, repeated, seeded};

fn texts(ldba: &Ldba) -> Vec<String> {
    let svg = ldba.to_svg().unwrap();
    assert!(!svg.contains("NaN"));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().to_owned()).collect()
}

#[test]
fn dot_shows_stages_acceptance_and_jumps() {
    let expected = r#"digraph ldba {
  rankdir=LR
  node [shape=circle]
  start [shape=point]
  start -> 0
  0 [label="0\n0/1"]
  1 [label="1\n1/1", shape=doublecircle]
  0 -> 0 [label="!b"]
  0 -> 1 [label="ε", style=dashed]
  1 -> 1 [label="y &amp; !b"]
}
"#;
    assert_eq!(automaton("FG y & G!b").to_dot(), expected);
}

#[test]
fn the_picture_shows_stages_guards_and_jumps() {
    let cycle = texts(&automaton(CYCLE));
    for text in ["0/3", "1/3", "2/3", "3/3", "y & !b", "g & !b", "r & !b", "!r & !b"] {
        assert!(cycle.contains(&text.to_owned()), "{text} is not in {cycle:?}");
    }
    assert!(texts(&automaton("FG y")).contains(&"ε".to_owned()));
    assert_eq!(texts(&automaton("false")), ["sink"]);
}

#[test]
fn names_stay_text() {
    let ldba = automaton("G '<b>\"x\"&\\N\0\n]]>'");
    assert!(texts(&ldba).contains(&r#""<b>\"x\"&\\N��]]>""#.to_owned()));
    assert!(ldba.to_dot().contains(r#"[label="\"<b>\\\"x\\\"&amp;\\\\N��]]>\""]"#));
}

#[test]
fn random_automata_can_be_drawn() {
    let mut random = seeded(8);
    for ldba in (0..150).map(|_| automaton(&random_formula(&mut random, 7))) {
        assert!(texts(&ldba).len() >= ldba.state_count());
    }
}

#[test]
fn a_picture_too_large_to_read_is_refused_but_dot_is_not() {
    let ldba = automaton(&repeated("F p#", " & ", 6));
    assert_eq!(ldba.to_svg(), Err(LimitExceeded::Drawing(150)));
    assert_eq!(ldba.to_dot().matches(" -> ").count(), 1 + 3_usize.pow(6));
}
