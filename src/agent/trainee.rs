use std::ops::Range;

use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::derived::Derived;
use super::detour::Detours;
use super::patience::Patience;
use super::success::Success;
use super::{Config, LearnerKind, TrainError};
use crate::argmax::argmax;
use crate::demos::Demonstrations;
use crate::env::{ActionSpace, Spec};
use crate::learner::{Batch, Cloning, Diagnostics, Generator, Learner, Pace, Ramp};
use crate::method::{Experience, Headway, Mix, Row, Stretch, Valuation, options};
use crate::nn::{Architecture, Engine, Matrix, Weights};
use crate::policy::{Policy, Rule, TableRow};
use crate::product::{ProductMdp, Transition};
use crate::replay::Move;
use crate::sac::Sac;
use crate::tabular::Table;

/// The share of the run over which caution rises to its full weight.
const CAUTION_RISE: f32 = 0.1;

/// Everything that learns, and what it learns from. Evaluation never touches it.
#[derive(Serialize, Deserialize)]
pub(super) struct Trainee {
    pub(super) config: Config,
    pub(super) derived: Derived,
    pub(super) spec: Spec,
    pub(super) experience: Experience,
    pub(super) steps: u64,
    success: Success,
    valuation: Valuation,
    /// Set once the run has stalled.
    headway: Option<Headway>,
    mix: Mix,
    learner: AnyLearner,
    rng: Generator,
    #[serde(skip)]
    scratch: Scratch,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum AnyLearner {
    Sac(Box<Sac>),
    Table(Box<Table>),
}

/// What no checkpoint needs: memory that is reused so that a step allocates nothing, and what lasts only an episode.
#[derive(Default)]
struct Scratch {
    /// The demonstrated states that this episode has yet to follow.
    guide: Range<u64>,
    detours: Option<Detours>,
    patience: Patience,
    observation: Vec<f32>,
    action: Vec<f32>,
    rescaled_action: Vec<f32>,
    rows: Vec<Row>,
    rewards: Vec<f32>,
    stretches: Vec<Stretch>,
    next_rows: Vec<Row>,
    next_observations: Matrix,
    batch: Batch,
}

impl AnyLearner {
    fn get(&mut self) -> &mut dyn Learner {
        match self {
            Self::Sac(sac) => &mut **sac,
            Self::Table(table) => &mut **table,
        }
    }
}

impl Trainee {
    pub(super) fn new(
        product: &mut ProductMdp,
        demonstrations: &Demonstrations,
        mut config: Config,
    ) -> Result<Self, TrainError> {
        config.validate()?;
        let spec = product.spec().clone();
        demonstrations.check_width(&spec)?;
        let (method, networks) = (config.method, config.networks.clone());
        let mut experience = Experience::new(product, demonstrations, config.replay.capacity, method)?;
        let episodes_vary = config.safety.caution.is_none() && product.episodes_vary(config.seed)?;
        let derived = Derived::new(&mut config, &spec, &experience, episodes_vary);
        if derived.learner == LearnerKind::Sac {
            experience.encoder = experience
                .encoder
                .with_waves(derived.waves, derived.input_scale)
                .with_overshoot(networks.overshoot);
        }

        let mut rng = Generator::seed_from_u64(config.seed);
        let engine = Engine { kind: config.engine, threads: config.threads };
        let mut build_with = |inputs, hidden: &[usize], outputs, layer_norm| {
            engine.build(Weights::random(
                Architecture { inputs, hidden: hidden.to_vec(), outputs, layer_norm },
                &mut rng,
            ))
        };
        let learner = match (derived.learner, &spec.actions) {
            (LearnerKind::Table, ActionSpace::Continuous(_)) => {
                return Err(TrainError::TableNeedsDiscreteActions);
            }
            (LearnerKind::Table, ActionSpace::Discrete(count)) => {
                AnyLearner::Table(Table::new(*count, config.table.clone()).into())
            }
            (LearnerKind::Sac, actions) => {
                let sac = Sac::new(experience.encoder.width(), actions, config.sac.clone(), |request| {
                    let hidden = if request.is_actor { &derived.actor } else { &derived.critic };
                    build_with(
                        request.inputs,
                        hidden,
                        request.outputs,
                        networks.layer_norm && !request.is_actor,
                    )
                });
                AnyLearner::Sac(sac?.into())
            }
        };

        let build = &mut |inputs, hidden: &[usize], outputs| build_with(inputs, hidden, outputs, false);
        let mix =
            Mix::new(method.recipe(&config.replay), &spec.actions, &experience, &derived.critic, build)?;
        // A cloned actor needs critics only to choose jumps, and those look one move ahead.
        let gamma = if method.cloning(derived.cloning) == Cloning::Only { 0.0 } else { derived.discount };
        let (settings, horizon) = ((&config.reward, &config.baselines), (gamma, spec.episode_steps));
        let reward = method.reward(settings, horizon, &experience, build)?;
        Ok(Self {
            valuation: Valuation { target: method.target(derived.carry, &config.baselines), reward, gamma },
            headway: None,
            mix,
            config,
            derived,
            spec,
            experience,
            steps: 0,
            success: Success::default(),
            learner,
            rng,
            scratch: Scratch::default(),
        })
    }

