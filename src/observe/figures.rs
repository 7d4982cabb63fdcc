//! The numbers that every log holds.

use crate::agent::CurvePoint;
use crate::plot::Chart;

/// One number per evaluation.
pub(super) struct Figure {
    /// Its section in TensorBoard.
    pub group: &'static str,
    pub name: &'static str,
    pub title: &'static str,
    pub value: fn(&CurvePoint) -> f32,
}

const VISITS: Figure = Figure {
    group: "evaluation",
    name: "visits",
    title: "Accepting visits per episode",
    value: |point| point.visits as f32,
};

pub(super) const FIGURES: [Figure; 7] = [
    VISITS,
    Figure {
        group: "evaluation",
        name: "violation_rate",
        title: "Share of episodes that violate",
        value: |point| point.violation_rate as f32,
    },
    Figure {
        group: "evaluation",
        name: "success_rate",
        title: "Share of episodes that succeed",
        value: |point| point.success_rate as f32,
    },
    Figure {
        group: "training",
        name: "stage",
        title: "Furthest stage reached in training",
        value: |point| point.stage as f32,
    },
    Figure {
        group: "training",
        name: "critic_error",
        title: "Squared error of the critics",
        value: |point| point.diagnostics.critic_error,
    },
    Figure {
        group: "training",
        name: "entropy",
        title: "Entropy of the policy, in nats",
        value: |point| point.diagnostics.entropy,
    },
    Figure {
        group: "training",
        name: "temperature",
        title: "Weight of entropy",
        value: |point| point.diagnostics.temperature,
    },
];

impl Figure {
    /// With no `label`, the chart has no legend.
    pub fn chart(&self, label: &str, curve: &[CurvePoint]) -> Chart {
        let points = curve.iter().map(|point| [point.step as f64, (self.value)(point).into()]);
        Chart::new("training steps", self.name).with_title(self.title).with_line(label, points)
    }
}

/// The policy's visits per episode against the training steps.
pub fn learning_curve(curve: &[CurvePoint]) -> Chart {
    VISITS.chart("policy", curve)
}
