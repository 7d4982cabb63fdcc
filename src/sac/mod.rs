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
use crate::learner::{Batch, Cloning, Diagnostics, Generator, Learner, Pace, Ramp};
use crate::nn::{Matrix, Network, NetworkError, Weights};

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
    values: Vec<f32>,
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
    pub fn new(
        observation_width: usize,
        actions: &ActionSpace,
        config: SacConfig,
        mut build: impl FnMut(Request) -> Result<Box<dyn Network>, NetworkError>,
    ) -> Result<Self, NetworkError> {
        // A critic takes a continuous action as input, and has an output for each discrete one.
        let (actor_outputs, action_inputs, choices) = match actions {
            ActionSpace::Continuous(bounds) => (2 * bounds.len(), bounds.len(), 1),
            ActionSpace::Discrete(count) => (*count, 0, *count),
        };
        let actor = build(Request { is_actor: true, inputs: observation_width, outputs: actor_outputs })?;

        let critic = Request { is_actor: false, inputs: observation_width + action_inputs, outputs: choices };
        Ok(Self {
            discrete: matches!(actions, ActionSpace::Discrete(_)),
            actor,
            critics: Critics::new([build(critic)?, build(critic)?], &config),
            temperature: Temperature::new(config.temperature),
            config,
            gaussian: Gaussian::default(),
            categorical: Categorical::default(),
            values: Vec::new(),
        })
    }

    /// The running average of the actor's weights, which acts more steadily than the actor does.
    ///
    /// Its outputs are the logits of discrete actions, or the means of continuous
    /// ones before `tanh`, followed by their spreads.
    pub fn averaged_actor(&self) -> Weights {
        self.actor.state().target
    }

    /// The two critics. With bounded values, their outputs are logits.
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

    fn values(&mut self, observations: &Matrix, rng: &mut Generator) -> &[f32] {
        let output = self.actor.forward(observations);
        let bonus = if self.config.soft_values { self.temperature.value() } else { 0.0 };
        self.values.clear();
        if self.discrete {
            self.values.resize(observations.batch(), 0.0);
            self.categorical.set(output);
            self.categorical.expect(self.critics.target(observations), bonus, &mut self.values);
        } else if self.config.soft_values {
            self.gaussian.sample(output, rng);
            let values = self.critics.target(self.gaussian.beside(observations)).row(0);
            let logs = self.gaussian.log_probability();
            self.values.extend(values.iter().zip(logs).map(|(value, log)| value - bonus * log));
        } else {
            self.gaussian.take_means(output);
            self.values.extend_from_slice(self.critics.target(self.gaussian.beside(observations)).row(0));
        }
        &self.values
    }

    fn update(&mut self, batch: &Batch, pace: Pace, rng: &mut Generator) -> Diagnostics {
        let Batch { observations, actions, targets, demonstrated, cloning } = batch;
        let temperature = self.temperature.value();
        let [from, to] =
            [self.config.first_entropy, self.config.last_entropy].map(|entropy| entropy.unwrap_or(-1.0));
        let wanted_entropy = Ramp { from, to }.at(pace.progress);
        let output = self.actor.forward(observations);

        let (critic_error, gradient, entropy, wanted_entropy) = if self.discrete {
            let error = self.critics.fit(observations, Some(actions.row(0)), targets, pace);
            self.categorical.set(output);
            let entropy = self.categorical.mean_entropy();
            let gradient = match cloning {
                Cloning::Only => self.categorical.cloning_gradient(&actions.row(0)[..*demonstrated]),
                Cloning::Pull(_) => self.categorical.gradient(self.critics.objective(), temperature),
            };
            (error, gradient, entropy, wanted_entropy.exp().min(1.0) * (output.features() as f32).ln())
        } else {
            let input = self.gaussian.join(observations, actions);
            let error = self.critics.fit(input, None, targets, pace);
            self.gaussian.sample(output, rng);
            let entropy = self.gaussian.mean_entropy();
            let gradient = if let Cloning::Pull(weight) = cloning {
                let input = self.gaussian.beside(observations);
                let slope = self.critics.slope(input, observations.features()..input.features());
                self.gaussian.gradient(slope, temperature);
                // The temperature follows the size of the critics' slope, so the pull keeps in step with it.
                self.gaussian.add_pull(output, actions, *demonstrated, weight * temperature)
            } else {
                self.gaussian.cloning_gradient(output, actions, *demonstrated)
            };
            (error, gradient, entropy, wanted_entropy * actions.features() as f32)
        };

        self.actor.backward(observations, gradient);
        self.actor.step(pace.learning_rate, self.config.actor_rate);
        if self.config.learn_temperature {
            self.temperature.step(entropy - wanted_entropy, pace.learning_rate);
        }
        Diagnostics { critic_error, entropy, temperature }
    }
}