    pub(super) fn start_episode(&mut self, state: &[f32]) {
        self.experience.own.start_episode(state);
        let share = self.derived.guided * (1.0 - self.progress());
        let is_guided = self.steps >= self.derived.warm_up && self.rng.random::<f32>() < share;
        self.scratch.guide = if is_guided { self.mix.guide(&self.experience, &mut self.rng) } else { 0..0 };
        let share = self.config.detours * (1.0 - 4.0 * self.success.share());
        self.scratch.detours = (self.rng.random::<f32>() < share).then(Detours::default);
        self.scratch.patience = Patience::new(self.derived.patience, &mut self.rng);
    }

    /// Jumps if that pays, acts, stores the move, and files its segment if that ends.
    pub(super) fn act(&mut self, product: &mut ProductMdp) -> Result<Transition, TrainError> {
        let id = self.experience.own.ids().end - 1;
        product.jump(self.best_option(Row {
            demonstrated: false,
            id,
            automaton_state: product.automaton_state(),
        }))?;

        let Scratch { guide, detours, patience, observation, action, rescaled_action, .. } =
            &mut self.scratch;
        action.resize(self.spec.actions.width(), 0.0);
        if let Some(id) = guide.next() {
            self.mix.follow(product.state(), id, &self.experience, action);
        } else if let Some(held) =
            detours.as_mut().and_then(|detours| detours.next(&self.spec.actions, &mut self.rng))
        {
            action.copy_from_slice(held);
        } else if self.steps >= self.derived.warm_up {
            self.experience.encoder.encode(product.state(), product.automaton_state(), observation);
            self.learner.get().explore(observation, &mut self.rng, action);
        } else {
            self.spec.actions.sample(&mut self.rng, action);
        }
        rescaled_action.clone_from(action);
        self.experience.encoder.decode(&self.spec.actions, rescaled_action);

        let mut transition = product.step(rescaled_action)?;
        self.steps += 1;
        transition.is_last |= patience.runs_out(transition.edge) || self.steps >= self.derived.steps;
        let Transition { edge, terminated, .. } = transition;
        let made = Move { automaton_state: edge.from, action, next_label: product.label(), terminated };
        self.experience.own.push(made, product.state());
        self.valuation.reward.record(id, transition, &self.experience);
        self.success.record(transition);
        Ok(transition)
    }

    /// One step each of the discriminators, the inverse model, the critics and the actor.
    /// There is none during the warm-up.
    pub(super) fn learn(&mut self) -> Option<Diagnostics> {
        let update = self.steps.checked_sub(self.derived.warm_up)?;
        if update == 0 && self.derived.learner == LearnerKind::Sac {
            self.experience.standardise(self.derived.input_scale);
        }
        let is_due = update == self.config.reward.stalled_after.saturating_sub(self.derived.warm_up);
        if is_due && self.success.has_stalled() && self.headway_weight() > 0.0 {
            self.headway = Some(Headway::new(&self.experience));
        }
        let (pace, size, experience) = (self.pace(), self.config.batch, &self.experience);
        let standing = (self.success.share(), self.wariness());
        let Derived { reward_weight, reward_fades, cloning, .. } = self.derived;
        let weight = self.config.method.reward_weight(reward_weight, reward_fades, self.success.share());
        if weight > 0.0 && update.is_multiple_of(self.config.reward.every) {
            self.valuation.reward.learn(experience, size, pace.learning_rate, &mut self.rng);
        }
        self.mix.learn(update, experience, size, pace, &mut self.rng);

        let Scratch { rows, rewards, batch, .. } = &mut self.scratch;
        batch.actions.resize(self.spec.actions.width(), size);
        let targets = (&self.valuation.reward, self.derived.backup_steps);
        self.mix.draw(experience, targets, standing, &mut self.rng, rows, &mut batch.actions);
        batch.demonstrated = rows.partition_point(|row| row.demonstrated);
        batch.cloning = self.config.method.cloning(cloning);
        experience.observe(rows, &mut batch.observations);
        rewards.clear();
        rewards.resize(size, 0.0);
        if weight > 0.0 {
            self.valuation.reward.evaluate(rows, &batch.observations, experience, rewards);
            rewards.iter_mut().for_each(|reward| *reward *= weight);
        }
        self.set_targets();
        Some(self.learner.get().update(&self.scratch.batch, pace, &mut self.rng))
    }

