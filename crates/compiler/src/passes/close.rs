//! Closes loops: a value leaves the loop that defines it only as an argument of an exit edge.
//!
//! Lanes leave a loop at different times, and the loop goes on overwriting its registers. The copy on the edge is
//! where each lane keeps the value that it left with.

use alloc::vec::Vec;

use engine::ops::Width;

use super::{order, ssa};
use crate::ir::{Cfg, Function, Kind};
use crate::limits::{Exceeded, Limits};

pub fn run(function: &mut Function, limits: &Limits) -> Result<(), Exceeded> {
    let mut cfg = Cfg::of(function);
    let escapes = |cfg: &Cfg, home, user| cfg.loops_around(home).next().is_some_and(|inner| !inner.contains(user));
    if cfg.loops.is_empty() {
        return Ok(());
    }
    let rerouted = ssa::reroute(function, |home, user| escapes(&cfg, home, user));
    if rerouted.is_empty() {
        return Ok(());
    }
    if separate_exits(function, &cfg) {
        order::run(function)?;
        cfg = Cfg::of(function);
    }
    let exits: Vec<Vec<_>> = cfg.loops.iter().map(|around| around.exits(function).collect()).collect();
    for (value, variable) in rerouted {
        let (width, home) = (function[value].width, function[value].block());
        let mut inner = None;
        for around in cfg.loops_around(home) {
            let index = cfg.loops.partition_point(|other| other.header < around.header);
            // An edge that also leaves the loop inside this one has its argument already.
            for &(source, edge) in
                exits[index].iter().filter(|exit| !inner.is_some_and(|inner: crate::ir::Loop| inner.contains(exit.0)))
            {
                let target = function.blocks[source].edges[edge].target;
                let get = function.add(Kind::Get(variable), width, &[], source, 0);
                function.blocks[source].nodes.push(get);
                function.blocks[source].edges[edge].args.push(get);
                let param = function.add_param(target, width);
                let set = function.add(Kind::Set(variable), Width::W32, &[param], target, 0);
                function.blocks[target].nodes.insert(0, set);
            }
            inner = Some(around);
        }
        limits.check_size(function.size())?;
        function.check_heap_for_pass()?;
    }
    ssa::construct(function, limits)
}

/// Gives each exit edge a target of its own, and says whether that took new blocks.
fn separate_exits(function: &mut Function, cfg: &Cfg) -> bool {
    let count = function.blocks.len();
    for source in 0..count {
        let Some(inner) = cfg.loops_around(source).next() else { continue };
        for index in 0..function.blocks[source].edges.len() {
            let target = function.blocks[source].edges[index].target;
            if target > inner.latch && cfg.predecessors(target).len() > 1 {
                let landing = function.add_block_before(target, function.blocks[source].site);
                function.blocks[source].edges[index].target = landing;
            }
        }
    }
    function.blocks.len() > count
}
