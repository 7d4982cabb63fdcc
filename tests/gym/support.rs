use std::fmt::Display;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;
use tiloil::Environment;
use tiloil::gym::{Gym, GymError};

/// A folder with the file `walk.py`.
pub struct Script(TempDir);

impl Script {
    /// The walk, with `changes` appended.
    pub fn new(changes: &str) -> Self {
        let script = Self(tempfile::tempdir().unwrap());
        script.rewrite(changes);
        script
    }

    pub fn rewrite(&self, changes: &str) {
        fs::write(self.file(), format!("{}\n{changes}\n", include_str!("walk.py"))).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self) -> PathBuf {
        self.path("walk.py")
    }

    pub fn open(&self) -> Result<Gym, GymError> {
        Gym::open(self.file())
    }

    /// The environment, reset with seed 0.
    pub fn started(&self) -> Gym {
        let mut gym = self.open().unwrap();
        gym.reset(0).unwrap();
        gym
    }

    /// Waits for the file to call `write_pid`.
    pub fn pid(&self) -> String {
        wait_until(|| self.path("pid").exists());
        fs::read_to_string(self.path("pid")).unwrap()
    }
}

#[track_caller]
pub fn assert_fails_with<T>(result: Result<T, impl Display>, words: &str) -> String {
    let message = result.err().unwrap_or_else(|| panic!("no error with {words:?}")).to_string();
    assert!(message.contains(words), "{words:?} is not in {message:?}");
    message
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain");
        thread::sleep(Duration::from_millis(10));
    }
}

/// The process's state as `ps` shows it, if it exists. `Z` has ended, but was not reaped.
pub fn process_state(pid: &str) -> Option<char> {
    let listing = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
    String::from_utf8_lossy(&listing.stdout).trim().chars().next()
}
