use super::{Ending, EnvError, Environment, Moment, Numbers, SimulationError, Spec};
use crate::ldba::Label;

/// Any [`Environment`], seen as slices of `f32` and held to its [`Spec`].
///
/// It hides the environment's types, so that the learner is compiled once, in this crate.
pub struct Simulator {
    environment: Box<dyn Flat>,
    spec: Spec,
    state: Vec<f32>,
    label: Label,
    at: Moment,
}

impl<E: Environment + 'static> From<E> for Simulator {
    fn from(environment: E) -> Self {
        Self {
            spec: environment.spec(),
            environment: Box::new(environment),
            state: Vec::new(),
            label: Label::EMPTY,
            at: Moment::start("first", 0),
        }
    }
}

impl Simulator {
    /// The environment's description.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The same environment with episodes of another length.
    pub fn with_episode_steps(mut self, steps: usize) -> Self {
        self.spec.episode_steps = steps;
        self
    }

    /// The current state. It is empty before the first reset.
    pub fn state(&self) -> &[f32] {
        &self.state
    }

    /// The current state's label.
    pub fn label(&self) -> Label {
        self.label
    }

    /// The current episode and step.
    pub fn moment(&self) -> Moment {
        self.at
    }

    /// Starts an episode. Errors name their place by counting steps from `start`.
    pub fn reset(&mut self, seed: u64, start: Moment) -> Result<(), SimulationError> {
        self.at = start;
        self.state.clear();
        self.label = self.environment.reset(seed, &mut self.state, &self.spec, start)?;
        Ok(())
    }

    /// Applies an action, given in the environment's own units.
    pub fn step(&mut self, action: &[f32]) -> Result<Option<Ending>, SimulationError> {
        self.at.step += 1;
        self.state.clear();
        let ending;
        (self.label, ending) = self.environment.step(action, &mut self.state, &self.spec, self.at)?;
        Ok(ending)
    }

    /// Labels a recorded state. `at` is its place, for errors.
    pub fn label_of(&self, state: &[f32], at: Moment) -> Result<Label, SimulationError> {
        self.environment.label(state, &self.spec, at)
    }

    /// What `state` becomes when it is read into the environment's state type and written again.
    pub fn round_trip(&self, state: &[f32], at: Moment) -> Result<Vec<f32>, SimulationError> {
        self.environment.round_trip(state, at)
    }
}

type Checked<T> = Result<T, SimulationError>;

/// The object-safe face of [`Environment`].
trait Flat {
    fn reset(&mut self, seed: u64, out: &mut Vec<f32>, spec: &Spec, at: Moment) -> Checked<Label>;
    fn step(
        &mut self,
        action: &[f32],
        out: &mut Vec<f32>,
        spec: &Spec,
        at: Moment,
    ) -> Checked<(Label, Option<Ending>)>;
    fn label(&self, state: &[f32], spec: &Spec, at: Moment) -> Checked<Label>;
    fn round_trip(&self, state: &[f32], at: Moment) -> Checked<Vec<f32>>;
}

impl<E: Environment> Flat for E {
    fn reset(&mut self, seed: u64, out: &mut Vec<f32>, spec: &Spec, at: Moment) -> Checked<Label> {
        let state = Environment::reset(self, seed).map_err(failed(at))?;
        state.write(out);
        check_state(out, spec, at)?;
        checked_label(self, &state, spec, at)
    }

    fn step(
        &mut self,
        action: &[f32],
        out: &mut Vec<f32>,
        spec: &Spec,
        at: Moment,
    ) -> Checked<(Label, Option<Ending>)> {
        let step = Environment::step(self, &convert(action, at)?).map_err(failed(at))?;
        step.state.write(out);
        check_state(out, spec, at)?;
        Ok((checked_label(self, &step.state, spec, at)?, step.ending))
    }

    fn label(&self, state: &[f32], spec: &Spec, at: Moment) -> Checked<Label> {
        check_state(state, spec, at)?;
        checked_label(self, &convert(state, at)?, spec, at)
    }

    fn round_trip(&self, state: &[f32], at: Moment) -> Checked<Vec<f32>> {
        let mut numbers = Vec::new();
        convert::<E::State>(state, at)?.write(&mut numbers);
        Ok(numbers)
    }
}

fn failed(at: Moment) -> impl FnOnce(EnvError) -> SimulationError {
    move |cause| SimulationError::Failed { at, cause }
}

fn convert<T: Numbers>(numbers: &[f32], at: Moment) -> Checked<T> {
    T::read(numbers).ok_or_else(|| SimulationError::Conversion {
        at,
        numbers: numbers.to_vec(),
        type_name: std::any::type_name::<T>(),
    })
}

fn check_state(state: &[f32], spec: &Spec, at: Moment) -> Checked<()> {
    if state.len() != spec.state_width {
        return Err(SimulationError::StateWidth { at, found: state.len(), expected: spec.state_width });
    }
    match state.iter().position(|value| !value.is_finite()) {
        Some(element) => Err(SimulationError::NotFinite { at, element, value: state[element] }),
        None => Ok(()),
    }
}

fn checked_label<E: Environment>(
    environment: &E,
    state: &E::State,
    spec: &Spec,
    at: Moment,
) -> Checked<Label> {
    let label = environment.label(state).map_err(failed(at))?;
    let count = spec.propositions.len();
    match spec.unnamed_in(label) {
        Some(proposition) => Err(SimulationError::LabelRange { at, proposition, count }),
        None => Ok(label),
    }
}
