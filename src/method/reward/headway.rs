//! Pay for moving the way that the demonstrations steadily move.
//!
//! A discriminator can tell a walking demonstrator from the agent by posture alone, and then says
//! nothing about where to go. A gait's swings cancel out over a stage, and its way forward does not.

use serde::{Deserialize, Serialize};

use crate::method::{Experience, Row};

/// For each input code, the axis of its stage, if demonstrations move along one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Headway(Vec<Option<Axis>>);

/// A state lies `|weights * state - end|` from the end of a stage.
#[derive(Serialize, Deserialize)]
struct Axis {
    weights: Vec<f64>,
    end: f64,
}

/// A demonstrated move within a stage or out of it.
struct Stride<'a> {
    from: &'a [f32],
    to: &'a [f32],
    is_last: bool,
}

impl Headway {
    /// The longest demonstrated ways through all `N` stages are together worth 1.
    pub(crate) fn new(experience: &Experience) -> Self {
        let Experience { ldba, encoder, demonstrations, .. } = experience;
        let mut stages: Vec<_> = (0..encoder.code_count).map(|_| (Vec::new(), 1)).collect();
        for id in demonstrations.ids() {
            let Some(made) = demonstrations.move_from(id) else { continue };
            let state = made.automaton_state;
            if ldba.is_waiting(state) {
                let is_last =
                    demonstrations.move_from(id + 1).is_none_or(|next| next.automaton_state != state);
                let (strides, total) = &mut stages[encoder.code(state)];
                strides.push(Stride {
                    from: demonstrations.state(id),
                    to: demonstrations.state(id + 1),
                    is_last,
                });
                *total = ldba.stage(state).total;
            }
        }
        let jitter = experience.mean_square_changes();
        Self(stages.iter().map(|(strides, total)| Axis::fit(strides, &jitter, 1.0 / *total as f64)).collect())
    }

    /// How much nearer `end` is than `start` to the end of `start`'s stage.
    pub(crate) fn between(&self, start: Row, end: Row, experience: &Experience) -> f32 {
        let axis = self.0[experience.encoder.code(start.automaton_state)].as_ref();
        axis.map_or(0.0, |axis| {
            (axis.distance(experience.state(start)) - axis.distance(experience.state(end))) as f32
        })
    }
}

impl Axis {
    /// Each element weighs its net change over its mean square change, so a steady drift outweighs any swing.
    fn fit(strides: &[Stride<'_>], mean_squares: &[f64], length: f64) -> Option<Self> {
        let weight = |(element, &mean_square): (usize, &f64)| {
            let changes = strides.iter().map(|stride| f64::from(stride.to[element] - stride.from[element]));
            if mean_square > 0.0 { changes.sum::<f64>() / mean_square } else { 0.0 }
        };
        let mut axis = Self { weights: mean_squares.iter().enumerate().map(weight).collect(), end: 0.0 };
        let ends = || strides.iter().filter(|stride| stride.is_last);
        axis.end = ends().map(|stride| axis.place(stride.to)).sum::<f64>() / ends().count() as f64;

        let scale = length / strides.iter().map(|stride| axis.distance(stride.from)).fold(0.0, f64::max);
        axis.weights.iter_mut().chain([&mut axis.end]).for_each(|number| *number *= scale);
        scale.is_finite().then_some(axis)
    }

    fn place(&self, state: &[f32]) -> f64 {
        self.weights.iter().zip(state).map(|(weight, &element)| weight * f64::from(element)).sum()
    }

    fn distance(&self, state: &[f32]) -> f64 {
        (self.place(state) - self.end).abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::worked::{assert_all_near, experience, walk};

    /// The headway of each of the agent's moves, in one of the cycle's automaton states.
    fn paid(demonstrated: &[f32], own: &[f32], automaton_state: usize) -> Vec<f32> {
        let experience =
            Experience { demonstrations: walk(&[demonstrated]), own: walk(&[own]), ..experience("") };
        let (headway, row) =
            (Headway::new(&experience), |id| Row { demonstrated: false, id, automaton_state });
        (1..own.len() as u64).map(|id| headway.between(row(id - 1), row(id), &experience)).collect()
    }

    #[test]
    fn a_whole_stage_of_three_pays_a_third_and_going_past_its_end_costs() {
        assert_all_near(
            paid(&[0.0, 1.0, 4.0], &[0.0, 1.0, 4.0, 6.0, 2.0], 0),
            [1.0, 3.0, -2.0, 0.0].map(|way| way / 12.0),
        );
    }

    #[test]
    fn a_stage_that_no_demonstration_moves_through_pays_nothing() {
        assert_eq!(paid(&[0.0, 1.0], &[0.0, 1.0], 1), [0.0]);
        assert_eq!(paid(&[0.0, 1.0, 0.0], &[0.0, 1.0], 0), [0.0]);
        assert_eq!(paid(&[2.0, 2.0], &[2.0, 2.0], 0), [0.0]);
    }

    #[test]
    fn a_slow_drift_outweighs_a_wide_swing() {
        // The first element gains 0.1 a step, and the second flips between 0 and 10.
        let states: Vec<_> =
            (0..=9_u8).map(|step| [0.1 * f32::from(step), f32::from(10 * (step % 2))]).collect();
        let strides: Vec<_> = (0..9)
            .map(|step| Stride { from: &states[step], to: &states[step + 1], is_last: step == 8 })
            .collect();
        // The weights start as 0.9 / 0.01 and 10 / 100, under which the way is 81 + 1 long.
        let axis = Axis::fit(&strides, &[0.01, 100.0], 1.0).unwrap();
        assert_all_near(axis.weights.iter().map(|&weight| weight as f32), [90.0 / 82.0, 0.1 / 82.0]);
    }
}
