//! The instructions of a module's functions as text, for a module that has no line information.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::ops::Range;

use spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as Std};

use crate::spirv::log::named;
use crate::spirv::module::Module;
use crate::spirv::words::{self, HEADER_WORDS, Inst};

/// Which operands are numbers and not ids.
fn literals(op: Op) -> Range<usize> {
    match op {
        Op::Function | Op::Variable => 2..3,
        Op::Store | Op::CopyMemory | Op::LoopMerge => 2..usize::MAX,
        Op::Load | Op::CopyMemorySized | Op::CompositeExtract | Op::BranchConditional => 3..usize::MAX,
        Op::CompositeInsert | Op::VectorShuffle => 4..usize::MAX,
        Op::SelectionMerge | Op::LifetimeStart | Op::LifetimeStop => 1..2,
        _ => 0..0,
    }
}

impl Module {
    /// Each instruction with its word.
    pub(super) fn listing(&self) -> Vec<(u32, String)> {
        let functions =
            words::instructions(&self.words, HEADER_WORDS).skip_while(|inst| inst.op() != Some(Op::Function));
        functions.filter(|inst| self.remark(inst).is_none()).map(|inst| (inst.position, self.spell(&inst))).collect()
    }

    fn spell(&self, inst: &Inst) -> String {
        let (result, skipped) = match (inst.op(), inst.operands) {
            (Some(Op::Label), [id, ..]) => (format!("%{id} ="), 1),
            (_, &[ty, id, ..]) if self.declared_type(ty).is_ok() => (format!("%{id} ="), 2),
            _ => (String::new(), 0),
        };
        let mut text = format!("{result:>7} Op{}", inst.name());
        for (index, &operand) in inst.operands.iter().enumerate().skip(skipped).take(32) {
            text += " ";
            text += &match inst.op() {
                Some(Op::ExtInst) if index == 3 && self.is_shader() => named(Glsl::from_u32, operand).to_string(),
                Some(Op::ExtInst) if index == 3 => named(Std::from_u32, operand).to_string(),
                Some(Op::Switch) if index >= 2 && index % 2 == 0 => operand.to_string(),
                Some(op) if literals(op).contains(&index) => operand.to_string(),
                _ => format!("%{operand}"),
            };
        }
        format!("{text:48} ; {:#x}", u64::from(inst.position) * 4)
    }
}
