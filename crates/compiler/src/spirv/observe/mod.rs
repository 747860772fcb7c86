//! What the observers need to know of a module beyond its IR.

mod listing;
#[cfg(feature = "shaders")]
mod shader;
mod symbols;

use spirv::{Decoration, MemorySemantics, Op, OpenclStd100Op as Std, Scope};

use super::module::Module;
use super::translate::{alignment, demangle};
use super::types::Id;
use super::words::Inst;
use crate::probes::{Fences, Intent};

const RELEASING: MemorySemantics =
    MemorySemantics::RELEASE.union(MemorySemantics::ACQUIRE_RELEASE).union(MemorySemantics::SEQUENTIALLY_CONSISTENT);
const GLOBAL: MemorySemantics = MemorySemantics::CROSS_WORKGROUP_MEMORY.union(MemorySemantics::IMAGE_MEMORY);

impl Module {
    /// What the instruction at a word means beyond the nodes that it became.
    pub fn intent(&self, word: u32) -> Intent {
        self.inst(word).ok().and_then(|inst| self.intent_of(&inst)).unwrap_or(Intent::Plain)
    }

    fn intent_of(&self, inst: &Inst) -> Option<Intent> {
        // What is not known until the launch is taken to order everything.
        let has = |index: usize, bits: MemorySemantics| {
            self.constant_operand(inst, index).is_none_or(|given| given & u64::from(bits.bits()) != 0)
        };
        let is_whole = !self.partial_accesses.borrow().contains_key(&inst.position);
        let atomic = |only_reads, semantics| Intent::Atomic { only_reads, releases: has(semantics, RELEASING) };
        let is_among = |first: Op, last: Op| (first as u16..=last as u16).contains(&inst.opcode);
        Some(match inst.op()? {
            Op::Load | Op::Store => Intent::Aligned(alignment(inst).filter(|_| is_whole)?),
            Op::ExtInst => match Std::from_u32(inst.word(3).ok()?)? {
                Std::vloadn => Intent::Aligned(self.numbers(inst.word(0).ok()?).ok()?.0.bytes().next_power_of_two()),
                _ => return None,
            },
            Op::AtomicLoad => atomic(true, 4),
            Op::AtomicStore | Op::AtomicFlagClear => atomic(false, 2),
            Op::AtomicFlagTestAndSet | Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => atomic(false, 4),
            _ if is_among(Op::AtomicExchange, Op::AtomicXor) => atomic(false, 4),
            Op::ControlBarrier | Op::GroupWaitEvents
                if self.constant_operand(inst, 0) == Some(Scope::Subgroup as u64) =>
            {
                Intent::SubGroupBarrier
            }
            Op::ControlBarrier => {
                Intent::Barrier(Fences { local: has(2, MemorySemantics::WORKGROUP_MEMORY), global: has(2, GLOBAL) })
            }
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
        Some(match name {
            "barrier" | "work_group_barrier" => {
                // `CLK_LOCAL_MEM_FENCE`, and then the flags for global memory and for images.
                let flags = self.constant_operand(inst, 3).unwrap_or(u64::MAX);
                Intent::Barrier(Fences { local: flags & 1 != 0, global: flags & 6 != 0 })
            }
            "sub_group_barrier" => Intent::SubGroupBarrier,
            _ if name.starts_with("work_group_") => Intent::Collective,
            _ if name.starts_with("atom") => {
                let is_c11 = ["fetch_", "store", "exchange", "flag_"].iter().any(|part| name.contains(part));
                Intent::Atomic { only_reads: name.starts_with("atomic_load"), releases: is_c11 }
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
