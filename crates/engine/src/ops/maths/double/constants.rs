//! Constants for `f64`, written by `scripts/maths_constants.py`. Change the script, not this file.
//!
//! Polynomials start at the lowest power. Each states its error before the coefficients were rounded.

#![allow(clippy::approx_constant, reason = "a fitted coefficient lies near its Taylor coefficient")]

use super::{Bits, Float};

/// ln 2 as a sum. The first part times any exponent is exact.
pub(super) const LN_2_PARTS: [Float; 2] = [0.6931471805601177, -1.7239444525614835e-13];

/// log₁₀ 2 as a sum. The first part times any exponent is exact.
pub(super) const LOG10_2_PARTS: [Float; 2] = [0.3010299956640665, -8.532344317057107e-14];

/// ln 10 as a sum. The first part has half the precision.
pub(super) const LN_10_PARTS: [Float; 2] = [2.3025850653648376, 2.7629208037533617e-8];

/// log₂ e as a sum. The first part has half the precision.
pub(super) const LOG2_E_PARTS: [Float; 2] = [1.4426950514316559, -1.0542692476429138e-8];

/// log₁₀ e as a sum. The first part has half the precision.
pub(super) const LOG10_E_PARTS: [Float; 2] = [0.4342944845557213, -2.6524694553078553e-9];

/// ln √(2π).
pub(super) const LN_SQRT_TAU: Float = 0.9189385332046728;

/// π/4 as a sum. The first part times up to four is exact.
pub(super) const QUARTER_PI_PARTS: [Float; 2] = [0.7853981633974483, 3.061616997868383e-17];

/// Where `ATAN` ends.
pub(super) const ATAN_LIMIT: Float = 0.6875;

/// The centre of the change of variable in `ERFC`.
pub(super) const ERFC_PIVOT: Float = 3.0;

/// Where `ERFC` ends. From here on erfc rounds to zero.
pub(super) const ERFC_LIMIT: Float = 27.5;

/// Where `STIRLING` starts.
pub(super) const STIRLING_FROM: Float = 12.0;

/// π/2 as a sum. All parts but the last give exact products up to `REDUCTION_LIMIT`.
pub(super) const HALF_PI_PARTS: [Float; 4] =
    [1.570796251296997, 7.549789415861596e-8, 5.390302529957765e-15, 3.2820035428735005e-22];

/// The largest angle that `HALF_PI_PARTS` can reduce.
pub(super) const REDUCTION_LIMIT: Float = 1.610612736e+9;

/// A remainder smaller than the quarter turns times this has lost precision to the last of `HALF_PI_PARTS`.
pub(super) const CANCELLATION_LIMIT: Float = 1.6940658945086007e-21;

/// The bits of 2/π, with two words before the binary point.
pub(super) const TWO_OVER_PI_BITS: [Bits; 21] = [
    0x0,
    0x0,
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x6492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
];

/// The bits of π/4 after the binary point.
pub(super) const QUARTER_PI_BITS: Bits = 0xc90fdaa22168c234;

/// exp x = 1 + x + x² P(x), within 2^-57.9.
pub(super) const EXP: [Float; 10] = [
    0.5000000000000011,
    0.1666666666666641,
    0.041666666666529184,
    0.008333333333495634,
    0.0013888888943923293,
    1.9841269504756046e-4,
    2.480149276209247e-5,
    2.7557587344426433e-6,
    2.7630378862167696e-7,
    2.4999965656382597e-8,
];

/// sinh x = x + x³ P(x²), within 2^-63.3.
pub(super) const SINH: [Float; 7] = [
    0.16666666666666669,
    0.008333333333333148,
    1.9841269841431862e-4,
    2.7557319157074893e-6,
    2.505212313625144e-8,
    1.6057259804675122e-10,
    7.758747737572129e-13,
];

/// atanh x = x + x³ P(x²), within 2^-59.5.
pub(super) const ATANH: [Float; 7] = [
    0.3333333333333367,
    0.19999999999708187,
    0.14285714371007177,
    0.11111099305474349,
    0.09091781197588765,
    0.0765704955535607,
    0.073977361404734,
];

/// atanh x = x + x³/3 + x⁵ P(x²), within 2^-66.3.
pub(super) const ATANH_TAIL: [Float; 7] = [
    0.20000000000001128,
    0.14285714285050025,
    0.1111111125991307,
    0.09090892188260474,
    0.07693378430146859,
    0.06628414751058558,
    0.06598106510029352,
];

