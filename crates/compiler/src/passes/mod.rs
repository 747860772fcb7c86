//! The passes over the IR, one to a file, and their order.
//!
//! [`prepare`] runs once for each kernel, and [`specialize`] once for each layout of chunks that the kernel meets.

mod address;
mod bind;
mod close;
mod conversions;
mod counted;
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
mod spread;
mod ssa;
mod straighten;
mod sums;
mod sweep;
mod uniformity;
mod unroll;

use alloc::vec::Vec;

use engine::bytecode::Layout;
use rewrite::Mode;

use crate::ir::{Function, Stage};
use crate::limits::{Exceeded, Limits};

/// Promoting a variable can make a loop's length known, and unrolling it can make another variable promotable.
const MAX_ROUNDS: usize = 16;

/// Is shown a function after each pass, with the name of the pass.
pub type Watcher<'a> = &'a mut dyn FnMut(&'static str, &Function);

/// A function on its way through the passes.
struct Run<'a> {
    function: &'a mut Function,
    watcher: Watcher<'a>,
    /// The rules that the passes have to keep.
    stage: Stage,
}

impl Run<'_> {
    #[inline(always)]
    fn pass<T>(&mut self, name: &'static str, pass: impl FnOnce(&mut Function) -> T) -> T {
        let outcome = pass(self.function);
        self.show(name);
        outcome
    }

    /// For a pass that may add to the function. One that fails may leave the function in any state.
    #[inline(always)]
    fn try_pass<T>(
        &mut self,
        name: &'static str,
        pass: impl FnOnce(&mut Function) -> Result<T, Exceeded>,
    ) -> Result<T, Exceeded> {
        self.function.check_heap_for_pass()?;
        pass(self.function).inspect(|_| self.show(name))
    }

    fn show(&mut self, name: &'static str) {
        debug_assert_eq!(self.function.check(self.stage), Ok(()), "after the pass `{name}`:\n{}", self.function);
        (self.watcher)(name, self.function);
    }

    fn clean(&mut self, mode: Mode) -> Result<(), Exceeded> {
        self.try_pass("rewrite", |f| rewrite::clean(f, mode))
    }
}

/// Takes a function from a reader to an ordered function in SSA form, whose regions are only those that it reaches.
pub fn prepare(function: &mut Function, optimize: bool, limits: &Limits, watcher: Watcher) -> Result<(), Exceeded> {
    let mode = if optimize { Mode::Optimize } else { Mode::Plain };
    let is_thorough = optimize && function.tuning.is_thorough();
    let mut run = Run { function, watcher, stage: Stage::Read };
    run.show("read");
    run.stage = Stage::Ordered;
    run.try_pass("order", order::run)?;
    run.stage = Stage::Ssa;
    run.try_pass("ssa", |f| {
        ssa::repair(f);
        ssa::construct(f, limits)
    })?;
    run.stage = Stage::Typed;
    run.clean(mode)?;
    if is_thorough {
        for _ in 0..MAX_ROUNDS {
            // In this order, the fewest rewrites are of a function that is still large.
            let changed = run.try_pass("promote", |f| promote::run(f, limits))?
                || run.try_pass("unroll", |f| unroll::run(f, limits))?
                || run.try_pass("straighten", straighten::run)?;
            if !changed {
                break;
            }
            run.clean(mode)?;
        }
        run.try_pass("short_circuit", short_circuit::run)?;
        run.try_pass("loads", loads::run)?;
    }
    if run.try_pass("give_way", |f| give_way::run(f, limits))? {
        run.clean(mode)?;
        if is_thorough && run.try_pass("straighten", straighten::run)? {
            run.clean(mode)?;
        }
    }
    run.pass("regions", regions::keep_reached);
    Ok(())
}

/// Optimises a prepared function further, for launches in which nothing can write to a `constant` argument.
pub fn fix_constants(function: &mut Function) -> Result<(), Exceeded> {
    Run { function, watcher: &mut |_, _| {}, stage: Stage::Typed }.try_pass("loads", loads::run_on_constants)
}

/// Folds what has come to be known of a prepared function, and promotes what that frees. Its regions keep their numbers.
#[cfg(feature = "check")]
pub fn tidy(function: &mut Function, limits: &Limits) -> Result<(), Exceeded> {
    let mut run = Run { function, watcher: &mut |_, _| {}, stage: Stage::Typed };
    // The first leaves behind the parameters and the questions that it makes needless.
    run.clean(Mode::Optimize)?;
    run.clean(Mode::Optimize)?;
    if run.try_pass("promote", |f| promote::run(f, limits))? { run.clean(Mode::Optimize) } else { Ok(()) }
}

/// Makes a prepared function ready for the code generator. Gives, for each block, whether lanes can arrive there at
/// different times or by different edges, so that its parameters must be written under a mask.
pub fn specialize(
    function: &mut Function,
    layout: Layout,
    optimize: bool,
    limits: &Limits,
    watcher: Watcher,
) -> Result<Vec<bool>, Exceeded> {
    let (open, closed) =
        if optimize { (Mode::Optimize, Mode::OptimizeClosed) } else { (Mode::Plain, Mode::PlainClosed) };
    let is_thorough = optimize && function.tuning.is_thorough();
    let mut run = Run { function, watcher, stage: Stage::Typed };
    let has_vectors = optimize && !run.function.tuning.is_small();
    if has_vectors && layout.is_single() {
        run.try_pass("spread", spread::run)?;
    }
    run.try_pass("bind", |f| bind::run(f, layout, open))?;
    run.try_pass("close", |f| close::run(f, limits))?;
    let masked = run.pass("uniformity", |f| uniformity::run(f, layout));
    if is_thorough {
        run.pass("induction", induction::run);
    }
    run.try_pass("address", |f| address::run(f, layout, closed))?;
    if has_vectors {
        run.pass("sums", sums::run);
    }
    run.stage = Stage::Ssa;
    if is_thorough {
        run.pass("conversions", conversions::skip);
    }
    run.pass("sweep", sweep::run);
    run.stage = Stage::Selected;
    run.pass("fuse", |f| fuse::run(f, optimize));
    Ok(masked)
}
