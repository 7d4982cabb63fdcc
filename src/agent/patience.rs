use rand::RngExt;

use crate::learner::Generator;
use crate::product::Edge;

/// The share of episodes that are never cut, in case the task takes longer than it was demonstrated to.
const PATIENT_SHARE: f32 = 0.1;

/// Ends a training episode that has stalled.
///
/// Once the cube is off the table, the rest of a long episode teaches less than a fresh attempt.
#[derive(Default)]
pub(super) struct Patience {
    limit: Option<usize>,
    waited: usize,
}

impl Patience {
    pub(super) fn new(limit: usize, rng: &mut Generator) -> Self {
        Self { limit: (rng.random::<f32>() >= PATIENT_SHARE).then_some(limit), waited: 0 }
    }

    pub(super) fn runs_out(&mut self, edge: Edge) -> bool {
        let has_moved_on = edge.to != edge.from || edge.arrival.is_accepting();
        self.waited = if has_moved_on { 0 } else { self.waited + 1 };
        self.limit.is_some_and(|limit| self.waited >= limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::product::Arrival::{Ordinary, Stay};

    #[test]
    fn a_new_stage_or_a_visit_starts_the_count_again() {
        let mut patience = Patience { limit: Some(2), waited: 0 };
        let steps = [(0, Ordinary), (1, Ordinary), (0, Ordinary), (0, Stay), (0, Ordinary), (0, Ordinary)];
        let ends = steps
            .map(|(to, arrival)| patience.runs_out(Edge { from: 0, to, from_accepting: false, arrival }));
        assert_eq!(ends, [false, false, false, false, false, true]);
    }
}
