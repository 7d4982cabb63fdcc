use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::config::Derived;
use super::{Config, LearnerKind, TrainError};
use crate::demos::Demonstrations;
use crate::env::{ActionSpace, Spec};
use crate::estimate::best;
use crate::learner::{Batch, Diagnostics, Estimate, Generator, Learner, Pace, Ramp};
use crate::method::{Experience, Method, Mix, Reward, Row, StageReward, Stretch, Target, options};
use crate::nn::{Architecture, Engine, Matrix, Weights};
use crate::policy::{Critic, Policy, Rule, TableRow};
use crate::product::{Arrival, ProductMdp, Transition};
use crate::replay::Move;
use crate::sac::Sac;
use crate::tabular::Table;

/// Everything that learns, and what it learns from. Evaluation never touches it.
#[derive(Serialize, Deserialize)]
pub(super) struct Trainee {
    pub(super) config: Config,
    pub(super) derived: Derived,
    pub(super) spec: Spec,
    pub(super) experience: Experience,
    pub(super) steps: u64,
    target: Target,
    reward: Reward,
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

/// Memory that is reused, so that a step allocates nothing.
#[derive(Default)]
struct Scratch {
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
        product: &ProductMdp,
        demonstrations: &Demonstrations,
        mut config: Config,
    ) -> Result<Self, TrainError> {
        config.validate()?;
        let spec = product.spec().clone();
        if let Some(found) = demonstrations.width().filter(|&width| width != spec.state_width) {
            return Err(TrainError::DemonstrationWidth { found, expected: spec.state_width });
        }
        // The pinned target tells accepting states from their twins, so these need codes of their own.
        let share_codes = config.method != Method::Printed;
        let experience = Experience::new(product, demonstrations, config.replay.capacity, share_codes)?;
        let derived = config.derive(&spec, experience.demonstrated_segment_length());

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
                let estimates_risk = config.safety.caution != Ramp { from: 0.0, to: 0.0 };
                let sac = Sac::new(
                    experience.encoder.width(),
                    actions,
                    config.sac.clone(),
                    estimates_risk,
                    |request| {
                        let hidden = if request.is_actor { &derived.actor } else { &derived.critic };
                        build_with(
                            request.inputs,
                            hidden,
                            request.outputs,
                            config.networks.layer_norm && !request.is_actor,
                        )
                    },
                );
                AnyLearner::Sac(sac?.into())
            }
        };

        let build = &mut |inputs, hidden: &[usize], outputs| build_with(inputs, hidden, outputs, false);
        let (target, form, mix) = match config.method {
            Method::Tiloil => {
                let mix = Mix::enriched(&config.replay, &spec, &experience, &derived.critic, build)?;
                (Target::Carry(config.target.carry), StageReward::Softened, mix)
            }
            Method::Printed => (Target::Pinned, StageReward::Printed, Mix::real()),
        };
        let reward = Reward::new(form, config.reward.clone(), &experience, build)?;
        Ok(Self {
            config,
            derived,
            spec,
            experience,
            steps: 0,
            target,
            reward,
            mix,
            learner,
            rng,
            scratch: Scratch::default(),
        })
    }

    /// Jumps if that pays, acts, stores the move, and files its segment if that ends.
    pub(super) fn act(&mut self, product: &mut ProductMdp) -> Result<Transition, TrainError> {
        let id = self.experience.own.ids().end - 1;
        product.jump(self.best_option(Row {
            demonstrated: false,
            id,
            automaton_state: product.automaton_state(),
        }))?;

        let Scratch { observation, action, rescaled_action, .. } = &mut self.scratch;
        action.resize(self.spec.actions.width(), 0.0);
        if self.steps >= self.derived.warm_up {
            self.experience.encoder.encode(product.state(), product.automaton_state(), observation);
            self.learner.get().explore(observation, &mut self.rng, action);
        } else if let ActionSpace::Discrete(count) = self.spec.actions {
            action[0] = self.rng.random_range(0..count) as f32;
        } else {
            action.fill_with(|| self.rng.random_range(-1.0..=1.0));
        }
        rescaled_action.clone_from(action);
        self.spec.actions.rescale(rescaled_action);

        let mut transition = product.step(rescaled_action)?;
        self.steps += 1;
        transition.is_last |= self.steps >= self.derived.steps;
        let Transition { edge, terminated, .. } = transition;
        let made = Move { automaton_state: edge.from, action, next_label: product.label(), terminated };
        self.experience.own.push(made, product.state());
        self.reward.record(id, transition, product.ldba());
        Ok(transition)
    }

    /// One step each of the discriminators, the inverse model, the critics and the actor.
    /// There is none during the warm-up.
    pub(super) fn learn(&mut self) -> Option<Diagnostics> {
        let update = self.steps.checked_sub(self.derived.warm_up)?;
        if update == 0 && self.derived.learner == LearnerKind::Sac {
            self.experience.standardise(self.config.networks.input_scale);
        }
        let (pace, size, experience) = (self.pace(), self.config.batch, &self.experience);
        self.reward.learn(update, experience, size, pace, &mut self.rng);
        self.mix.learn(update, experience, size, pace, &mut self.rng);

        let Scratch { rows, rewards, batch, .. } = &mut self.scratch;
        batch.actions.resize(self.spec.actions.width(), size);
        self.mix.draw(experience, pace.progress, &mut self.rng, rows, &mut batch.actions);
        experience.observe(rows, &mut batch.observations);
        self.reward.evaluate(rows, &batch.observations, experience, pace.progress, rewards);
        self.set_targets(pace.caution);
        Some(self.learner.get().update(&self.scratch.batch, pace, &mut self.rng))
    }

    /// What the learner would now do at its best.
    pub(super) fn rule(&self) -> Rule {
        let ldba = &self.experience.ldba;
        match &self.learner {
            AnyLearner::Sac(sac) => {
                let has_jumps = (0..ldba.state_count()).any(|state| !ldba.jumps(state).is_empty());
                let (bounded, caution) = (self.config.sac.bounded_values, self.pace().caution);
                let critic =
                    has_jumps.then(|| Critic { weights: sac.critics()[0].weights(), bounded, caution });
                Rule::Networks { actor: sac.actor().weights(), critic }
            }
            AnyLearner::Table(table) => {
                let rows = table.greedy().into_iter();
                Rule::Table(
                    rows.map(|(observation, action, merit)| TableRow { observation, action, merit })
                        .collect(),
                )
            }
        }
    }

    pub(super) fn policy(&self, rule: Rule) -> Policy {
        let Experience { ldba, encoder, .. } = &self.experience;
        Policy { spec: self.spec.clone(), ldba: ldba.clone(), encoder: encoder.clone(), rule }
    }

    fn pace(&self) -> Pace {
        let progress = (self.steps as f64 / self.derived.steps as f64) as f32;
        let rate = Ramp { from: 1.0, to: self.config.networks.final_rate }.at(progress);
        Pace {
            progress,
            learning_rate: rate * self.derived.learning_rate,
            caution: self.config.safety.caution.at(progress),
        }
    }

    /// The automaton state to move from: that of `row`, or the target of one of its jumps.
    fn best_option(&mut self, row: Row) -> usize {
        let (ldba, caution) = (&self.experience.ldba, self.pace().caution);
        if ldba.jumps(row.automaton_state).is_empty() || self.steps < self.derived.warm_up {
            return row.automaton_state;
        }
        let Scratch { next_rows, next_observations, .. } = &mut self.scratch;
        next_rows.clear();
        next_rows
            .extend(options(ldba, row.automaton_state).map(|automaton_state| Row { automaton_state, ..row }));
        self.experience.observe(next_rows, next_observations);
        let estimates = self.learner.get().estimate(next_observations, &mut self.rng);
        next_rows[best(estimates.iter().map(|estimate| estimate.merit(caution)))].automaton_state
    }

    /// Gives each drawn row its target, through the best of the options at its end.
    fn set_targets(&mut self, caution: f32) {
        let Derived { discount, backup_steps, risk_discount, .. } = self.derived;
        let Scratch { rows, rewards, stretches, next_rows, next_observations, batch, .. } = &mut self.scratch;
        let (experience, ldba) = (&self.experience, &self.experience.ldba);
        stretches.clear();
        stretches
            .extend(rows.iter().map(|&row| experience.stretch(row, backup_steps, self.target, discount)));
        next_rows.clear();
        for &Stretch { end, .. } in stretches.iter() {
            next_rows.extend(
                options(ldba, end.automaton_state).map(|automaton_state| Row { automaton_state, ..end }),
            );
        }
        experience.observe(next_rows, next_observations);
        let mut estimates = self.learner.get().estimate(next_observations, &mut self.rng);

        // Bounded critics see the method's range of values as [0, 1].
        let is_bounded = self.config.sac.bounded_values && self.derived.learner == LearnerKind::Sac;
        let (low, high) =
            if is_bounded { self.target.range(discount, self.reward.least()) } else { (0.0, 1.0) };
        batch.targets.clear();
        for (stretch, &reward) in stretches.iter().zip(rewards.iter()) {
            let choices;
            (choices, estimates) = estimates.split_at(1 + ldba.jumps(stretch.end.automaton_state).len());
            let next = match choices {
                [only] => *only,
                _ => choices[best(choices.iter().map(|choice| choice.merit(caution)))],
            };
            let risk = match stretch.arrival {
                Arrival::Violated => 1.0,
                Arrival::Satisfied => 0.0,
                _ => risk_discount * next.risk,
            };
            batch.targets.push(Estimate {
                value: (stretch.backup.value(reward, low + (high - low) * next.value) - low) / (high - low),
                risk: risk_discount.powi(stretch.steps - 1) * risk,
            });
        }
    }
}
