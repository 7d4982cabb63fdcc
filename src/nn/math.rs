//! Elementary functions on whole slices, with vector instructions.
//!
//! The relative error is below 1e-6. A finite input never gives an infinity, and NaN gives NaN.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

use rand::Rng;

use super::simd::{InstructionSet, Lanes, Vector, vectorized};

/// Within this, both `e^x` and its reciprocal are normal numbers.
const MAX_EXPONENT: f32 = 87.0;
const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// From here to twice this, the mantissa of an `f32` counts whole numbers.
const WHOLE_NUMBERS: f32 = (1 << MANTISSA_BITS) as f32;

/// Replaces each `x` by `e^x`, with `x` clamped to [-87, 87].
pub fn exp(values: &mut [f32]) {
    apply(InstructionSet::best(), Function::Exp, values);
}

/// Replaces each `x` by its natural logarithm, with `x` clamped to the positive normal numbers.
pub fn ln(values: &mut [f32]) {
    apply(InstructionSet::best(), Function::Ln, values);
}

/// Replaces each `x` by `tanh(x)`.
pub fn tanh(values: &mut [f32]) {
    apply(InstructionSet::best(), Function::Tanh, values);
}

/// Replaces each `x` by `1 / (1 + e^-x)`.
pub fn sigmoid(values: &mut [f32]) {
    apply(InstructionSet::best(), Function::Sigmoid, values);
}

/// Replaces each `x` by `ln(1 + e^x)`.
pub fn softplus(values: &mut [f32]) {
    apply(InstructionSet::best(), Function::Softplus, values);
}

/// Fills `values` with independent samples of the standard normal distribution.
pub fn fill_normal(rng: &mut (impl Rng + ?Sized), values: &mut [f32]) {
    const PAIRS: usize = 64;
    let unit = |bits: u32| (bits >> 8) as f32 / (1 << 24) as f32;
    for chunk in values.chunks_mut(2 * PAIRS) {
        let pairs = chunk.len().div_ceil(2);
        let (mut first, mut second) = ([0.0; PAIRS], [0.0; PAIRS]);
        for (first, second) in first.iter_mut().zip(&mut second).take(pairs) {
            let bits = rng.next_u64();
            (*first, *second) = (unit(bits as u32), unit((bits >> 32) as u32));
        }
        uniform_to_normal(InstructionSet::best(), &mut first, &mut second, pairs);
        let (front, back) = chunk.split_at_mut(pairs);
        front.copy_from_slice(&first[..pairs]);
        back.copy_from_slice(&second[..back.len()]);
    }
}

fn uniform_to_normal(instructions: InstructionSet, first: &mut [f32], second: &mut [f32], pairs: usize) {
    vectorized!(instructions, |simd| box_muller(simd, first, second, pairs));
}

/// Turns pairs that are uniform on [0, 1) into normal ones: a radius from one, an angle from the other.
#[inline(always)]
fn box_muller<S: Lanes>(simd: S, first: &mut [f32], second: &mut [f32], pairs: usize) {
    for index in 0..pairs.div_ceil(S::F32_LANES) {
        let radius = ((-Vector::load(simd, first, index) + 1.0).ln() * -2.0).sqrt();
        // Taylor's series converge quickly on half the angle.
        let half = (Vector::load(simd, second, index) - 0.5) * PI;
        let square = -(half * half);
        let sin = half * square.polynomial(const { inverse_factorials::<6>(1, 2) });
        let cos = square.polynomial(const { inverse_factorials::<7>(0, 2) });
        (radius * (cos * cos - sin * sin)).store(first, index);
        (radius * sin * cos * 2.0).store(second, index);
    }
}

#[derive(Clone, Copy, Debug)]
enum Function {
    Exp,
    Ln,
    Tanh,
    Sigmoid,
    Softplus,
}

