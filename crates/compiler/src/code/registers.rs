//! Gives each value a register, by a linear scan over the order of the blocks.
//!
//! A chunk runs blocks in that order, and an operation overwrites inactive lanes too. So a register is kept from its
//! value's first write to its last read in that order, whatever paths lie between, and around any loop that reads it.

mod webs;

use alloc::{vec, vec::Vec};

use engine::bytecode::{Axis, Input, Reg};
use engine::ops::Width;

use crate::ir::{BlockId, Cfg, Exit, Function, Kind, PROLOGUE, Value};

const FOREVER: u32 = u32::MAX;

/// The registers that are in use, and what the launch puts into them.
#[derive(Default)]
pub struct Allocation {
    regs: Vec<Option<Reg>>,
    pub constants: Vec<u64>,
    pub inputs: Vec<Input>,
    pub axes: Vec<Axis>,
    pub uniforms: u32,
    pub varyings: u32,
    /// The free uniform, 32-bit and 64-bit registers. The last one freed is the likeliest to be in the cache.
    free: [Vec<Reg>; 3],
}

fn pool(reg: Reg) -> usize {
    usize::from(reg.is_varying()) + usize::from(reg.is_wide())
}

/// The positions between which a value needs its register.
#[derive(Clone, Copy)]
struct Interval {
    start: u32,
    last_read: u32,
    /// Later than the last read for a loop's parameter, which the back edge writes.
    end: u32,
    /// The loop parameter that this value is the next value of.
    feeds: Option<Value>,
}

impl Allocation {
    pub fn of(function: &Function, cfg: &Cfg, masked: &[bool]) -> Self {
        let mut liveness = Liveness::of(function, cfg, masked);
        let owners = if function.tuning.is_thorough() { liveness.share(masked) } else { function.values().collect() };
        let mut intervals = liveness.intervals;
        let mut allocation = Self { regs: vec![None; function.node_count()], ..Self::default() };
        allocation.place_leaves(function, &intervals);

        let defined = function.blocks.iter().flat_map(|block| block.params.iter().chain(&block.nodes).copied());
        let by = |key: &dyn Fn(&Interval) -> u32| {
            let with_result =
                defined.clone().filter(|&value| function[value].kind.has_result() && owners[value.index()] == value);
            let mut sorted: Vec<(u32, Value)> =
                with_result.map(|value| (key(&intervals[value.index()]), value)).collect();
            crate::collections::sort(&mut sorted);
            sorted
        };
        let (starts, ends) = (by(&|interval| interval.start), by(&|interval| interval.end.max(interval.start + 1)));
        let mut ends = ends.into_iter().peekable();
        let mut borrowed = vec![false; function.node_count()];
        for (start, value) in starts {
            while let Some((_, dead)) = ends.next_if(|&(end, _)| end <= start) {
                if let Some(reg) = allocation.regs[dead.index()].filter(|_| !borrowed[dead.index()]) {
                    allocation.free[pool(reg)].push(reg);
                }
            }
            let node = &function[value];
            // Computing a parameter's next value in its own register saves the copy on the back edge.
            let lender = intervals[value.index()].feeds.filter(|&param| {
                let lent = &intervals[param.index()];
                function[param].varying == node.varying && lent.start < start && lent.last_read <= start
            });
            allocation.regs[value.index()] = Some(match lender {
                Some(param) => {
                    intervals[param.index()].last_read = FOREVER;
                    borrowed[value.index()] = true;
                    allocation.reg(param)
                }
                None => allocation.take(node.varying, node.width),
            });
        }
        for value in function.values() {
            allocation.regs[value.index()] = allocation.regs[owners[value.index()].index()];
        }
        allocation
    }

    fn place_leaves(&mut self, function: &Function, intervals: &[Interval]) {
        let used = || function.values().filter(|value| intervals[value.index()].end > 0);
        for value in used() {
            let bits = match function[value].kind {
                Kind::Const(bits) => bits,
                Kind::Region(number) => number.into(),
                _ => continue,
            };
            self.regs[value.index()] = Some(self.fresh(false, Width::W64));
            self.constants.push(bits);
        }
        for value in used() {
            match function[value].kind {
                Kind::Input(input) => self.inputs.push(input),
                Kind::Axis(axis) => self.axes.push(axis),
                _ => continue,
            }
            self.regs[value.index()] = Some(self.fresh(function[value].varying, Width::W32));
        }
    }

    fn take(&mut self, varying: bool, width: Width) -> Reg {
        let like = if varying { Reg::varying(0, width) } else { Reg::uniform(0) };
        self.free[pool(like)].pop().unwrap_or_else(|| self.fresh(varying, width))
    }

    /// A register that nothing else uses.
    pub fn fresh(&mut self, varying: bool, width: Width) -> Reg {
        if varying {
            self.varyings += width.bits() / 32;
            Reg::varying(self.varyings - width.bits() / 32, width)
        } else {
            self.uniforms += 1;
            Reg::uniform(self.uniforms - 1)
        }
    }

