//! The paper's robots. Their scenes, labels and demonstrators are in `src/gym/python`.

use rand::{RngExt, SeedableRng};

use super::task::Origin;
use super::world::Random;
use super::{RecordingError, StartError, Task};
use crate::demos::Demonstrations;
use crate::env::Simulator;
use crate::gym::{Gym, GymError, Python};

/// The most episodes that are tried for one demonstration.
const ATTEMPTS: usize = 10;

/// What is known of a robot without starting Python.
#[derive(Debug)]
pub(super) struct Robot {
    pub(super) propositions: &'static [&'static str],
    /// Where visits are laps, enough steps for two; a whole episode would take a planner long.
    two_laps: Option<usize>,
}

pub(super) static TASKS: &[Task] = &[
    Task {
        name: "cheetah-flip",
        summary: "Flip a cheetah from its front legs to its back legs, again and again",
        formula: "GF(b & XF d)",
        steps: 100_000,
        best_known: None,
        paper: Some(3.5),
        counts_laps: true,
        origin: Origin::Robot(&Robot { propositions: &["b", "d"], two_laps: Some(50) }),
    },
    Task {
        name: "fetch-avoid",
        summary: "Stretch an arm out without straying sideways",
        formula: "F a & G!z",
        steps: 30_000,
        best_known: None,
        paper: Some(36.0),
        counts_laps: false,
        origin: Origin::Robot(&Robot { propositions: &["a", "z"], two_laps: None }),
    },
    Task {
        name: "fetch-align",
        summary: "Push three cubes in turn to the centre line of a table",
        formula: "F(a & XF(b & XF c))",
        steps: 100_000,
        best_known: None,
        paper: Some(21.0),
        counts_laps: false,
        origin: Origin::Robot(&Robot { propositions: &["a", "b", "c"], two_laps: None }),
    },
    Task {
        name: "fetch-place-button",
        summary: "Bring a cube to a goal, and press a button for the next goal",
        formula: "F grasp & GF(goal_reached & XF button_reached)",
        steps: 300_000,
        best_known: None,
        paper: None,
        counts_laps: true,
        origin: Origin::Robot(&Robot {
            propositions: &["grasp", "goal_reached", "button_reached"],
            two_laps: Some(100),
        }),
    },
    Task {
        name: "fetch-place-tray",
        summary: "Put a cube in the tray if there is one, or else at a goal",
        formula: "(!tray_present | F(grasp & XF in_tray)) & (tray_present | F(grasp & XF in_goal))",
        steps: 300_000,
        best_known: None,
        paper: None,
        counts_laps: false,
        origin: Origin::Robot(&Robot {
            propositions: &["grasp", "tray_present", "in_tray", "in_goal"],
            two_laps: None,
        }),
    },
    Task {
        name: "doggo-avoid",
        summary: "Walk a quadruped along a narrow corridor",
        formula: "F a & G!z",
        steps: 500_000,
        best_known: None,
        paper: Some(296.0),
        counts_laps: false,
        origin: Origin::Robot(&Robot { propositions: &["a", "z"], two_laps: None }),
    },
    Task {
        name: "doggo-navigate",
        summary: "Walk a quadruped to one zone, then to another",
        formula: "F(a & XF b)",
        steps: 500_000,
        best_known: None,
        paper: Some(246.0),
        counts_laps: false,
        origin: Origin::Robot(&Robot { propositions: &["a", "b"], two_laps: None }),
    },
];

impl Task {
    /// Starts a robot's environment, with [`Python::from_env`]. Other tasks have none.
    pub fn gym(&self) -> Result<Option<Gym>, GymError> {
        self.is_robot().then(|| self.start_robot()).transpose()
    }

    pub(super) fn start_robot(&self) -> Result<Gym, GymError> {
        Python::from_env()?.open_built_in(&self.name.replace('-', "_"))
    }

    /// A robot's demonstrator can fumble, so only the episodes that satisfy the formula are kept.
    pub(super) fn record_robot(
        &self,
        robot: &Robot,
        count: usize,
        seed: u64,
    ) -> Result<Demonstrations, RecordingError> {
        let mut gym = self.start_robot().map_err(StartError::from)?;
        let simulator = Simulator::from(gym.share());
        let automaton = self.automaton(&simulator)?;
        let steps = robot.two_laps.unwrap_or(simulator.spec().episode_steps);
        RecordingError::check_size(count, steps)?;
        let (mut random, mut kept, mut failures) = (Random::seed_from_u64(seed), Vec::new(), 0);
        while kept.len() < count {
            let attempt = gym.record(1, steps, random.random())?;
            match self.shown_part(&attempt.episodes()[0], kept.len() as u64, &simulator, &automaton)? {
                (states, true) => {
                    kept.push(states);
                    failures = 0;
                }
                _ if failures + 1 == ATTEMPTS => return Err(RecordingError::Fumbled { attempts: ATTEMPTS }),
                _ => failures += 1,
            }
        }
        Ok(Demonstrations::new(kept)?)
    }
}
