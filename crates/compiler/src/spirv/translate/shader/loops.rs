//! Where a shader's invocations meet again after a loop.
//!
//! In a shader, what comes just before a `break` or a `return` is part of the loop, and a sub-group operation there sees
//! only the invocations that leave in that turn. The passes take a loop to be the blocks that can go round again. So a
//! block that leaves a loop after such an operation gets a way back to its start, which is never taken.

use engine::bytecode::Input;
use engine::ops::{Op, Width};
use spirv::Op as Spv;

use super::super::Translator;
use crate::collections::HashMap;
use crate::ir::{BlockId, Exit, Kind};
use crate::limits::MAX_LOOP_DEPTH;
use crate::spirv::log::Result;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

/// A loop goes by the label of its merge block, and 0 stands for none.
#[derive(Default)]
pub struct Loops {
    all: HashMap<Id, Loop>,
    /// The innermost loop that each label is reached in.
    around: HashMap<Id, Id>,
    /// The loop that the current block is the header of.
    opened: Option<Id>,
    /// How many have been translated.
    pub sub_group_operations: u32,
}

#[derive(Clone, Copy)]
struct Loop {
    header: BlockId,
    outer: Id,
    /// How many sub-group operations came before it.
    before: u32,
}

impl Translator<'_> {
    /// The current block's label, and the loop that it is reached in.
    fn place_among_loops(&self) -> (Id, Id) {
        let label = self.frames.last().map_or(0, |frame| frame.label);
        (label, self.shading.loops.around.get(&label).copied().unwrap_or(0))
    }

    pub(super) fn open_loop(&mut self, inst: &Inst) -> Result<()> {
        let (merge, (label, outer)) = (inst.word(0)?, self.place_among_loops());
        let (header, loops) = (self.block_of(label)?, &mut self.shading.loops);
        loops.all.insert(merge, Loop { header, outer, before: loops.sub_group_operations });
        loops.opened = Some(merge);
        Ok(())
    }

    /// Comes before the instruction that ends a block, and leads to `targets`.
    pub(in crate::spirv::translate) fn follow_loops(&mut self, inst: &Inst, targets: &[Id]) {
        let ((_, around), loops) = (self.place_among_loops(), &mut self.shading.loops);
        let current = loops.opened.take().unwrap_or(around);
        for target in targets {
            let reached_in = loops.all.get(target).map_or(current, |left| left.outer);
            loops.around.entry(*target).or_insert(reached_in);
        }
        let (first, count) = match (inst.op(), targets) {
            (Some(Spv::Branch), [merge]) => (loops.all.get(merge), 1),
            (Some(Spv::Return | Spv::ReturnValue), _) => (loops.all.get(&current), MAX_LOOP_DEPTH),
            _ => return,
        };
        let mut left = core::iter::successors(first, |inner| loops.all.get(&inner.outer)).take(count);
        let Some(&Loop { header, .. }) = left.find(|it| it.before != loops.sub_group_operations) else { return };
        let dimensions = self.b.emit(Kind::Input(Input::WorkDim), Width::W32, &[]);
        let (always, rest) = (self.b.immediate(Op::Ne, dimensions, 0), self.b.function.add_block());
        self.b.end(Exit::Branch(always), &[rest, header]);
        self.b.block = rest;
    }
}
