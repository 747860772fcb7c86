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

use engine::bytecode::forms::{BackEdge, Branch, Compute, Form, Forward, Memory, Straggle, Unary};
use engine::bytecode::{Assembly, Instruction, Layout, Opcode, Operand, Path, Reg};
use engine::interface::{Site, Space};
use engine::ops::Op;

use crate::ir::{Function, Loop};

/// The most instructions in a loop that is copied.
const MAX_LEN: usize = 64;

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
    // A volatile access must happen in step with the other lanes'.
    let is_plain = |around: &Loop| {
        let mut nodes = function.blocks[around.header..=around.latch].iter().flat_map(|block| &block.nodes);
        nodes.all(|&value| function[value].kind.access().is_none_or(|access| !access.volatile))
    };
    let can_be_left_apart = |around: Loop| {
        let mut targets = around.exits(function).map(|(block, edge)| function.blocks[block].edges[edge].target);
        targets.all(|target| masked[target] || function.blocks[target].params.is_empty())
    };
    let back_edges = (0..assembly.instructions.len()).filter(|&pc| assembly.instructions[pc].opcode == Opcode::Repeat);
    let loops: Vec<Range<usize>> = back_edges
        .map(|pc| assembly.instructions[pc].operands::<BackEdge>().target as usize..pc)
        .zip(all)
        .filter(|(body, _)| body.len() <= MAX_LEN && can_copy(assembly, function, layout, body.clone()))
        .filter_map(|(body, around)| (is_plain(&around) && can_be_left_apart(around)).then_some(body))
        .collect();
    if loops.is_empty() {
        return;
    }
    let (old, old_sites) = (core::mem::take(&mut assembly.instructions), core::mem::take(&mut assembly.sites));
    let mut copier = Copier { assembly, old: &old, old_sites: &old_sites, targets: Vec::new(), slots: Vec::new() };
    let (mut loops, mut moved_to) = (loops.into_iter().peekable(), Vec::with_capacity(old.len()));
    for (pc, &instr) in old.iter().enumerate() {
        moved_to.push(copier.assembly.instructions.len() as u32);
        match loops.next_if(|body| body.end == pc) {
            Some(body) => copier.close(body),
            None => copier.push(instr, Some(pc), Target::Old(instr.jump().map_or(0, |(_, target)| target))),
        }
    }
    for (instr, target) in copier.assembly.instructions.iter_mut().zip(copier.targets) {
        if let Some((_, place)) = instr.jump_mut() {
            *place = match target {
                Target::Old(pc) => moved_to[pc as usize],
                Target::New(pc) => pc as u32,
            };
        }
    }
    assembly.extent.max_waiting += 1;
}

/// Whether lanes can part in the loop, and each can run it alone with the scalar handlers.
fn can_copy(assembly: &Assembly, function: &Function, layout: Layout, body: Range<usize>) -> bool {
    let instrs = &assembly.instructions[body];
    // A scalar access does not know which lane, or which of a chunk's work-groups, it is for.
    let is_shared = |region: Reg| {
        let number = assembly.constants.get(region.index() as usize);
        let space = number.and_then(|&number| function.regions.get(number as usize)).map(|region| region.space);
        space.is_some_and(|space| space != Space::Private && (space != Space::Local || !layout.groups))
    };
    instrs.iter().any(|instr| matches!(instr.opcode, Opcode::SplitIf(..)))
        && instrs.iter().all(|&instr| match instr.opcode {
            Opcode::Load(..) | Opcode::Store(..) if !is_shared(instr.operands::<Memory>().region) => false,
            opcode => scalar_form(instr).is_some() || is_only_for_lanes(opcode),
        })
}

fn is_only_for_lanes(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Together(_) | Opcode::Stream | Opcode::Survey(_))
}

/// The same instruction for one lane, still with its old registers. A load's result is its loan, if it has one.
fn scalar_form(instr: Instruction) -> Option<Instruction> {
    let memory = Memory { survey: Reg::NONE, ..*instr.operands() };
    Some(match instr.opcode {
        Opcode::Varying(op, width) => Instruction { opcode: Opcode::Uniform(op, width), ..instr },
        Opcode::VaryingPair(inner, outer, width) => {
            Instruction { opcode: Opcode::UniformPair(inner, outer, width), ..instr }
        }
        Opcode::Blend(width) => {
            let &Unary { result, value } = instr.operands();
            let operands = Compute { result, sources: [value, Reg::NONE, Reg::NONE], named: [0; 3] };
            Instruction::new(Opcode::Uniform(Op::Copy, width), operands)
        }
        Opcode::SplitIf(op, width) => {
            Instruction::new(Opcode::BranchIf(op, width), Branch { axis: 0, is_lane: 0, ..*instr.operands() })
        }
        Opcode::Load(Path::Varying | Path::Uniform, datum, index) => {
            let result = if memory.loan().is_borrowed() { memory.loan() } else { memory.result };
            Instruction::new(Opcode::Load(Path::Uniform, datum, index), Memory { result, value: Reg::NONE, ..memory })
        }
        Opcode::Store(Path::Varying | Path::Uniform, datum, index) => {
            Instruction::new(Opcode::Store(Path::Uniform, datum, index), memory)
        }
        Opcode::Uniform(..) | Opcode::UniformPair(..) | Opcode::BranchIf(..) => instr,
        Opcode::Jump | Opcode::Return | Opcode::Unreachable => instr,
        _ => return None,
    })
}

