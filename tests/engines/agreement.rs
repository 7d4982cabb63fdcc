//! Outputs against the definition, gradients against finite differences, and updates against Adam's equations.

use tiloil::nn::{Engine, FusedNetwork, Inference, InstructionSet, Matrix, Network, NetworkState, Weights};

use crate::support::*;

#[test]
fn outputs_match_the_definition() {
    for (weights, batch) in cases() {
        let (shape, parameters) = (weights.architecture(), widen(weights.values()));
        let input = normal(shape.inputs, batch, 1);
        let mut inference = Inference::new(&weights);
        for (name, mut network) in networks(&weights) {
            let outputs = [network.forward(&input).clone(), network.forward_target(&input).clone()];
            for index in 0..batch {
                let input = sample(&input, index);
                let expected = exact_forward(shape, &parameters, &widen(input.clone()));
                assert_close(sample(&outputs[0], index), &expected, 1e-5, &name);
                assert_close(sample(&outputs[1], index), &expected, 1e-5, &name);
                assert_close(network.forward_one(&input).to_vec(), &expected, 1e-5, &name);
                assert_close(inference.forward(&input).to_vec(), &expected, 1e-5, &name);
            }
        }
    }
}

/// The slope of `loss` along coordinate `index` of `point`.
fn slope(point: &[f64], index: usize, loss: impl Fn(&[f64]) -> f64) -> f64 {
    let at = |offset: f64| {
        let mut moved = point.to_vec();
        moved[index] += offset;
        loss(&moved)
    };
    (at(1e-8) - at(-1e-8)) / 2e-8
}

/// The loss of one sample, chosen so that its outputs have the given gradient.
fn loss(weights: &Weights, parameters: &[f64], input: &[f64], gradient: &Matrix, index: usize) -> f64 {
    let output = exact_forward(weights.architecture(), parameters, input);
    output.iter().zip(widen(sample(gradient, index))).map(|(output, gradient)| output * gradient).sum()
}

/// Some samples have no gradient, as when the other critic has the lower value.
fn output_gradient(outputs: usize, batch: usize) -> Matrix {
    let mut gradient = normal(outputs, batch, 2);
    gradient.rows_mut().for_each(|row| row.iter_mut().skip(1).step_by(3).for_each(|slope| *slope = 0.0));
    gradient
}

#[test]
fn weight_gradients_match_finite_differences() {
    for (weights, batch) in cases() {
        let (shape, parameters) = (weights.architecture(), widen(weights.values()));
        let (input, gradient) = (normal(shape.inputs, batch, 1), output_gradient(shape.outputs, batch));
        let total = |parameters: &[f64]| {
            (0..batch).map(|b| loss(&weights, parameters, &widen(sample(&input, b)), &gradient, b)).sum()
        };
        let probes: Vec<_> = (0..parameters.len()).rev().step_by(parameters.len() / 97 + 1).collect();
        let expected: Vec<_> = probes.iter().map(|&index| slope(&parameters, index, total)).collect();
        for (name, mut network) in networks(&weights) {
            network.forward(&input);
            network.backward(&input, &gradient);
            let found: Vec<_> = network.gradient().values().collect();
            assert_close(probes.iter().map(|&index| found[index]), &expected, 1e-4, &name);
        }
    }
}

#[test]
fn input_gradients_match_finite_differences() {
    for (weights, batch) in cases() {
        let (shape, parameters) = (weights.architecture(), widen(weights.values()));
        let (input, gradient) = (normal(shape.inputs, batch, 1), output_gradient(shape.outputs, batch));
        let features = shape.inputs / 3..shape.inputs - shape.inputs / 5;
        for (name, mut network) in networks(&weights) {
            network.forward(&input);
            let found = network.input_gradient(&gradient, features.clone());
            for index in [0, batch / 2, batch - 1] {
                let point = widen(sample(&input, index));
                let loss = |input: &[f64]| loss(&weights, &parameters, input, &gradient, index);
                let expected: Vec<_> = features.clone().map(|feature| slope(&point, feature, loss)).collect();
                assert_close(sample(found, index), &expected, 1e-4, &name);
            }
        }
    }
}

