//! The little that kernels need to know about each instruction set.

/// An instruction set, as a kernel sees it.
pub(in crate::nn) trait Lanes: pulp::Simd {
    /// How many vectors wide a six-row tile of sums can be and still stay in registers.
    const TILE_VECTORS: usize;

    /// Interleaves two vectors: `a0 b0 a1 b1 ...`, in two halves.
    fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
}

#[cfg(target_arch = "x86_64")]
impl Lanes for pulp::x86::V4 {
    const TILE_VECTORS: usize = 4;

    #[inline(always)]
    fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
        use bytemuck::cast;
        const LOW: [u32; 16] = [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23];
        const HIGH: [u32; 16] = [8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31];
        let low = self.avx512f._mm512_permutex2var_ps(cast(a), cast(LOW), cast(b));
        let high = self.avx512f._mm512_permutex2var_ps(cast(a), cast(HIGH), cast(b));
        [cast(low), cast(high)]
    }
}

#[cfg(target_arch = "x86_64")]
impl Lanes for pulp::x86::V3 {
    const TILE_VECTORS: usize = 2;

    #[inline(always)]
    fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
        use bytemuck::cast;
        // Unpacking works within each 128-bit half, so the halves are then put in order.
        let low = self.avx._mm256_unpacklo_ps(cast(a), cast(b));
        let high = self.avx._mm256_unpackhi_ps(cast(a), cast(b));
        [
            cast(self.avx._mm256_permute2f128_ps::<0x20>(low, high)),
            cast(self.avx._mm256_permute2f128_ps::<0x31>(low, high)),
        ]
    }
}

#[cfg(target_arch = "aarch64")]
impl Lanes for pulp::aarch64::Neon {
    const TILE_VECTORS: usize = 4;

    #[inline(always)]
    fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
        use pulp::f32x4;
        [f32x4(a.0, b.0, a.1, b.1), f32x4(a.2, b.2, a.3, b.3)]
    }
}

impl Lanes for pulp::Scalar {
    const TILE_VECTORS: usize = 4;

    #[inline(always)]
    fn zip(self, a: f32, b: f32) -> [f32; 2] {
        [a, b]
    }
}
