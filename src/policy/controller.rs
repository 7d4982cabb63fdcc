use super::rule::Decider;
use super::{Encoder, Policy};
use crate::argmax::argmax;
use crate::env::{Numbers, Spec};
use crate::ldba::{Label, Ldba};

/// A [`Policy`] at work. It follows the automaton and takes its jumps, and allocates nothing.
///
/// Call [`act`](Self::act) once per step, beginning with the episode's first state.
#[derive(Clone)]
pub struct Controller {
    spec: Spec,
    ldba: Ldba,
    encoder: Encoder,
    decider: Decider,
    automaton_state: usize,
    steps: usize,
    state: Vec<f32>,
    observation: Vec<f32>,
    action: Vec<f32>,
}

/// Why a [`Controller`] gave no action.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ControlError {
    /// The formula can no longer be satisfied. Every call says so until [`Controller::restart`].
    #[error("the formula was violated at step {step}; call `restart` to begin a new episode")]
    Violated { step: usize },
    /// The state has another width than the policy knows.
    #[error("the state has {found} numbers, but the policy takes {expected}")]
    StateWidth { found: usize, expected: usize },
    /// The state holds a NaN or an infinity.
    #[error("element {element} of the state is {value} at step {step}; states must be finite")]
    NotFinite { step: usize, element: usize, value: f32 },
    /// The label speaks of a proposition that has no name.
    #[error("the label sets proposition {proposition}, but the policy knows only {count}")]
    LabelRange { proposition: usize, count: usize },
    /// The action does not convert to the type asked for.
    #[error("the policy's action {action:?} does not make a `{type_name}`")]
    ActionType { action: Vec<f32>, type_name: &'static str },
}

impl Controller {
    pub(super) fn new(Policy { spec, ldba, encoder, rule }: Policy) -> Self {
        Self {
            decider: Decider::new(rule),
            automaton_state: 0,
            steps: 0,
            state: Vec::with_capacity(spec.state_width),
            observation: Vec::with_capacity(encoder.width() + spec.actions.width()),
            action: vec![0.0; spec.actions.width()],
            spec,
            ldba,
            encoder,
        }
    }

    /// Reads a state with its label, and returns the action within the environment's bounds.
    pub fn act<A: Numbers>(&mut self, state: &impl Numbers, label: Label) -> Result<A, ControlError> {
        let mut numbers = std::mem::take(&mut self.state);
        numbers.clear();
        state.write(&mut numbers);
        let action = self.act_on_slice(&numbers, label).and_then(|action| {
            let type_name = std::any::type_name::<A>();
            A::read(action).ok_or_else(|| ControlError::ActionType { action: action.to_vec(), type_name })
        });
        self.state = numbers;
        action
    }

    /// [`act`](Self::act) on plain numbers. A discrete action is its index.
    pub fn act_on_slice(&mut self, state: &[f32], label: Label) -> Result<&[f32], ControlError> {
        self.check(state, label)?;
        self.automaton_state = self.ldba.next(self.automaton_state, label);
        if self.ldba.is_sink(self.automaton_state) {
            return Err(ControlError::Violated { step: self.steps });
        }
        self.steps += 1;
        self.take_best_jump(state);
        self.decide(state, self.automaton_state);
        self.encoder.decode(&self.spec.actions, &mut self.action);
        Ok(&self.action)
    }

    /// The automaton's state after the last label and any jump.
    pub fn automaton_state(&self) -> usize {
        self.automaton_state
    }

    /// Forgets the episode so far.
    pub fn restart(&mut self) {
        (self.automaton_state, self.steps) = (0, 0);
    }

    #[cfg(feature = "train")]
    pub(super) fn last_action(&self) -> &[f32] {
        &self.action
    }

    fn check(&self, state: &[f32], label: Label) -> Result<(), ControlError> {
        let count = self.spec.propositions.len();
        if state.len() != self.spec.state_width {
            Err(ControlError::StateWidth { found: state.len(), expected: self.spec.state_width })
        } else if let Some(element) = state.iter().position(|value| !value.is_finite()) {
            Err(ControlError::NotFinite { step: self.steps, element, value: state[element] })
        } else if let Some(proposition) = self.spec.unnamed_in(label) {
            Err(ControlError::LabelRange { proposition, count })
        } else {
            Ok(())
        }
    }

    fn decide(&mut self, state: &[f32], automaton_state: usize) {
        self.encoder.encode(state, automaton_state, &mut self.observation);
        self.decider.act(&self.observation, state.len(), &self.spec.actions, &mut self.action);
    }

    /// Option 0 is to stay, and option `i` the `i`-th jump.
    fn option(&self, option: usize) -> usize {
        option.checked_sub(1).map_or(self.automaton_state, |jump| self.ldba.jumps(self.automaton_state)[jump])
    }

    fn take_best_jump(&mut self, state: &[f32]) {
        let jumps = self.ldba.jumps(self.automaton_state).len();
        if jumps > 0 {
            let chosen = argmax((0..=jumps).map(|option| {
                self.decide(state, self.option(option));
                self.decider.value(&mut self.observation, state.len(), &self.spec.actions, &self.action)
            }));
            self.automaton_state = self.option(chosen);
        }
    }
}
