//! Asking which address space a generic pointer is in.

use alloc::{vec, vec::Vec};

use engine::interface::Space;
use engine::ops::{Op, Width};
use spirv::{MemorySemantics, Op as Spv, StorageClass};

use super::Translator;
use crate::ir::{Kind, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

impl Translator<'_> {
    pub(super) fn generic_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let semantics = [MemorySemantics::WORKGROUP_MEMORY, MemorySemantics::CROSS_WORKGROUP_MEMORY];
        let parts = match op {
            Spv::GenericCastToPtrExplicit => {
                inst.word(0).and_then(|ty| self.cast_to(inst.word(2)?, self.module.pointer(ty)?.0))
            }
            Spv::GenericPtrMemSemantics => {
                inst.word(2).and_then(|id| self.local_or_global(id, semantics.map(|mask| mask.bits())))
            }
            _ => return None,
        };
        Some(parts.and_then(|parts| self.define(inst, &parts)))
    }

    fn is_in(&mut self, region: Value, space: Space) -> Value {
        let found = self.b.emit(Kind::SpaceOf, Width::W32, &[region]);
        self.b.immediate(Op::Eq, found, space as u64)
    }

    /// The pointer if it points into `class`, and otherwise null.
    pub(super) fn cast_to(&mut self, id: Id, class: StorageClass) -> Result<Vec<Value>> {
        let space = match class {
            StorageClass::CrossWorkgroup => Space::Global,
            StorageClass::Workgroup => Space::Local,
            StorageClass::Function => Space::Private,
            _ => {
                return Err(Problem::invalid("a generic pointer is cast to a storage class that it cannot point into"));
            }
        };
        let ((pointer, _), null) = (self.pointer(id)?, self.start_of(0));
        let fits = self.is_in(pointer[0], space);
        Ok(pointer.into_iter().zip(null).map(|(part, null)| self.b.select(fits, part, null)).collect())
    }

    /// The first of two numbers for a pointer into local memory, the second for global memory, and otherwise zero.
    pub(super) fn local_or_global(&mut self, id: Id, numbers: [u32; 2]) -> Result<Vec<Value>> {
        let ([region, _], _) = self.pointer(id)?;
        let [local, global] = [Space::Local, Space::Global].map(|space| self.is_in(region, space));
        let local = self.b.immediate(Op::And, local, numbers[0].into());
        let global = self.b.immediate(Op::And, global, numbers[1].into());
        Ok(vec![self.b.binary(Op::Or, local, global)])
    }
}
