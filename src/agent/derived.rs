use serde::{Deserialize, Serialize};

use super::{Config, LearnerKind};
use crate::env::{ActionSpace, Spec};
use crate::ldba::Ldba;
use crate::learner::Ramp;
use crate::method::Experience;

/// The defaults that depend on a task's size.
///
/// Experience covers a small task densely, so visits alone soon teach it and precision decides its
/// score. A large one needs the demonstrations for longer, and its steps are too dear to evaluate much.
struct Regime {
    units: usize,
    learning_rate: f32,
    input_scale: f32,
    /// How many horizons `1 / (1 - gamma)` make up a segment.
    horizons: f32,
    carry: f32,
    reward_weight: f32,
    reward_fades: bool,
    headway: f32,
    cloning: f32,
    guided: f32,
    entropy: Ramp,
    evaluations: u64,
    most_confirmation_episodes: u64,
}

const SMALL: Regime = Regime {
    units: 64,
    learning_rate: 3e-3,
    input_scale: 2.0,
    horizons: 8.0,
    carry: 0.85,
    reward_weight: 0.1,
    reward_fades: true,
    headway: 0.0,
    cloning: 0.0,
    guided: 0.5,
    entropy: Ramp { from: -1.5, to: -4.0 },
    evaluations: 50,
    most_confirmation_episodes: 1000,
};

const LARGE: Regime = Regime {
    units: 128,
    learning_rate: 1e-3,
    input_scale: 1.0,
    horizons: 4.0,
    carry: 0.5,
    reward_weight: 1.0,
    reward_fades: false,
    headway: 1.5,
    cloning: 1000.0,
    guided: 0.3,
    entropy: Ramp { from: -0.5, to: -2.5 },
    evaluations: 20,
    most_confirmation_episodes: 60,
};

/// The settings that depend on the task, as a run uses them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Derived {
    pub(super) steps: u64,
    pub(super) learner: LearnerKind,
    pub(super) warm_up: u64,
    pub(super) patience: usize,
    pub(super) discount: f32,
    pub(super) backup_steps: usize,
    pub(super) carry: f32,
    pub(super) reward_weight: f32,
    pub(super) reward_fades: bool,
    /// A checkpoint of version 1 has none.
    #[serde(default)]
    pub(super) headway: f32,
    pub(super) cloning: f32,
    pub(super) guided: f32,
    pub(super) caution: f32,
    pub(super) cautious_after: f32,
    pub(super) input_scale: f32,
    pub(super) waves: usize,
    pub(super) learning_rate: f32,
    pub(super) actor: Vec<usize>,
    pub(super) critic: Vec<usize>,
    pub(super) evaluations: u64,
    pub(super) confirmation_episodes: usize,
}

impl Derived {
    /// Fills in every setting of `config` that was left to be derived.
    pub(super) fn new(
        config: &mut Config,
        spec: &Spec,
        experience: &Experience,
        episodes_vary: bool,
    ) -> Self {
        let Config {
            steps,
            learner,
            warm_up,
            patience,
            target,
            safety,
            reward,
            replay,
            networks,
            sac,
            evaluation,
            ..
        } = config;
        let regime = if spec.state_width + spec.actions.width() > 16 { LARGE } else { SMALL };
        let segment = experience.demonstrated_segment_length().unwrap_or(spec.episode_steps as f32 / 3.0);
        let length = segment.clamp(32.0, 1e4);
        // An agent that is paid for each step of a rest must look past it, or it crashes on leaving.
        let horizons = if has_passing_rest(&experience.ldba) { LARGE.horizons } else { regime.horizons };
        let is_tabular = spec.finite_states && matches!(spec.actions, ActionSpace::Discrete(_));
        let steps = *steps.get_or_insert((400 * spec.episode_steps as u64).clamp(20_000, 500_000));
        let confirmation =
            (4 * steps / spec.episode_steps as u64).max(100).min(regime.most_confirmation_episodes);
        let actor = networks.actor.get_or_insert(vec![regime.units; 2]).clone();
        sac.first_entropy.get_or_insert(regime.entropy.from);
        sac.last_entropy.get_or_insert(regime.entropy.to);
        Self {
            steps,
            learner: *learner.get_or_insert(if is_tabular { LearnerKind::Table } else { LearnerKind::Sac }),
            warm_up: *warm_up.get_or_insert(steps.div_ceil(2).min(1000)),
            patience: *patience.get_or_insert((3.0 * segment).clamp(64.0, 1e9) as usize),
            discount: *target.discount.get_or_insert(1.0 - horizons / length),
            backup_steps: *target.backup_steps.get_or_insert(((length / 50.0).round() as usize).clamp(1, 8)),
            carry: *target.carry.get_or_insert(regime.carry),
            reward_weight: *reward.weight.get_or_insert(regime.reward_weight),
            reward_fades: *reward.fades.get_or_insert(regime.reward_fades),
            headway: *reward.headway.get_or_insert(regime.headway),
            cloning: *replay.cloning.get_or_insert(regime.cloning),
            guided: *replay.guided.get_or_insert(regime.guided),
            caution: *safety.caution.get_or_insert(if episodes_vary { 100.0 } else { 0.0 }),
            cautious_after: *safety.after.get_or_insert((1.0 - 20_000.0 / steps as f32).clamp(0.5, 0.75)),
            input_scale: *networks.input_scale.get_or_insert(regime.input_scale),
            waves: *networks.waves.get_or_insert(if spec.state_width <= 3 { 2 } else { 0 }),
            learning_rate: *networks.learning_rate.get_or_insert(regime.learning_rate),
            critic: networks.critic.get_or_insert(actor.clone()).clone(),
            actor,
            evaluations: *evaluation.times.get_or_insert(regime.evaluations),
            confirmation_episodes: *evaluation.confirmation_episodes.get_or_insert(confirmation as usize),
        }
    }
}

/// Whether an accepting state may both repeat and be left for a waiting one, as in `GF a`.
fn has_passing_rest(ldba: &Ldba) -> bool {
    let is_waiting = |state| ldba.is_waiting(state);
    (0..ldba.state_count()).filter(|&state| ldba.is_accepting(state)).any(|state| {
        ldba.successors(state).any(|next| next == state) && ldba.successors(state).any(is_waiting)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rest_passes_only_where_the_goal_may_be_left_and_sought_again() {
        let passes = |formula| has_passing_rest(&crate::ltl::translate(formula, &["a", "b"]).unwrap());
        assert_eq!(["GF a & G!b", "G(a -> F b)"].map(passes), [true; 2]);
        assert_eq!(["F a & G!b", "FG a", "GF(a & XF b)"].map(passes), [false; 3]);
    }
}
