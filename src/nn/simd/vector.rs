//! A vector of `f32` with operators, so that kernels read as arithmetic.
//!
//! Selection and signs work on the bits, because pulp's `f32` versions are not always inlined.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Lanes;

const SIGN_BIT: u32 = 1 << 31;

/// As many `f32` as one register of `S` holds.
#[derive(Clone, Copy)]
pub(in crate::nn) struct Vector<S: Lanes> {
    pub simd: S,
    pub lanes: S::f32s,
}

impl<S: Lanes> Vector<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self { simd, lanes: simd.splat_f32s(value) }
    }

    /// The `index`th whole vector of `values`.
    #[inline(always)]
    pub fn load(simd: S, values: &[f32], index: usize) -> Self {
        Self { simd, lanes: S::as_simd_f32s(values).0[index] }
    }

    /// Overwrites the `index`th whole vector of `values`.
    #[inline(always)]
    pub fn store(self, values: &mut [f32], index: usize) {
        S::as_mut_simd_f32s(values).0[index] = self.lanes;
    }

    #[inline(always)]
    fn with(self, lanes: S::f32s) -> Self {
        Self { lanes, ..self }
    }

    /// A vector of the same kind with `value` in every lane.
    #[inline(always)]
    pub fn constant(self, value: f32) -> Self {
        Self::splat(self.simd, value)
    }

    /// `self * factor + term`, in one instruction where there is one.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        self.with(self.simd.mul_add_e_f32s(self.lanes, factor.lanes, term.lanes))
    }

    /// `then` in the lanes where `self < bound`, and `otherwise` in the rest, NaN lanes included.
    #[inline(always)]
    pub fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        let below = self.simd.less_than_f32s(self.lanes, bound.lanes);
        Self::from_bits(self.simd, self.simd.select_u32s(below, then.to_bits(), otherwise.to_bits()))
    }

    /// Zeroes the lanes in which `gate` is not above zero.
    #[inline(always)]
    pub fn where_positive(self, gate: Self) -> Self {
        let zero = self.constant(0.0);
        zero.if_below(gate, self, zero)
    }

    /// Raises lanes below `floor` to it. NaN stays NaN, so that a diverged network is noticed.
    #[inline(always)]
    pub fn at_least(self, floor: f32) -> Self {
        self.simd.at_least(self, self.constant(floor))
    }

    /// Lowers lanes above `ceiling` to it. NaN stays NaN.
    #[inline(always)]
    pub fn at_most(self, ceiling: f32) -> Self {
        let ceiling = self.constant(ceiling);
        ceiling.if_below(self, ceiling, self)
    }

    /// Zeroes the lanes whose magnitude is below `threshold`.
    #[inline(always)]
    pub fn flush_below(self, threshold: f32) -> Self {
        self.abs().if_below(self.constant(threshold), self.constant(0.0), self)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::from_bits(self.simd, self.simd.and_u32s(self.to_bits(), self.simd.splat_u32s(!SIGN_BIT)))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.with(self.simd.sqrt_f32s(self.lanes))
    }

    /// See [`Lanes::zip`].
    #[inline(always)]
    pub fn zip<const ROUND: usize>(self, other: Self) -> [Self; 2] {
        let [low, high] = self.simd.zip::<ROUND>(self.lanes, other.lanes);
        [self.with(low), self.with(high)]
    }

    #[inline(always)]
    pub fn to_bits(self) -> S::u32s {
        self.simd.transmute_u32s_f32s(self.lanes)
    }

    #[inline(always)]
    pub fn from_bits(simd: S, bits: S::u32s) -> Self {
        Self { simd, lanes: simd.transmute_f32s_u32s(bits) }
    }
}

macro_rules! operators {
    ($($Operator:ident $method:ident $instruction:ident),*) => {$(
        impl<S: Lanes> $Operator for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(self.simd.$instruction(self.lanes, other.lanes))
            }
        }

        impl<S: Lanes> $Operator<f32> for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.constant(other))
            }
        }
    )*};
}
operators!(Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);

impl<S: Lanes> Neg for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_bits(self.simd, self.simd.xor_u32s(self.to_bits(), self.simd.splat_u32s(SIGN_BIT)))
    }
}
