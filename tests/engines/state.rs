//! Saving, resuming, moving between engines, and refusing what does not fit.

use tiloil::nn::{Engine, Layer, Network, NetworkError, NetworkState, Weights};

use crate::support::*;

fn engines() -> impl Iterator<Item = Engine> {
    [Engine::default(), BURN].into_iter().filter(|engine| engine.validate().is_ok())
}

fn trained(engine: Engine) -> Box<dyn Network> {
    let mut network =
        engine.build(Weights::random(architecture(7, &[67, 21], 3, true), &mut rng(0))).unwrap();
    (0..3).for_each(|seed| train(&mut *network, 7, 75, seed));
    network
}

#[test]
fn a_saved_network_resumes_bit_for_bit() {
    for engine in engines() {
        let mut original = trained(engine);
        let bytes = rmp_serde::to_vec_named(&original).unwrap();
        let mut resumed: Box<dyn Network> = rmp_serde::from_slice(&bytes).unwrap();
        for seed in 3..6 {
            train(&mut *original, 7, 75, seed);
            train(&mut *resumed, 7, 75, seed);
        }
        assert_eq!(resumed.state(), original.state());
        assert_eq!((resumed.state().engine, resumed.state().steps), (engine, 6));
    }
}

#[test]
fn either_engine_goes_on_from_the_state_of_the_other() {
    for (from, to) in engines().flat_map(|from| engines().map(move |to| (from, to))) {
        let mut original = trained(from);
        let mut moved = to.restore(original.state()).unwrap();
        assert_eq!(moved.state(), NetworkState { engine: to, ..original.state() });
        for seed in 3..13 {
            train(&mut *original, 7, 75, seed);
            train(&mut *moved, 7, 75, seed);
        }
        assert_close(moved.state().weights.values(), &widen(original.weights().values()), 2e-5, "weights");
        assert_close(moved.state().target.values(), &widen(original.state().target.values()), 2e-5, "target");
    }
}

#[test]
fn networks_trained_at_once_do_not_affect_each_other() {
    for engine in engines() {
        let threads = [(); 2].map(|()| std::thread::spawn(move || trained(engine).state()));
        for thread in threads {
            assert_eq!(thread.join().unwrap(), trained(engine).state());
        }
    }
}

#[test]
fn the_saved_form_is_stable() {
    let values = |weight: f32, bias: f32| {
        serde_json::json!({
            "architecture": {"inputs": 1, "hidden": [], "outputs": 1, "layer_norm": false},
            "layers": [{"weight": [weight], "bias": [bias]}],
        })
    };
    let saved = serde_json::json!({
        "engine": {"kind": "fused", "threads": 1},
        "weights": values(2.0, 1.0),
        "target": values(3.0, 0.0),
        "first_moment": values(0.5, 0.25),
        "second_moment": values(4.0, 8.0),
        "steps": 12,
    });
    let mut network: Box<dyn Network> = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(network.forward_one(&[10.0]), [21.0]);
    assert_eq!(serde_json::to_value(&network).unwrap(), saved);
}

#[test]
fn values_that_do_not_fit_are_refused() {
    let refusal = |architecture, layers| Weights::from_layers(architecture, layers).unwrap_err().to_string();
    let layer = Layer { weight: vec![0.0; 5], bias: vec![0.0; 3] };
    assert_eq!(
        refusal(architecture(2, &[], 3, false), vec![layer.clone()]),
        "the weight of layer 0 needs 6 values, but has 5"
    );
    assert_eq!(
        refusal(architecture(2, &[3], 1, false), vec![layer]),
        "the architecture has 2 layers, but there are values for 1"
    );
    assert!(
        refusal(architecture(2, &[4, 0], 1, false), vec![]).starts_with("layer 1 has 4 inputs and 0 outputs")
    );
    assert!(refusal(architecture(usize::MAX, &[usize::MAX], 1, false), vec![]).contains("parameters"));
    assert!(refusal(architecture(1, &[1; 300], 1, false), vec![]).contains("301 layers"));

    let short = r#"{"architecture": {"inputs": 1, "hidden": [], "outputs": 1, "layer_norm": false},
                    "layers": [{"weight": [1], "bias": []}]}"#;
    assert!(serde_json::from_str::<Weights>(short).unwrap_err().to_string().contains("the bias of layer 0"));
}

#[test]
fn states_and_settings_that_do_not_fit_are_refused() {
    for engine in engines() {
        let state = trained(engine).state();
        let target = Weights::zeros(architecture(7, &[], 3, true));
        assert_eq!(
            engine.restore(NetworkState { target, ..state.clone() }).err(),
            Some(NetworkError::MismatchedState { part: "target" })
        );
        assert_eq!(
            Engine { threads: 0, ..engine }.restore(state).err(),
            Some(NetworkError::Threads { found: 0, limit: 256 })
        );
    }
}

#[test]
#[cfg(not(feature = "burn"))]
fn a_build_without_burn_says_so() {
    let weights = Weights::zeros(architecture(1, &[], 1, false));
    assert_eq!(BURN.build(weights).err(), Some(NetworkError::BurnUnavailable));
}
