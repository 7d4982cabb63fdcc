//! Vector instructions, chosen at run time.
//!
//! A kernel is one function, generic over [`Lanes`], and [`vectorized!`] compiles it for each
//! instruction set. Whatever a kernel calls must be `#[inline(always)]`, closures included: a
//! function that is not inlined is compiled without the instruction set.

// Inference uses only part of this module.
#![cfg_attr(not(feature = "train"), allow(dead_code))]

mod lanes;
mod vector;

use std::fmt;

#[cfg(feature = "train")]
pub(super) use lanes::Square;
pub(super) use lanes::{Lanes, MAX_LANES};
pub(super) use vector::Vector;

/// A set of vector instructions that this processor has.
///
/// Results are the same from run to run on one set, and differ by rounding between sets.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(super) Token);

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(super) enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    Portable(pulp::Scalar),
}

impl InstructionSet {
    const PORTABLE: Token = Token::Portable(pulp::Scalar);

    /// Every set that this processor can run, fastest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        let tokens = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Token::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Token::Avx2),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Token::Neon),
            Some(Self::PORTABLE),
        ];
        tokens.into_iter().flatten().map(Self)
    }

    /// The fastest set that this processor can run.
    #[inline]
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Self::PORTABLE))
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "NEON",
            Token::Portable(_) => "portable",
        })
    }
}

/// Runs `kernel` with the instructions of `simd` enabled.
///
/// The bound makes the closure a plain `FnOnce`. One that is also `Fn` would be called through a
/// shim, which is not inlined and so lacks the instructions.
#[inline(always)]
pub(super) fn run<S: Lanes, Output>(simd: S, kernel: impl FnOnce() -> Output) -> Output {
    simd.vectorize(kernel)
}

/// Evaluates `$kernel` on an [`InstructionSet`], with `$simd` bound to that set's [`Lanes`].
macro_rules! vectorized {
    ($instructions:expr, |$simd:ident| $kernel:expr) => {{
        use $crate::nn::simd::Token;
        match $instructions.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512($simd) => vectorized!(@run $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2($simd) => vectorized!(@run $simd, $kernel),
            #[cfg(target_arch = "aarch64")]
            Token::Neon($simd) => vectorized!(@run $simd, $kernel),
            Token::Portable($simd) => vectorized!(@run $simd, $kernel),
        }
    }};
    (@run $simd:ident, $kernel:expr) => {
        $crate::nn::simd::run($simd, #[inline(always)] move || $kernel)
    };
}
pub(super) use vectorized;
