//! Networks to test, and a slow one in `f64` to test them against.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use tiloil::nn::math::fill_normal;
use tiloil::nn::{
    Architecture, Engine, EngineKind, FusedNetwork, InstructionSet, Matrix, Network, NetworkState, Weights,
};

pub const BURN: Engine = Engine { kind: EngineKind::Burn, threads: 1 };

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn architecture(inputs: usize, hidden: &[usize], outputs: usize, layer_norm: bool) -> Architecture {
    Architecture { inputs, hidden: hidden.to_vec(), outputs, layer_norm }
}

pub fn normal(features: usize, batch: usize, seed: u64) -> Matrix {
    let mut matrix = Matrix::zeros(features, batch);
    fill_normal(&mut rng(seed), matrix.as_mut_slice());
    matrix
}

pub fn sample(matrix: &Matrix, sample: usize) -> Vec<f32> {
    matrix.rows().map(|row| row[sample]).collect()
}

/// Weights and batch sizes on both sides of every tile, vector and block boundary.
pub fn cases() -> impl Iterator<Item = (Weights, usize)> {
    let shapes: [(usize, &[usize], usize, usize); 10] = [
        (1, &[], 1, 1),
        (70, &[], 3, 5),
        (3, &[64, 64], 2, 100),
        (5, &[7], 1, 17),
        (11, &[33, 65, 19], 9, 67),
        (64, &[130, 48], 67, 40),
        (2, &[128, 8], 4, 129),
        (2, &[131, 135, 70], 1, 69),
        (4, &[64, 64], 1, 100),
        (70, &[20, 50], 1, 3),
    ];
    shapes.into_iter().flat_map(|(inputs, hidden, outputs, batch)| {
        [false, true].map(|layer_norm| {
            (
                Weights::random(architecture(inputs, hidden, outputs, layer_norm), &mut rng(batch as u64)),
                batch,
            )
        })
    })
}

/// A named network on each engine and instruction set that can run here.
pub fn networks(weights: &Weights) -> Vec<(String, Box<dyn Network>)> {
    let state = NetworkState::new(Engine::default(), weights.clone());
    let name = |engine: &dyn std::fmt::Display| format!("{engine}, {:?}", weights.architecture());
    let mut networks: Vec<(String, Box<dyn Network>)> = Vec::new();
    for instructions in InstructionSet::available() {
        networks.push((name(&instructions), Box::new(FusedNetwork::new(&state, instructions).unwrap())));
    }
    if BURN.validate().is_ok() {
        networks.push((name(&"burn"), BURN.build(weights.clone()).unwrap()));
    }
    networks
}

/// One update towards outputs of zero, on a batch drawn from `seed`.
pub fn train(network: &mut dyn Network, inputs: usize, batch: usize, seed: u64) {
    let input = normal(inputs, batch, seed);
    let gradient = network.forward(&input).clone();
    network.backward(&input, &gradient);
    network.step(1e-3, 0.1);
}

/// The definition of the network, with `parameters` in the order of `Weights::values`.
pub fn exact_forward(architecture: &Architecture, mut parameters: &[f64], input: &[f64]) -> Vec<f64> {
    let mut values = input.to_vec();
    for (layer, (inputs, outputs)) in architecture.layer_shapes().enumerate() {
        let weight = parameters.split_off(..inputs * outputs).unwrap();
        let bias = parameters.split_off(..outputs).unwrap();
        values = (0..outputs)
            .map(|o| bias[o] + (0..inputs).map(|i| values[i] * weight[i * outputs + o]).sum::<f64>())
            .collect();
        if layer == architecture.hidden.len() {
            break;
        }
        if architecture.layer_norm {
            let mean = values.iter().sum::<f64>() / outputs as f64;
            let variance = values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / outputs as f64;
            values.iter_mut().for_each(|x| *x = (*x - mean) / (variance + 1e-5).sqrt());
        }
        values.iter_mut().for_each(|x| *x = x.max(0.0));
    }
    values
}

pub fn widen(values: impl IntoIterator<Item = f32>) -> Vec<f64> {
    values.into_iter().map(f64::from).collect()
}

/// Asserts agreement to within `tolerance` times the largest expected magnitude, or times 1 if that is more.
#[track_caller]
pub fn assert_close(found: impl IntoIterator<Item = f32>, expected: &[f64], tolerance: f64, what: &str) {
    let found = widen(found);
    assert_eq!(found.len(), expected.len(), "{what}");
    let scale = expected.iter().fold(1.0, |scale, x| x.abs().max(scale));
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance * scale,
            "{what}: [{index}] is {found}, not {expected}"
        );
    }
}
