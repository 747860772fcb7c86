//! The `vload` and `vstore` families. The type in memory is taken from the value, since compilers do not always get
//! the pointer's right.

use spirv::{FPRoundingMode, OpenclStd100Op as Std};

use super::Translator;
use super::convert::convert_float;
use super::float::HALF;
use super::pointer::Pointer;
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// How a function lays its components out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Packing {
    Plain,
    Halves,
    /// Three halves take the room of four.
    AlignedHalves,
}

impl Translator<'_> {
    pub(super) fn vector_access(&mut self, function: Std, inst: &Inst, ids: &[Id]) -> Option<Result<()>> {
        Some(match function {
            Std::vloadn => self.vload(inst, Packing::Plain),
            Std::vload_half | Std::vload_halfn => self.vload(inst, Packing::Halves),
            Std::vloada_halfn => self.vload(inst, Packing::AlignedHalves),
            Std::vstoren => self.vstore(inst, Packing::Plain, None),
            Std::vstore_half | Std::vstore_halfn => self.vstore(inst, Packing::Halves, None),
            Std::vstore_half_r | Std::vstore_halfn_r => self.vstore(inst, Packing::Halves, ids.get(3)),
            Std::vstorea_halfn => self.vstore(inst, Packing::AlignedHalves, None),
            Std::vstorea_halfn_r => self.vstore(inst, Packing::AlignedHalves, ids.get(3)),
            _ => return None,
        })
    }

    /// Where the components start, and their type in memory. The operand at `index` is the offset, and the next one
    /// the pointer.
    fn vector_place(&mut self, inst: &Inst, index: usize, packing: Packing, ty: Id) -> Result<(Pointer, Number)> {
        let (number, count) = self.module.numbers(ty)?;
        let stored = match (packing, number) {
            (Packing::Plain, _) => number,
            (_, Number::Float(_)) => HALF,
            _ => return Err(inst.invalid("needs floating-point operands")),
        };
        let room = if packing == Packing::AlignedHalves { count.next_power_of_two() } else { count };
        let (pointer, _) = self.pointer(inst.word(index + 1)?)?;
        #[cfg(feature = "check")]
        self.probe_alignment(
            inst,
            stored.bytes().next_power_of_two() * if packing == Packing::AlignedHalves { room as u32 } else { 1 },
        );
        Ok((self.advance_by(pointer, inst.word(index)?, room as u64 * u64::from(stored.bytes()))?, stored))
    }

    fn vload(&mut self, inst: &Inst, packing: Packing) -> Result<()> {
        let (number, count) = self.module.numbers(inst.word(0)?)?;
        let (start, stored) = self.vector_place(inst, 4, packing, inst.word(0)?)?;
        let mut parts = self.load_numbers(start, stored, count);
        parts
            .iter_mut()
            .for_each(|part| *part = convert_float(&mut self.b, *part, stored, number, FPRoundingMode::RTE));
        self.define(inst, &parts)
    }

    fn vstore(&mut self, inst: &Inst, packing: Packing, mode: Option<&u32>) -> Result<()> {
        let (ty, (number, mut parts)) = (self.operand(inst.word(4)?)?.ty, self.components(inst.word(4)?)?);
        let (start, stored) = self.vector_place(inst, 5, packing, ty)?;
        let mode = mode.and_then(|&mode| FPRoundingMode::from_u32(mode)).unwrap_or(FPRoundingMode::RTE);
        parts.iter_mut().for_each(|part| *part = convert_float(&mut self.b, *part, number, stored, mode));
        self.store_numbers(start, stored, &parts);
        Ok(())
    }
}
