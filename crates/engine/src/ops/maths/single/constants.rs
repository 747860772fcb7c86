//! Constants for `f32`, written by `scripts/maths_constants.py`. Change the script, not this file.
//!
//! Polynomials start at the lowest power. Each states its error before the coefficients were rounded.

#![allow(clippy::approx_constant, reason = "a fitted coefficient lies near its Taylor coefficient")]

use super::{Bits, Float};

/// ln 2 as a sum. The first part times any exponent is exact.
pub(super) const LN_2_PARTS: [Float; 2] = [0.69314575, 1.4286068e-6];

/// log₁₀ 2 as a sum. The first part times any exponent is exact.
pub(super) const LOG10_2_PARTS: [Float; 2] = [0.3010254, 4.605039e-6];

/// ln 10 as a sum. The first part has half the precision.
pub(super) const LN_10_PARTS: [Float; 2] = [2.3027344, -1.49282e-4];

/// log₂ e as a sum. The first part has half the precision.
pub(super) const LOG2_E_PARTS: [Float; 2] = [1.4428711, -1.7605285e-4];

/// log₁₀ e as a sum. The first part has half the precision.
pub(super) const LOG10_E_PARTS: [Float; 2] = [0.43432617, -3.168997e-5];

/// ln √(2π).
pub(super) const LN_SQRT_TAU: Float = 0.9189385;

/// π/4 as a sum. The first part times up to four is exact.
pub(super) const QUARTER_PI_PARTS: [Float; 2] = [0.78539824, -8.146034e-8];

/// Where `ATAN` ends.
pub(super) const ATAN_LIMIT: Float = 0.6875;

/// The centre of the change of variable in `ERFC`.
pub(super) const ERFC_PIVOT: Float = 3.0;

/// Where `ERFC` ends. From here on erfc rounds to zero.
pub(super) const ERFC_LIMIT: Float = 10.25;

/// Where `STIRLING` starts.
pub(super) const STIRLING_FROM: Float = 12.0;

/// π/2 as a sum. All parts but the last give exact products up to `REDUCTION_LIMIT`.
pub(super) const HALF_PI_PARTS: [Float; 4] = [1.5703125, 4.8446655e-4, -6.4074993e-7, 9.920936e-10];

/// The largest angle that `HALF_PI_PARTS` can reduce.
pub(super) const REDUCTION_LIMIT: Float = 98304.0;

/// A remainder smaller than the quarter turns times this has lost precision to the last of `HALF_PI_PARTS`.
pub(super) const CANCELLATION_LIMIT: Float = 7.450581e-9;

/// The bits of 2/π, with two words before the binary point.
pub(super) const TWO_OVER_PI_BITS: [Bits; 9] =
    [0x0, 0x0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab];

/// The bits of π/4 after the binary point.
pub(super) const QUARTER_PI_BITS: Bits = 0xc90fdaa2;

/// exp x = 1 + x + x² P(x), within 2^-28.3.
pub(super) const EXP: [Float; 5] = [0.49999994, 0.1666652, 0.041668393, 0.00836878, 0.0013814466];

/// sinh x = x + x³ P(x²), within 2^-34.2.
pub(super) const SINH: [Float; 4] = [0.16666667, 0.00833335, 1.983616e-4, 2.816951e-6];

/// atanh x = x + x³ P(x²), within 2^-30.2.
pub(super) const ATANH: [Float; 3] = [0.33333388, 0.19988787, 0.14935468];

/// atanh x = x + x³/3 + x⁵ P(x²), within 2^-36.8.
pub(super) const ATANH_TAIL: [Float; 3] = [0.20000076, 0.14273567, 0.11709284];

/// sin x = x + x³ P(x²), within 2^-27.7.
pub(super) const SIN: [Float; 3] = [-0.16666654, 0.008332063, -1.9502135e-4];

/// cos x = 1 - x²/2 + x⁴ P(x²), within 2^-32.7.
pub(super) const COS: [Float; 3] = [0.04166664, -0.0013887185, 2.441813e-5];

/// asin x = x + x³ P(x²), within 2^-27.6.
pub(super) const ASIN: [Float; 5] = [0.16666752, 0.074952975, 0.045470387, 0.024179474, 0.042166363];

/// atan x = x + x³ P(x²), within 2^-29.9.
pub(super) const ATAN: [Float; 7] =
    [-0.33333316, 0.19998984, -0.14266261, 0.10931175, -0.08170287, 0.049231235, -0.016170653];

/// ∛x = P(x), within 2^-10.6.
pub(super) const CBRT: [Float; 3] = [0.553706, 0.5536612, -0.1074765];

/// erf x = x P(x²), within 2^-24.6.
pub(super) const ERF: [Float; 6] = [1.1283791, -0.37612325, 0.1128018, -0.026711311, 0.004917552, -5.631426e-4];

/// erfc x = exp(-x²) P(t) / (x + ERFC_PIVOT), t = (x - ERFC_PIVOT) / (x + ERFC_PIVOT), within 2^-26.0.
pub(super) const ERFC: [Float; 9] =
    [1.0740069, -0.8833943, 0.59022695, -0.3104724, 0.11955205, -0.026777888, -0.0013467328, 0.002841841, -2.90069e-4];

/// Γ(2 + x) = 1 + x P(x), within 2^-26.3.
pub(super) const GAMMA: [Float; 9] = [
    0.42278433,
    0.41184026,
    0.081577405,
    0.07425284,
    -2.7809414e-4,
    0.011097784,
    -0.002765309,
    0.0024021552,
    -0.0011864399,
];

/// ln Γ(x) = (x - ½) ln x - x + ln √(2π) + P(1/x²) / x, within 2^-32.2.
pub(super) const STIRLING: [Float; 2] = [0.08333332, -0.002770927];
