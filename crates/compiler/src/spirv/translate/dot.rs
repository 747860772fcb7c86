//! Dot products of integers, in vectors or packed four to a word.

use alloc::vec::Vec;

use engine::ops::{Op, Width};
use spirv::Op as Spv;

use super::Translator;
use crate::ir::Value;
use crate::spirv::log::Result;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

impl Translator<'_> {
    pub(super) fn dot_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let signed = match op {
            Spv::SDot | Spv::SDotAccSat => [true, true],
            Spv::SUDot | Spv::SUDotAccSat => [true, false],
            Spv::UDot | Spv::UDotAccSat => [false, false],
            _ => return None,
        };
        Some(self.integer_dot(inst, 2, signed, matches!(op, Spv::SDotAccSat | Spv::SUDotAccSat | Spv::UDotAccSat)))
    }

    /// An operand's components, extended to `width`.
    fn factors(&mut self, id: Id, signed: bool, width: Width) -> Result<Vec<Value>> {
        let (number, mut parts) = self.components(id)?;
        let mut bits = number.bits();
        if let [packed] = parts[..] {
            (parts, bits) = ([0, 8, 16, 24].map(|position| self.b.extract_bits(packed, position, 8)).into(), 8);
        }
        for part in &mut parts {
            let whole = if signed { self.b.extend_sign(*part, bits) } else { *part };
            *part = if signed { self.b.resize_signed(whole, width) } else { self.b.resize(whole, width) };
        }
        Ok(parts)
    }

    /// Its operands start at `first`. Only the last addition saturates. The others wrap.
    pub(super) fn integer_dot(
        &mut self,
        inst: &Inst,
        first: usize,
        signed: [bool; 2],
        accumulates: bool,
    ) -> Result<()> {
        let (result, _) = self.module.numbers(inst.word(0)?)?;
        let xs = self.factors(inst.word(first)?, signed[0], result.width())?;
        let ys = self.factors(inst.word(first + 1)?, signed[1], result.width())?;
        if xs.len() != ys.len() {
            return Err(inst.invalid("mixes vectors of different lengths"));
        }
        let mut sum = self.b.constant(result.width(), 0);
        for (x, y) in xs.into_iter().zip(ys) {
            let product = self.b.binary(Op::Mul, x, y);
            sum = self.b.binary(Op::Add, sum, product);
        }
        if accumulates {
            // At the top of their registers, narrow integers saturate where the registers do.
            let ((_, addend), spare) = (self.scalar(inst.word(first + 2)?)?, result.width().bits() - result.bits());
            let [a, b] = [sum, addend].map(|value| self.b.immediate(Op::Shl, value, spare.into()));
            let top = self.b.binary(if signed != [false; 2] { Op::AddSatS } else { Op::AddSatU }, a, b);
            sum = self.b.immediate(Op::ShrU, top, spare.into());
        }
        let sum = self.b.truncate(sum, result.bits());
        self.define(inst, &[sum])
    }
}
