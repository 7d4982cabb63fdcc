use serde::{Deserialize, Serialize};

use crate::env::ActionSpace;
#[cfg(feature = "train")]
use crate::ldba::Ldba;

/// Scaled states are clamped to this many deviations, so that one outlier cannot swamp a network.
#[cfg(feature = "train")]
const MAX_DEVIATIONS: f32 = 10.0;

/// Each frequency has two waves, a quarter of a period apart, as a sine and a cosine are.
pub(crate) const PHASES: [f32; 2] = [0.0, 0.25];

/// Translates between the environment's units and the learner's.
///
/// An observation is the scaled state, then triangle waves of each of its elements, then a one-hot
/// code of the automaton state. The waves let small networks draw sharp borders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Encoder {
    /// A state element `x` becomes `(x - centre) * gain`, clamped to `[-limit, limit]`.
    pub(crate) centre: Vec<f32>,
    pub(crate) gain: Vec<f32>,
    pub(crate) limit: f32,
    /// The waves' periods per unit of scaled state.
    pub(crate) frequencies: Vec<f32>,
    /// Continuous actions are multiplied by this, so that `tanh` reaches their bounds without saturating.
    pub(crate) action_gain: f32,
    /// The code of each automaton state.
    pub(crate) codes: Vec<usize>,
    pub(crate) code_count: usize,
}

#[cfg(feature = "train")]
impl Encoder {
    /// An encoder that leaves states and actions as they are.
    ///
    /// With `share_codes`, automaton states that have the same edges and jumps get one code,
    /// and so share their experience.
    pub fn new(state_width: usize, ldba: &Ldba, share_codes: bool) -> Self {
        let (mut codes, mut code_count) = (vec![0; ldba.state_count()], 0);
        // No move is ever made from the sink, so it needs no code of its own.
        for state in ldba.live_states() {
            let twin = if share_codes { ldba.representative(state) } else { state };
            codes[state] = if twin < state { codes[twin] } else { code_count };
            code_count += usize::from(twin == state);
        }
        Self {
            centre: vec![0.0; state_width],
            gain: vec![1.0; state_width],
            limit: f32::MAX,
            frequencies: Vec::new(),
            action_gain: 1.0,
            codes,
            code_count,
        }
    }

    /// Adds `octaves` of waves. The longest has a period of `deviation`.
    pub fn with_waves(self, octaves: usize, deviation: f32) -> Self {
        Self { frequencies: (0..octaves).map(|octave| (1 << octave) as f32 / deviation).collect(), ..self }
    }

    /// Stretches continuous actions beyond their bounds by this share, before they are clipped.
    pub fn with_overshoot(self, overshoot: f32) -> Self {
        Self { action_gain: 1.0 + overshoot, ..self }
    }

    /// Scales states to mean 0 and the given `deviation`. Each group of states counts alike,
    /// whatever its size.
    pub fn standardise(&mut self, groups: &[Vec<&[f32]>], deviation: f32) {
        let groups: Vec<_> = groups.iter().filter(|group| !group.is_empty()).collect();
        let average = |measure: &dyn Fn(&[f32]) -> f64| {
            let means = groups
                .iter()
                .map(|group| group.iter().map(|state| measure(state)).sum::<f64>() / group.len() as f64);
            means.sum::<f64>() / groups.len().max(1) as f64
        };
        for (element, (centre, gain)) in self.centre.iter_mut().zip(&mut self.gain).enumerate() {
            let mean = average(&|state| state[element].into());
            let spread = average(&|state| (f64::from(state[element]) - mean).powi(2)).sqrt();
            // An element that has only shown rounding noise so far must not have it magnified.
            let is_constant = spread <= 1e-6 * mean.abs() + 1e-12;
            *centre = mean as f32;
            *gain = (f64::from(deviation) / if is_constant { mean.abs().max(1.0) } else { spread }) as f32;
        }
        self.limit = MAX_DEVIATIONS * deviation;
    }
}

impl Encoder {
    /// How many numbers an observation has.
    pub fn width(&self) -> usize {
        self.code_start() + self.code_count
    }

    /// The place of the 1 in an automaton state's code.
    pub fn code(&self, automaton_state: usize) -> usize {
        self.codes[automaton_state]
    }

    /// The scaled state alone.
    pub fn scale(&self, state: &[f32]) -> impl Iterator<Item = f32> {
        state.iter().enumerate().map(|(element, &x)| self.scaling(element)(x))
    }