impl Function {
    #[inline(always)]
    fn of<S: Lanes>(self, x: Vector<S>) -> Vector<S> {
        match self {
            Self::Exp => x.exp(),
            Self::Ln => x.ln(),
            Self::Tanh => x.tanh(),
            Self::Sigmoid => x.constant(1.0) / ((-x).exp() + 1.0),
            Self::Softplus => x.at_least(0.0) + (-x.abs()).exp().ln_1p(),
        }
    }

    #[inline(always)]
    fn map<S: Lanes>(self, simd: S, values: &mut [f32]) {
        let (whole, rest) = S::as_mut_simd_f32s(values);
        for lanes in whole {
            *lanes = self.of(Vector { simd, lanes: *lanes }).lanes;
        }
        if !rest.is_empty() {
            let result = self.of(Vector { simd, lanes: simd.partial_load_f32s(rest) });
            simd.partial_store_f32s(rest, result.lanes);
        }
    }
}

fn apply(instructions: InstructionSet, function: Function, values: &mut [f32]) {
    vectorized!(instructions, |simd| function.map(simd, values));
}

/// `1 / first!`, `1 / (first + step)!` and so on.
const fn inverse_factorials<const TERMS: usize>(first: usize, step: usize) -> [f32; TERMS] {
    let mut terms = [0.0; TERMS];
    let (mut term, mut n, mut factorial) = (0, 0, 1.0);
    while term < TERMS {
        if n == first + term * step {
            terms[term] = 1.0 / factorial;
            term += 1;
        }
        n += 1;
        factorial *= n as f32;
    }
    terms
}

impl<S: Lanes> Vector<S> {
    /// The polynomial with these coefficients, constant term first.
    #[inline(always)]
    fn polynomial<const TERMS: usize>(self, coefficients: [f32; TERMS]) -> Self {
        let mut sum = self.constant(coefficients[TERMS - 1]);
        for term in (0..TERMS - 1).rev() {
            sum = sum.mul_add(self, self.constant(coefficients[term]));
        }
        sum
    }

    /// A power of two and a small excess, such that `e^self = power * (1 + excess)`.
    #[inline(always)]
    fn exp_parts(self) -> (Self, Self) {
        // ln 2 in two parts, the first so short that its product with the exponent is exact.
        const LN_2_HIGH: f32 = 355.0 / 512.0;
        const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
        // Adding this rounds to a whole number, and leaves a biased exponent in the lowest bits.
        const ROUNDER: f32 = 1.5 * WHOLE_NUMBERS + 127.0;

        let (simd, x) = (self.simd, self.at_least(-MAX_EXPONENT).at_most(MAX_EXPONENT));
        let rounded = x.mul_add(x.constant(LOG2_E), x.constant(ROUNDER));
        let power = simd.wrapping_dyn_shl_u32s(rounded.to_bits(), simd.splat_u32s(MANTISSA_BITS));
        let exponent = rounded - ROUNDER;
        let rest = exponent.mul_add(x.constant(-LN_2_LOW), exponent.mul_add(x.constant(-LN_2_HIGH), x));
        (Self::from_bits(simd, power), rest * rest.polynomial(const { inverse_factorials::<7>(1, 1) }))
    }

    #[inline(always)]
    fn exp(self) -> Self {
        let (power, excess) = self.exp_parts();
        power.mul_add(excess, power)
    }

    #[inline(always)]
    fn tanh(self) -> Self {
        let (power, excess) = (self.abs() * -2.0).exp_parts();
        let exp_minus_one = power.mul_add(excess, power - 1.0);
        let negative = exp_minus_one / (exp_minus_one + 2.0);
        self.if_below(self.constant(0.0), negative, negative.abs())
    }

