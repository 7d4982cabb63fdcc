use std::fs;

use roxmltree::{Document, ParsingOptions};
use tempfile::tempdir;
use tiloil::observe::Page;

use crate::support::{Corridor, GOAL};

fn page(goal: usize) -> String {
    let root = tempdir().unwrap();
    let path = root.path().join("page.html");
    let page = Page::new(&path, GOAL).with_note(GOAL, GOAL);
    Corridor::with_goal_at(goal).agent().with_observer(page).train().unwrap();
    fs::read_to_string(path).unwrap()
}

/// The page is written so that it is well-formed XML too.
fn parse(html: &str) -> Document<'_> {
    Document::parse_with_options(html, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
        .unwrap()
}

fn texts(document: &Document<'_>, tag: &str) -> Vec<String> {
    let elements = document.descendants().filter(|node| node.tag_name().name() == tag);
    elements
        .map(|node| node.descendants().filter(|n| n.is_text()).filter_map(|n| n.text()).collect())
        .collect()
}

#[test]
fn the_page_has_the_verdict_the_curves_the_automaton_and_the_settings() {
    let html = page(3);
    let document = parse(&html);
    assert_eq!(texts(&document, "p")[0], "The policy satisfied the formula in every episode.");
    let figures = texts(&document, "figure");
    assert!(figures[0].contains("visits") && figures.last().unwrap().contains("<b>"), "{figures:?}");
    assert!(texts(&document, "pre")[1].contains("steps = 1000"));
    let mut attributes = document.descendants().flat_map(|node| node.attributes());
    assert!(attributes.all(|at| !["src", "href"].contains(&at.name()) || at.value().starts_with('#')));
}

#[test]
fn a_failed_run_says_where_it_stuck_and_names_stay_text() {
    let html = page(99);
    let document = parse(&html);
    assert_eq!(texts(&document, "p")[0], "No policy that satisfies the formula was found.");
    assert!(texts(&document, "td").last().unwrap().contains(r#"at stage 0, waiting for "<b>"#));
    for tag in ["title", "h1", "dt", "dd"] {
        assert_eq!(texts(&document, tag)[0], GOAL);
    }
    assert!(texts(&document, "b").is_empty() && texts(&document, "script").is_empty());
}
