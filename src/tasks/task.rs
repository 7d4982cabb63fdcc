use rand::{RngExt, SeedableRng};

use super::world::{Pilot, Random, Skill, World};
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
    /// The recording failed.
    #[error(transparent)]
    Demonstrations(#[from] DemoError),
}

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
        let whole = self.record(Skill::Demonstrator, count, simulator.spec().episode_steps, seed)?;
        if !self.counts_laps {
            return Ok(whole);
        }
        let automaton = ltl::translate(self.formula, &simulator.spec().propositions)?;
        let mut cut = Vec::new();
        for (episode, recorded) in (0..).zip(whole.episodes()) {
            let label =
                |(step, state)| simulator.label_of(state, Moment { purpose: "demonstration", episode, step });
            let labels: Vec<Label> = recorded.states().enumerate().map(label).collect::<Result<_, _>>()?;
            let run = automaton.run(&labels);
            let mut visits = (0..labels.len()).filter(|&step| automaton.is_accepting(run.states()[step]));
            let length = visits.nth(1).map_or(labels.len(), |second| second + 1);
            cut.push(recorded.states().take(length).map(<[f32]>::to_vec));
        }
        Ok(Demonstrations::new(cut)?)
    }

    /// Records `count` episodes of `steps` steps by the controller behind [`best_known`](Self::best_known).
    pub fn expert_runs(
        &self,
        count: usize,
        steps: usize,
        seed: u64,
    ) -> Result<Demonstrations, RecordingError> {
        self.record(Skill::Expert, count, steps, seed)
    }

    fn record(
        &self,
        skill: Skill,
        count: usize,
        steps: usize,
        seed: u64,
    ) -> Result<Demonstrations, RecordingError> {
        if count.saturating_mul(steps.saturating_add(1)) > MAX_STATES {
            return Err(RecordingError::TooLarge { count, steps });
        }
        let (world, mut simulator) = ((self.world)(), self.simulator().with_episode_steps(steps));
        let (actions, mut random) = (simulator.spec().actions.clone(), Random::seed_from_u64(seed));
        let mut pilot: Option<Pilot> = None;
        Ok(Demonstrations::record(&mut simulator, count, random.random(), |state: &Vec<f32>, at| {
            pilot.take_if(|_| at.step == 0);
            let pilot = pilot.get_or_insert_with(|| world.pilot(skill, at.episode, state));
            let mut action = pilot(state, &mut random);
            if skill == Skill::Demonstrator {
                jitter(&mut action, &actions, &mut random);
            }
            action
        })?)
    }
}

/// Adds noise to a continuous action. Recording brings it back within its bounds.
fn jitter(action: &mut [f32], space: &ActionSpace, random: &mut Random) {
    if let ActionSpace::Continuous(bounds) = space {
        for (element, range) in action.iter_mut().zip(bounds) {
            *element += (range.end() - range.start()) * random.random_range(-ACTION_NOISE..=ACTION_NOISE);
        }
    }
}
