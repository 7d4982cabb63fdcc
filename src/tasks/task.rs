use rand::{RngExt, SeedableRng};

use super::world::{Random, Skill, World};
use crate::demos::{DemoError, Demonstrations};
use crate::env::{ActionSpace, Moment, SimulationError, Simulator};
use crate::ldba::Label;
use crate::ltl::{self, LtlError};
use crate::plot::Scene;

/// The most that noise moves a demonstrator's continuous action, as a share of its range.
const ACTION_NOISE: f32 = 0.05;

/// The most states in one recording, which keeps it within about a gigabyte.
const MAX_STATES: usize = 10_000_000;

/// An environment, a formula, and scripted controllers that satisfy it.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    /// The name that [`find`](super::find) takes.
    pub name: &'static str,
    /// What is to be done, in one line.
    pub summary: &'static str,
    /// The task in linear temporal logic.
    pub formula: &'static str,
    /// The budget for training, in environment steps.
    pub steps: usize,
    /// The most accepting visits per episode that we know a safe controller to reach, on average.
    /// [`expert_runs`](Self::expert_runs) reaches it.
    pub best_known: f64,
    /// The mean visits per episode that the paper reports for its default settings.
    pub paper: Option<f64>,
    /// Whether each visit is a lap, so that demonstrations stop at the second.
    pub(super) counts_laps: bool,
    pub(super) world: fn() -> Box<dyn World>,
}

/// A task's scripted controller could not be recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum RecordingError {
    /// More states were asked for than a recording may hold.
    #[error("{count} episodes of {steps} steps are too many to record; the limit is {MAX_STATES} states")]
    TooLarge { count: usize, steps: usize },
    /// The formula has no automaton.
    #[error(transparent)]
    Formula(#[from] LtlError),
    /// The environment failed.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
    /// The states do not make demonstrations.
    #[error(transparent)]
    Demonstrations(#[from] DemoError),
}

/// The states of one episode and their labels.
type Recording = (Vec<Vec<f32>>, Vec<Label>);

impl Task {
    /// A fresh copy of the environment.
    pub fn simulator(&self) -> Simulator {
        (self.world)().into_simulator()
    }

    /// A map of the environment, to draw paths on.
    pub fn scene(&self) -> Scene {
        (self.world)().scene()
    }

    /// Records a slow and slightly noisy demonstrator, which satisfies the formula.
    ///
    /// Where visits are laps, a demonstration stops at the second; otherwise it lasts an episode.
    /// With one seed, a smaller set is the start of a larger one.
    pub fn demonstrations(&self, count: usize, seed: u64) -> Result<Demonstrations, RecordingError> {
        let simulator = self.simulator();
        let mut recordings = self.record(Skill::Demonstrator, count, simulator.spec().episode_steps, seed)?;
        if self.counts_laps {
            let automaton = ltl::translate(self.formula, &simulator.spec().propositions)?;
            for (states, labels) in &mut recordings {
                let run = automaton.run(labels);
                let mut visits = (0..states.len()).filter(|&step| automaton.is_accepting(run.states()[step]));
                states.truncate(visits.nth(1).map_or(usize::MAX, |second| second + 1));
            }
        }
        Ok(Demonstrations::new(recordings.into_iter().map(|(states, _)| states))?)
    }

    /// Records `count` episodes of `steps` steps by the controller behind [`best_known`](Self::best_known).
    pub fn expert_runs(
        &self,
        count: usize,
        steps: usize,
        seed: u64,
    ) -> Result<Demonstrations, RecordingError> {
        let recordings = self.record(Skill::Expert, count, steps, seed)?;
        Ok(Demonstrations::new(recordings.into_iter().map(|(states, _)| states))?)
    }

    fn record(
        &self,
        skill: Skill,
        count: usize,
        steps: usize,
        seed: u64,
    ) -> Result<Vec<Recording>, RecordingError> {
        if count.saturating_mul(steps.saturating_add(1)) > MAX_STATES {
            return Err(RecordingError::TooLarge { count, steps });
        }
        let (world, mut simulator) = ((self.world)(), self.simulator());
        let mut random = Random::seed_from_u64(seed);
        let record_episode = |episode| {
            simulator.reset(random.random(), Moment::start("demonstration", episode))?;
            let mut pilot = world.pilot(skill, episode, simulator.state());
            let (mut states, mut labels) = (vec![simulator.state().to_vec()], vec![simulator.label()]);
            for _ in 0..steps {
                let mut action = pilot(simulator.state(), &mut random);
                if skill == Skill::Demonstrator {
                    jitter(&mut action, &simulator.spec().actions, &mut random);
                }
                let ending = simulator.step(&action)?;
                states.push(simulator.state().to_vec());
                labels.push(simulator.label());
                if ending.is_some() {
                    break;
                }
            }
            Ok((states, labels))
        };
        (0..count as u64).map(record_episode).collect()
    }
}

/// Adds noise to a continuous action. Each world clips actions to its bounds.
fn jitter(action: &mut [f32], space: &ActionSpace, random: &mut Random) {
    if let ActionSpace::Continuous(bounds) = space {
        for (element, range) in action.iter_mut().zip(bounds) {
            *element += (range.end() - range.start()) * random.random_range(-ACTION_NOISE..=ACTION_NOISE);
        }
    }
}
