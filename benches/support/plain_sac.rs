//! Textbook SAC on a trivial environment, as `benches/peers/peer.py` runs it in other libraries.

use std::hint::black_box;

use rand::{RngExt, SeedableRng};
use tiloil::learner::{Batch, Generator, Learner, Pace};
use tiloil::nn::{Architecture, Engine, Matrix, NetworkError, Weights};
use tiloil::replay::{Move, Replay};
use tiloil::sac::{Sac, SacConfig};
use tiloil::{ActionSpace, Label};

const DISCOUNT: f32 = 0.99;
const EPISODE_STEPS: usize = 200;
const RANDOM_STEPS: usize = 1000;
const PACE: Pace = Pace { progress: 0.0, learning_rate: 3e-4, caution: 0.0 };

/// The sizes that decide what an update costs.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Shape {
    pub observations: usize,
    pub actions: usize,
    pub actor: &'static [usize],
    pub critic: &'static [usize],
    pub batch: usize,
}

impl Shape {
    fn network(&self, is_actor: bool) -> Architecture {
        let (inputs, hidden, outputs) = if is_actor {
            (self.observations, self.actor, 2 * self.actions)
        } else {
            (self.observations + self.actions, self.critic, 1)
        };
        Architecture { inputs, hidden: hidden.to_vec(), outputs, layer_norm: false }
    }

    /// The operations in the matrix products of an update, with zeros multiplied like any number.
    /// Biases, activations, Adam and padding do not count.
    pub fn useful_flops(&self) -> f64 {
        let [actor, critic] = [true, false]
            .map(|is_actor| self.network(is_actor).layer_shapes().map(|(from, to)| from * to).sum::<usize>());
        // The actor runs forward twice and backward once, to its weights but not to its inputs.
        let actor = 4 * actor - self.observations * self.actor[0];
        // A critic runs forward three times, and backward to its weights and to the action.
        let critic = 6 * critic - (2 * self.observations + self.actions) * self.critic[0];
        (2 * self.batch * (actor + 2 * critic)) as f64
    }
}

/// Twin critics with their minimum, an entropy bonus and a learned temperature.
pub struct PlainSac {
    sac: Sac,
    rng: Generator,
    replay: Replay,
    steps: usize,
    state: Vec<f32>,
    action: Vec<f32>,
    batch: Batch,
    next_observations: Matrix,
}

impl PlainSac {
    /// A learner that has taken its random steps and drawn a batch.
    pub fn new(shape: Shape, engine: Engine) -> Result<Self, NetworkError> {
        let mut rng = Generator::seed_from_u64(0);
        let config = SacConfig { learn_temperature: true, target_rate: 0.005, ..SacConfig::paper() };
        let actions = ActionSpace::continuous(vec![-1.0..=1.0; shape.actions]);
        let sac = Sac::new(shape.observations, &actions, config, |request| {
            engine.build(Weights::random(shape.network(request.is_actor), &mut rng))
        })?;
        let observations = Matrix::zeros(shape.observations, shape.batch);
        let mut learner = Self {
            sac,
            rng,
            replay: Replay::new(shape.observations, shape.actions, 1_000_000),
            steps: 0,
            state: vec![0.0; shape.observations],
            action: vec![0.0; shape.actions],
            next_observations: observations.clone(),
            batch: Batch {
                observations,
                actions: Matrix::zeros(shape.actions, shape.batch),
                targets: vec![0.0; shape.batch],
                ..Batch::default()
            },
        };
        learner.act_at_random(RANDOM_STEPS);
        learner.sample();
        Ok(learner)
    }

    /// Acts, steps the environment, stores the move, draws a batch and updates.
    pub fn train_step(&mut self) {
        self.sac.explore(&self.state, &mut self.rng, &mut self.action);
        self.step_and_store();
        self.sample();
        self.update();
    }

    pub fn act_at_random(&mut self, steps: usize) {
        for _ in 0..steps {
            self.action.fill_with(|| self.rng.random_range(-1.0..1.0));
            self.step_and_store();
        }
    }

    /// Draws a batch from the replay buffer.
    pub fn sample(&mut self) {
        let fill = |matrix: &mut Matrix, column: usize, values: &[f32]| {
            matrix.rows_mut().zip(values).for_each(|(row, value)| row[column] = *value);
        };
        for column in 0..self.batch.targets.len() {
            let (id, made) = self.replay.sample(&mut self.rng).expect("the random steps were stored");
            fill(&mut self.batch.observations, column, self.replay.state(id));
            fill(&mut self.batch.actions, column, made.action);
            fill(&mut self.next_observations, column, self.replay.state(id + 1));
        }
    }

    /// Computes the targets of the last batch, then steps the critics, the actor and the temperature.
    pub fn update(&mut self) {
        let next = self.sac.values(&self.next_observations, &mut self.rng);
        for ((target, next), first) in
            self.batch.targets.iter_mut().zip(next).zip(self.next_observations.row(0))
        {
            *target = -first * first + DISCOUNT * next;
        }
        black_box(self.sac.update(&self.batch, PACE, &mut self.rng));
    }

    /// Each element of the state drifts towards an element of the action.
    fn step_and_store(&mut self) {
        if self.steps.is_multiple_of(EPISODE_STEPS) {
            self.state.fill_with(|| self.rng.random_range(-1.0..1.0));
            self.replay.start_episode(&self.state);
        }
        for (element, action) in self.state.iter_mut().zip(self.action.iter().cycle()) {
            *element += 0.1 * (action - *element);
        }
        let made = Move {
            automaton_state: 0,
            action: &self.action,
            next_label: Label::default(),
            terminated: false,
        };
        self.replay.push(made, &self.state);
        self.steps += 1;
    }
}
