//! The algorithms, for whichever `Float` the parent module names.

mod compare;
mod erf;
mod exp;
mod gamma;
mod hyperbolic;
mod inverse_trig;
mod log;
mod parts;
mod pow;
mod remainder;
mod roots;
mod rounding;
#[cfg(test)]
mod tests;
mod toolkit;
mod trig;

use super::{Bits, DoubleBits, Float, constants, consts, sqrt};

pub(crate) use compare::*;
pub(crate) use erf::*;
pub(crate) use exp::*;
pub(crate) use gamma::*;
pub(crate) use hyperbolic::*;
pub(crate) use inverse_trig::*;
pub(crate) use log::*;
pub(crate) use parts::*;
pub(crate) use pow::*;
pub(crate) use remainder::*;
pub(crate) use roots::*;
pub(crate) use rounding::*;
pub(crate) use trig::*;
