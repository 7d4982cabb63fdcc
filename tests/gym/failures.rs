//! A child that raises, prints, dies or hangs.

use std::assert_matches;
use std::time::{Duration, Instant};

use tiloil::Environment;
use tiloil::env::{EnvError, Moment, Simulator};
use tiloil::gym::{Gym, GymError, Python};

use crate::support::{Script, assert_fails_with, process_state};

#[test]
#[ignore = "needs the simulators"]
fn an_exception_brings_its_traceback_and_the_environment_lives_on() {
    let script = Script::new("def on_step(env):\n    raise ValueError('the motor burnt out')");
    let mut gym = script.started();
    let message = assert_fails_with(gym.step(&vec![0.0]), "ValueError: the motor burnt out");
    assert!(message.contains("walk.py\", line") && !message.contains("_tiloil"), "{message}");
    assert_eq!(gym.reset(0).unwrap()[0], 0.0);
}

#[test]
#[ignore = "needs the simulators"]
fn printing_and_reading_do_no_harm() {
    let script = Script::new(
        "import sys
print('loading')
def on_step(env):
    print('x' * 200_000)
    os.write(1, b'as from C' * 20_000)
    assert sys.stdin.read() == ''",
    );
    let mut gym = script.started();
    assert_eq!([1.0, 2.0].map(|action| gym.step(&vec![action]).unwrap().state[0]), [1.0, 3.0]);
}

#[test]
#[ignore = "needs the simulators"]
fn a_death_is_reported_with_its_status_and_last_output() {
    for (death, words) in [
        ("print('x' * 99_999, 'out of fuel'); os._exit(3)", ["exit status: 3", "out of fuel"]),
        ("os.kill(os.getpid(), 9)", ["ended unexpectedly", "SIGKILL"]),
        ("resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); ctypes.string_at(0)", ["SIGSEGV", "in on_step"]),
        // The forked worker lives for as long as the file does, and must not hide the death.
        (
            "os.fork() and os._exit(4)\n    while os.path.exists(__file__): time.sleep(0.1)\n    os._exit(0)",
            ["ended unexpectedly", "exit status: 4"],
        ),
    ] {
        let script = Script::new(&format!("import resource\ndef on_step(env):\n    {death}"));
        let mut gym = script.started();
        let message = assert_fails_with(gym.step(&vec![0.0]), words[0]);
        assert!(message.contains(words[1]) && message.len() < 5000, "{message}");
        assert_fails_with(gym.reset(0), "ended after an earlier error");
    }
}

fn impatient() -> Python {
    Python::from_env().unwrap().with_timeout(Duration::from_secs(5))
}

fn step_until_overdue(hang: &str) -> String {
    let script = Script::new(&format!("write_pid()\non_step = {hang}"));
    let mut gym = impatient().open(script.file()).unwrap();
    gym.reset(0).unwrap();
    let message = assert_fails_with(gym.step(&vec![0.0]), "no answer within 5s");
    assert_eq!(process_state(&script.pid()), None);
    message
}

#[test]
#[ignore = "needs the simulators"]
fn a_hang_is_ended_and_its_place_shown() {
    assert!(step_until_overdue("hang").contains(" in hang\n"));
}

#[test]
#[ignore = "needs the simulators"]
fn a_hang_inside_c_is_ended() {
    step_until_overdue("hang_holding_the_lock");
}

#[test]
#[ignore = "needs the simulators"]
fn a_hang_at_the_start_is_ended_but_an_idle_child_is_not() {
    let mut idle = impatient().open(Script::new("").file()).unwrap();
    let opened = impatient().open(Script::new("hang_holding_the_lock(None)").file());
    assert_matches!(opened.err(), Some(GymError::Unresponsive { .. }));
    assert!(idle.reset(0).is_ok());
}

/// Steps with no pause between them, which go through shared memory where there is any.
fn hurry(gym: &mut Gym, steps: usize) -> Result<f32, EnvError> {
    (0..steps).try_fold(0.0, |_, _| Ok(gym.step(&vec![0.25])?.state[0]))
}

