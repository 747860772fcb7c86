//! From a specialised function to bytecode.

mod emit;
mod loans;
mod measures;
mod registers;
mod stragglers;
mod strides;

use engine::bytecode::{Assembly, Layout};
use engine::interface::Site;
pub use measures::most_instructions;
use strides::Strides;

use crate::ir::{Cfg, Function};

/// `masked` is what [`specialize`](crate::passes::specialize) gave, and `locate` gives the source position of a word
/// of the module.
pub fn generate(
    mut function: Function,
    masked: &[bool],
    layout: Layout,
    optimize: bool,
    locate: &dyn Fn(u32) -> Site,
) -> Assembly {
    let is_thorough = optimize && !function.tuning.is_small();
    let cfg = Cfg::of(&function);
    let strides = if is_thorough { Strides::plan(&mut function, &cfg) } else { Strides::default() };
    let mut assembly = emit::emit(&function, &cfg, masked, layout, &strides, locate);
    if is_thorough && !function.has_sub_groups {
        stragglers::add(&mut assembly, &function, cfg.loops, masked, layout);
    }
    assembly
}