    /// What the learner would now do at its best.
    pub(super) fn rule(&self) -> Rule {
        match &self.learner {
            AnyLearner::Sac(sac) => {
                let critic = self.experience.ldba.has_jumps().then(|| sac.critics()[0].weights());
                Rule::Networks { actor: sac.averaged_actor(), critic }
            }
            AnyLearner::Table(table) => {
                let rows = table.greedy().into_iter();
                Rule::Table(
                    rows.map(|(observation, action, value)| TableRow { observation, action, value })
                        .collect(),
                )
            }
        }
    }

    pub(super) fn policy(&self, rule: Rule) -> Policy {
        let Experience { ldba, encoder, .. } = &self.experience;
        Policy { spec: self.spec.clone(), ldba: ldba.clone(), encoder: encoder.clone(), rule }
    }

    fn progress(&self) -> f32 {
        (self.steps as f64 / self.derived.steps as f64) as f32
    }

    fn headway_weight(&self) -> f32 {
        self.config.method.headway_weight(self.derived.headway, self.success.share())
    }

    /// How far caution has risen, from 0 to 1.
    fn wariness(&self) -> f32 {
        let risen = (self.progress() - self.derived.cautious_after) / CAUTION_RISE;
        if self.derived.caution > 0.0 { risen.clamp(0.0, 1.0) } else { 0.0 }
    }

    fn pace(&self) -> Pace {
        let progress = self.progress();
        let rate = Ramp { from: 1.0, to: self.config.networks.final_rate }.at(progress);

        let caution = self.derived.caution * self.wariness() * self.success.share().powi(2);
        Pace { progress, learning_rate: rate * self.derived.learning_rate, caution }
    }

    /// The automaton state to move from: that of `row`, or the target of one of its jumps.
    fn best_option(&mut self, row: Row) -> usize {
        let ldba = &self.experience.ldba;
        if ldba.jumps(row.automaton_state).is_empty() || self.steps < self.derived.warm_up {
            return row.automaton_state;
        }
        let Scratch { next_rows, next_observations, .. } = &mut self.scratch;
        next_rows.clear();
        next_rows
            .extend(options(ldba, row.automaton_state).map(|automaton_state| Row { automaton_state, ..row }));
        self.experience.observe(next_rows, next_observations);
        let values = self.learner.get().values(next_observations, &mut self.rng);
        next_rows[argmax(values.iter().copied())].automaton_state
    }

    /// Gives each drawn row its target, through the best of the options at its end.
    fn set_targets(&mut self) {
        let (backup_steps, headway_weight) = (self.derived.backup_steps, self.headway_weight());
        let Scratch { rows, rewards, stretches, next_rows, next_observations, batch, .. } = &mut self.scratch;
        let (experience, ldba) = (&self.experience, &self.experience.ldba);
        stretches.clear();
        stretches.extend(rows.iter().map(|&row| self.valuation.stretch(experience, row, backup_steps)));
        if let Some(headway) = &self.headway {
            for (Stretch { backup, end }, &start) in stretches.iter_mut().zip(rows.iter()) {
                backup.paid += headway_weight * headway.between(start, *end, experience);
            }
        }
        next_rows.clear();
        for &Stretch { end, .. } in stretches.iter() {
            next_rows.extend(
                options(ldba, end.automaton_state).map(|automaton_state| Row { automaton_state, ..end }),
            );
        }
        experience.observe(next_rows, next_observations);
        let mut values = self.learner.get().values(next_observations, &mut self.rng);

        // Bounded critics see the method's range of values as [0, 1].
        let is_bounded = self.config.sac.bounded_values && self.derived.learner == LearnerKind::Sac;
        let (low, high) = if is_bounded { self.valuation.range() } else { (0.0, 1.0) };
        batch.targets.clear();
        for (stretch, &reward) in stretches.iter().zip(rewards.iter()) {
            let choices;
            (choices, values) = values.split_at(1 + ldba.jumps(stretch.end.automaton_state).len());
            let next = choices.iter().copied().fold(f32::MIN, f32::max);
            batch
                .targets
                .push((stretch.backup.value(reward, low + (high - low) * next) - low) / (high - low));
        }
    }
}