struct Copier<'a> {
    assembly: &'a mut Assembly,
    old: &'a [Instruction],
    old_sites: &'a [Site],
    /// For each new instruction. It counts only for those that jump.
    targets: Vec<Target>,
    /// For the loop at hand, the uniform register that stands for each old one.
    slots: Vec<(Reg, Reg)>,
}

impl Copier<'_> {
    /// `origin` is the old instruction that a fault is blamed on.
    fn push(&mut self, instr: Instruction, origin: Option<usize>, target: Target) {
        let found = origin.and_then(|pc| self.old_sites.binary_search_by_key(&(pc as u32), |site| site.pc).ok());
        let site = found.map(|index| Site { pc: self.assembly.instructions.len() as u32, ..self.old_sites[index] });
        self.assembly.sites.extend(site);
        self.assembly.instructions.push(instr);
        self.targets.push(target);
    }

    /// Adds an instruction, and gives its place. A jump's target is set afterwards.
    fn make(&mut self, opcode: Opcode, operands: impl Form) -> usize {
        self.push(Instruction::new(opcode, operands), None, Target::New(0));
        self.targets.len() - 1
    }

    fn here(&self) -> Target {
        Target::New(self.targets.len())
    }

    fn fresh(&mut self) -> Reg {
        self.assembly.extent.uniforms += 1;
        Reg::uniform(self.assembly.extent.uniforms - 1)
    }

    fn slot(&self, reg: Reg) -> Reg {
        self.slots.iter().find(|slot| slot.0 == reg).map_or(reg, |slot| slot.1)
    }

    /// Emits a loop's back edge and all that follows it.
    fn close(&mut self, body: Range<usize>) {
        let (repeat, turns) = (self.old[body.end], self.fresh());
        let check = self.make(Opcode::IfStraggling, Straggle { target: 0, turns });
        self.push(repeat, Some(body.end), Target::Old(body.start as u32));
        let each = self.here();
        self.targets[check] = each;
        let single_out = self.make(Opcode::SingleOut, Forward::default());
        self.pick(body.clone());

        let (start, mut copied_to, mut jumps) = (self.here(), Vec::new(), Vec::new());
        for pc in body.clone() {
            copied_to.push(self.here());
            let Some(instr) = self.scalar(self.old[pc]) else { continue };
            jumps.extend(instr.jump().map(|(_, target)| (target, self.targets.len())));
            self.push(instr, Some(pc), Target::New(0));
        }
        copied_to.push(self.here());
        self.push(repeat, Some(body.end), start);

        let mut blended = vec![];
        for instr in self.old[body.clone()].iter().filter(|instr| matches!(instr.opcode, Opcode::Blend(_))) {
            let blend = (instr.opcode, instr.operands::<Unary>().result);
            if !blended.contains(&blend) {
                blended.push(blend);
            }
        }
        for (target, jump) in jumps {
            self.targets[jump] = copied_to.get(target as usize - body.start).copied().unwrap_or(self.here());
            if target as usize > body.end {
                for &(blend, reg) in &blended {
                    self.make(blend, Unary { result: reg, value: self.slot(reg) });
                }
                self.push(Instruction::new(Opcode::Jump, Forward::default()), None, Target::Old(target));
            }
        }
        self.targets[single_out] = self.here();
        self.push(Instruction::new(Opcode::Repeat, BackEdge { target: 0, cost: 1 }), Some(body.end), each);
    }

    /// Gives a register of its own to each that is varying, or that the loop writes and the next lane will want back.
    fn pick(&mut self, body: Range<usize>) {
        self.slots.clear();
        for instr in self.old[body].iter().filter(|instr| !is_only_for_lanes(instr.opcode)) {
            for (kind, reg) in instr.opcode.operands().into_iter().zip(instr.words.map(Reg)) {
                let is_written = matches!(kind, Operand::Write(_));
                if kind.is_register() && (is_written || !reg.is_uniform()) && self.slot(reg) == reg {
                    let slot = self.fresh();
                    self.slots.push((reg, slot));
                    if !reg.is_borrowed() {
                        self.make(Opcode::Pick, Unary { result: slot, value: reg });
                    }
                }
            }
        }
    }

    fn scalar(&self, instr: Instruction) -> Option<Instruction> {
        let mut instr = scalar_form(instr)?;
        instr.each_mut().filter(|(kind, _)| kind.is_register()).for_each(|(_, word)| *word = self.slot(Reg(*word)).0);
        Some(instr)
    }
}
