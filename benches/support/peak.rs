//! The most arithmetic that one core can do.

use std::hint::black_box;
use std::time::Instant;

use pulp::{Arch, Simd, WithSimd};

/// Floating-point operations a second in multiply-adds that never leave the registers: the best of 500 runs.
pub fn flops() -> f64 {
    let run = |_| {
        let start = Instant::now();
        Arch::new().dispatch(MultiplyAdds) as f64 / start.elapsed().as_secs_f64()
    };
    (0..500).map(run).fold(0.0, f64::max)
}

struct MultiplyAdds;

impl WithSimd for MultiplyAdds {
    /// The number of operations done.
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        const ROUNDS: usize = 100_000;
        // Enough independent sums to fill every multiply-add unit's pipeline.
        const SUMS: usize = if cfg!(target_arch = "aarch64") { 24 } else { 12 };
        let factor = black_box(simd.splat_f32s(0.5));
        let mut sums = black_box([factor; SUMS]);
        for _ in 0..ROUNDS {
            for sum in &mut sums {
                *sum = simd.mul_add_e_f32s(factor, factor, *sum);
            }
        }
        black_box(sums);
        2 * S::F32_LANES * SUMS * ROUNDS
    }
}
