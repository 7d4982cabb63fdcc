//! What the `Network` trait promises, whatever is called in between.

use tiloil::nn::{Engine, Inference, Layer, Matrix, Weights};

use crate::support::*;

fn weights(layer_norm: bool) -> Weights {
    Weights::random(architecture(5, &[70, 9], 3, layer_norm), &mut rng(0))
}

#[test]
fn a_network_that_can_be_worked_by_hand() {
    let layers = vec![
        Layer { weight: vec![1.0, -1.0, 2.0, -3.0], bias: vec![0.5, 1.0] },
        Layer { weight: vec![2.0, 7.0], bias: vec![-1.0] },
    ];
    let weights = Weights::from_layers(architecture(2, &[2], 1, false), layers).unwrap();
    let (mut input, mut one) = (Matrix::zeros(2, 1), Matrix::zeros(1, 1));
    input.as_mut_slice().copy_from_slice(&[1.0, 2.0]);
    one.fill(1.0);
    for (name, mut network) in networks(&weights) {
        // The hidden sums are 5.5 and -6, so only the first unit is active.
        assert_eq!(network.forward(&input).row(0), [10.0], "{name}");
        assert_eq!(network.input_gradient(&one, 0..2).as_slice(), [2.0, 4.0], "{name}");
        network.backward(&input, &one);
        let gradient: Vec<_> = network.gradient().values().collect();
        assert_eq!(gradient, [2.0, 0.0, 4.0, 0.0, 2.0, 0.0, 5.5, 0.0, 1.0], "{name}");
    }
}

#[test]
fn other_calls_do_not_disturb_the_last_forward_pass_or_the_gradient() {
    let (input, gradient) = (normal(5, 70, 1), normal(3, 70, 2));
    for (name, mut network) in networks(&weights(true)) {
        let output = network.forward(&input).clone();
        network.backward(&input, &gradient);
        let expected = network.gradient();

        network.forward(&input);
        network.forward_target(&normal(5, 131, 3));
        network.forward_one(&[1.0; 5]);
        network.input_gradient(&normal(3, 70, 4), 1..3);
        assert_eq!((network.output(), &network.gradient()), (&output, &expected), "{name}");
        network.backward(&input, &gradient);
        network.forward(&normal(5, 3, 5));
        assert_eq!(network.gradient(), expected, "{name}");
    }
}

#[test]
fn nothing_is_left_over_from_a_larger_batch() {
    let (input, gradient) = (normal(5, 67, 1), normal(3, 67, 2));
    for weights in [weights(false), weights(true)] {
        for ((name, mut used), (_, mut fresh)) in networks(&weights).into_iter().zip(networks(&weights)) {
            let mut poison = Matrix::zeros(5, 200);
            poison.fill(f32::NAN);
            let output = used.forward(&poison).clone();
            used.backward(&poison, &output);
            for network in [&mut used, &mut fresh] {
                network.forward(&input);
                network.backward(&input, &gradient);
                network.step(0.1, 0.1);
            }
            assert_eq!((used.output(), used.state()), (fresh.output(), fresh.state()), "{name}");
        }
    }
}

#[test]
fn no_shape_keeps_a_trace_of_a_batch_of_nan() {
    for (weights, batch) in cases() {
        let inputs = weights.architecture().inputs;
        for ((name, mut used), (_, mut fresh)) in networks(&weights).into_iter().zip(networks(&weights)) {
            for size in [130, 2] {
                let mut poison = Matrix::zeros(inputs, size);
                poison.fill(f32::NAN);
                let output = used.forward(&poison).clone();
                used.backward(&poison, &output);
            }
            train(&mut *used, inputs, batch, 0);
            train(&mut *fresh, inputs, batch, 0);
            assert!(used.state() == fresh.state(), "{name}");
        }
    }
}

#[test]
fn the_target_copy_leaves_no_trace_between_a_forward_and_a_backward_pass() {
    for (weights, batch) in cases() {
        let inputs = weights.architecture().inputs;
        let (input, mut poison) = (normal(inputs, batch, 1), Matrix::zeros(inputs, 130));
        poison.fill(f32::NAN);
        for (name, mut network) in networks(&weights) {
            let (output, target) = (network.forward(&input).clone(), network.forward_target(&input).clone());
            let mut gradients = Vec::new();
            for between in [&Matrix::zeros(inputs, 0), &poison, &Matrix::zeros(inputs, 2)] {
                network.forward(&input);
                network.forward_target(between);
                network.backward(&input, &output);
                gradients.push(network.gradient());
                assert_eq!(network.forward_target(&input), &target, "{name}");
            }
            assert!(gradients.is_sorted_by(PartialEq::eq), "{name}");
        }
    }
}

#[test]
fn an_empty_batch_has_no_outputs_and_a_zero_gradient() {
    let (input, gradient) = (Matrix::zeros(5, 0), Matrix::zeros(3, 0));
    for (name, mut network) in networks(&weights(true)) {
        train(&mut *network, 5, 4, 0);
        assert_eq!(network.forward(&input), &gradient, "{name}");
        assert_eq!(network.forward_target(&input), &gradient, "{name}");
        assert_eq!(network.input_gradient(&gradient, 0..5), &input, "{name}");
        network.backward(&input, &gradient);
        assert!(network.gradient().values().all(|value| value == 0.0), "{name}");
    }
}

#[test]
fn inference_repeats_the_trained_network_exactly() {
    let mut network = Engine::default().build(weights(true)).unwrap();
    train(&mut *network, 5, 30, 0);
    let input = [0.3, -1.0, 2.0, 0.0, 0.7];
    assert_eq!(Inference::new(&network.weights()).forward(&input), network.forward_one(&input));
}

#[test]
fn a_diverged_weight_shows_in_the_output() {
    let mut weights = weights(false);
    *weights.values_mut().next().unwrap() = f32::NAN;
    assert!(!weights.is_finite());
    assert!(Inference::new(&weights).forward(&[1.0; 5])[0].is_nan());
    assert!(Engine::default().build(weights).unwrap().forward(&normal(5, 2, 0)).get(0, 0).is_nan());
}

#[test]
fn moments_reach_zero_without_becoming_denormal() {
    let weights = Weights::random(architecture(1, &[], 1, false), &mut rng(0));
    let mut network = Engine::default().build(weights).unwrap();
    let (input, mut gradient) = (normal(1, 1, 0), Matrix::zeros(1, 1));
    gradient.fill(1e-15);
    for _ in 0..10_000 {
        network.forward(&input);
        network.backward(&input, &gradient);
        network.step(1e-3, 0.0);
        gradient.fill(0.0);
        let state = network.state();
        assert!(!state.first_moment.values().chain(state.second_moment.values()).any(f32::is_subnormal));
    }
    let state = network.state();
    assert!(state.first_moment.values().chain(state.second_moment.values()).all(|moment| moment == 0.0));
}
