//! Integer operations that Rust does not have, or has only with a panic. Each is written once for both widths.

macro_rules! integers {
    ($module:ident: $u:ty, $s:ty, double $du:ty, $ds:ty, quick $quick:ident) => {
        pub(crate) mod $module {
            pub(crate) use super::$quick as quick;

            /// `x / 0` has every bit set.
            #[inline(always)]
            pub fn div_unsigned(a: $u, b: $u) -> $u {
                a.checked_div(b).unwrap_or(<$u>::MAX)
            }

            /// `x / 0` is -1, and `MIN / -1` is `MIN`.
            #[inline(always)]
            pub fn div_signed(a: $s, b: $s) -> $s {
                if b == 0 { -1 } else { a.wrapping_div(b) }
            }

            /// `x % 0` is `x`, which keeps `x == x / y * y + x % y`.
            #[inline(always)]
            pub fn rem_unsigned(a: $u, b: $u) -> $u {
                a.checked_rem(b).unwrap_or(a)
            }

            /// `x % 0` is `x`, and `MIN % -1` is 0.
            #[inline(always)]
            pub fn rem_signed(a: $s, b: $s) -> $s {
                if b == 0 { a } else { a.wrapping_rem(b) }
            }

            #[inline(always)]
            pub fn mul_high_unsigned(a: $u, b: $u) -> $u {
                ((<$du>::from(a) * <$du>::from(b)) >> <$u>::BITS) as $u
            }

            #[inline(always)]
            pub fn mul_high_signed(a: $s, b: $s) -> $s {
                ((<$ds>::from(a) * <$ds>::from(b)) >> <$u>::BITS) as $s
            }

            #[inline(always)]
            pub fn mad_saturating_unsigned(a: $u, b: $u, c: $u) -> $u {
                (<$du>::from(a) * <$du>::from(b) + <$du>::from(c)).min(<$u>::MAX.into()) as $u
            }

            #[inline(always)]
            pub fn mad_saturating_signed(a: $s, b: $s, c: $s) -> $s {
                (<$ds>::from(a) * <$ds>::from(b) + <$ds>::from(c)).clamp(<$s>::MIN.into(), <$s>::MAX.into()) as $s
            }

            /// The second count is minus the first. Written so, 64-bit lanes get vector shifts and not a rotation each.
            #[inline(always)]
            pub fn rotate(a: $u, count: $u) -> $u {
                a.wrapping_shl(count as u32) | a.wrapping_shr((count as u32).wrapping_mul(<$u>::BITS - 1))
            }

            /// Replaces the top `spare` bits with copies of the bit below them.
            #[inline(always)]
            pub fn extend_sign(a: $s, spare: $u) -> $s {
                a.wrapping_shl(spare as u32).wrapping_shr(spare as u32)
            }

            #[cfg_attr(not(feature = "std"), expect(unused_variables))]
            pub fn on_swapped(swapped: $u, operand: $u, number: $u) -> $u {
                #[cfg(feature = "std")]
                if let Some(op) = crate::ops::Op::ALL.get(number as usize)
                    && let operands = [swapped.swap_bytes(), operand, 0].map(u64::from)
                    && let Some(result) = op.fold(crate::ops::Width::holding(<$u>::BITS), operands)
                {
                    return (result as $u).swap_bytes();
                }
                swapped
            }
        }
    };
}

integers!(narrow: u32, i32, double u64, i64, quick by_doubles);
integers!(wide: u64, i64, double u128, i128, quick wide);

/// Division of 32-bit lanes. SIMD units divide only floats, and a double is precise enough to give the exact quotient.
pub(crate) mod by_doubles {
    /// Adding this leaves the nearest integer in a double's low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;

    /// The ratio of `a + 1/2` to `b` is at least `1/2b` from any integer, which is far more than its rounding error.
    #[inline(always)]
    fn quotient(a: u32, b: u32) -> u32 {
        ((f64::from(a) + 0.5) / f64::from(b) - 0.5 + ROUNDER).to_bits() as u32
    }

    #[inline(always)]
    pub fn div_unsigned(a: u32, b: u32) -> u32 {
        quotient(a, b) | u32::from(b == 0).wrapping_neg()
    }

    #[inline(always)]
    pub fn div_signed(a: i32, b: i32) -> i32 {
        let sign = (a ^ b) >> 31;
        (quotient(a.unsigned_abs(), b.unsigned_abs()) as i32 ^ sign).wrapping_sub(sign) | -i32::from(b == 0)
    }

    #[inline(always)]
    pub fn rem_unsigned(a: u32, b: u32) -> u32 {
        a.wrapping_sub(quotient(a, b).wrapping_mul(b))
    }

    #[inline(always)]
    pub fn rem_signed(a: i32, b: i32) -> i32 {
        let sign = a >> 31;
        (rem_unsigned(a.unsigned_abs(), b.unsigned_abs()) as i32 ^ sign).wrapping_sub(sign)
    }
}

#[cfg(test)]
mod tests {
    use super::{by_doubles, narrow};

    #[test]
    fn division_by_doubles_is_exact() {
        let mut rng = fastrand::Rng::with_seed(1);
        let edges = [0, 1, 2, 3, 7, 255, 65_537, i32::MAX as u32, 1 << 31, (1 << 31) + 1, u32::MAX - 1, u32::MAX];
        let mut pairs: std::vec::Vec<(u32, u32)> = edges.iter().flat_map(|&a| edges.map(|b| (a, b))).collect();
        for _ in 0..100_000 {
            // Next to a multiple of the divisor is where rounding would tell.
            let (a, b) = (rng.u32(..), (rng.u32(..) >> rng.u32(..32)).max(1));
            pairs.extend([a, a - a % b, (a - a % b).wrapping_sub(1)].map(|a| (a, b)));
        }
        for (a, b) in pairs {
            assert_eq!(by_doubles::div_unsigned(a, b), narrow::div_unsigned(a, b), "{a} / {b}");
            assert_eq!(by_doubles::rem_unsigned(a, b), narrow::rem_unsigned(a, b), "{a} % {b}");
            for (a, b) in [(a as i32, b as i32), (a as i32, (b as i32).wrapping_neg())] {
                assert_eq!(by_doubles::div_signed(a, b), narrow::div_signed(a, b), "{a} / {b}");
                assert_eq!(by_doubles::rem_signed(a, b), narrow::rem_signed(a, b), "{a} % {b}");
            }
        }
    }
}
