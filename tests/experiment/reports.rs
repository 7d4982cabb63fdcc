use std::assert_matches;
use std::fs;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};
use tiloil::experiment::{Report, Sweep, SweepError, SweepTask};

use crate::support::{ends, runner};

/// In place of a score, these mark a run that failed and one that is unfinished.
const FAILED: f64 = -1.0;
const UNFINISHED: f64 = -2.0;

/// The folder of a sweep whose runs ended with these scores.
fn folder_with(text: &str, tasks: &[SweepTask], scores: &[f64]) -> TempDir {
    let (folder, sweep) = (tempdir().unwrap(), Sweep::from_toml(text, tasks).unwrap());
    assert_eq!(ends(&runner(&sweep, folder.path(), 1).with_stop(|| true)).len(), scores.len());
    for (run, &visits) in sweep.runs().iter().zip(scores).filter(|&(_, &visits)| visits != UNFINISHED) {
        let path = folder.path().join("runs").join(run.name());
        fs::create_dir_all(&path).unwrap();
        let score = json!({
            "visits": visits, "violation_rate": f64::from(visits == 0.0), "last_visits": visits / 2.0,
            "steps": 20, "seconds": 1.0, "curve": [[10, 0], [20, visits]],
        });
        match visits {
            FAILED => fs::write(path.join("failure.txt"), "<b>no\nlicence|\n").unwrap(),
            _ => fs::write(path.join("score.json"), score.to_string()).unwrap(),
        }
    }
    folder
}

fn task(name: &str) -> SweepTask {
    SweepTask::new(name, "GF y", || Err::<tiloil::env::Simulator, _>("never started".into()))
}

#[track_caller]
fn assert_holds(row: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        let is_near = row[key].as_f64().zip(value.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-9);
        assert!(is_near || row[key] == *value, "{key} in {row}");
    }
}

#[test]
fn tasks_are_pooled_as_shares_of_their_references() {
    let tasks = [task("one").with_reference(10.0), task("two").with_reference(100.0)];
    let scores = [[0., 0., 6., 8.], [0., 0., 8., 9.], [10., 20., 40., 50.], [10., 20., 30., 50.]].concat();
    let folder = folder_with("methods = ['tiloil', 'printed']\nseeds = 4", &tasks, &scores);
    let report = Report::read(&folder).unwrap();
    let json = report.to_json();
    assert_holds(
        &json["scores"][2],
        json!({ "task": "two", "arm": "tiloil", "mean": 30, "deviation": 250_f64.sqrt() }),
    );
    assert_holds(
        &json["scores"][4],
        json!({
            "task": "all tasks", "arm": "tiloil", "runs": 8, "mean": 0.325, "iqm": 0.3, "iqm_low": 0.075,
            "iqm_high": 0.55, "scored_0": 2, "failed": 0, "violation_rate": 0.25, "last_policy": 0.1625,
        }),
    );
    assert_holds(
        &json["comparisons"][2],
        json!({ "rival": "printed", "probability": 15.0 / 32.0, "better": "undecided" }),
    );
    assert_holds(&json["runs"][6], json!({ "method": "printed", "demos": 0, "seed": 2, "score": 8 }));
    assert!(report.to_string().contains("| 3.50 ± 3.57 "), "{report}");
}

#[test]
fn a_winner_needs_a_clear_interval_and_enough_runs() {
    let text = "seeds = 3\n[variant.a]\n[variant.low]\n[variant.high]\n[variant.lone]\nseeds = 1";
    let folder = folder_with(text, &[task("one")], &[4., 5., 6., 1., 2., 3., 7., 8., 9., 0.]);
    let json = Report::read(&folder).unwrap().to_json();
    assert_eq!([0, 1, 2].map(|row| &json["comparisons"][row]["better"]), ["a", "high", "too few runs"]);
}

#[test]
fn a_failed_run_scores_nothing_and_an_unfinished_one_is_left_out() {
    let scores = [6.0, FAILED, UNFINISHED, 0.0, 0.0, 0.0];
    let report = Report::read(folder_with("seeds = 3", &[task("one"), task("two")], &scores).path()).unwrap();
    let json = report.to_json();
    assert_holds(
        &json["scores"][0],
        json!({ "runs": 2, "mean": 3, "scored_0": 1, "failed": 1, "violation_rate": 0 }),
    );
    assert_holds(&json["scores"][2], json!({ "runs": 5, "mean": 0.2 }));
    assert_holds(&json["runs"][2], json!({ "status": "unfinished", "score": null }));
    let progress = "Complete runs: 4 of 6. Failed, and counted as scoring 0: 1. Unfinished, and left out: 1.";
    assert!(report.to_string().starts_with(progress));
}

#[test]
fn text_stays_text_in_every_file() {
    let name = "=<script>a|b</script>, \"c\" & [d](e)";
    let folder = folder_with("seeds = 2\n[variant.'<i>']", &[task(name)], &[1.0, FAILED]);
    Report::read(&folder).unwrap().write(&folder).unwrap();
    let read = |file| fs::read_to_string(folder.path().join(file)).unwrap();
    for markup in [read("report.html"), read("curves.svg")] {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let page = roxmltree::Document::parse_with_options(&markup, options).unwrap();
        assert!(page.descendants().all(|node| !["script", "b", "i"].contains(&node.tag_name().name())));
        assert!(page.descendants().any(|node| node.text() == Some(name)));
    }
    let markdown = read("report.md");
    assert!(markdown.contains(r#"| =\<script\>a\|b\</script\>, "c" \& \[d\](e) |"#), "{markdown}");
    assert!(markdown.contains(r"| failed: \<b\>no licence\| |"), "{markdown}");
    let table = read("runs.csv");
    let rows: Vec<_> =
        csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][0], &rows[0][6]), (2, format!("'{name}").as_str(), "1.0"));
}

#[test]
fn a_sweep_without_results_has_a_report_and_other_folders_have_none() {
    let folder = folder_with("", &[task("one")], &[UNFINISHED]);
    assert!(Report::read(&folder).unwrap().write(&folder).unwrap().is_file());
    assert_matches!(Report::read(tempdir().unwrap()).err(), Some(SweepError::NoSweep { .. }));
    fs::write(folder.path().join("sweep.json"), "[{").unwrap();
    assert!(Report::read(&folder).err().unwrap().to_string().contains("sweep.json"));
}
