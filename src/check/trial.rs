//! One episode of random actions, kept so that it can be labelled and run again.

use rand::{Rng, RngExt};

use super::{Fault, Finding, Report, differing};
use crate::env::{ActionSpace, Ending, Moment, SimulationError, Simulator};
use crate::ldba::Label;

/// The chance per step of a new action, in episodes by turns. Held actions travel further.
const RESTLESSNESS: [f64; 3] = [1.0, 0.2, 0.05];

pub(super) struct Trial {
    seed: u64,
    start: Moment,
    actions: Vec<Vec<f32>>,
    /// One more than there are actions.
    states: Vec<(Vec<f32>, Label)>,
    pub ending: Option<Ending>,
}

impl Trial {
    /// Takes up to `steps` steps. They are counted in `report`, as are states that do not survive storage.
    pub fn run(
        simulator: &mut Simulator,
        episode: u64,
        steps: usize,
        random: &mut impl Rng,
        report: &mut Report,
    ) -> Result<Self, Finding> {
        let (seed, start) = (random.random(), Moment::start("check", episode));
        let mut trial = Self { seed, start, actions: Vec::new(), states: Vec::new(), ending: None };
        report.episodes += 1;
        simulator.reset(seed, start)?;
        loop {
            if let Some(finding) = storage_fault(simulator)? {
                report.add(finding);
            }
            trial.states.push((simulator.state().to_vec(), simulator.label()));
            if trial.ending.is_some() || trial.steps() == steps {
                return Ok(trial);
            }
            let restless = random.random_bool(RESTLESSNESS[episode as usize % RESTLESSNESS.len()]);
            let held = trial.actions.last().filter(|_| !restless).cloned();
            let action = held.unwrap_or_else(|| random_action(&simulator.spec().actions, random));
            report.steps += 1;
            trial.ending = simulator.step(&action)?;
            trial.actions.push(action);
        }
    }

    pub fn steps(&self) -> usize {
        self.actions.len()
    }

    /// Each state, with its place and the label that it had then.
    pub fn visits(&self) -> impl Iterator<Item = (Moment, &[f32], Label)> {
        let states = self.states.iter().enumerate();
        states.map(|(step, (state, label))| (Moment { step, ..self.start }, state.as_slice(), *label))
    }

    /// Runs the episode again, and says where its state or its ending first differs.
    pub fn first_difference(&self, simulator: &mut Simulator) -> Result<Option<Moment>, SimulationError> {
        simulator.reset(self.seed, self.start)?;
        for (at, state, _) in self.visits() {
            let ending = if at.step == 0 { None } else { simulator.step(&self.actions[at.step - 1])? };
            if simulator.state() != state || ending != self.ending.filter(|_| at.step == self.steps()) {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }
}

/// One element in five lies on a bound, where faults are most likely.
fn random_action(space: &ActionSpace, random: &mut impl Rng) -> Vec<f32> {
    let mut action: Vec<f32> = match space {
        ActionSpace::Discrete(count) => vec![random.random_range(0..*count) as f32],
        ActionSpace::Continuous(bounds) => bounds.iter().map(|_| random.random_range(-1.25..=1.25)).collect(),
    };
    space.rescale(&mut action);
    action
}

/// Whether the current state is still itself after it is turned into numbers and back.
fn storage_fault(simulator: &Simulator) -> Result<Option<Finding>, SimulationError> {
    const REPEATS: usize = 16;
    let (state, at) = (simulator.state(), simulator.moment());
    let reread = simulator.round_trip(state, at)?;
    if reread != state {
        return Ok(Some(Fault::RoundTrip.because(format_args!(
            "the state {state:?} at {at} became {reread:?} when read and written again; \
             `Numbers::read` must undo `Numbers::write`"
        ))));
    }
    let label = simulator.label_of(state, at)?;
    if label == simulator.label() {
        return Ok(None);
    }
    // A label that wavers by itself is no fault of storage, and labelling again later finds it.
    for _ in 0..REPEATS {
        if simulator.label_of(state, at)? != label {
            return Ok(None);
        }
    }
    let name = differing(simulator, label, simulator.label());
    Ok(Some(Fault::RoundTrip.because(format_args!(
        "{name:?} changed when the state at {at} was written to numbers and read back; \
         `Numbers::write` must include all that the label reads"
    ))))
}
