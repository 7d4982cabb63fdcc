use std::fs;

use tiloil::{Config, Method};

use crate::support::{Desk, QUICK};

#[test]
fn a_run_is_trained_moved_evaluated_drawn_and_exported() {
    let desk = Desk::new();
    let ran = desk.succeed(&format!("{QUICK} --json"));
    let trained = ran.json();
    assert!(trained["visits"].as_f64() > Some(0.0) && trained["violation_rate"] == 0.0, "{trained}");
    assert!(trained["steps"].as_u64() >= Some(5000) && trained["seconds"].is_f64());
    for key in ["step", "seconds", "visits", "violation_rate"] {
        assert!(trained["curve"][0][key].is_number(), "{key}");
    }
    assert!(ran.err.lines().count() < 10 && ran.err.contains("stage 1/1"), "{}", ran.err);

    fs::rename(desk.path(trained["folder"].as_str().unwrap()), desk.path("moved")).unwrap();
    let evaluated = desk.json("eval moved");
    for key in ["visits", "violation_rate", "episodes"] {
        assert_eq!(evaluated[key].as_f64().unwrap(), trained[key]);
    }
    let longer = desk.json("eval moved --episodes 3 --horizon 200 --render path.svg");
    assert!(longer["episodes"] == 3 && longer["visits"].as_f64() > Some(150.0), "{longer}");
    assert!(roxmltree::Document::parse(&desk.read("path.svg")).is_ok());
    assert!(desk.run("eval moved --render path.gif").ended_with(1).err.contains(".svg"));

    desk.succeed("export moved --onnx a.onnx");
    desk.succeed("export moved/policy.safetensors --onnx b.onnx");
    assert_eq!(fs::read(desk.path("a.onnx")).unwrap(), fs::read(desk.path("b.onnx")).unwrap());
}

#[test]
fn a_finished_run_is_extended_but_never_overwritten() {
    let desk = Desk::new();
    let first = desk.json(&format!("{QUICK} --out run"));
    assert!(desk.run(&format!("{QUICK} --out run")).ended_with(1).err.contains("exists already"));
    assert_eq!(desk.json("resume run")["steps"], first["steps"]);
    assert!(desk.run("resume run --steps 10").ended_with(1).err.contains("steps already"));

    let extended = desk.json("resume run --steps 8000");
    let (before, after) = (first["curve"].as_array().unwrap(), extended["curve"].as_array().unwrap());
    assert!(after.starts_with(before) && extended["steps"].as_u64() >= Some(8000));
    assert_eq!(desk.read("run/log.csv").lines().count(), 1 + after.len());
    assert!(desk.read("run/settings.toml").contains("steps = 8000"));
}

#[test]
fn later_settings_override_earlier_ones_and_the_written_ones_repeat_the_run() {
    let desk = Desk::new();
    desk.write("mine.toml", "seed = 1\nbatch = 7\nwarm_up = 20\nmethod = 'tiloil'");
    let flags = "--preset paper --config mine.toml --set batch=9 --set seed=2 --seed 18446744073709551615";
    desk.run(&format!("{QUICK} {flags} --out a"));
    let used = Config::default().with_file(desk.path("a/settings.toml")).unwrap();
    assert_eq!((used.seed, used.batch, used.warm_up, used.method), (u64::MAX, 9, Some(20), Method::Tiloil));
    let mut sac = Config::paper().sac;
    (sac.first_entropy, sac.last_entropy) = (Some(-1.5), Some(-4.0));
    assert_eq!(used.sac, sac);

    desk.run("train --task grid-reach-avoid-easy --config a/settings.toml --out b");
    let policy = |run: &str| fs::read(desk.path(run).join("policy.safetensors")).unwrap();
    assert_eq!(policy("a"), policy("b"));
}

#[test]
fn a_run_that_finds_no_policy_says_where_it_stuck_and_exits_1() {
    let desk = Desk::new();
    // The discs lie apart, so no state is in both.
    desk.write("both.hoa", &desk.succeed("automaton F(y&r)").out);
    let line = "train --task flatworld-cycle --steps 100 --no-demos --automaton both.hoa";
    let text = desk.run(line).ended_with(1).out;
    assert!(text.contains("No policy that satisfies") && text.contains("at stage 0, waiting for"), "{text}");
    let json = desk.run(&format!("{line} --json")).ended_with(1).json();
    assert!(json["satisfying"] == false && json["stuck"]["stage"] == 0, "{json}");
}

#[test]
fn demonstrations_from_a_file_train_as_the_tasks_own_do() {
    let desk = Desk::new();
    let task = tiloil::tasks::find("grid-reach-avoid-easy").unwrap();
    task.demonstrations(5, 0).unwrap().write_csv(desk.path("d.csv")).unwrap();
    desk.succeed(&format!("{QUICK} --out own"));
    assert!(desk.succeed(&format!("{QUICK} --out read --demos d.csv")).err.contains("d.csv (CSV)"));
    let policy = |run: &str| fs::read(desk.path(run).join("policy.safetensors")).unwrap();
    assert_eq!(policy("own"), policy("read"));
}
