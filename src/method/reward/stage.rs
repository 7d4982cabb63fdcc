use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::RewardConfig;
use crate::discriminator::Discriminator;
use crate::ldba::{Ldba, Stage};
use crate::learner::Generator;
use crate::method::{Builder, Experience, Row};
use crate::nn::{Matrix, NetworkError};
use crate::product::{Arrival, Transition};
use crate::replay::StageBuffers;

/// A discriminator's step draws on this many stages, so its cost does not grow with the automaton.
const STAGES_PER_STEP: usize = 4;

/// The two forms of the stage reward `R(s, b)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StageReward {
    /// `(SIDX + beta tanh f) / N`, with a discriminator per stage.
    Printed,
    /// `(SIDX + beta + beta tanh(f / 4)) / (N + beta)`, with one discriminator for all stages.
    /// No state is worse than the sink.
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

/// What goes, whole, to the buffer of the furthest automaton state that it reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Filing {
    Segments,
    Episodes,
}

/// The stage reward, with its discriminators and the buffers that they learn from.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stages {
    form: StageReward,
    filing: Filing,
    beta: f32,
    discriminators: Vec<Discriminator>,
    /// For each input code, the state whose stage it is paid by, unless all its states are accepting.
    waiting: Vec<Option<usize>>,
    /// One per automaton state, then one for violations and one for a satisfied formula.
    buffers: StageBuffers,
    /// The ids of the states not yet filed, and the furthest automaton state that they reached.
    open: (Range<u64>, usize),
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

impl Stages {
    pub(crate) fn new(
        form: StageReward,
        filing: Filing,
        config: &RewardConfig,
        experience: &Experience,
        build: &mut Builder<'_>,
    ) -> Result<Self, NetworkError> {
        let Experience { ldba, encoder, .. } = experience;
        let mut waiting = vec![None; encoder.code_count];
        for state in (0..ldba.state_count()).filter(|&state| ldba.is_waiting(state)) {
            waiting[encoder.code(state)].get_or_insert(state);
        }
        let count = if form == StageReward::Printed { waiting.len() } else { 1 };
        let discriminators =
            (0..count).map(|_| build(encoder.width(), &config.hidden, 1).map(Discriminator::new));
        Ok(Self {
            form,
            filing,
            beta: config.beta,
            discriminators: discriminators.collect::<Result<_, _>>()?,
            waiting,
            buffers: StageBuffers::new(ldba.state_count() + 2),
            open: (0..0, 0),
            examples: Examples::default(),
        })
    }

    pub(super) fn least(&self) -> f32 {
        if self.form == StageReward::Printed { -self.beta } else { 0.0 }
    }

    pub(super) fn record(&mut self, id: u64, Transition { edge, is_last, .. }: Transition, ldba: &Ldba) {
        let (ids, furthest) = &mut self.open;
        if ids.is_empty() || ids.end != id {
            (ids.start, *furthest) = (id, edge.to);
        }
        ids.end = id + 1;
        *furthest = std::cmp::max_by_key(edge.to, *furthest, |&state| {
            (ldba.is_accepting(state), ldba.stage(state).index)
        });
        let buffer = match edge.arrival {
            Arrival::Violated => ldba.state_count(),
            Arrival::Satisfied => ldba.state_count() + 1,
            Arrival::Visit | Arrival::Stay if self.filing == Filing::Segments => edge.to,
            _ if is_last => *furthest,
            _ => return,
        };
        self.buffers.file(buffer, std::mem::take(ids));
    }

    pub(super) fn forget_before(&mut self, oldest: u64) {
        self.buffers.forget_before(oldest);
    }

