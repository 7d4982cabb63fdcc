use serde::{Deserialize, Serialize};

use crate::product::{Arrival, Transition};

/// How much the newest episode counts in a running share.
const NEWEST_SHARE: f32 = 0.05;

/// A run in which a smaller share of episodes visit has stalled.
const STALLED_BELOW: f32 = 0.1;

/// The running share of training episodes that visit an accepting state and never violate.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Success {
    share: f32,
    is_succeeding: bool,
    /// The share that visit at all. A checkpoint of version 1 has no need of it.
    #[serde(default)]
    visiting: f32,
    #[serde(default)]
    has_visited: bool,
}

impl Success {
    pub(super) fn share(&self) -> f32 {
        self.share
    }

    /// An agent that visits and then crashes knows the way already, and only lacks care.
    pub(super) fn has_stalled(&self) -> bool {
        self.visiting < STALLED_BELOW
    }

    pub(super) fn record(&mut self, Transition { edge, is_last, .. }: Transition) {
        if edge.arrival != Arrival::Ordinary {
            self.is_succeeding = edge.arrival != Arrival::Violated;
            self.has_visited |= self.is_succeeding;
        }
        if is_last {
            for (share, holds) in
                [(&mut self.share, &mut self.is_succeeding), (&mut self.visiting, &mut self.has_visited)]
            {
                *share += NEWEST_SHARE * (f32::from(std::mem::take(holds)) - *share);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::product::Edge;

    /// The record of three episodes that each go this way.
    fn after(arrivals: [Arrival; 2]) -> Success {
        let mut success = Success::default();
        for (arrival, is_last) in arrivals.into_iter().zip([false, true]).cycle().take(6) {
            let edge = Edge { from: 0, to: 0, from_accepting: false, arrival };
            success.record(Transition { edge, terminated: false, is_last });
        }
        success
    }

    #[test]
    fn a_run_that_visits_and_then_crashes_fails_but_has_not_stalled() {
        let crashing = after([Arrival::Visit, Arrival::Violated]);
        assert_eq!((crashing.share(), crashing.has_stalled()), (0.0, false));
        assert!(after([Arrival::Ordinary, Arrival::Violated]).has_stalled());
    }
}
