//! Integer operations that Rust does not have, or has only with a panic. Each is written once for both widths.

macro_rules! integers {
    ($module:ident: $u:ty, $s:ty, double $du:ty, $ds:ty) => {
        pub(crate) mod $module {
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

            /// Replaces the top `spare` bits with copies of the bit below them.
            #[inline(always)]
            pub fn extend_sign(a: $s, spare: $u) -> $s {
                a.wrapping_shl(spare as u32).wrapping_shr(spare as u32)
            }
        }
    };
}

integers!(narrow: u32, i32, double u64, i64);
integers!(wide: u64, i64, double u128, i128);
