//! The fused engine allocates nothing once it has seen its largest batch.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tiloil::nn::{Engine, Inference, Weights};

use crate::support::*;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[allow(unsafe_code, reason = "an allocator has no safe interface")]
// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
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
