//! The task of the worked examples: lap `y`, `g` and `r` through the states 0 to 3, and avoid `b`.

use rand::SeedableRng;

use super::Experience;
use crate::ldba::{Label, Ldba};
use crate::learner::Generator;
use crate::nn::{Architecture, Engine, Network, NetworkError, Weights};
use crate::policy::Encoder;
use crate::product::Edge;
use crate::replay::{Move, Replay};

/// Labels that give the states `0 0 1 1 2 3 0 1 2 3 0 1` and then the sink.
pub(super) const RUN_A: &str = "-y-gr-ygr-yb";

pub(super) fn cycle() -> Ldba {
    crate::ltl::translate("GF(y & XF(g & XF r)) & G!b", &["y", "g", "r", "b"]).unwrap()
}

fn label(letter: char) -> Label {
    "ygrb".chars().map(|name| name == letter).collect()
}

pub(super) fn edge((from, letter): (usize, char)) -> Edge {
    Edge::new(&cycle(), from, label(letter), false)
}

/// One episode of the agent's with these labels, and no demonstration.
pub(super) fn experience(word: &str) -> Experience {
    let (ldba, mut own, mut automaton_state) = (cycle(), Replay::new(1, 1, 100), 0);
    own.start_episode(&[0.0]);
    for next_label in word.chars().map(label) {
        own.push(Move { automaton_state, action: &[0.0], next_label, terminated: false }, &[0.0]);
        automaton_state = ldba.next(automaton_state, next_label);
    }
    Experience { encoder: Encoder::new(1, &ldba, false), ldba, own, demonstrations: Replay::new(1, 0, 0) }
}

/// Episodes along a line with no zones.
pub(super) fn walk(episodes: &[&[f32]]) -> Replay {
    let mut replay = Replay::new(1, 1, 100);
    let made = Move { automaton_state: 0, action: &[0.0], next_label: label('-'), terminated: false };
    for episode in episodes {
        replay.start_episode(&episode[..1]);
        episode[1..].iter().for_each(|&place| replay.push(made, &[place]));
    }
    replay
}

pub(super) fn network(
    inputs: usize,
    hidden: &[usize],
    outputs: usize,
) -> Result<Box<dyn Network>, NetworkError> {
    let architecture = Architecture { inputs, hidden: hidden.to_vec(), outputs, layer_norm: false };
    Engine::default().build(Weights::random(architecture, &mut Generator::seed_from_u64(0)))
}

#[track_caller]
pub(super) fn assert_all_near<const N: usize>(found: impl IntoIterator<Item = f32>, expected: [f32; N]) {
    let found: Vec<_> = found.into_iter().collect();
    let is_near = |(found, expected): (&f32, f32)| (found - expected).abs() <= 1e-5 * expected.abs().max(1.0);
    assert!(found.len() == N && found.iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}
