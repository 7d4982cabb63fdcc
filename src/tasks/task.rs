use rand::{RngExt, SeedableRng};

use super::world::{Pilot, Random, Skill, World};
use super::{RecordingError, StartError};
use crate::demos::{Demonstrations, Episode};
use crate::env::{ActionSpace, Moment, SimulationError, Simulator};
use crate::ldba::{Label, Ldba};
use crate::ltl::{self, LtlError};
use crate::plot::Scene;

/// The most that noise moves a demonstrator's continuous action, as a share of its range.
const ACTION_NOISE: f32 = 0.05;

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
    /// [`expert_runs`](Self::expert_runs) reaches it. The robots have none.
    pub best_known: Option<f64>,
    /// The mean visits per episode that the paper reports for its default settings.
    pub paper: Option<f64>,
    /// Whether each visit is a lap, so that demonstrations stop at the second.
    pub(super) counts_laps: bool,
    pub(super) origin: Origin,
}

/// Where a task's environment runs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Rust(fn() -> Box<dyn World>),
    #[cfg(feature = "gym")]
    Robot(&'static super::robots::Robot),
}

impl Task {
    /// Whether the environment is a MuJoCo robot, which runs in Python.
    pub fn is_robot(&self) -> bool {
        self.world().is_none()
    }

    /// A fresh copy of the environment.
    pub fn simulator(&self) -> Result<Simulator, StartError> {
        match self.origin {
            Origin::Rust(world) => Ok(world().into_simulator()),
            #[cfg(feature = "gym")]
            Origin::Robot(_) => Ok(self.start_robot()?.into()),
        }
    }

    /// The names that a formula for this environment can use. This starts no Python.
    pub fn propositions(&self) -> Vec<String> {
        match self.origin {
            Origin::Rust(world) => world().into_simulator().spec().propositions.clone(),
            #[cfg(feature = "gym")]
            Origin::Robot(robot) => robot.propositions.iter().map(|&name| name.to_owned()).collect(),
        }
    }

    /// A map of the environment, to draw paths on. The robots have none; they are filmed.
    pub fn scene(&self) -> Option<Scene> {
        Some(self.world()?.scene())
    }

    /// Records a slow and slightly noisy demonstrator, which satisfies the formula.
    ///
    /// Where visits are laps, a demonstration stops at the second; otherwise it lasts an episode.
    /// With one seed, a smaller set is the start of a larger one.
    pub fn demonstrations(&self, count: usize, seed: u64) -> Result<Demonstrations, RecordingError> {
        #[cfg(feature = "gym")]
        if let Origin::Robot(robot) = self.origin {
            return self.record_robot(robot, count, seed);
        }
        let simulator = self.simulator()?;
        let whole = self.record(Skill::Demonstrator, None, count, simulator.spec().episode_steps, seed)?;
        if !self.counts_laps {
            return Ok(whole);
        }
        let (automaton, mut cut) = (self.automaton(&simulator)?, Vec::new());
        for (number, episode) in (0..).zip(whole.episodes()) {
            cut.push(self.shown_part(episode, number, &simulator, &automaton)?.0);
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
        self.record(Skill::Expert, None, count, steps, seed)
    }

    /// Records a demonstrator that loses control at step `lapse`, and holds one random action from then on.
    pub fn faulty_demonstrations(
        &self,
        count: usize,
        lapse: usize,
        seed: u64,
    ) -> Result<Demonstrations, RecordingError> {
        self.record(Skill::Demonstrator, Some(lapse), count, self.simulator()?.spec().episode_steps, seed)
    }

    fn world(&self) -> Option<Box<dyn World>> {
        match self.origin {
            Origin::Rust(world) => Some(world()),
            #[cfg(feature = "gym")]
            Origin::Robot(_) => None,
        }
    }

    pub(super) fn automaton(&self, simulator: &Simulator) -> Result<Ldba, LtlError> {
        ltl::translate(self.formula, &simulator.spec().propositions)
    }

    /// The states of `recorded` that make a demonstration, and whether they do the task.
    pub(super) fn shown_part(
        &self,
        recorded: &Episode,
        episode: u64,
        simulator: &Simulator,
        automaton: &Ldba,
    ) -> Result<(Vec<Vec<f32>>, bool), SimulationError> {
        let label =
            |(step, state)| simulator.label_of(state, Moment { purpose: "demonstration", episode, step });
        let labels: Vec<Label> = recorded.states().enumerate().map(label).collect::<Result<_, _>>()?;
        let run = automaton.run(&labels);
        let mut visits = (0..labels.len()).filter(|&step| automaton.is_accepting(run.states()[step]));
        let done_at = visits.nth(self.counts_laps.into());
        let length = done_at.filter(|_| self.counts_laps).map_or(labels.len(), |second| second + 1);
        let is_done = done_at.is_some() && run.violated_at().is_none_or(|step| step >= length);
        Ok((recorded.states().take(length).map(<[f32]>::to_vec).collect(), is_done))
    }

    fn record(
        &self,
        skill: Skill,
        lapse: Option<usize>,
        count: usize,
        steps: usize,
        seed: u64,
    ) -> Result<Demonstrations, RecordingError> {
        RecordingError::check_size(count, steps)?;
        let world = self.world().ok_or(RecordingError::NoExpert)?;
        let mut simulator = self.simulator()?.with_episode_steps(steps);
        let (actions, mut random) = (simulator.spec().actions.clone(), Random::seed_from_u64(seed));
        let mut pilot: Option<Pilot> = None;
        Ok(Demonstrations::record(&mut simulator, count, random.random(), |state: &Vec<f32>, at| {
            pilot.take_if(|_| at.step == 0);
            if lapse == Some(at.step) {
                let mut held = vec![0.0; actions.width()];
                actions.sample(&mut random, &mut held);
                actions.rescale(&mut held);
                pilot = Some(Box::new(move |_, _| held.clone()));
            }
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
