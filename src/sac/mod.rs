//! Soft actor-critic, for continuous and for discrete actions.

mod categorical;
mod config;
mod critics;
mod gaussian;
mod temperature;

pub use config::SacConfig;

use serde::{Deserialize, Serialize};

use self::categorical::Categorical;
use self::critics::Critics;
use self::gaussian::Gaussian;
use self::temperature::Temperature;
use crate::env::ActionSpace;
use crate::learner::{Batch, Diagnostics, Estimate, Generator, Learner, Pace};
use crate::nn::{Matrix, Network, NetworkError};

/// An actor, two critics with their targets, and a temperature.
#[derive(Serialize, Deserialize)]
pub struct Sac {
    config: SacConfig,
    discrete: bool,
    actor: Box<dyn Network>,
    critics: Critics,
    temperature: Temperature,
    #[serde(skip)]
    gaussian: Gaussian,
    #[serde(skip)]
    categorical: Categorical,
    #[serde(skip)]
    estimates: Vec<Estimate>,
}

/// A network that [`Sac::new`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// Whether it is the actor, or else a critic.
    pub is_actor: bool,
    /// Its number of inputs.
    pub inputs: usize,
    /// Its number of outputs.
    pub outputs: usize,
}

impl Sac {
    /// A learner whose networks come from `build`, so they may be of any kind.
    ///
    /// With `estimates_risk`, the critics learn [`Estimate::risk`] beside the value.
    pub fn new(
        observation_width: usize,
        actions: &ActionSpace,
        config: SacConfig,
        estimates_risk: bool,
        mut build: impl FnMut(Request) -> Result<Box<dyn Network>, NetworkError>,
    ) -> Result<Self, NetworkError> {
        // A critic takes a continuous action as input, and has an output for each discrete one.
        let (actor_outputs, action_inputs, choices) = match actions {
            ActionSpace::Continuous(bounds) => (2 * bounds.len(), bounds.len(), 1),
            ActionSpace::Discrete(count) => (*count, 0, *count),
        };
        let actor = build(Request { is_actor: true, inputs: observation_width, outputs: actor_outputs })?;
        let outputs = if estimates_risk { 2 * choices } else { choices };
        let critic = Request { is_actor: false, inputs: observation_width + action_inputs, outputs };
        Ok(Self {
            discrete: matches!(actions, ActionSpace::Discrete(_)),
            actor,
            critics: Critics::new([build(critic)?, build(critic)?], choices, &config),
            temperature: Temperature::new(config.temperature),
            config,
            gaussian: Gaussian::default(),
            categorical: Categorical::default(),
            estimates: Vec::new(),
        })
    }

    /// The actor. Its outputs are the logits of discrete actions, or the means of continuous
    /// ones before `tanh`, followed by their spreads.
    pub fn actor(&self) -> &dyn Network {
        &*self.actor
    }

    /// The two critics. Their outputs are the values, followed by the risks' logits.
    pub fn critics(&self) -> [&dyn Network; 2] {
        self.critics.networks()
    }
}

impl Learner for Sac {
    fn explore(&mut self, observation: &[f32], rng: &mut Generator, action: &mut [f32]) {
        let output = self.actor.forward_one(observation);
        if self.discrete {
            action[0] = categorical::draw(output, rng) as f32;
        } else {
            gaussian::draw(output, rng, action);
        }
    }

    fn estimate(&mut self, observations: &Matrix, rng: &mut Generator) -> &[Estimate] {
        let output = self.actor.forward(observations);
        let bonus = if self.config.entropy_in_backup { self.temperature.value() } else { 0.0 };
        self.estimates.clear();
        self.estimates.resize(observations.batch(), Estimate::default());
        if self.discrete {
            self.categorical.set(output);
            self.categorical.expect(self.critics.target(observations), bonus, &mut self.estimates);
        } else {
            self.gaussian.sample(output, rng);
            let input = self.gaussian.beside(observations);
            let outlook = self.critics.target(input);
            self.gaussian.expect(outlook, bonus, &mut self.estimates);
        }
        &self.estimates
    }

    fn update(&mut self, batch: &Batch, pace: Pace, rng: &mut Generator) -> Diagnostics {
        let Batch { observations, actions, targets } = batch;
        let temperature = self.temperature.value();
        let wanted_entropy = self.config.entropy.at(pace.progress);
        let output = self.actor.forward(observations);

        let (critic_error, gradient, entropy, wanted_entropy) = if self.discrete {
            let error = self.critics.fit(observations, Some(actions.row(0)), targets, pace.learning_rate);
            self.categorical.set(output);
            let entropy = self.categorical.mean_entropy();
            let gradient = self.categorical.gradient(self.critics.objective(pace.caution), temperature);
            (error, gradient, entropy, wanted_entropy.exp().min(1.0) * (output.features() as f32).ln())
        } else {
            let input = self.gaussian.join(observations, actions);
            let error = self.critics.fit(input, None, targets, pace.learning_rate);
            self.gaussian.sample(output, rng);
            let entropy = self.gaussian.mean_entropy();
            let input = self.gaussian.beside(observations);
            let slope = self.critics.slope(input, observations.features()..input.features(), pace.caution);
            (
                error,
                self.gaussian.gradient(slope, temperature),
                entropy,
                wanted_entropy * actions.features() as f32,
            )
        };

        self.actor.backward(observations, gradient);
        self.actor.step(pace.learning_rate, 0.0);
        if self.config.learn_temperature {
            self.temperature.step(entropy - wanted_entropy, pace.learning_rate);
        }
        Diagnostics { critic_error, entropy, temperature }
    }
}
