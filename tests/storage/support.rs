//! A small world, small runs on it, and ways to alter their files.

use std::path::{Path, PathBuf};
use std::process::Command;

use rand::{RngExt, SeedableRng};
use tiloil::agent::checkpoint::Checkpoint;
use tiloil::learner::Generator;
use tiloil::product::Objective;
use tiloil::{
    ActionSpace, Config, Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step, TiLoIL,
};

/// Its automaton must guess whether to settle on the left or at the top.
pub const WITH_JUMPS: &str = "(FG left | FG top | GF(right & XF top)) & G!pit";
pub const WITHOUT_JUMPS: &str = "GF(left & XF right) & G!pit";
pub const STEPS: u64 = 400;

/// A square from 0 to 4 with a pit in one corner. The stored checkpoints were made in it.
#[derive(Clone)]
pub struct Yard {
    pub spec: Spec,
    /// After this many more steps, the step fails in this way.
    pub breakdown: Option<(u64, Breakdown)>,
    position: [f32; 2],
}

#[derive(Clone, Copy)]
pub enum Breakdown {
    Error,
    NotANumber,
}

impl Environment for Yard {
    type State = [f32; 2];
    type Action = Vec<f32>;

    fn spec(&self) -> Spec {
        self.spec.clone()
    }

    fn reset(&mut self, seed: u64) -> Result<[f32; 2], EnvError> {
        let mut rng = Generator::seed_from_u64(seed);
        self.position = [(); 2].map(|()| rng.random_range(1..=3_u8).into());
        Ok(self.position)
    }

    fn step(&mut self, action: &Vec<f32>) -> Result<Step<[f32; 2]>, EnvError> {
        match &mut self.breakdown {
            Some((0, Breakdown::Error)) => return Err("the motor stalled".into()),
            Some((0, Breakdown::NotANumber)) => return Ok(Step::to([f32::NAN; 2])),
            Some((steps_left, _)) => *steps_left -= 1,
            None => {}
        }
        let shift = match action[..] {
            [across, up] => [(across - 2.5) / 2.5, up + 2.0],
            _ => [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][action[0] as usize],
        };
        self.position = [0, 1].map(|axis| (self.position[axis] + shift[axis]).clamp(0.0, 4.0));
        Ok(Step::to(self.position))
    }

    fn label(&self, &[x, y]: &[f32; 2]) -> Result<Label, EnvError> {
        Ok([x <= 1.0, x >= 3.0, y >= 3.0, x > 3.5 && y < 0.5].into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Continuous,
    Discrete,
    Table,
    Printed,
    Drl2,
    Cycler,
    Gail,
    Pwil,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Continuous,
        Self::Discrete,
        Self::Table,
        Self::Printed,
        Self::Drl2,
        Self::Cycler,
        Self::Gail,
        Self::Pwil,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn yard(self) -> Yard {
        let actions = match self {
            Self::Discrete | Self::Table => ActionSpace::Discrete(4),
            _ => ActionSpace::continuous([0.0..=5.0, -3.0..=-1.0]),
        };
        let mut spec = Spec::new(2, actions, ["left", "right", "top", "pit"], 10);
        spec.finite_states = self == Self::Table;
        Yard { spec, breakdown: None, position: [0.0; 2] }
    }

    /// Tiny networks, and a replay so short that it wraps.
    pub fn config(self) -> Config {
        let mut config = if self == Self::Printed { Config::paper() } else { Config::default() };
        if !matches!(self, Self::Continuous | Self::Discrete | Self::Table) {
            config.set(&format!("method={}", self.name())).unwrap();
        }
        (config.seed, config.steps, config.warm_up, config.batch) = (7, Some(STEPS), Some(50), 8);
        (config.networks.actor, config.networks.critic) = (Some(vec![6]), Some(vec![5, 4]));
        (config.reward.hidden, config.replay.capacity) = (vec![3], 100);
        config.evaluation.times = Some(5);
        (config.evaluation.confirmation_episodes, config.evaluation.episodes) = (Some(20), 5);
        config
    }

    pub fn agent(self) -> TiLoIL {
        agent(self.yard(), WITH_JUMPS, self.config())
    }

    /// A run at the end of the episode in which it took this many steps.
    pub fn trained_for(self, steps: u64) -> TiLoIL {
        let mut agent = self.agent();
        advance(&mut agent, steps);
        agent
    }

    pub fn resume(self, path: &Path) -> TiLoIL {
        Checkpoint::load(path).unwrap().resume(self.yard()).unwrap()
    }
}

pub fn agent(yard: Yard, objective: impl Into<Objective>, config: Config) -> TiLoIL {
    let lap = [[2.0, 2.0], [3.0, 2.0], [2.0, 2.0], [2.0, 3.0], [1.0, 3.0], [1.0, 2.0], [1.0, 2.0]];
    let demonstrations = Demonstrations::new([lap]).unwrap();
    TiLoIL::new(ProductMdp::new(yard, objective).unwrap(), &demonstrations, config).unwrap()
}

pub fn advance(agent: &mut TiLoIL, steps: u64) {
    while (agent.steps() < steps || !agent.is_between_episodes()) && agent.step().unwrap().is_running() {}
}

/// A path in a folder of its own, which lasts as long as the first value.
pub fn scratch(name: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    (folder, path)
}

/// Gives altered contents a valid checksum again.
pub fn reseal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Runs one ignored test of this program in a new process, after the shell commands in `setup`.
#[cfg(unix)]
pub fn child(test: &str, setup: &str, file: &Path) -> std::process::Output {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}\nexec \"$@\""), "sh"]).arg(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--ignored", "--nocapture"]).env("CHILD_FILE", file).output().unwrap()
}

/// The file that [`child`] passed on, unless the test was started some other way.
pub fn child_file() -> Option<PathBuf> {
    std::env::var_os("CHILD_FILE").map(PathBuf::from)
}
