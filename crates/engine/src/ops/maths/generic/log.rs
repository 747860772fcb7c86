//! The logarithms. Each writes its argument as m × 2^k with m near one, and uses ln m = 2 atanh((m - 1) / (m + 1)).

use super::Float;
use super::constants::{ATANH, ATANH_TAIL, LN_2_PARTS, LOG2_E_PARTS, LOG10_2_PARTS, LOG10_E_PARTS};
use super::toolkit::{PRECISION, Sum, leading_bits, near_one, polynomial};

/// Returns ln m, as the exact m - 1 and a correction, and k.
#[cfg_attr(not(small), inline(always))]
fn log_parts(x: Float) -> (Sum, Float) {
    let (m, k) = near_one(x);
    let f = m - 1.0;
    let s = f / (m + 1.0);
    let square = s * s;
    // 2s = f - sf, which leaves the rounding of s in the smaller term.
    (Sum { high: f, low: s * ((square + square) * polynomial(square, &ATANH) - f) }, k)
}

/// `result` if `x` is positive and finite, and otherwise what any logarithm of `x` is.
#[inline(always)]
fn with_special_cases(x: Float, result: Float) -> Float {
    let not_positive = if x == 0.0 { Float::NEG_INFINITY } else { Float::NAN };
    let positive = if x < Float::INFINITY { result } else { x };
    if x > 0.0 { positive } else { not_positive }
}

/// k ln 2 + `log_m`.
#[inline(always)]
fn add_exponent(log_m: Sum, k: Float) -> Float {
    k * LN_2_PARTS[0] + (log_m.high + (log_m.low + k * LN_2_PARTS[1]))
}

/// `log_m` times the logarithm of e in another base.
#[inline(always)]
fn change_base(log_m: Sum, log_e: [Float; 2]) -> Sum {
    let Sum { high, low } = Sum::split(log_m.high);
    Sum { high, low: low + log_m.low }.times(Sum::from_parts(log_e))
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn log(x: Float) -> Float {
    let (log_m, k) = log_parts(x);
    with_special_cases(x, add_exponent(log_m, k))
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn log2(x: Float) -> Float {
    let (log_m, k) = log_parts(x);
    with_special_cases(x, k + change_base(log_m, LOG2_E_PARTS).value())
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn log10(x: Float) -> Float {
    let (log_m, k) = log_parts(x);
    let Sum { high, low } = change_base(log_m, LOG10_E_PARTS);
    with_special_cases(x, k * LOG10_2_PARTS[0] + (high + (low + k * LOG10_2_PARTS[1])))
}

/// ln(1 + x) + `doublings` × ln 2.
#[cfg_attr(not(small), inline(always))]
pub(super) fn log1p_doubled(x: Float, doublings: Float) -> Float {
    let sum = 1.0 + x;
    let lost = (x - (sum - 1.0)) / sum;
    let (Sum { high, low }, k) = log_parts(sum);
    with_special_cases(sum, add_exponent(Sum { high, low: low + lost }, k + doublings))
}

#[cfg_attr(not(small), inline(always))]
pub(crate) fn log1p(x: Float) -> Float {
    log1p_doubled(x, 0.0).copysign(x)
}

/// ln x for a positive, finite `x`, with enough extra bits to survive being multiplied by the largest exponent.
/// The `high` part has half the precision.
#[cfg_attr(not(small), inline(always))]
pub(super) fn precise_log(x: Float) -> Sum {
    const TWO_THIRDS: Float = 2.0 / 3.0;
    let (m, k) = near_one(x);
    let f = m - 1.0;
    let reciprocal = 1.0 / (m + 1.0);
    let s = f * reciprocal;

    // The unrounded s is head + tail, where the head is short enough for its cube to be exact.
    let head = leading_bits(s, PRECISION / 3);
    let f_parts = Sum::split(f);
    let tail = (((f - (head + head)) - head * f_parts.high) - head * f_parts.low) * reciprocal;
    let (square, head_square) = (s * s, head * head);

    // 2s + ⅔s³ + 2s⁵ P(s²) = 2 head + cubic + rest, of which only the rest is rounded.
    let head_cube = head_square * head;
    let cubic = leading_bits(head_cube * TWO_THIRDS, PRECISION / 2);
    let cubic_rest = (head_cube - 1.5 * cubic) + tail * (square + s * head + head_square);
    let series = (s + s) * (square * square) * polynomial(square, &ATANH_TAIL) + k * LN_2_PARTS[1];
    let rest = (TWO_THIRDS * cubic_rest + series) + (tail + tail);

    // Any estimate will do for the high part, so it need not wait for the tail.
    let whole = k * LN_2_PARTS[0];
    let high = leading_bits(whole + s * (2.0 + TWO_THIRDS * square) + series, PRECISION / 2);
    Sum { high, low: (((whole - high) + (head + head)) + cubic) + rest }
}
