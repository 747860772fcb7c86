//! Gives each short loop that lanes can leave at different times a scalar copy, for its **stragglers**: the few lanes
//! that go on long after the rest. An instruction for a block of lanes costs several times what a scalar one does.
//!
//! ```text
//! loop:    ...                    the loop as it was
//!          IfStraggling @each
//!          Repeat @loop
//! each:    SingleOut @next        the other stragglers wait their turn
//!          Pick ...               the lane's registers, and those that the loop changes, become new uniform ones
//! copy:    ...                    its exits lead to a `leave`
//!          Repeat @copy
//! leave:   Blend ...              what the lane takes with it
//!          Jump @exit
//! next:    Repeat @each
//! ```

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::Assembly;
use super::opcode::{Opcode, Operand, Path};
use crate::exec::{Layout, Reg, Site};
use crate::interface::Space;
use crate::ir::{Function, Loop};
use crate::ops::Op;

/// The most instructions in a loop that is copied.
const MAX_LEN: usize = 64;

type Instr = (Opcode, [u32; 8]);

/// Where a jump in the new code leads.
#[derive(Clone, Copy)]
enum Target {
    /// To where this old instruction went.
    Old(u32),
    New(usize),
}

/// `all` are the function's loops, and `masked` says of each block whether its parameters are written under a mask.
pub fn add(assembly: &mut Assembly, function: &Function, mut all: Vec<Loop>, masked: &[bool], layout: Layout) {
    crate::collections::sort_by_key(&mut all, |around| around.latch);
    let can_be_left_apart = |around: Loop| {
        let mut targets = around.exits(function).map(|(block, edge)| function.blocks[block].edges[edge].target);
        targets.all(|target| masked[target] || function.blocks[target].params.is_empty())
    };
    let back_edges = (0..assembly.instrs.len()).filter(|&pc| assembly.instrs[pc].0 == Opcode::Repeat);
    let loops: Vec<Range<usize>> = back_edges
        .map(|pc| assembly.instrs[pc].1[0] as usize..pc)
        .zip(all)
        .filter(|(body, _)| body.len() <= MAX_LEN && can_copy(assembly, function, layout, body.clone()))
        .filter_map(|(body, around)| can_be_left_apart(around).then_some(body))
        .collect();
    if loops.is_empty() {
        return;
    }
    let (old, old_sites) = (core::mem::take(&mut assembly.instrs), core::mem::take(&mut assembly.sites));
    let mut copier = Copier { assembly, old: &old, old_sites: &old_sites, targets: Vec::new(), slots: Vec::new() };
    let (mut loops, mut moved_to) = (loops.into_iter().peekable(), Vec::with_capacity(old.len()));
    for (pc, &instr) in old.iter().enumerate() {
        moved_to.push(copier.assembly.instrs.len() as u32);
        match loops.next_if(|body| body.end == pc) {
            Some(body) => copier.close(body),
            None => copier.push(instr, Some(pc), Target::Old(instr.1[0])),
        }
    }
    for ((opcode, operands), target) in copier.assembly.instrs.iter_mut().zip(copier.targets) {
        if opcode.jumps() {
            operands[0] = match target {
                Target::Old(pc) => moved_to[pc as usize],
                Target::New(pc) => pc as u32,
            };
        }
    }
    assembly.max_waiting += 1;
}

/// Whether lanes can part in the loop, and each can run it alone with the scalar handlers.
fn can_copy(assembly: &Assembly, function: &Function, layout: Layout, body: Range<usize>) -> bool {
    let instrs = &assembly.instrs[body];
    // A scalar access does not know which lane, or which of a chunk's work-groups, it is for.
    let is_shared = |region: u32| {
        let number = assembly.constants.get(Reg(region).index() as usize);
        let space = number.and_then(|&number| function.regions.get(number as usize)).map(|region| region.space);
        space.is_some_and(|space| space != Space::Private && (space != Space::Local || !layout.groups))
    };
    instrs.iter().any(|instr| matches!(instr.0, Opcode::SplitIf(..)))
        && instrs.iter().all(|&(opcode, operands)| match opcode {
            Opcode::Load(Path::Lanes | Path::Scalar, access, _)
            | Opcode::Store(Path::Lanes | Path::Scalar, access, _) => !access.volatile && is_shared(operands[1]),
            _ => scalar_form(opcode).is_some() || is_only_for_lanes(opcode),
        })
}

fn is_only_for_lanes(opcode: Opcode) -> bool {
    opcode.is_prefix() || matches!(opcode, Opcode::Survey(_))
}

fn scalar_form(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        Opcode::Scalar(op, width) | Opcode::Lanes(op, width) => Opcode::Scalar(op, width),
        Opcode::ScalarPair(inner, outer, width) | Opcode::LanesPair(inner, outer, width) => {
            Opcode::ScalarPair(inner, outer, width)
        }
        Opcode::Blend(width) => Opcode::Scalar(Op::Copy, width),
        Opcode::BranchIf(op, width) | Opcode::SplitIf(op, width) => Opcode::BranchIf(op, width),
        Opcode::Load(Path::Lanes | Path::Scalar, access, index) => Opcode::Load(Path::Scalar, access, index),
        Opcode::Store(Path::Lanes | Path::Scalar, access, index) => Opcode::Store(Path::Scalar, access, index),
        Opcode::Jump | Opcode::Return | Opcode::Unreachable => opcode,
        _ => return None,
    })
}

