//! The fused engine allocates nothing once it has seen its largest batch.

use tiloil::nn::{Engine, Inference, Weights};

use crate::support::*;

fn allocations_in(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn training_and_inference_do_not_allocate() {
    let weights = Weights::random(architecture(5, &[70, 64], 3, true), &mut rng(0));
    let mut inference = Inference::new(&weights);
    assert_eq!(allocations_in(|| _ = inference.forward(&[1.0; 5])), 0);

    let mut network = Engine::default().build(weights).unwrap();
    let allocations = [130, 7, 130].map(|batch| {
        let (input, gradient) = (normal(5, batch, 1), normal(3, batch, 2));
        allocations_in(|| {
            network.forward_one(&[1.0; 5]);
            network.forward_target(&input);
            network.forward(&input);
            network.input_gradient(&gradient, 3..5);
            network.backward(&input, &gradient);
            network.step(1e-3, 0.1);
        })
    });
    assert!(allocations[0] > 0 && allocations[1..] == [0, 0], "{allocations:?}");
}
