use std::process::Stdio;

use serde_json::json;

use crate::support::{Desk, Ran};

#[test]
fn tasks_lists_every_task() {
    let desk = Desk::new();
    let (text, json) = (desk.succeed("tasks").out, desk.json("tasks"));
    for (place, task) in tiloil::tasks::all().iter().enumerate() {
        assert!(text.contains(task.name));
        assert_eq!(json["tasks"][place]["formula"], task.formula);
    }
}

#[test]
fn check_passes_a_built_in_task() {
    assert_eq!(Desk::new().json("check --task flatworld-cycle")["errors"], json!([]));
}

#[test]
fn an_automaton_is_read_back_and_its_names_stay_text() {
    let desk = Desk::new();
    let formula = r#"GF("<b>\"x\"&")&G!z"#;
    desk.write("a.hoa", &desk.succeed(&format!("automaton {formula}")).out);
    assert_eq!(desk.json("automaton --automaton a.hoa")["propositions"], json!([r#"<b>"x"&"#, "z"]));
    assert!(desk.succeed("automaton --automaton a.hoa --format dot").out.starts_with("digraph"));
    assert!(desk.succeed("automaton --automaton a.hoa --format table").out.contains("waiting for"));

    let svg = desk.succeed("automaton --automaton a.hoa --format svg").out;
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|node| node.text().is_some_and(|text| text.contains("<b>"))));
}

#[test]
fn demos_says_what_was_read_and_what_it_covers() {
    let desk = Desk::new();
    desk.write("d.csv", "lap,x,y,noise\n0,-1,-1,7\n0,-0.85,0.15,8\n1,-1,-1,9\n1,-1,-0.5,7\n1,0,0,8\n");
    let line = "demos d.csv --episode lap --state x,y";
    assert_eq!(
        desk.json(line)["episodes"],
        json!([
            { "length": 2, "first": [-1.0, -1.0], "last": [-0.85, 0.15] },
            { "length": 3, "first": [-1.0, -1.0], "last": [0.0, 0.0] },
        ])
    );
    let text = desk.succeed(&format!("{line} --task flatworld-cycle")).out;
    assert!(text.contains("violates the formula at step 2") && text.contains("waiting for g"), "{text}");
}

#[test]
fn bad_input_exits_1_and_bad_usage_2_and_neither_leaves_a_file() {
    let desk = Desk::new();
    for (line, status, cause) in [
        ("train --task flatworld-cicle", 1, "flatworld-cycle"),
        ("train --task carlo --formula GF(", 1, "character 4"),
        ("train --task carlo --formula G!crush", 1, "crash"),
        ("train --task carlo --automaton no.hoa", 1, "no.hoa"),
        ("train --task carlo --demos no.csv", 1, "no.csv"),
        ("train --task carlo --config no.toml", 1, "no.toml"),
        ("train --task carlo --set stesp=5", 1, "the nearest is `steps`"),
        ("resume nowhere", 1, "no run in nowhere"),
        ("eval nowhere --json", 1, "no run in nowhere"),
        ("", 2, "Usage"),
        ("train", 2, "--task"),
        ("check", 2, "--task"),
        ("train --task carlo --formula a --automaton b", 2, "cannot be used with"),
        ("train --task carlo --method ppo", 2, "printed"),
        ("train --task carlo --steps 0", 2, "between 1"),
        ("eval run --episodes 0", 2, "--episodes"),
        ("eval run --render path.jpg", 2, ".svg"),
        ("automaton", 2, "LTL"),
    ] {
        let ran = desk.run(line).ended_with(status);
        assert!(ran.err.contains(cause) && ran.out.is_empty(), "{line}: {}", ran.err);
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new();
    for line in ["tasks", crate::support::QUICK] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        Ran::from(desk.command(line).stdout(closed()).stderr(closed()).output().unwrap()).ended_with(0);
    }
}
