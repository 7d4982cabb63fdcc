//! Runs that are killed, signalled or out of space.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use tiloil::Policy;
use tiloil::learner::Generator;
use tiloil::observe::RunFolder;

use crate::support::{Desk, PROGRAM, QUICK, Ran};

/// Networks learn almost from the start, and the run is too short to succeed for sure.
const SHORT: &str = "train --task flatworld-cycle --steps 4000 --set warm_up=100";

/// Starts a run, and waits until it says that it is training.
fn start(desk: &Desk, line: &str) -> Child {
    let mut child = desk.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for(&mut child, "Training in");
    child
}

fn wait_for(child: &mut Child, text: &str) {
    let mut lines = BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(text)), "the run ended without {text:?}");
}

fn signal(child: &Child, name: &str) {
    let line = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

fn saved_steps(desk: &Desk, run: &str) -> u64 {
    RunFolder::open(desk.path(run)).unwrap().checkpoint().unwrap().steps()
}

/// The last weights, the kept policy, and the log without its times.
fn result(desk: &Desk, run: &str) -> (Policy, Vec<u8>, Vec<String>) {
    let task = tiloil::tasks::find("flatworld-cycle").unwrap();
    let agent =
        RunFolder::open(desk.path(run)).unwrap().checkpoint().unwrap().resume(task.simulator()).unwrap();
    assert!(agent.steps() >= agent.budget());
    let timeless = |row: &str| row.splitn(3, ',').step_by(2).collect::<Vec<_>>().join(",");
    let log = desk.read(&format!("{run}/log.csv")).lines().map(timeless).collect();
    (agent.current_policy(), fs::read(desk.path(run).join("policy.safetensors")).unwrap(), log)
}

/// Waits until the process has a file open that is to become the checkpoint.
fn wait_for_a_save(child: &mut Child) {
    let is_pending = |entry: fs::DirEntry| {
        let target = fs::read_link(entry.path()).unwrap_or_default();
        target.file_name().is_some_and(|name| {
            ["#", ".checkpoint"].iter().any(|start| name.to_string_lossy().starts_with(start))
        })
    };
    while let Ok(files) = fs::read_dir(format!("/proc/{}/fd", child.id())) {
        if files.flatten().any(is_pending) {
            return;
        }
        assert!(child.try_wait().unwrap().is_none(), "the run ended before a save was seen");
    }
}

#[test]
fn a_run_killed_twenty_times_ends_as_the_uninterrupted_one() {
    let desk = Desk::new();
    let clock = Instant::now();
    desk.run(&format!("{SHORT} --out whole"));
    let whole = clock.elapsed();

    // The first kill comes before any periodic checkpoint, and every other one waits for a save.
    let (mut random, mut saved) = (Generator::seed_from_u64(0), Vec::new());
    for kill in 0..20 {
        let line = match kill {
            0 => format!("{SHORT} --out cut"),
            _ => "resume cut --checkpoint-every 0".to_owned(),
        };
        let mut child = start(&desk, &line);
        sleep(whole.mul_f64(random.random_range(0.0..0.06)));
        if kill % 2 == 1 && saved.last() < Some(&3000) {
            wait_for_a_save(&mut child);
        }
        child.kill().unwrap();
        child.wait().unwrap();
        saved.push(saved_steps(&desk, "cut"));
    }
    assert!(saved[0] == 0 && saved.is_sorted() && saved[19] > 0, "{saved:?}");

    desk.run("resume cut");
    assert!(result(&desk, "cut") == result(&desk, "whole"), "after kills at {saved:?}");
}

#[test]
fn a_signal_saves_and_stops_and_nothing_is_lost() {
    let desk = Desk::new();
    let line = format!("{SHORT} --checkpoint-every 0");
    desk.run(&format!("{SHORT} --out whole"));
    for (name, line) in [
        ("INT", format!("{line} --out cut --json")),
        ("TERM", "resume cut --json --checkpoint-every 0".to_owned()),
    ] {
        let child = start(&desk, &line);
        signal(&child, name);
        let json = Ran::from(child.wait_with_output().unwrap()).json();
        assert_eq!(json["stop"], "request", "{name}");
        assert_eq!(json["steps"], saved_steps(&desk, "cut"));
    }
    desk.run("resume cut");
    assert!(result(&desk, "cut") == result(&desk, "whole"));
}

#[test]
fn the_first_signal_saves_before_the_verdict_and_a_second_exits_at_once() {
    let desk = Desk::new();
    let mut child =
        start(&desk, "train --task carlo --set evaluation.episodes=1e6 --checkpoint-every 1e6 --out run");
    signal(&child, "INT");
    wait_for(&mut child, "Ctrl-C again");
    while saved_steps(&desk, "run") == 0 {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

/// A limit on the size of files makes writes fail part of the way through, as a full disk does.
#[test]
fn a_full_disk_is_an_error_that_names_the_file_and_the_last_checkpoint_survives() {
    let desk = Desk::new();
    desk.succeed(&format!("{QUICK} --out run"));
    let blocks = fs::metadata(desk.path("run/checkpoint.tiloil")).unwrap().len() / 512 + 2;
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" resume run --steps 50000");
    let mut shell = Command::new("sh");
    let ran = Ran::from(shell.args(["-c", &script, PROGRAM]).current_dir(desk.path("")).output().unwrap());
    assert!(ran.ended_with(1).err.contains("run/checkpoint.tiloil: cannot write"));
    assert!((5000..5100).contains(&saved_steps(&desk, "run")));
    assert!(desk.json("resume run")["steps"].as_u64() >= Some(50_000));
}

#[test]
fn a_checkpoint_cut_short_is_named() {
    let desk = Desk::new();
    desk.succeed(&format!("{QUICK} --out run"));
    let bytes = fs::read(desk.path("run/checkpoint.tiloil")).unwrap();
    fs::write(desk.path("run/checkpoint.tiloil"), &bytes[..bytes.len() / 2]).unwrap();
    assert!(
        desk.run("resume run").ended_with(1).err.contains("run/checkpoint.tiloil: the file is cut short")
    );
}
