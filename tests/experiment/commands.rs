//! `tiloil sweep` and `tiloil report`, run as processes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};
use tiloil::experiment::Sweep;

use crate::support::{TINY, results};

/// A folder's name that a shell or Slurm would act on.
const AWKWARD: &str = "it's $HOME `pwd` 100%a";

fn desk(text: &str) -> (TempDir, Sweep) {
    let desk = tempdir().unwrap();
    fs::write(desk.path().join("sweep.toml"), format!("{TINY}{text}")).unwrap();
    let sweep = Sweep::read(desk.path().join("sweep.toml"), &[]).unwrap();
    (desk, sweep)
}

fn tiloil(desk: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiloil"));
    command.current_dir(desk).arg("--json").args(arguments);
    command
}

fn sweep_into(desk: &TempDir, folder: &str) -> Command {
    tiloil(desk, &["sweep", "sweep.toml", "--out", folder])
}

#[track_caller]
fn reply(command: &mut Command, status: i32) -> Value {
    let Output { status: found, stdout, stderr } = command.output().unwrap();
    assert_eq!(found.code(), Some(status), "{}", String::from_utf8_lossy(&stderr));
    serde_json::from_slice(&stdout).unwrap_or_default()
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let mut tries = (0..2400).inspect(|_| sleep(Duration::from_millis(50)));
    assert!(tries.any(|_| holds()), "waited in vain until {what}");
}

#[test]
fn a_failed_run_sets_the_status_and_the_others_are_reported() {
    let (desk, sweep) = desk("task = 'hover'\n[vary]\nlearner = ['sac', 'table']");
    let tally = reply(&mut sweep_into(&desk, "out"), 1);
    assert_eq!(tally, json!({ "finished": 1, "skipped": 0, "failed": 1, "unfinished": 0 }));
    assert!(desk.path().join("out/report.html").is_file());

    let report = reply(&mut tiloil(&desk, &["report", "out"]), 0);
    assert!(report["runs"][1]["status"].as_str().unwrap().contains("needs discrete actions"));
    let run = format!("out/runs/{}", sweep.runs()[0].name());
    assert_eq!(reply(&mut tiloil(&desk, &["eval", &run]), 0)["visits"], report["runs"][0]["score"]);
}

#[test]
fn the_batch_script_gives_the_results_of_a_local_sweep() {
    let (desk, sweep) = desk("task = 'flatworld-stabilization'\nseeds = 2");
    // This stand-in for `sbatch` does the array's first element, and so leaves the rest undone.
    let sbatch = desk.path().join("sbatch");
    fs::write(
        &sbatch,
        "#!/bin/sh\n[ \"$3\" = --hold ] && SLURM_ARRAY_TASK_ID=0 /bin/sh \"$4\" >&2 && echo '7;here'",
    )
    .unwrap();
    fs::set_permissions(&sbatch, fs::Permissions::from_mode(0o755)).unwrap();
    let submit = |option, status| {
        reply(sweep_into(&desk, AWKWARD).args(["--slurm", "--", option]).env("PATH", desk.path()), status)
    };
    assert_eq!(submit("--refuse", 1), Value::Null);
    assert_eq!(submit("--hold", 0), json!({ "job": "7", "submitted": 2, "skipped": 0 }));
    assert_eq!(submit("--hold", 0), json!({ "job": "7", "submitted": 1, "skipped": 1 }));
    assert_eq!(submit("--hold", 0), json!({ "job": null, "submitted": 0, "skipped": 2 }));

    reply(&mut sweep_into(&desk, "local"), 0);
    assert!(results(&sweep, &desk.path().join(AWKWARD)) == results(&sweep, &desk.path().join("local")));
}

#[test]
#[ignore = "submits jobs to Slurm; the nodes must share the temporary directory"]
fn a_slurm_job_that_is_cancelled_and_submitted_again_gives_the_results_of_a_local_sweep() {
    let (desk, sweep) = desk("task = 'hover'\nseeds = 3\n[variant.slow]\nsteps = 4000\nbatch = 2048");
    let submit = || reply(sweep_into(&desk, AWKWARD).arg("--slurm"), 0)["job"].as_str().unwrap().to_owned();
    let await_end = |job: &str| {
        let queue = || Command::new("squeue").args(["--noheader", "--jobs", job]).output().unwrap().stdout;
        wait_until("the job ends", || queue().is_empty());
    };
    let out = desk.path().join(AWKWARD);
    let first_run = out.join("runs").join(sweep.runs()[0].name());

    let job = submit();
    wait_until("training begins", || first_run.join("log.csv").exists());
    assert!(Command::new("scancel").arg(&job).status().unwrap().success());
    await_end(&job);
    assert!(!first_run.join("score.json").exists());

    let job = submit();
    await_end(&job);
    let log = fs::read_to_string(out.join(format!("slurm/{job}_0.log"))).unwrap();
    assert!(log.contains("resumed at step"), "{log}");
    reply(&mut sweep_into(&desk, "local"), 0);
    assert!(results(&sweep, &out) == results(&sweep, &desk.path().join("local")));
}