struct Copier<'a> {
    assembly: &'a mut Assembly,
    old: &'a [Instr],
    old_sites: &'a [Site],
    /// For each new instruction. It counts only for those that jump.
    targets: Vec<Target>,
    /// For the loop at hand, the uniform register that stands for each old one.
    slots: Vec<(Reg, Reg)>,
}

impl Copier<'_> {
    /// `origin` is the old instruction that a fault is blamed on.
    fn push(&mut self, instr: Instr, origin: Option<usize>, target: Target) {
        let found = origin.and_then(|pc| self.old_sites.binary_search_by_key(&(pc as u32), |site| site.pc).ok());
        let site = found.map(|index| Site { pc: self.assembly.instrs.len() as u32, ..self.old_sites[index] });
        self.assembly.sites.extend(site);
        self.assembly.instrs.push(instr);
        self.targets.push(target);
    }

    /// Adds an instruction with up to two registers, and gives its place. A jump's target is set afterwards.
    fn make(&mut self, opcode: Opcode, first: Reg, second: Reg) -> usize {
        self.push((opcode, [first.0, second.0, 0, 0, 0, 0, 0, 0]), None, Target::New(0));
        self.targets.len() - 1
    }

    fn here(&self) -> Target {
        Target::New(self.targets.len())
    }

    fn fresh(&mut self) -> Reg {
        self.assembly.uniforms += 1;
        Reg::uniform(self.assembly.uniforms - 1)
    }

    fn slot(&self, reg: Reg) -> Reg {
        self.slots.iter().find(|slot| slot.0 == reg).map_or(reg, |slot| slot.1)
    }

    /// Emits a loop's back edge and all that follows it.
    fn close(&mut self, body: Range<usize>) {
        const NONE: Reg = Reg(0);
        let (repeat, turns) = (self.old[body.end], self.fresh());
        let check = self.make(Opcode::IfStraggling, NONE, turns);
        self.push(repeat, Some(body.end), Target::Old(body.start as u32));
        let each = self.here();
        self.targets[check] = each;
        let single_out = self.make(Opcode::SingleOut, NONE, NONE);
        self.pick(body.clone());

        let (start, mut copied_to, mut jumps) = (self.here(), Vec::new(), Vec::new());
        for pc in body.clone() {
            copied_to.push(self.here());
            let Some(instr) = self.scalar(self.old[pc]) else { continue };
            if instr.0.operands()[0] == Operand::Ahead {
                jumps.push((instr.1[0], self.targets.len()));
            }
            self.push(instr, Some(pc), Target::New(0));
        }
        copied_to.push(self.here());
        self.push(repeat, Some(body.end), start);

        let mut blended = vec![];
        for &(opcode, operands) in &self.old[body.clone()] {
            if matches!(opcode, Opcode::Blend(_)) && !blended.contains(&(opcode, Reg(operands[0]))) {
                blended.push((opcode, Reg(operands[0])));
            }
        }
        for (target, jump) in jumps {
            self.targets[jump] = copied_to.get(target as usize - body.start).copied().unwrap_or(self.here());
            if target as usize > body.end {
                for &(blend, reg) in &blended {
                    self.make(blend, reg, self.slot(reg));
                }
                self.push((Opcode::Jump, [0; 8]), None, Target::Old(target));
            }
        }
        self.targets[single_out] = self.here();
        self.push((Opcode::Repeat, [0, 1, 0, 0, 0, 0, 0, 0]), Some(body.end), each);
    }

    /// Gives a register of its own to each that is varying, or that the loop writes and the next lane will want back.
    fn pick(&mut self, body: Range<usize>) {
        self.slots.clear();
        for &(opcode, operands) in self.old[body].iter().filter(|instr| !is_only_for_lanes(instr.0)) {
            for (position, (kind, reg)) in opcode.operands().into_iter().zip(operands.map(Reg)).enumerate() {
                let is_written = position == 0 && opcode.has_result();
                if kind.is_register() && (is_written || reg.is_varying() || reg.is_borrowed()) && self.slot(reg) == reg
                {
                    let slot = self.fresh();
                    self.slots.push((reg, slot));
                    if !reg.is_borrowed() {
                        self.make(Opcode::Pick, slot, reg);
                    }
                }
            }
        }
    }

    fn scalar(&self, (opcode, mut operands): Instr) -> Option<Instr> {
        if matches!(opcode, Opcode::Load(..)) && Reg(operands[6]).is_borrowed() {
            operands[0] = core::mem::take(&mut operands[6]);
        }
        for (operand, kind) in operands.iter_mut().zip(opcode.operands()) {
            *operand = if kind.is_register() { self.slot(Reg(*operand)).0 } else { *operand };
        }
        Some((scalar_form(opcode)?, operands))
    }
}
