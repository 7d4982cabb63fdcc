use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ldba::Ldba;
use crate::method::BaselineConfig;
use crate::product::{Edge, Transition};

/// The steps between two solutions of the potential.
const REFRESH_STEPS: u64 = 2000;

/// Solving stops when no value changes by more than this share of itself, or after this many sweeps.
const TOLERANCE: f64 = 1e-9;
const MOST_SWEEPS: usize = 10_000;

/// DRL2's shaping: the value of each automaton state, under a belief about how the automaton moves.
#[derive(Serialize, Deserialize)]
pub(crate) struct Potential {
    /// For each state, the prior's and the real transitions to each successor that is not a sink.
    weights: Vec<BTreeMap<usize, f64>>,
    /// For each state, the same to all successors together.
    totals: Vec<f64>,
    values: Vec<f64>,
    gamma: f64,
    shaping: f32,
    steps: u64,
    /// Where the episode's last move led, so that a jump from there is counted too.
    previous: Option<usize>,
}

impl Potential {
    pub(crate) fn new(ldba: &Ldba, config: &BaselineConfig, gamma: f32) -> Self {
        let prior = f64::from(config.prior);
        let row = |state| {
            let next = ldba.successors(state).chain(ldba.jumps(state).iter().copied());
            let mut row: BTreeMap<_, _> = next.map(|next| (next, 0.0)).collect();
            // Without a way to fail, every state would be worth the same.
            let lacks_sink = !ldba.is_accepting(state) && !row.keys().any(|&next| ldba.is_sink(next));
            let share = prior / (row.len() + usize::from(lacks_sink)) as f64;
            row.retain(|&next, weight| {
                *weight = share;
                !ldba.is_sink(next)
            });
            row
        };
        let count = ldba.state_count();
        let mut potential = Self {
            weights: (0..count).map(row).collect(),
            totals: vec![prior; count],
            values: vec![0.0; count],
            gamma: gamma.into(),
            shaping: config.shaping,
            steps: 0,
            previous: None,
        };
        potential.solve(ldba);
        potential
    }

    pub(super) fn record(&mut self, Transition { edge, is_last, .. }: Transition, ldba: &Ldba) {
        if let Some(previous) = self.previous.filter(|&previous| previous != edge.from) {
            self.count(previous, edge.from);
        }
        self.count(edge.from, edge.to);
        self.previous = (!is_last).then_some(edge.to);
        self.steps += 1;
        if self.steps.is_multiple_of(REFRESH_STEPS) {
            self.solve(ldba);
        }
    }

    /// `eta (d Phi(b') - Phi(b))`, where `d` is the discount that the target applies to this step.
    pub(super) fn paid(&self, edge: Edge, discount: f32) -> f32 {
        self.shaping * (discount * self.values[edge.to] as f32 - self.values[edge.from] as f32)
    }

    /// Shaping lowers a value by `eta Phi`, as a lasting reward of this size would at most.
    pub(super) fn least(&self) -> f32 {
        -self.shaping
    }

    fn count(&mut self, from: usize, to: usize) {
        self.totals[from] += 1.0;
        self.weights[from].entry(to).and_modify(|weight| *weight += 1.0);
    }

    /// Solves `Phi(b) = acc(b) + G(b) sum K(b, c) Phi(c)` by Gauss-Seidel sweeps.
    fn solve(&mut self, ldba: &Ldba) {
        for _ in 0..MOST_SWEEPS {
            let mut is_settled = true;
            for (state, row) in self.weights.iter().enumerate().rev() {
                let (paid, discount) = if ldba.is_accepting(state) { (1.0, self.gamma) } else { (0.0, 1.0) };
                let chance = |weight: &f64| discount * weight / self.totals[state];
                let others = row.iter().filter(|(next, _)| **next != state);
                let onward: f64 = others.map(|(&next, weight)| chance(weight) * self.values[next]).sum();
                let value = (paid + onward) / (1.0 - row.get(&state).map_or(0.0, chance));
                is_settled &= (value - self.values[state]).abs() <= TOLERANCE * value;
                self.values[state] = value;
            }
            if is_settled {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::worked::{assert_all_near, cycle, edge};

    fn potential(prior: f32) -> Potential {
        Potential::new(&cycle(), &BaselineConfig { prior, shaping: 1.0, ..BaselineConfig::default() }, 0.9)
    }

    fn values(potential: &Potential, scale: f64) -> Vec<f32> {
        potential.values[..4].iter().map(|value| (scale * value) as f32).collect()
    }

    #[test]
    fn the_prior_alone_doubles_the_value_with_each_stage() {
        let potential = potential(1000.0);
        assert_all_near(values(&potential, 71.0), [10.0, 20.0, 40.0, 80.0]);

        let edges = [(0, '-'), (0, 'y'), (1, 'g'), (2, 'r'), (3, '-'), (2, 'b')].map(edge);
        let plain = edges.map(|edge| 71.0 * potential.paid(edge, 0.9));
        assert_all_near(plain, [-1.0, 8.0, 16.0, 32.0, -71.0, -40.0]);
        let eventual = edges.map(|edge| 71.0 * potential.paid(edge, if edge.to == 3 { 0.9 } else { 1.0 }));
        assert_all_near(eventual, [0.0, 10.0, 20.0, 32.0, -70.0, -40.0]);
    }

    #[test]
    fn real_transitions_move_the_belief() {
        let mut potential = potential(3.0);
        for letter in "-------yy".chars() {
            potential
                .record(Transition { edge: edge((0, letter)), terminated: false, is_last: true }, &cycle());
        }
        potential.solve(&cycle());
        assert_eq!((&potential.weights[0], potential.totals[0]), (&[(0, 8.0), (1, 3.0)].into(), 12.0));
        assert_all_near(values(&potential, 139.0), [30.0, 40.0, 80.0, 160.0]);
    }

    #[test]
    fn only_a_virtual_sink_tells_the_stages_of_a_safe_task_apart() {
        let safe = crate::ltl::translate("GF(y & XF(g & XF r))", &["y", "g", "r"]).unwrap();
        let mut potential = Potential::new(&safe, &BaselineConfig::default(), 0.9);
        assert!(potential.values.is_sorted_by(|lower, higher| 1.5 * lower < *higher));

        potential.totals = potential.weights.iter().map(|row| row.values().sum()).collect();
        potential.solve(&safe);
        assert_all_near(values(&potential, 1.0), [10.0; 4]);
    }
}
