//! Interpreters and files that are not as they should be.

use std::assert_matches;
use std::fs;

use tiloil::Environment;
use tiloil::gym::{Gym, GymError, INSTALL, Python};

use crate::support::{Script, assert_fails_with};

/// An interpreter that is a shell script.
fn launcher(script: &Script, body: &str) -> Python {
    // Made by another process: a file that this one has open for writing cannot be run.
    let path = script.path("launcher");
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#]).arg(&path).arg(body);
    assert!(command.status().unwrap().success());
    Python::new(path)
}

#[test]
fn a_missing_interpreter_gets_the_install_command() {
    let script = Script::new("");
    let message = assert_fails_with(Python::new(script.path("nothing")).open(script.file()), "cannot run");
    assert!(message.ends_with(INSTALL.trim_end()));
}

#[test]
fn an_interpreter_that_quits_is_quoted() {
    let script = Script::new("");
    let opened = launcher(&script, "echo no such version >&2; exit 7").open(script.file());
    assert_fails_with(opened, "(exit status: 7)\nIts last output:\nno such version");
}

#[test]
fn the_manual_gives_the_same_install_command() {
    assert!(include_str!("../../docs/gymnasium.md").contains(INSTALL));
}

#[test]
#[ignore = "needs the simulators"]
fn a_launcher_may_print_first() {
    let script = Script::new("");
    let python = launcher(&script, r#"printf 'Activating\n...'; exec "${TILOIL_PYTHON:-python3}" "$@""#);
    assert_eq!(python.open(script.file()).unwrap().spec().state_width, 2);
}

#[test]
#[ignore = "needs the simulators"]
fn a_missing_simulator_gets_the_install_command() {
    let script = Script::new("");
    // With -S, Python sees no installed package.
    let opened = launcher(&script, r#"exec "${TILOIL_PYTHON:-python3}" -S "$@""#).open(script.file());
    assert!(assert_fails_with(opened, "lacks the package `gymnasium`").ends_with(INSTALL.trim_end()));

    let opened = Script::new("import a_package_of_my_own").open();
    assert_matches!(opened.err(), Some(GymError::Exception { traceback }) if traceback.contains("of_my_own"));
}

#[test]
#[ignore = "needs the simulators"]
fn each_fault_in_a_file_is_named() {
    for (changes, words) in [
        ("def broken(:", "SyntaxError"),
        ("del label, PROPOSITIONS", "walk.py does not define PROPOSITIONS or label"),
        ("PROPOSITIONS = 'far'", "PROPOSITIONS is 'far'; it must be a list of names"),
        ("PROPOSITIONS = ['far', 'far']", r#""far" is listed twice"#),
        ("PROPOSITIONS = [f'p{n}' for n in range(65)]", "65 propositions"),
        ("make_env = lambda: None", "make_env() returned None"),
        ("make_env = Walk", "gymnasium.wrappers.TimeLimit(env, steps)"),
        ("Walk.action_space = spaces.Box(0, np.inf, (1,))", "its bounds must be finite"),
        ("Walk.action_space = spaces.Box(-1e99, 1e99, (1,), np.float64)", "its bounds must be finite"),
        ("Walk.action_space = spaces.MultiDiscrete([2, 2])", "the action space is MultiDiscrete"),
        ("Walk.observation_space = spaces.Dict(note=spaces.Text(5))", "the observation['note'] is a Text"),
        ("raise SystemExit('no licence')", "no licence"),
    ] {
        assert_fails_with(Script::new(changes).open(), words);
    }
    let script = Script::new("");
    fs::remove_file(script.file()).unwrap();
    assert_fails_with(Gym::open(script.file()), "there is no file");
}

#[test]
#[ignore = "needs the simulators"]
fn each_fault_in_what_a_file_returns_is_named() {
    for (changes, words) in [
        ("label = lambda _: ['fra']", "label() gave 'fra', which is not in PROPOSITIONS, ['far', 'behind']"),
        ("label = lambda _: [True, False]", "label() gave True"),
        ("label = lambda _: None", "label() returned None"),
        ("Walk.observe = lambda _: [1, 2, 3]", "the observation has 3 numbers"),
        ("Walk.reset = lambda self, **_: np.zeros(2)", "reset() must return (observation, info)"),
    ] {
        assert_fails_with(Script::new(changes).open().unwrap().reset(0), words);
    }
}
