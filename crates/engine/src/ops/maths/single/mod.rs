//! The maths functions for `f32`.

mod constants;
#[path = "../generic/mod.rs"]
mod generic;

use core::f32::consts;

pub(crate) use crate::ops::fused::fma_f32 as fma;
pub(crate) use generic::*;

type Float = f32;
type Bits = u32;
type DoubleBits = u64;

/// The correctly rounded square root. Only the standard library's version vectorises.
#[inline(always)]
pub(crate) fn sqrt(x: f32) -> f32 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrtf(x);
}