#[test]
fn steps_follow_the_equations_of_adam_and_the_soft_update() {
    for (weights, batch) in cases() {
        let shape = weights.architecture();
        for (name, mut network) in networks(&weights) {
            let (mut online, mut target) = (widen(weights.values()), widen(weights.values()));
            let (mut first, mut second) = (vec![0.0; online.len()], vec![0.0; online.len()]);
            for (step, target_rate) in [(1, 0.25), (2, 0.0), (3, 1.0), (4, 0.5)] {
                let input = normal(shape.inputs, batch, step as u64);
                network.forward(&input);
                network.backward(&input, &normal(shape.outputs, batch, 9));
                for (index, gradient) in widen(network.gradient().values()).into_iter().enumerate() {
                    first[index] = 0.9 * first[index] + 0.1 * gradient;
                    second[index] = 0.999 * second[index] + 0.001 * gradient * gradient;
                    let deviation = (second[index] / (1.0 - 0.999f64.powi(step))).sqrt();
                    online[index] -= 0.01 * first[index] / (1.0 - 0.9f64.powi(step)) / (deviation + 1e-8);
                    target[index] += target_rate * (online[index] - target[index]);
                }
                network.step(0.01, target_rate as f32);
                let state = network.state();
                assert_close(state.weights.values(), &online, 1e-6, &name);
                assert_close(state.target.values(), &target, 1e-6, &name);
                assert_close(state.first_moment.values(), &first, 1e-6, &name);
                assert_close(state.second_moment.values(), &second, 1e-4, &name);
            }
        }
    }
}

#[test]
fn a_one_hot_input_has_the_gradient_of_its_own_weights() {
    let weights = Weights::random(architecture(100, &[64], 2, false), &mut rng(0));
    let (mut one_hot, gradient) = (Matrix::zeros(100, 70), normal(2, 70, 2));
    (0..70).for_each(|index| one_hot.set(index * 7 % 100, index, 1.0));
    let parameters = widen(weights.values());
    let total = |parameters: &[f64]| {
        (0..70).map(|b| loss(&weights, parameters, &widen(sample(&one_hot, b)), &gradient, b)).sum()
    };
    let expected: Vec<_> =
        (0..parameters.len()).step_by(61).map(|index| slope(&parameters, index, total)).collect();
    for (name, mut network) in networks(&weights) {
        // What was zero in an earlier batch must not be skipped in a later one, nor the other way round.
        for input in [&one_hot, &normal(100, 70, 1), &one_hot] {
            let last = sample(network.forward(input), 69);
            assert_close(
                last,
                &exact_forward(weights.architecture(), &parameters, &widen(sample(input, 69))),
                1e-5,
                &name,
            );
        }
        network.backward(&one_hot, &gradient);
        assert_close(network.gradient().values().step_by(61), &expected, 1e-4, &name);
    }
}

#[test]
fn the_width_of_the_vectors_changes_no_result() {
    for (weights, batch) in cases() {
        let inputs = weights.architecture().inputs;
        // The portable set comes last. It rounds a product before adding it.
        let mut sets: Vec<_> = InstructionSet::available().collect();
        sets.pop();
        let results = sets.into_iter().map(|instructions| {
            let state = NetworkState::new(Engine::default(), weights.clone());
            let mut network = FusedNetwork::new(&state, instructions).unwrap();
            (0..3).for_each(|seed| train(&mut network, inputs, batch, seed));
            let gradient = output_gradient(weights.architecture().outputs, batch);
            let slope = network.input_gradient(&gradient, 0..inputs).clone();
            (network.state(), slope, network.forward_one(normal(inputs, 1, 3).as_slice()).to_vec())
        });
        assert!(results.collect::<Vec<_>>().is_sorted_by(PartialEq::eq), "{:?}", weights.architecture());
    }
}