/// sin x = x + x³ P(x²), within 2^-57.5.
pub(super) const SIN: [Float; 6] = [
    -0.1666666666666662,
    0.008333333333319651,
    -1.9841269827577693e-4,
    2.755731291295508e-6,
    -2.505063550139985e-8,
    1.5889659976243656e-10,
];

/// cos x = 1 - x²/2 + x⁴ P(x²), within 2^-63.5.
pub(super) const COS: [Float; 6] = [
    0.041666666666666574,
    -0.0013888888888869534,
    2.480158728663531e-5,
    -2.755731353532794e-7,
    2.0875612934808678e-9,
    -1.1353971352975356e-11,
];

/// asin x = x + x³ P(x²), within 2^-55.9.
pub(super) const ASIN: [Float; 12] = [
    0.16666666666665408,
    0.07500000000337002,
    0.04464285682833181,
    0.03038195913693752,
    0.02237175804937368,
    0.01735970479825301,
    0.013885234993474108,
    0.012169215282561801,
    0.006527958052184617,
    0.019528314759092037,
    -0.016224332535734753,
    0.03191232481209869,
];

/// atan x = x + x³ P(x²), within 2^-57.9.
pub(super) const ATAN: [Float; 15] = [
    -0.33333333333333065,
    0.19999999999940662,
    -0.1428571428107186,
    0.11111110926517609,
    -0.09090904705638754,
    0.07692239561491213,
    -0.06665934462314753,
    0.05876707089534602,
    -0.052311655863803486,
    0.04626632353657686,
    -0.039171266449877305,
    0.029617717265734873,
    -0.017981077397550695,
    0.007473002573218868,
    -0.0015434556376450438,
];

/// ∛x = P(x), within 2^-10.6.
pub(super) const CBRT: [Float; 3] = [0.5537059837910026, 0.5536612123177267, -0.10747650322831855];

/// erf x = x P(x²), within 2^-56.9.
pub(super) const ERF: [Float; 12] = [
    1.1283791670955126,
    -0.3761263890318352,
    0.11283791670944184,
    -0.026866170643111392,
    0.005223977606117985,
    -8.548325929295723e-4,
    1.2055293576452452e-4,
    -1.4924712295175016e-5,
    1.6447131505017825e-6,
    -1.620631336648433e-7,
    1.3710979123094308e-8,
    -7.779466776387987e-10,
];

/// erfc x = exp(-x²) P(t) / (x + ERFC_PIVOT), t = (x - ERFC_PIVOT) / (x + ERFC_PIVOT), within 2^-59.4.
pub(super) const ERFC: [Float; 22] = [
    1.0740069070883398,
    -0.8833944531698836,
    0.5902283571041022,
    -0.31046726190056434,
    0.1195277612872687,
    -0.02682723462459139,
    -0.0012124166266673133,
    0.003034062002880067,
    -5.483096990289543e-4,
    -2.767778582019087e-4,
    1.0756154632948347e-4,
    3.0398197606117016e-5,
    -1.747088106158014e-5,
    -4.749184070972128e-6,
    2.76646663494814e-6,
    9.982852186929265e-7,
    -4.1031175908400947e-7,
    -2.3160106486361375e-7,
    4.920882685243044e-8,
    4.759119148463381e-8,
    -3.41942240318079e-9,
    -5.958763755250543e-9,
];

/// Γ(2 + x) = 1 + x P(x), within 2^-56.1.
pub(super) const GAMMA: [Float; 19] = [
    0.42278433509846713,
    0.41184033042643986,
    0.0815769192470837,
    0.07424901075347579,
    -2.6698206845801576e-4,
    0.011154045720873794,
    -0.0028526458336158218,
    0.0021039332515361627,
    -9.195735646490853e-4,
    4.903900118921408e-4,
    -2.4094488401384646e-4,
    1.2165784808717575e-4,
    -6.076671929031129e-5,
    3.0551387785229925e-5,
    -1.5356116074349436e-5,
    7.269981903835618e-6,
    -3.4814949850921436e-6,
    2.5779097069268774e-6,
    -1.4270641301143056e-6,
];

/// ln Γ(x) = (x - ½) ln x - x + ln √(2π) + P(1/x²) / x, within 2^-58.6.
pub(super) const STIRLING: [Float; 5] =
    [0.08333333333333302, -0.0027777777768820044, 7.93650067613812e-4, -5.949973249727166e-4, 8.06589002333285e-4];