    pub(super) fn learn(
        &mut self,
        experience: &Experience,
        batch: usize,
        learning_rate: f32,
        rng: &mut Generator,
    ) {
        self.forget_before(experience.own.ids().start);
        let codes_each = self.waiting.len() / self.discriminators.len();
        for (discriminator, waiting) in self.discriminators.iter_mut().zip(self.waiting.chunks(codes_each)) {
            let examples = &mut self.examples;
            examples.positives.clear();
            for _ in 0..STAGES_PER_STEP {
                if let Some(&Some(state)) = waiting.choose(rng) {
                    examples.draw(state, batch.div_ceil(2 * STAGES_PER_STEP), &self.buffers, experience, rng);
                }
            }
            if !examples.positives.is_empty() {
                examples.positives.append(&mut examples.negatives);
                experience.observe(&examples.positives, &mut examples.inputs);
                discriminator.fit(&examples.inputs, learning_rate);
            }
        }
    }

    pub(super) fn evaluate(
        &mut self,
        rows: &[Row],
        observations: &Matrix,
        experience: &Experience,
        rewards: &mut [f32],
    ) {
        let codes_each = self.waiting.len() / self.discriminators.len();
        for (place, discriminator) in self.discriminators.iter_mut().enumerate() {
            for ((reward, row), &f) in rewards.iter_mut().zip(rows).zip(discriminator.logits(observations)) {
                let code = experience.encoder.code(row.automaton_state);
                match self.waiting[code] {
                    Some(state) if code / codes_each == place => {
                        *reward = self.form.value(experience.ldba.stage(state), self.beta, f)
                    }
                    // An accepting state has no discriminator, and its SIDX equals its N.
                    None if self.form == StageReward::Printed => *reward = 1.0,
                    _ => {}
                }
            }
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
        self.behind.extend((0..states).filter(|&other| ldba.leads_to(other, state)).chain([state, states]));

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::worked::{cycle, edge};

    #[test]
    fn the_reward_of_stage_one_of_three() {
        let stage = Stage { index: 1, total: 3 };
        // tanh(ln 3) is 0.8.
        assert!((StageReward::Printed.value(stage, 1.0 / 3.0, 3.0_f32.ln()) - 19.0 / 45.0).abs() < 1e-6);
        assert!((StageReward::Softened.value(stage, 1.0 / 3.0, 4.0 * 3.0_f32.ln()) - 0.48).abs() < 1e-6);
    }

    #[test]
    fn the_worst_state_of_a_stage_is_paid_more_than_the_best_of_the_one_before() {
        for form in [StageReward::Printed, StageReward::Softened] {
            let value = |index, f| form.value(Stage { index, total: 5 }, 0.49, f);
            assert!((0..4).all(|index| value(index + 1, -1e9) > value(index, 1e9)));
        }
    }

    /// The states in each buffer after an episode with these labels, for the three-zone cycle.
    fn filed(filing: Filing, word: &str) -> Vec<u64> {
        let ldba = cycle();
        let mut stages = Stages {
            form: StageReward::Printed,
            filing,
            beta: 0.0,
            discriminators: Vec::new(),
            waiting: Vec::new(),
            buffers: StageBuffers::new(7),
            open: (0..0, 0),
            examples: Examples::default(),
        };
        let mut state = 0;
        for (id, letter) in word.char_indices() {
            let edge = edge((state, letter));
            stages.record(
                id as u64,
                Transition { edge, terminated: false, is_last: id + 1 == word.len() },
                &ldba,
            );
            state = edge.to;
        }
        (0..7).map(|buffer| stages.buffers.count(&[buffer])).collect()
    }

    #[test]
    fn a_lap_and_the_start_of_the_next_feed_two_buffers_only_when_segmented() {
        // The automaton passes 0 1 2 3 0 1.
        assert_eq!(filed(Filing::Segments, "ygr-y"), [0, 2, 0, 3, 0, 0, 0]);
        assert_eq!(filed(Filing::Episodes, "ygr-y"), [0, 0, 0, 5, 0, 0, 0]);
    }

    #[test]
    fn a_segment_that_ends_in_the_sink_is_filed_as_a_violation() {
        assert_eq!(filed(Filing::Segments, "ygrygb"), [0, 0, 0, 3, 0, 3, 0]);
    }
}
