//! The passes over the IR, one to a file, and their order.
//!
//! [`prepare`] runs once for each kernel, and [`specialize`] once for each layout of chunks that the kernel meets.

mod address;
mod bind;
mod close;
mod conversions;
mod fuse;
mod give_way;
mod induction;
mod loads;
mod order;
mod polling;
mod promote;
mod regions;
mod rewrite;
mod short_circuit;
mod ssa;
mod straighten;
mod sweep;
mod uniformity;
mod unroll;

use alloc::vec::Vec;

use rewrite::Mode;

use crate::exec::Layout;
use crate::ir::Function;
use crate::limits::{Exceeded, HAS_ROOM, Limits};

/// Promoting a variable can make a loop's length known, and unrolling it can make another variable promotable.
const MAX_ROUNDS: usize = 16;

/// Takes a function from a reader to an ordered function in SSA form, whose regions are only those that it reaches.
pub fn prepare(function: &mut Function, optimize: bool, limits: &Limits) -> Result<(), Exceeded> {
    order::run(function)?;
    ssa::repair(function);
    ssa::construct(function, limits)?;
    let mode = if optimize { Mode::Optimize } else { Mode::Plain };
    rewrite::clean(function, mode)?;
    if optimize && HAS_ROOM {
        for _ in 0..MAX_ROUNDS {
            // In this order, the fewest rewrites are of a function that is still large.
            if !(promote::run(function, limits)? || unroll::run(function, limits)? || straighten::run(function)?) {
                break;
            }
            rewrite::clean(function, Mode::Optimize)?;
        }
        short_circuit::run(function)?;
        loads::run(function)?;
    }
    if give_way::run(function, limits)? {
        rewrite::clean(function, mode)?;
        if optimize && HAS_ROOM && straighten::run(function)? {
            rewrite::clean(function, mode)?;
        }
    }
    regions::keep_reached(function);
    Ok(())
}

/// Makes a prepared function ready for the code generator. Gives, for each block, whether lanes can arrive there at
/// different times or by different edges, so that its parameters must be written under a mask.
pub fn specialize(
    function: &mut Function,
    layout: Layout,
    optimize: bool,
    limits: &Limits,
) -> Result<Vec<bool>, Exceeded> {
    let (open, closed) =
        if optimize { (Mode::Optimize, Mode::OptimizeClosed) } else { (Mode::Plain, Mode::PlainClosed) };
    bind::run(function, layout, open)?;
    close::run(function, limits)?;
    let masked = uniformity::run(function, layout);
    if optimize && HAS_ROOM {
        induction::run(function);
    }
    address::run(function, layout, closed)?;
    if optimize && HAS_ROOM {
        conversions::skip(function);
    }
    sweep::run(function);
    fuse::run(function, optimize);
    Ok(masked)
}
