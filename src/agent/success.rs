use serde::{Deserialize, Serialize};

use crate::product::{Arrival, Transition};

/// How much the newest episode counts in the running share.
const NEWEST_SHARE: f32 = 0.05;

/// The running share of training episodes that visit an accepting state and never violate.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Success {
    share: f32,
    is_succeeding: bool,
}

impl Success {
    pub(super) fn share(&self) -> f32 {
        self.share
    }

    pub(super) fn record(&mut self, Transition { edge, is_last, .. }: Transition) {
        if edge.arrival != Arrival::Ordinary {
            self.is_succeeding = edge.arrival != Arrival::Violated;
        }
        if is_last {
            self.share += NEWEST_SHARE * (f32::from(std::mem::take(&mut self.is_succeeding)) - self.share);
        }
    }
}
