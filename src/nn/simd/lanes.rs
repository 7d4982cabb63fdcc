//! The little that kernels need to know about each instruction set.

use super::Vector;
#[cfg(target_arch = "x86_64")]
use {
    bytemuck::cast,
    std::arch::x86_64::{__m256i, __m512i},
};

/// The lanes of the widest vector.
pub(in crate::nn) const MAX_LANES: usize = 16;

/// As many vectors as a vector has lanes, and then unused ones.
pub(in crate::nn) type Square<S> = [Vector<S>; MAX_LANES];

/// An instruction set, as a kernel sees it.
pub(in crate::nn) trait Lanes: pulp::Simd {
    /// How many vectors wide a six-row patch of sums can be and still stay in registers.
    const PATCH_VECTORS: usize;

    /// One round of a transposition: the first half of the lanes that each source still has in `a` and
    /// `b`, then the second half. A source has `ROUND` lanes. Interleaving, `a0 b0 a1 b1 ...`, suits every round.
    fn zip<const ROUND: usize>(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];

    /// See [`Vector::at_least`].
    #[inline(always)]
    fn at_least(self, vector: Vector<Self>, floor: Vector<Self>) -> Vector<Self> {
        vector.if_below(floor, floor, vector)
    }

    /// A bit for each number that is not zero, the lowest for the first. It may be set for -0 too.
    #[inline(always)]
    fn nonzero(self, numbers: &[f32; 64]) -> u64 {
        numbers.iter().rfold(0, |bits, number| bits << 1 | u64::from(number.to_bits() != 0))
    }
}

#[cfg(target_arch = "x86_64")]
impl Lanes for pulp::x86::V4 {
    const PATCH_VECTORS: usize = 4;

    #[inline(always)]
    fn zip<const ROUND: usize>(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
        const LOW: [u32; 16] = [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23];
        const HIGH: [u32; 16] = [8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31];
        let low = self.avx512f._mm512_permutex2var_ps(cast(a), cast(LOW), cast(b));
        let high = self.avx512f._mm512_permutex2var_ps(cast(a), cast(HIGH), cast(b));
        [cast(low), cast(high)]
    }

    #[inline(always)]
    fn at_least(self, vector: Vector<Self>, floor: Vector<Self>) -> Vector<Self> {
        Vector { lanes: cast(self.avx512f._mm512_max_ps(cast(floor.lanes), cast(vector.lanes))), ..vector }
    }

    #[inline(always)]
    fn nonzero(self, numbers: &[f32; 64]) -> u64 {
        let (vectors, mut bits) = (cast::<_, [__m512i; 4]>(*numbers), 0);
        for vector in vectors.into_iter().rev() {
            bits = bits << 16 | u64::from(self.avx512f._mm512_test_epi32_mask(vector, vector));
        }
        bits
    }
}

#[cfg(target_arch = "x86_64")]
impl Lanes for pulp::x86::V3 {
    const PATCH_VECTORS: usize = 2;

    /// Crossing between the 128-bit halves is slow, so only the first round does it.
    #[inline(always)]
    fn zip<const ROUND: usize>(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
        let (avx, a, b) = (self.avx, cast(a), cast(b));
        cast(if ROUND == 8 {
            [avx._mm256_permute2f128_ps::<0x20>(a, b), avx._mm256_permute2f128_ps::<0x31>(a, b)]
        } else {
            [avx._mm256_unpacklo_ps(a, b), avx._mm256_unpackhi_ps(a, b)]
        })
    }

    /// The instruction returns its second operand when either is NaN.
    #[inline(always)]
    fn at_least(self, vector: Vector<Self>, floor: Vector<Self>) -> Vector<Self> {
        Vector { lanes: cast(self.avx._mm256_max_ps(cast(floor.lanes), cast(vector.lanes))), ..vector }
    }

    #[inline(always)]
    fn nonzero(self, numbers: &[f32; 64]) -> u64 {
        const IN_ORDER: [u32; 8] = [0, 4, 1, 5, 2, 6, 3, 7];
        let (avx2, halves, mut zeros) = (self.avx2, cast::<_, [[__m256i; 4]; 2]>(*numbers), 0);
        for [a, b, c, d] in halves.into_iter().rev() {
            // Packing saturates, so only zero becomes a zero byte.
            let bytes = avx2._mm256_packs_epi16(avx2._mm256_packs_epi32(a, b), avx2._mm256_packs_epi32(c, d));
            let bytes = avx2._mm256_permutevar8x32_epi32(bytes, cast(IN_ORDER));
            let is_zero = avx2._mm256_cmpeq_epi8(bytes, cast([0_u8; 32]));
            zeros = zeros << 32 | u64::from(avx2._mm256_movemask_epi8(is_zero).cast_unsigned());
        }
        !zeros
    }
}

#[cfg(target_arch = "aarch64")]
impl Lanes for pulp::aarch64::Neon {
    const PATCH_VECTORS: usize = 4;

    #[inline(always)]
    fn zip<const ROUND: usize>(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
        use pulp::f32x4;
        [f32x4(a.0, b.0, a.1, b.1), f32x4(a.2, b.2, a.3, b.3)]
    }
}

impl Lanes for pulp::Scalar {
    const PATCH_VECTORS: usize = 4;

    #[inline(always)]
    fn zip<const ROUND: usize>(self, a: f32, b: f32) -> [f32; 2] {
        [a, b]
    }
}
