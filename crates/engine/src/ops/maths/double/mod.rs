//! The maths functions for `f64`.

mod constants;
#[path = "../generic/mod.rs"]
mod generic;

use core::f64::consts;

pub(crate) use crate::ops::fused::fma_f64 as fma;
pub(crate) use generic::*;

type Float = f64;
type Bits = u64;
type DoubleBits = u128;

/// The correctly rounded square root. Only the standard library's version vectorises.
#[inline(always)]
pub(crate) fn sqrt(x: f64) -> f64 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(x);
}
