//! What the observers need to know of a module beyond its IR.

mod listing;
mod order;
#[cfg(feature = "shaders")]
mod shader;
mod symbols;

use spirv::{Decoration, Op, Scope};

use super::module::{Module, demangle};
use super::translate::alignment;
use super::types::Id;
use super::words::Inst;
use crate::probes::{Fences, Intent, Order};

impl Module {
    /// What the instruction at a word means beyond the nodes that it became.
    pub fn intent(&self, word: u32) -> Intent {
        self.inst(word).ok().and_then(|inst| self.intent_of(&inst)).unwrap_or(Intent::Plain)
    }

    fn intent_of(&self, inst: &Inst) -> Option<Intent> {
        let atomic = |only_reads, scope| Intent::Atomic { only_reads, order: self.atomic_order(inst, scope) };
        let is_among = |first: Op, last: Op| (first as u16..=last as u16).contains(&inst.opcode);
        let is_for_sub_group = || self.constant_operand(inst, 0) == Some(Scope::Subgroup as u64);
        Some(match inst.op()? {
            Op::Load | Op::Store => Intent::Aligned(alignment(inst)?),
            Op::AtomicLoad => atomic(true, 3),
            Op::AtomicStore | Op::AtomicFlagClear => atomic(false, 1),
            Op::AtomicFlagTestAndSet | Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => atomic(false, 3),
            _ if is_among(Op::AtomicExchange, Op::AtomicXor) => atomic(false, 3),
            Op::MemoryBarrier => Intent::Fence(self.fence_order(inst, 0)),
            Op::ControlBarrier if is_for_sub_group() => Intent::SubGroupBarrier(self.fence_order(inst, 1).fences),
            Op::GroupWaitEvents if is_for_sub_group() => Intent::SubGroupBarrier(Fences::ALL),
            Op::ControlBarrier => Intent::Barrier(self.fence_order(inst, 1)),
            Op::GroupWaitEvents => Intent::Collective,
            Op::GroupAsyncCopy => Intent::AsyncCopy,
            _ if is_among(Op::GroupAll, Op::GroupSMax) || is_among(Op::GroupIMulKHR, Op::GroupLogicalXorKHR) => {
                Intent::Collective
            }
            _ if is_among(Op::GroupNonUniformElect, Op::GroupNonUniformLogicalXor) => Intent::Collective,
            Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => Intent::Divide,
            op @ (Op::ConvertFToS | Op::ConvertFToU) => {
                self.decoration(inst.word(1).ok()?, Decoration::SaturatedConversion).is_none().then_some(())?;
                self.truncation(inst.word(0).ok()?, op == Op::ConvertFToS)?
            }
            Op::FunctionCall => self.intent_of_import(inst)?,
            _ => return None,
        })
    }

    fn intent_of_import(&self, inst: &Inst) -> Option<Intent> {
        let symbol = self.import_name(inst.word(2).ok()?)?;
        let (name, _) = demangle(&symbol)?;
        // `CLK_LOCAL_MEM_FENCE`, and then the flags for global memory and for images.
        let flags = self.constant_operand(inst, 3).unwrap_or(u64::MAX);
        let fence = Order { fences: Fences { local: flags & 1 != 0, global: flags & 6 != 0 }, ..Order::STRONGEST };
        Some(match name {
            // One that is given a scope is taken to have the widest.
            "barrier" | "work_group_barrier" => Intent::Barrier(Order { is_narrow: inst.word(4).is_err(), ..fence }),
            "mem_fence" | "read_mem_fence" | "write_mem_fence" | "atomic_work_item_fence" => Intent::Fence(fence),
            "sub_group_barrier" => Intent::SubGroupBarrier(fence.fences),
            _ if name.starts_with("work_group_") => Intent::Collective,
            _ if name.starts_with("atom") => {
                let is_c11 = ["fetch_", "load", "store", "exchange", "flag_"].iter().any(|part| name.contains(part));
                let order = Order { releases: is_c11, widens_fences: !is_c11, ..Order::STRONGEST };
                Intent::Atomic { only_reads: name.starts_with("atomic_load"), order }
            }
            _ if name.starts_with("convert_") && !name.contains("_sat") => {
                self.truncation(inst.word(0).ok()?, !name.starts_with("convert_u"))?
            }
            _ => return None,
        })
    }

    fn truncation(&self, result: Id, signed: bool) -> Option<Intent> {
        Some(Intent::Truncate { bits: self.numbers(result).ok()?.0.bits(), signed })
    }

    fn constant_operand(&self, inst: &Inst, index: usize) -> Option<u64> {
        self.integer_constant(inst.word(index).ok()?).ok()
    }
}
