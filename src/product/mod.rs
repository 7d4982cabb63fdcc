//! An environment and an automaton stepping together.

mod edge;
mod variation;

pub use edge::{Arrival, Edge};

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::env::{Ending, Moment, SimulationError, Simulator, Spec, SpecError};
use crate::ldba::{Label, Ldba, LdbaError};
use crate::ltl::{self, LtlError};

/// An environment whose state is extended by that of the task's automaton.
///
/// A move steps the environment, and the automaton reads the new label. A jump changes the
/// automaton's state alone, and takes no time.
pub struct ProductMdp {
    simulator: Simulator,
    ldba: Ldba,
    automaton_state: usize,
    horizon: usize,
}

/// A task, as the text of an LTL formula or as a ready automaton.
#[derive(Clone, Debug)]
pub enum Objective {
    /// A formula over the environment's propositions.
    Formula(String),
    /// An automaton, whose propositions are matched to the environment's by name.
    Automaton(Box<Ldba>),
}

/// One move of a [`ProductMdp`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// What the automaton did.
    pub edge: Edge,
    /// Whether the environment stopped the world. See [`Ending::Terminated`].
    pub terminated: bool,
    /// Whether the episode is over: the formula is decided, or time has run out.
    pub is_last: bool,
}

/// An environment and a task that do not fit together.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProductError {
    /// The environment's spec is invalid.
    #[error(transparent)]
    Spec(#[from] SpecError),
    /// The formula cannot be read or translated.
    #[error(transparent)]
    Formula(#[from] LtlError),
    /// The automaton speaks of a proposition that the environment lacks.
    #[error(transparent)]
    Automaton(#[from] LdbaError),
    /// No behaviour satisfies the task.
    #[error("the task is unsatisfiable: its parts contradict each other, so there is nothing to learn")]
    Unsatisfiable,
    /// The automaton has no such jump.
    #[error("the automaton has no jump from state {from} to state {to}")]
    NoSuchJump {
        /// The current automaton state.
        from: usize,
        /// The state asked for.
        to: usize,
    },
}

impl ProductMdp {
    /// Joins an [`Environment`](crate::Environment) with a formula or an [`Ldba`].
    pub fn new(
        environment: impl Into<Simulator>,
        objective: impl Into<Objective>,
    ) -> Result<Self, ProductError> {
        let simulator = environment.into();
        let spec = simulator.spec();
        spec.validate()?;
        let ldba = match objective.into() {
            Objective::Formula(text) => ltl::translate(&text, &spec.propositions)?,
            Objective::Automaton(ldba) => ldba.with_propositions(&spec.propositions)?,
        };
        if ldba.is_unsatisfiable() {
            return Err(ProductError::Unsatisfiable);
        }
        Ok(Self { horizon: spec.episode_steps, simulator, ldba, automaton_state: 0 })
    }

    /// The environment's description.
    pub fn spec(&self) -> &Spec {
        self.simulator.spec()
    }

    /// The task's automaton.
    pub fn ldba(&self) -> &Ldba {
        &self.ldba
    }

    /// The environment.
    pub fn simulator(&self) -> &Simulator {
        &self.simulator
    }

    /// The environment's current state.
    pub fn state(&self) -> &[f32] {
        self.simulator.state()
    }

    /// The label of the environment's current state.
    pub fn label(&self) -> Label {
        self.simulator.label()
    }

    /// The automaton's current state.
    pub fn automaton_state(&self) -> usize {
        self.automaton_state
    }

    /// Starts an episode of at most `horizon` steps. The automaton reads the first state's label.
    ///
    /// The environment's seed follows from `seed` and from the purpose and number in `start`,
    /// so evaluating never changes what training sees.
    pub fn reset(&mut self, seed: u64, start: Moment, horizon: usize) -> Result<(), SimulationError> {
        let words = start.purpose.bytes().map(u64::from).chain([start.episode]);
        let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
        self.simulator.reset(words.fold(mix(seed), |seed, word| mix(seed ^ word)), start)?;
        self.automaton_state = self.ldba.next(0, self.label());
        self.horizon = horizon;
        Ok(())
    }

    /// Takes one of the current automaton state's jumps. Naming the current state does nothing.
    pub fn jump(&mut self, to: usize) -> Result<(), ProductError> {
        let from = self.automaton_state;
        if to != from && !self.ldba.jumps(from).contains(&to) {
            return Err(ProductError::NoSuchJump { from, to });
        }
        self.automaton_state = to;
        Ok(())
    }

    /// Applies an action, given in the environment's own units.
    pub fn step(&mut self, action: &[f32]) -> Result<Transition, SimulationError> {
        let ending = self.simulator.step(action)?;
        let terminated = ending == Some(Ending::Terminated);
        let edge = Edge::new(&self.ldba, self.automaton_state, self.label(), terminated);
        self.automaton_state = edge.to;
        let out_of_time = self.simulator.moment().step >= self.horizon;
        Ok(Transition {
            edge,
            terminated,
            is_last: edge.arrival.is_final() || ending.is_some() || out_of_time,
        })
    }
}

impl From<&str> for Objective {
    fn from(formula: &str) -> Self {
        Self::Formula(formula.to_owned())
    }
}

impl From<String> for Objective {
    fn from(formula: String) -> Self {
        Self::Formula(formula)
    }
}

impl From<Ldba> for Objective {
    fn from(ldba: Ldba) -> Self {
        Self::Automaton(Box::new(ldba))
    }
}
