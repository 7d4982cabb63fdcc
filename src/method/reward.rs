use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Builder, Experience, Row};
use crate::discriminator::Discriminator;
use crate::ldba::{Ldba, Stage};
use crate::learner::{Generator, Pace};
use crate::nn::{Matrix, NetworkError};
use crate::product::{Arrival, Transition};
use crate::replay::StageBuffers;

/// The settings of the stage reward and its discriminators.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RewardConfig {
    /// The discriminator's weight within a stage, from 0 to 0.5. Default: 1/3.
    pub beta: f32,
    /// The share of the run over which the reward fades to nothing, from 0 to 1000. The printed
    /// method's never fades. Default: 1/3.
    pub fade: f32,
    /// A discriminator's hidden layers. Default: one of 32.
    pub hidden: Vec<usize>,
    /// Updates of the learner per step of the discriminators, at least 1. Default: 4.
    pub every: u64,
}

impl Default for RewardConfig {
    fn default() -> Self {
        Self { beta: 1.0 / 3.0, fade: 1.0 / 3.0, hidden: vec![32], every: 4 }
    }
}

/// The two forms of the stage reward `R(s, b)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StageReward {
    /// `(SIDX + beta tanh f) / N`.
    Printed,
    /// `(SIDX + beta + beta tanh(f / 4)) / (N + beta)`, so that no state is worse than the sink.
    Softened,
}

impl StageReward {
    /// The reward in a stage, where the discriminator's logit is `f`.
    pub fn value(self, stage: Stage, beta: f32, f: f32) -> f32 {
        let (index, total) = (stage.index as f32, stage.total as f32);
        match self {
            Self::Printed => (index + beta * f.tanh()) / total,
            Self::Softened => (index + beta + beta * (f / 4.0).tanh()) / (total + beta),
        }
    }
}

/// The stage reward with what it learns from: segments, filed by how far they got.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reward {
    form: StageReward,
    config: RewardConfig,
    /// One per input code for the printed form; one for all of them otherwise.
    discriminators: Vec<Discriminator>,
    /// The state whose stage each input code is paid by, unless all its states are accepting.
    waiting: Vec<Option<usize>>,
    /// One per automaton state, then one for violations and one for a satisfied formula.
    buffers: StageBuffers,
    /// The ids of the open segment's states, and the furthest automaton state that it reached.
    segment: (Range<u64>, usize),
    #[serde(skip)]
    examples: Examples,
}

#[derive(Default)]
struct Examples {
    ahead: Vec<usize>,
    behind: Vec<usize>,
    positives: Vec<Row>,
    negatives: Vec<Row>,
    inputs: Matrix,
}

impl Reward {
    pub(crate) fn new(
        form: StageReward,
        config: RewardConfig,
        experience: &Experience,
        build: &mut Builder<'_>,
    ) -> Result<Self, NetworkError> {
        let Experience { ldba, encoder, .. } = experience;
        let mut waiting = vec![None; encoder.code_count];
        for state in
            (0..ldba.state_count()).filter(|&state| !ldba.is_accepting(state) && !ldba.is_sink(state))
        {
            waiting[encoder.code(state)].get_or_insert(state);
        }
        let count = if form == StageReward::Printed { waiting.len() } else { 1 };
        let discriminators =
            (0..count).map(|_| build(encoder.width(), &config.hidden, 1).map(Discriminator::new));
        Ok(Self {
            form,
            discriminators: discriminators.collect::<Result<_, _>>()?,
            config,
            waiting,
            buffers: StageBuffers::new(ldba.state_count() + 2),
            segment: (0..0, 0),
            examples: Examples::default(),
        })
    }

    /// The lowest reward there can be, or 0 if that is lower.
    pub(crate) fn least(&self) -> f32 {
        if self.form == StageReward::Printed { -self.config.beta } else { 0.0 }
    }

    /// Adds the move from the state `id` to its segment, and files the segment when it ends.
    pub(crate) fn record(&mut self, id: u64, Transition { edge, is_last, .. }: Transition, ldba: &Ldba) {
        let (ids, furthest) = &mut self.segment;
        if ids.is_empty() || ids.end != id {
            (ids.start, *furthest) = (id, edge.to);
        }
        ids.end = id + 1;
        *furthest = std::cmp::max_by_key(edge.to, *furthest, |&state| ldba.stage(state).index);
        let buffer = match edge.arrival {
            Arrival::Ordinary if !is_last => return,
            Arrival::Ordinary => *furthest,
            Arrival::Visit | Arrival::Stay => edge.to,
            Arrival::Violated => ldba.state_count(),
            Arrival::Satisfied => ldba.state_count() + 1,
        };
        self.buffers.file(buffer, std::mem::take(ids));
    }

