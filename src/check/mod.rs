//! Finds the faults of an environment before any training does.
//!
//! ```
//! use tiloil::check::{Options, check};
//!
//! let task = tiloil::tasks::find("flatworld-cycle")?;
//! let report = check(task.simulator()?, &task.demonstrations(5, 0)?, Options::default());
//! assert!(report.errors.is_empty() && report.warnings.is_empty(), "{report}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod report;
mod trial;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

pub use report::{Fault, Finding, Proposition, Report};
use trial::Trial;

use crate::demos::Demonstrations;
use crate::env::{Ending, Moment, Simulator};
use crate::ldba::Label;

/// How many times longer than an episode a long run is.
const LONG_RUN: usize = 10;
/// The most numbers kept from random episodes. Very wide states get fewer steps.
const MAX_NUMBERS: usize = 1 << 25;
/// How many episodes are run a second time.
const REPLAYS: usize = 4;
/// With fewer states than this, how many of them are new says little.
const MIN_CENSUS: usize = 1000;

/// How hard [`check`] tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The steps of random actions; 20,000 by default. Replays take at most as many again.
    pub steps: usize,
    /// The source of the actions and of each episode's seed.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { steps: 20_000, seed: 0 }
    }
}

/// Runs an environment with random actions, labels the demonstrations, and reports each [`Fault`] once.
///
/// Pass `&Demonstrations::default()` if there are none. The check ends at an error that makes
/// further steps meaningless, such as an invalid spec or a NaN.
pub fn check(simulator: impl Into<Simulator>, demonstrations: &Demonstrations, options: Options) -> Report {
    let mut checker = Checker { simulator: simulator.into(), trials: Vec::new(), report: Report::default() };
    if let Err(finding) = checker.run(demonstrations, options) {
        checker.report.add(finding);
    }
    checker.report
}

struct Checker {
    simulator: Simulator,
    trials: Vec<Trial>,
    report: Report,
}

impl Checker {
    fn run(&mut self, demonstrations: &Demonstrations, options: Options) -> Result<(), Finding> {
        self.simulator.spec().validate().map_err(|error| Fault::Spec.because(error))?;
        self.explore(options)?;
        self.relabel()?;
        self.replay()?;
        self.find_time_limit();
        self.count_states();
        self.count_propositions(demonstrations)
    }

    /// Every episode goes on past its length, and one in four is a long run.
    fn explore(&mut self, options: Options) -> Result<(), Finding> {
        let spec = self.simulator.spec().clone();
        let budget = options.steps.min(MAX_NUMBERS / (spec.state_width + spec.actions.width())).max(1);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(options.seed);
        while self.report.steps < budget {
            let episode = self.trials.len();
            let length =
                if episode % 4 == 2 { LONG_RUN * spec.episode_steps } else { spec.episode_steps + 1 };
            let steps = length.min(budget - self.report.steps);
            let trial =
                Trial::run(&mut self.simulator, episode as u64, steps, &mut random, &mut self.report)?;
            self.trials.push(trial);
        }
        Ok(())
    }

    /// Labels every state again, now that the environment is somewhere else.
    fn relabel(&mut self) -> Result<(), Finding> {
        for (at, state, label) in self.trials.iter().flat_map(Trial::visits) {
            let later = self.simulator.label_of(state, at)?;
            if later != label && !self.report.has(Fault::RoundTrip) {
                let name = differing(&self.simulator, label, later);
                self.report.add(Fault::HiddenLabel.because(format_args!(
                    "{name:?} changed when the state at {at} was labelled again later; \
                     a label must depend on the state alone, so put what it reads into the state"
                )));
                break;
            }
        }
        Ok(())
    }

    /// Repeats the first episodes in another order, which shows state that a reset leaves behind.
    fn replay(&mut self) -> Result<(), Finding> {
        for trial in self.trials.iter().take(REPLAYS).rev() {
            if let Some(at) = trial.first_difference(&mut self.simulator)? {
                self.report.add(Fault::NotReproducible.because(format_args!(
                    "the same seed and actions gave another result at {at}; \
                     `reset` must restore everything, and draw whatever is random from its seed"
                )));
            }
        }
        Ok(())
    }

    fn find_time_limit(&mut self) {
        let length = self.simulator.spec().episode_steps;
        let truncated = self.trials.iter().filter(|trial| trial.ending == Some(Ending::Truncated));
        if let Some(step) = truncated.map(Trial::steps).filter(|&step| step < LONG_RUN * length).min() {
            self.report.add(Fault::TimeLimit.because(format_args!(
                "the environment truncated an episode at step {step}, so a policy cannot be evaluated for \
                 {LONG_RUN} times the episode's {length} steps; leave the counting of steps to the caller"
            )));
        }
        let full: Vec<&Trial> = self.trials.iter().filter(|trial| trial.steps() >= length).collect();
        let stopped = |trial: &&Trial| trial.steps() == length && trial.ending == Some(Ending::Terminated);
        if full.len() > 1 && full.iter().all(stopped) {
            self.report.add(Fault::TimeLimit.because(format_args!(
                "every episode that reached step {length} terminated there, which looks like a time limit; \
                 termination means that the last label holds for ever, so leave the counting of steps to the caller"
            )));
        }
    }

    /// The share of states that were seen only once estimates the chance that the next one is new.
    fn count_states(&mut self) {
        if !self.simulator.spec().finite_states {
            return;
        }
        let mut sightings = FxHashMap::<Vec<u32>, usize>::default();
        for (_, state, _) in self.trials.iter().flat_map(Trial::visits) {
            *sightings.entry(state.iter().map(|number| number.to_bits()).collect()).or_default() += 1;
        }
        let (total, once) =
            (sightings.values().sum::<usize>(), sightings.values().filter(|&&n| n == 1).count());
        if total >= MIN_CENSUS && once > total / 4 {
            self.report.add(Fault::ManyStates.because(format_args!(
                "the spec says that states are few, but {once} of {total} were seen only once; \
                 a table would learn little, so leave out `with_finite_states`"
            )));
        }
    }

    fn count_propositions(&mut self, demonstrations: &Demonstrations) -> Result<(), Finding> {
        let explored: Vec<Label> =
            self.trials.iter().flat_map(Trial::visits).map(|(.., label)| label).collect();
        let mut demonstrated = Vec::new();
        for (episode, recorded) in (0..).zip(demonstrations.episodes()) {
            for (step, state) in recorded.states().enumerate() {
                demonstrated.push(
                    self.simulator.label_of(state, Moment { purpose: "demonstration", episode, step })?,
                );
            }
        }
        let total = explored.len() + demonstrated.len();
        for (place, name) in self.simulator.spec().propositions.iter().enumerate() {
            let count = |labels: &[Label]| labels.iter().filter(|label| label.holds(place)).count();
            let (explored, demonstrated) = (count(&explored), count(&demonstrated));
            self.report.propositions.push(Proposition { name: name.clone(), explored, demonstrated });
            if explored + demonstrated == 0 {
                self.report.warnings.push(Fault::NeverHolds.because(format_args!(
                    "{name:?} held in none of {total} states; check its label, \
                     or give a demonstration that reaches it if the task needs it"
                )));
            } else if explored + demonstrated == total {
                let message = format!("{name:?} held in all {total} states; check its label");
                self.report.warnings.push(Fault::AlwaysHolds.because(message));
            }
        }
        Ok(())
    }
}

/// The name of a proposition on which two labels, which differ, disagree.
fn differing(simulator: &Simulator, one: Label, other: Label) -> &str {
    &simulator.spec().propositions[(one.bits() ^ other.bits()).trailing_zeros() as usize]
}
