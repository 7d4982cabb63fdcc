//! `--python FILE`, and what becomes of the child and of a run when either process is stopped.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use crate::support::{Script, process_state, wait_until};

/// A walk on a few cells, which a table learns at once.
const CELLS: &str = "Walk.observation_space = spaces.Discrete(11, start=-5)
Walk.action_space = spaces.Discrete(3, start=-1)
Walk.observe = lambda self: int(np.clip(self.x, -5, 5))
label = lambda cell: {'far': cell >= 3, 'behind': cell < 0}
make_demonstrator = lambda env, rng: lambda cell: 1
";
const TRAIN: &str = "train --python walk.py --formula F(far)&G!behind --out run";

fn command(script: &Script, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiloil"));
    command.args(line.split_whitespace()).current_dir(script.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[track_caller]
fn json(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn succeed(script: &Script, line: &str) -> Value {
    json(command(script, line).arg("--json").output().unwrap())
}

#[track_caller]
fn assert_refused(command: &mut Command, words: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(words), "{message}");
}

#[test]
fn tasks_are_listed_without_python_and_a_robot_says_how_to_get_it() {
    let script = Script::new("");
    let listed = json(command(&script, "tasks --json").env("TILOIL_PYTHON", "./nothing").output().unwrap());
    assert!(listed["tasks"].as_array().unwrap().iter().any(|task| task["name"] == "fetch-align"));
    let mut train = command(&script, "train --task fetch-align");
    assert_refused(train.env("TILOIL_PYTHON", "./nothing"), "pip install gymnasium==");
    assert_refused(train.env("TILOIL_PYTHON_TIMEOUT", "soon"), "a positive number of seconds");
}

#[test]
#[ignore = "needs the simulators"]
fn a_file_is_checked_trained_resumed_and_filmed() {
    let script = Script::new(&format!(
        "{CELLS}print('stray')
Walk.metadata = {{'render_modes': ['rgb_array']}}
Walk.render = lambda self: np.full((40, 90, 3), self.steps, np.uint8)"
    ));
    assert_eq!(succeed(&script, "check --python walk.py")["errors"], serde_json::json!([]));
    fs::write(script.path("shown.csv"), "cell\n0\n1\n2\n3\n").unwrap();
    assert!(succeed(&script, "demos shown.csv --python walk.py --formula F(far)")["coverage"].is_object());
    assert_eq!(succeed(&script, &format!("{TRAIN} --steps 3000"))["visits"], 3.0);

    // The run finds its file from any folder.
    let mut resume = command(&script, "resume . --steps 4000 --json");
    assert!(json(resume.current_dir(script.path("run")).output().unwrap())["steps"].as_u64() >= Some(4000));
    assert_eq!(succeed(&script, "eval run --horizon 50 --render walk.gif")["visits"], 48.0);
    assert!(fs::read(script.path("walk.gif")).unwrap().starts_with(b"GIF"));
    assert_refused(&mut command(&script, "eval run --render walk.svg"), ".gif or .png");
    assert_refused(
        &mut command(&script, "eval run --render missing/walk.gif"),
        "cannot write missing/walk.gif",
    );
    assert_refused(&mut command(&script, "train --python walk.py"), "needs --formula");
    script.rewrite(CELLS);
    assert_refused(&mut command(&script, "eval run --render walk.gif"), "no render mode 'rgb_array'");
}

/// Python that does `deed` in the 2,000th step.
fn at_step_2000(deed: &str) -> String {
    format!("{CELLS}count = iter(range(10**9))\ndef on_step(env):\n    if next(count) == 2000: {deed}")
}

#[test]
#[ignore = "needs the simulators"]
fn a_run_whose_child_died_resumes_to_the_same_policy() {
    let (whole, broken) = (Script::new(CELLS), Script::new(&at_step_2000("os._exit(9)")));
    let train = format!("{TRAIN} --steps 4000 --checkpoint-every 0.001");
    succeed(&whole, &train);
    assert_refused(&mut command(&broken, &train), "exit status: 9");
    broken.rewrite(CELLS);
    succeed(&broken, "resume run");
    let policy = |script: &Script| fs::read(script.path("run/policy.safetensors")).unwrap();
    assert!(policy(&whole) == policy(&broken));
}

#[test]
#[ignore = "needs the simulators"]
fn ctrl_c_spares_the_child_until_the_run_is_saved() {
    let script = Script::new(&at_step_2000("write_pid()"));
    let mut train = command(&script, &format!("{TRAIN} --steps 1e8 --json"));
    let parent = train.process_group(0).spawn().unwrap();
    let child = script.pid();
    // A terminal signals the whole group.
    assert!(
        Command::new("kill").args(["-INT", "--", &format!("-{}", parent.id())]).status().unwrap().success()
    );
    assert_eq!(json(parent.wait_with_output().unwrap())["stop"], "request");
    assert_eq!(process_state(&child), None);
}

#[test]
#[ignore = "needs the simulators"]
fn a_hanging_child_does_not_outlive_a_killed_parent() {
    let hang = if cfg!(target_os = "linux") { "hang_holding_the_lock" } else { "hang" };
    let script = Script::new(&at_step_2000(&format!("write_pid(); {hang}(env)")));
    let mut parent = command(&script, TRAIN).spawn().unwrap();
    let child = script.pid();
    parent.kill().unwrap();
    parent.wait().unwrap();
    wait_until(|| matches!(process_state(&child), None | Some('Z')));
}

#[test]
#[ignore = "needs the simulators"]
fn the_example_passes_the_checker() {
    let mut check = command(&Script::new(""), "check --python examples/gymnasium_pendulum.py --json");
    let report = json(check.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap());
    assert_eq!(report["warnings"], serde_json::json!([]));
}
