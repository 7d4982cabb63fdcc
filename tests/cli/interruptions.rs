//! Runs that are killed, signalled or out of space.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use tiloil::Policy;
use tiloil::learner::Generator;
use tiloil::observe::RunFolder;

use crate::support::{Desk, PROGRAM, QUICK, Ran};

/// Networks learn almost from the start. Whether so short a run succeeds is left open.
const SHORT: &str = "train --task flatworld-cycle --steps 8000 --set warm_up=100";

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
    let agent = RunFolder::open(desk.path(run))
        .unwrap()
        .checkpoint()
        .unwrap()
        .resume(task.simulator().unwrap())
        .unwrap();
    assert!(agent.steps() >= agent.budget());
    let timeless = |row: &str| row.splitn(3, ',').step_by(2).collect::<Vec<_>>().join(",");
    let log = desk.read(&format!("{run}/log.csv")).lines().map(timeless).collect();
    (agent.current_policy(), fs::read(desk.path(run).join("policy.safetensors")).unwrap(), log)
}

fn wait_until(child: &mut Child, holds: impl Fn() -> bool) {
    while !holds() {
        assert!(child.try_wait().unwrap().is_none(), "the run ended too soon");
        sleep(Duration::from_micros(100));
    }
}

fn logged_steps(desk: &Desk, run: &str) -> u64 {
    let log = fs::read_to_string(desk.path(run).join("log.csv")).unwrap_or_default();
    log.lines().filter_map(|row| row.split_once(',')?.0.parse().ok()).max().unwrap_or(0)
}

/// Whether the process has a file open that is to replace another. Without `/proc`, any moment will do.
fn is_saving(process: u32) -> bool {
    let Ok(files) = fs::read_dir(format!("/proc/{process}/fd")) else { return true };
    files.flatten().flat_map(|file| fs::read_link(file.path())).any(|target| {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with('#') || name.starts_with(".checkpoint")
    })
}

#[test]
fn a_run_killed_twenty_times_ends_as_the_uninterrupted_one() {
    let desk = Desk::new();
    let mut random = Generator::seed_from_u64(0);
    let mut moments: [u64; 20] = std::array::from_fn(|_| random.random_range(0..4000));
    moments.sort_unstable();

    // Every other process saves after each episode, and is killed in a save. The rest, the first
    // among them, save only as they start, so their logs run ahead of their checkpoints.
    let mut saved = Vec::new();
    for (kill, steps) in moments.into_iter().enumerate() {
        let command = if kill == 0 { &format!("{SHORT} --out cut") } else { "resume cut" };
        let in_a_save = kill % 2 == 1;
        let mut child =
            start(&desk, &format!("{command} --checkpoint-every {}", if in_a_save { 0 } else { 9999 }));
        let process = child.id();
        wait_until(&mut child, || logged_steps(&desk, "cut") >= steps);
        sleep(Duration::from_micros(random.random_range(0..5000)));
        wait_until(&mut child, || !in_a_save || is_saving(process));
        child.kill().unwrap();
        child.wait().unwrap();
        saved.push(saved_steps(&desk, "cut"));
    }
    assert!(saved[0] == 0 && saved.is_sorted() && (1..8000).contains(&saved[19]), "{saved:?}");

    desk.run("resume cut");
    desk.run(&format!("{SHORT} --out whole"));
    assert!(result(&desk, "cut") == result(&desk, "whole"), "after checkpoints at {saved:?}");
}

#[test]
fn a_signal_saves_and_stops() {
    let (desk, mut steps) = (Desk::new(), 0);
    for (name, line) in
        [("INT", "train --task flatworld-cycle --steps 1e6 --out run"), ("TERM", "resume run")]
    {
        let child = start(&desk, &format!("{line} --json"));
        signal(&child, name);
        let json = Ran::from(child.wait_with_output().unwrap()).json();
        assert!(json["stop"] == "request" && saved_steps(&desk, "run") > steps, "{name}: {json}");
        steps = saved_steps(&desk, "run");
        assert_eq!(json["steps"], steps);
    }
}

#[test]
fn the_first_signal_saves_before_the_verdict_and_a_second_exits_at_once() {
    let desk = Desk::new();
    let mut child =
        start(&desk, "train --task carlo --set evaluation.episodes=1e6 --checkpoint-every 1e6 --out run");
    signal(&child, "INT");
    wait_for(&mut child, "Ctrl-C again");
    wait_until(&mut child, || saved_steps(&desk, "run") > 0);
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