    /// A value that has none gets one that fails verification.
    pub fn reg(&self, value: Value) -> Reg {
        self.regs[value.index()].unwrap_or(Reg::uniform(u32::MAX >> 3))
    }
}

struct Liveness<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    /// The position of each block's start, and then of the end. A block has one position for its start, one for each
    /// node, and two for its exit.
    starts: Vec<u32>,
    intervals: Vec<Interval>,
}

impl<'a> Liveness<'a> {
    fn of(function: &'a Function, cfg: &'a Cfg, masked: &[bool]) -> Self {
        let mut starts = vec![1];
        for (id, block) in function.blocks.iter().enumerate() {
            starts.push(starts[id] + block.nodes.len() as u32 + 3);
        }
        let intervals = vec![Interval { start: FOREVER, last_read: 0, end: 0, feeds: None }; function.node_count()];
        let mut liveness = Liveness { function, cfg, starts, intervals };
        for (id, block) in function.blocks.iter().enumerate() {
            for (&value, position) in block.nodes.iter().zip(liveness.starts[id] + 1..) {
                function.args(value).iter().for_each(|&arg| liveness.read(arg, id, position));
                liveness.intervals[value.index()].start = position;
            }
            liveness.visit_exit(id, masked);
        }
        liveness
    }

    /// Gives for each value the one whose register it has.
    fn share(&mut self, masked: &[bool]) -> Vec<Value> {
        let (mut owners, is_in_web) = webs::weave(self, masked);
        self.share_joins(masked, &mut owners, &is_in_web);
        owners
    }

    /// Lets a parameter that is written under a mask carry on in the register of one of its arguments, which saves
    /// that argument's copy. The lanes that arrive have no more use for the argument, and the mask spares the others.
    fn share_joins(&mut self, masked: &[bool], owners: &mut [Value], is_in_web: &[bool]) {
        let function = self.function;
        // A survey speaks of inactive lanes too.
        let mut is_surveyed = vec![false; owners.len()];
        for survey in function.listed().filter(|&value| function[value].kind == Kind::Survey) {
            is_surveyed[function.args(survey)[0].index()] = true;
        }
        for (id, block) in function.blocks.iter().enumerate().filter(|&(id, _)| masked[id]) {
            for (position, &param) in block.params.iter().enumerate() {
                let args = self.cfg.incoming(id).map(|(from, edge)| function.blocks[from].edges[edge].args[position]);
                let joined = self.intervals[param.index()];
                let Some(owner) = args.map(|arg| owners[arg.index()]).find(|&owner| {
                    let (node, own) = (&function[owner], &self.intervals[owner.index()]);
                    // A parameter that is not written under a mask may be written, in every lane, until its block starts.
                    let written_until = if masked[node.block()] { 0 } else { self.starts[node.block()] };
                    node.varying
                        && !is_surveyed[owner.index()]
                        && !is_in_web[owner.index()]
                        && own.start.max(written_until) < joined.start
                        && own.last_read <= self.starts[id]
                        && self.cfg.outermost_between(node.block(), id).is_none()
                }) else {
                    continue;
                };
                owners[param.index()] = owner;
                is_surveyed[owner.index()] = is_surveyed[param.index()];
                let own = &mut self.intervals[owner.index()];
                // Even a parameter that nothing reads keeps the block's others out of the register.
                own.last_read = joined.last_read.max(joined.end).max(self.starts[id] + 1);
                own.end = own.end.max(joined.end);
                own.feeds = joined.feeds.filter(|&fed| fed != owner);
            }
        }
    }

    fn end_of(&self, block: BlockId) -> u32 {
        self.starts[block + 1] - 1
    }

    fn read(&mut self, value: Value, block: BlockId, position: u32) {
        let home = self.function[value].block();
        let until = match self.cfg.outermost_between(block, home) {
            _ if home == PROLOGUE && block != PROLOGUE => FOREVER,
            Some(around) => self.end_of(around.latch) + 1,
            None => position,
        };
        let interval = &mut self.intervals[value.index()];
        (interval.last_read, interval.end) = (interval.last_read.max(until), interval.end.max(until));
    }

    fn visit_exit(&mut self, id: BlockId, masked: &[bool]) {
        let (function, position) = (self.function, self.end_of(id));
        let block = &function.blocks[id];
        // The copies of a branch's two edges run one after the other, so neither may overwrite what the other reads.
        let written_at = if let Exit::Branch(test) = block.exit {
            function.args(test).iter().for_each(|&arg| self.read(arg, id, position - 1));
            position - 1
        } else {
            position
        };
        for edge in &block.edges {
            // Lanes that left in an earlier iteration already have their values in the register.
            let left = self.cfg.outermost_between(id, edge.target).filter(|_| masked[edge.target]);
            let start = left.map_or(written_at, |around| self.starts[around.header]);
            for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                self.read(arg, id, position);
                let interval = &mut self.intervals[param.index()];
                interval.start = interval.start.min(start);
                interval.end = interval.end.max(self.starts[edge.target]).max(position + 1);
                if edge.target <= id && function[arg].block() >= edge.target {
                    self.intervals[arg.index()].feeds = Some(param);
                }
            }
        }
    }
}