    /// Trains the discriminators, if the update with this number is due to.
    pub(crate) fn learn(
        &mut self,
        update: u64,
        experience: &Experience,
        batch: usize,
        pace: Pace,
        rng: &mut Generator,
    ) {
        if !update.is_multiple_of(self.config.every) {
            return;
        }
        self.buffers.forget_before(experience.own.ids().start);
        if self.weight(pace.progress) == 0.0 {
            return;
        }
        let codes_each = self.waiting.len() / self.discriminators.len();
        for (discriminator, waiting) in self.discriminators.iter_mut().zip(self.waiting.chunks(codes_each)) {
            let examples = &mut self.examples;
            examples.positives.clear();
            examples.negatives.clear();
            // A few stages a step keep the cost flat, however large the automaton.
            for _ in 0..4 {
                if let Some(&Some(state)) = waiting.choose(rng) {
                    examples.draw(state, batch.div_ceil(8), &self.buffers, experience, rng);
                }
            }
            if !examples.positives.is_empty() {
                examples.positives.append(&mut examples.negatives);
                experience.observe(&examples.positives, &mut examples.inputs);
                discriminator.fit(&examples.inputs, pace.learning_rate);
            }
        }
    }

    /// The reward of each of `rows`, whose observations are given, as the discriminators now judge it.
    pub(crate) fn evaluate(
        &mut self,
        rows: &[Row],
        observations: &Matrix,
        experience: &Experience,
        progress: f32,
        rewards: &mut Vec<f32>,
    ) {
        rewards.clear();
        rewards.resize(rows.len(), 0.0);
        let weight = self.weight(progress);
        if weight == 0.0 {
            return;
        }
        let codes_each = self.waiting.len() / self.discriminators.len();
        for (place, discriminator) in self.discriminators.iter_mut().enumerate() {
            for ((reward, row), &f) in rewards.iter_mut().zip(rows).zip(discriminator.logits(observations)) {
                let code = experience.encoder.code(row.automaton_state);
                if let Some(state) = self.waiting[code].filter(|_| code / codes_each == place) {
                    *reward = weight * self.form.value(experience.ldba.stage(state), self.config.beta, f);
                }
            }
        }
    }

    fn weight(&self, progress: f32) -> f32 {
        match self.form {
            StageReward::Printed => 1.0,
            StageReward::Softened if progress >= self.config.fade => 0.0,
            StageReward::Softened => 1.0 - progress / self.config.fade,
        }
    }
}

impl Examples {
    /// Adds `pairs` states that got beyond `state` and as many that did not, if there are both.
    fn draw(
        &mut self,
        state: usize,
        pairs: usize,
        buffers: &StageBuffers,
        experience: &Experience,
        rng: &mut Generator,
    ) {
        let (ldba, states) = (&experience.ldba, experience.ldba.state_count());
        self.ahead.clear();
        self.ahead.extend((0..states).filter(|&other| ldba.leads_to(state, other)).chain([states + 1]));
        self.behind.clear();
        let is_behind = |&other: &usize| ldba.leads_to(other, state) && !ldba.leads_to(state, other);
        self.behind.extend((0..states).filter(is_behind).chain([state, states]));

        // Demonstrations count as accepted, even unsafe or incomplete ones.
        let demonstrated = experience.demonstrations.ids().end;
        let positives = demonstrated + buffers.count(&self.ahead);
        let row = |demonstrated, id| Row { demonstrated, id, automaton_state: state };
        for _ in 0..pairs {
            let place = rng.random_range(0..positives.max(1));
            let positive = if place < demonstrated { Some(place) } else { buffers.sample(&self.ahead, rng) };
            if let (Some(positive), Some(negative)) = (positive, buffers.sample(&self.behind, rng)) {
                self.positives.push(row(place < demonstrated, positive));
                self.negatives.push(row(false, negative));
            }
        }
    }
}