    /// Replaces the contents of `observation`.
    pub fn encode(&self, state: &[f32], automaton_state: usize, observation: &mut Vec<f32>) {
        observation.clear();
        observation.extend(self.scale(state));
        for wave in self.waves() {
            let start = observation.len();
            observation.extend_from_within(..state.len());
            observation[start..].iter_mut().for_each(|x| *x = wave(*x));
        }
        observation.resize(self.width(), 0.0);
        observation[self.code_start() + self.code(automaton_state)] = 1.0;
    }

    /// Turns the learner's action into the environment's.
    pub fn decode(&self, space: &ActionSpace, action: &mut [f32]) {
        if matches!(space, ActionSpace::Continuous(_)) {
            action.iter_mut().for_each(|element| *element *= self.action_gain);
        }
        space.rescale(action);
    }

    /// Replaces the contents of `observations` by a column per state and automaton state.
    #[cfg(feature = "train")]
    pub fn encode_all<'a>(
        &self,
        pairs: impl ExactSizeIterator<Item = (&'a [f32], usize)>,
        observations: &mut crate::nn::Matrix,
    ) {
        observations.resize(self.width(), pairs.len());
        observations.fill(0.0);
        for (column, (state, automaton_state)) in pairs.enumerate() {
            state.iter().enumerate().for_each(|(row, &number)| observations.set(row, column, number));
            observations.set(self.code_start() + self.code(automaton_state), column, 1.0);
        }
        for element in 0..self.centre.len() {
            let mut rows = observations.rows_mut().skip(element).step_by(self.centre.len());
            let (scaled, scale) = (rows.next().unwrap_or_default(), self.scaling(element));
            scaled.iter_mut().for_each(|x| *x = scale(*x));
            for (wave, row) in self.waves().zip(rows) {
                row.iter_mut().zip(&*scaled).for_each(|(height, x)| *height = wave(*x));
            }
        }
    }

    fn scaling(&self, element: usize) -> impl Fn(f32) -> f32 {
        let (centre, gain, limit) = (self.centre[element], self.gain[element], self.limit);
        move |x| ((x - centre) * gain).max(-limit).min(limit)
    }

    fn code_start(&self) -> usize {
        self.centre.len() * (1 + PHASES.len() * self.frequencies.len())
    }

    fn waves(&self) -> impl Iterator<Item = impl Fn(f32) -> f32> {
        self.frequencies
            .iter()
            .flat_map(|&frequency| PHASES.map(|phase| move |x: f32| triangle(x * frequency + phase)))
    }
}

/// A wave of period 1, from -0.5 at whole numbers to 0.5 halfway between them.
fn triangle(x: f32) -> f32 {
    // Adding and removing this rounds to a whole number, and unlike `round` it vectorises on any processor.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    2.0 * (x - ((x + ROUNDER) - ROUNDER)).abs() - 0.5
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;

    #[test]
    fn groups_count_alike_and_twin_states_share_a_code() {
        let ldba = crate::ltl::translate("GF(y & XF(g & XF r)) & G!b", &["y", "g", "r", "b"]).unwrap();
        let mut encoder = Encoder::new(2, &ldba, true);
        encoder.standardise(&[vec![&[10.0, 7.0][..]; 9], vec![&[30.0, 7.0]], vec![]], 2.0);

        let mut observation = Vec::new();
        encoder.encode(&[30.0, 7.0], 3, &mut observation);
        assert_eq!(observation, [2.0, 0.0, 1.0, 0.0, 0.0]);
        encoder.encode(&[-1e9, 7.0], 2, &mut observation);
        assert_eq!(observation, [-20.0, 0.0, 0.0, 0.0, 1.0]);
        assert_eq!(Encoder::new(2, &ldba, false).width(), 6);
    }

    #[test]
    fn waves_follow_the_state_for_one_observation_and_for_a_batch() {
        let ldba = crate::ltl::translate("G a", &["a"]).unwrap();
        let encoder = Encoder::new(2, &ldba, true).with_waves(2, 2.0);
        let (state, mut one, mut batch) = ([0.5, -2.0], Vec::new(), crate::nn::Matrix::default());
        encoder.encode(&state, 0, &mut one);
        assert_eq!(one, [0.5, -2.0, 0.0, -0.5, 0.5, 0.0, 0.5, -0.5, 0.0, 0.0, 1.0]);
        encoder.encode_all([(&state[..], 0)].into_iter(), &mut batch);
        assert_eq!(batch.rows().map(|row| row[0]).collect::<Vec<_>>(), one);
    }
}
