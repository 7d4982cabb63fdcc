use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Method;
use crate::demos::Demonstrations;
use crate::env::{Moment, SimulationError};
use crate::ldba::{Label, Ldba};
use crate::nn::Matrix;
use crate::policy::Encoder;
use crate::product::{Arrival, Edge, ProductMdp};
use crate::replay::{Move, Replay};

/// All that there is to learn from, and the means to read it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Experience {
    pub(crate) ldba: Ldba,
    pub(crate) encoder: Encoder,
    pub(crate) own: Replay,
    /// Their moves have no action.
    pub(crate) demonstrations: Replay,
}

/// A stored state, paired with any automaton state: the environment does not depend on the automaton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) demonstrated: bool,
    pub(crate) id: u64,
    pub(crate) automaton_state: usize,
}

impl Experience {
    /// Labels the demonstrations and lifts them to the product, along their best run through jumps.
    pub(crate) fn new(
        product: &ProductMdp,
        demonstrations: &Demonstrations,
        capacity: usize,
        method: Method,
    ) -> Result<Self, SimulationError> {
        let (spec, ldba) = (product.spec(), product.ldba());
        let state_count = demonstrations.episodes().iter().map(|episode| episode.states().len()).sum();
        let mut lifted = Replay::new(spec.state_width, 0, state_count);
        for (episode, demonstration) in (0..).zip(demonstrations.episodes()) {
            let label = |(step, state)| {
                product.simulator().label_of(state, Moment { purpose: "demonstration", episode, step })
            };
            let labels = demonstration.states().enumerate().map(label).collect::<Result<Vec<_>, _>>()?;
            let run = ldba.run(&labels);
            let (states, run): (Vec<_>, _) = (demonstration.states().collect(), run.states());
            for stretch in without_long_rests(ldba, run, method.longest_rest()) {
                lifted.start_episode(states[stretch.start]);
                for step in stretch {
                    let (next, next_label) = (run[step + 1], labels[step + 1]);
                    // What follows a violation still shows how to move, so it is replayed from the start.
                    let leads_on = |&from: &usize| !ldba.is_sink(from) && ldba.next(from, next_label) == next;
                    let automaton_state = options(ldba, run[step]).find(leads_on).unwrap_or(0);
                    let made = Move { automaton_state, action: &[], next_label, terminated: false };
                    lifted.push(made, states[step + 1]);
                }
            }
        }
        Ok(Self {
            encoder: Encoder::new(spec.state_width, ldba, method.shares_codes()),
            ldba: ldba.clone(),
            own: Replay::new(spec.state_width, spec.actions.width(), capacity),
            demonstrations: lifted,
        })
    }

    /// The mean number of non-accepting steps in a complete demonstrated segment, if there is one.
    pub(crate) fn demonstrated_segment_length(&self) -> Option<f32> {
        let (mut total, mut segments, mut length) = (0_u64, 0_u64, 0);
        for id in self.demonstrations.ids() {
            let edge = self.demonstrations.move_from(id).map(|made| self.edge(made.automaton_state, made));
            match edge.map(|edge| edge.arrival) {
                Some(Arrival::Ordinary) => length += 1,
                None | Some(Arrival::Violated) => length = 0,
                Some(_) => (total, segments, length) = (total + length, segments + u64::from(length > 0), 0),
            }
        }
        (segments > 0).then(|| total as f32 / segments as f32)
    }

    /// Fits the encoder to the demonstrations and to the agent's states so far, which count alike.
    pub(crate) fn standardise(&mut self, deviation: f32) {
        let groups =
            [&self.own, &self.demonstrations].map(|replay| replay.ids().map(|id| replay.state(id)).collect());
        self.encoder.standardise(&groups, deviation);
    }

    /// The mean square of each element's change in a move, or 0 if that is only rounding. The agent's
    /// moves and the demonstrated ones count alike.
    pub(super) fn mean_square_changes(&self) -> Vec<f64> {
        let of_element = |element: usize| {
            let [own, demonstrated] = [&self.own, &self.demonstrations].map(|replay| {
                let change = |id| f64::from(replay.state(id + 1)[element] - replay.state(id)[element]);
                let moves = replay.ids().filter(|&id| replay.move_from(id).is_some());
                moves.map(|id| change(id).powi(2)).sum::<f64>() / replay.moves().max(1) as f64
            });
            Some((own + demonstrated) / 2.0).filter(|&size| size > 1e-24).unwrap_or(0.0)
        };
        (0..self.encoder.centre.len()).map(of_element).collect()
    }

    #[inline]
    pub(crate) fn state(&self, row: Row) -> &[f32] {
        self.replay(row).state(row.id)
    }

    /// The states before and after the move of `row`.
    pub(crate) fn ends(&self, row: Row) -> (&[f32], &[f32]) {
        (self.state(row), self.replay(row).state(row.id + 1))
    }

    pub(crate) fn observe(&self, rows: &[Row], observations: &mut Matrix) {
        self.encoder.encode_all(rows.iter().map(|&row| (self.state(row), row.automaton_state)), observations);
    }

    /// What the automaton would do on each move of the episode from `start` on, if it stayed in `start`'s state.
    pub(super) fn edges(&self, start: Row) -> impl Iterator<Item = Edge> {
        let moves = (start.id..).map_while(move |id| self.replay(start).move_from(id));
        // Most moves end as the one before did, and need no new walk through the automaton.
        let mut last: Option<(Label, Edge)> = None;
        moves.map(move |made| {
            let known = last.filter(|&(label, _)| label == made.next_label && !made.terminated);
            let edge = known.map_or_else(|| self.edge(start.automaton_state, made), |(_, edge)| edge);
            last = Some((made.next_label, edge));
            edge
        })
    }

    #[inline]
    fn edge(&self, from: usize, made: Move<'_>) -> Edge {
        Edge::new(&self.ldba, from, made.next_label, made.terminated)
    }

    fn replay(&self, row: Row) -> &Replay {
        if row.demonstrated { &self.demonstrations } else { &self.own }
    }
}

/// The stretches of a run's moves that are left when each rest in accepting states is cut to `longest` moves.
fn without_long_rests(ldba: &Ldba, run: &[usize], longest: usize) -> Vec<Range<usize>> {
    let (mut stretches, mut current, mut rest) = (Vec::new(), 0..0, 0);
    for (step, &next) in run[1..].iter().enumerate() {
        rest = if ldba.is_accepting(next) { rest + 1 } else { 0 };
        if rest <= longest {
            if current.end < step {
                stretches.push(std::mem::replace(&mut current, step..step));
            }
            current.end += 1;
        }
    }
    stretches.push(current);
    stretches
}

/// The automaton states that the next move can start from: `state` itself, then its jumps' targets.
pub(crate) fn options(ldba: &Ldba, state: usize) -> impl Iterator<Item = usize> {
    std::iter::once(state).chain(ldba.jumps(state).iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_default_method_skips_most_of_a_long_rest() {
        let task = crate::tasks::find("flatworld-cycle").unwrap();
        let product = ProductMdp::new(task.simulator().unwrap(), "GF y").unwrap();
        let (outside, inside) = ([-1.0, -1.0], [-0.85, 0.15]);
        let states = [vec![outside], vec![inside; 100], vec![outside, inside]].concat();
        let demonstrations = Demonstrations::new([states]).unwrap();
        let kept = |method| Experience::new(&product, &demonstrations, 2, method).unwrap().demonstrations;
        assert_eq!([Method::Tiloil, Method::Printed].map(|method| kept(method).moves()), [64 + 2, 102]);
        assert_eq!(kept(Method::Tiloil).move_from(64), None);
    }
}