    /// `ln(1 + self)` for lanes in [-0.5, 1], as `2 atanh(self / (2 + self))`.
    #[inline(always)]
    fn ln_1p(self) -> Self {
        const SERIES: [f32; 7] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0];
        let ratio = self / (self + 2.0);
        ratio * (ratio * ratio).polynomial(SERIES)
    }

    #[inline(always)]
    fn ln(self) -> Self {
        let (simd, x) = (self.simd, self.at_least(f32::MIN_POSITIVE).at_most(f32::MAX));
        // Splits x into a power of two and a factor between 1 / sqrt(2) and sqrt(2).
        let lowest = FRAC_1_SQRT_2.to_bits();
        let bits = simd.add_u32s(x.to_bits(), simd.splat_u32s(1f32.to_bits() - lowest));
        let biased = simd.wrapping_dyn_shr_u32s(bits, simd.splat_u32s(MANTISSA_BITS));
        let exponent = Self::from_bits(simd, simd.or_u32s(biased, simd.splat_u32s(WHOLE_NUMBERS.to_bits())))
            - (WHOLE_NUMBERS + 127.0);
        let mantissa = simd.and_u32s(bits, simd.splat_u32s((1 << MANTISSA_BITS) - 1));
        let factor = Self::from_bits(simd, simd.add_u32s(mantissa, simd.splat_u32s(lowest)));
        // The last term brings back a NaN, which taking the bits apart has lost.
        exponent.mul_add(x.constant(LN_2), (factor - 1.0).ln_1p()) + x * 0.0
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn every_instruction_set_matches_the_standard_library() {
        let line: Vec<f32> = (-8000..=8000).map(|step| step as f32 / 100.0).chain([1e-20, -1e-6]).collect();
        let positive: Vec<f32> = line.iter().map(|x| x.exp()).collect();
        let exact = |function, x: f64| match function {
            Function::Exp => x.exp(),
            Function::Ln => x.ln(),
            Function::Tanh => x.tanh(),
            Function::Sigmoid => 1.0 / (1.0 + (-x).exp()),
            Function::Softplus => x.exp().ln_1p(),
        };
        for (instructions, function) in cases() {
            let inputs = if matches!(function, Function::Ln) { &positive } else { &line };
            let mut results = inputs.clone();
            apply(instructions, function, &mut results);
            for (&x, &result) in inputs.iter().zip(&results) {
                let expected = exact(function, x.into());
                let error = (f64::from(result) - expected).abs();
                assert!(error <= 1e-6 * expected.abs(), "{function:?}({x}) = {result} on {instructions}");
            }
        }
    }

    #[test]
    fn extremes_stay_finite_and_nan_stays_nan() {
        for (instructions, function) in cases() {
            let mut values = [f32::NAN, f32::MAX, f32::MIN, 0.0, -0.0, 1e-45, 200.0, -200.0];
            apply(instructions, function, &mut values);
            let finite = values[1..].iter().all(|value| value.is_finite());
            assert!(values[0].is_nan() && finite, "{function:?} on {instructions}: {values:?}");
        }
    }

    #[test]
    fn box_muller_gives_the_worked_pair() {
        for instructions in InstructionSet::available() {
            // A radius of sqrt(-2 ln e^-2) = 2, at an angle of 60 degrees.
            let (mut first, mut second) = ([1.0 - (-2f32).exp(); 16], [0.5 + 1.0 / 6.0; 16]);
            uniform_to_normal(instructions, &mut first, &mut second, 16);
            assert!((first[15] - 1.0).abs() < 1e-5 && (second[15] - 3f32.sqrt()).abs() < 1e-5);
        }
    }

    #[test]
    fn normal_samples_have_the_moments_of_a_normal_distribution() {
        let mut samples = vec![f32::NAN; 400_001];
        fill_normal(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0), &mut samples);
        for (power, expected, tolerance) in [(1, 0.0, 0.01), (2, 1.0, 0.01), (3, 0.0, 0.03), (4, 3.0, 0.06)] {
            let moment = samples.iter().map(|&x| f64::from(x).powi(power)).sum::<f64>() / 400_001.0;
            assert!((moment - expected).abs() < tolerance, "moment {power} is {moment}");
        }
    }

    fn cases() -> impl Iterator<Item = (InstructionSet, Function)> {
        use Function::*;
        InstructionSet::available().flat_map(|set| [Exp, Ln, Tanh, Sigmoid, Softplus].map(|f| (set, f)))
    }
}