#[test]
#[ignore = "needs the simulators"]
fn a_failure_amid_quick_steps_is_reported_as_ever() {
    for (deed, words) in [
        ("raise ValueError('burnt out')", "burnt out"),
        ("os._exit(3)", "exit status: 3"),
        ("hang(env)", "within 5s"),
    ] {
        let script = Script::new(&format!("def on_step(env):\n    if env.steps == 300: {deed}"));
        let mut gym = impatient().open(script.file()).unwrap();
        gym.reset(0).unwrap();
        assert_fails_with(hurry(&mut gym, 300), words);
        assert_eq!(hurry(&mut gym, 100).ok(), deed.starts_with("raise").then_some(100.0), "{deed}");
    }
}

#[test]
#[ignore = "needs the simulators"]
fn no_step_is_lost_or_repeated_however_the_two_ends_are_paced() {
    let script = Script::new(
        "def on_step(env):
    if env.steps % 211 == 0: time.sleep(0.005)
Walk.close = lambda self: write_pid()",
    );
    let (mut gym, mut steps) = (script.started(), 0);
    for round in 1..150 {
        steps += round % 50 + 1;
        assert_eq!(hurry(&mut gym, round % 50 + 1).unwrap(), steps as f32 / 4.0);
        match round % 3 {
            0 => assert_eq!(gym.label(&vec![-1.0, 0.0]).unwrap().bits(), 2),
            1 => std::thread::sleep(Duration::from_micros(3 * round as u64)),
            _ => {}
        }
    }
    drop(gym);
    assert!(script.path("pid").exists(), "the environment was not closed");
}

#[test]
#[ignore = "needs the simulators"]
fn quick_steps_may_go_on_for_longer_than_the_timeout() {
    let mut gym = impatient().open(Script::new("").file()).unwrap();
    gym.reset(0).unwrap();
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(6) {
        assert_eq!(gym.step(&vec![0.0]).unwrap().state[0], 0.0);
    }
}

#[test]
#[ignore = "needs the simulators"]
fn a_nan_is_refused_in_either_direction() {
    // `int` raises on a NaN, which must not hide the better message.
    let script =
        Script::new("def on_step(env): env.tag = np.nan\nlabel = lambda seen: ['far'] * int(seen[1])");
    let mut gym = script.started();
    assert_fails_with(gym.step(&vec![f32::NAN]), "[NaN] is not one of the environment's actions");
    assert_fails_with(gym.label(&vec![0.0]), "a state of 1 numbers cannot be labelled");
    let mut simulator = Simulator::from(gym);
    simulator.reset(0, Moment::start("training", 4)).unwrap();
    assert_fails_with(simulator.step(&[0.0]), "element 1 of the state is NaN at training episode 4, step 1");
}

#[test]
#[ignore = "needs the simulators"]
fn a_blow_up_in_mujoco_is_an_error() {
    let script = Script::new(
        "class Kicked(gymnasium.ActionWrapper):
    def action(self, action):
        self.unwrapped.data.qvel[0] = 1e30
        return action
make_env = lambda: Kicked(gymnasium.make('InvertedPendulum-v5'))",
    );
    assert_fails_with(script.started().step(&vec![0.0]), "MuJoCo's simulation blew up");
}

#[test]
#[ignore = "needs the simulators"]
fn a_step_needs_a_reset() {
    assert_fails_with(Script::new("").open().unwrap().step(&vec![0.0]), "must be reset");
}

#[test]
#[ignore = "needs the simulators"]
fn dropping_closes_the_environment_and_reaps_the_child_even_if_it_lingers() {
    let script = Script::new("Walk.close = lambda self: (write_pid(), hang_holding_the_lock(self))");
    drop(script.started());
    assert_eq!(process_state(&script.pid()), None);
}

#[test]
#[ignore = "needs the simulators"]
fn the_child_outlives_the_thread_that_opened_it() {
    let mut gym = std::thread::spawn(|| Script::new("").started()).join().unwrap();
    assert_eq!(gym.step(&vec![1.0]).unwrap().state[0], 1.0);
}
