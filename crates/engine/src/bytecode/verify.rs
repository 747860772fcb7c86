//! Checks everything about bytecode that the handlers trust, so that no compiler's fault can become a stray access.
//!
//! The rules for one instruction are `const`, so that kernels in static data are verified as firmware is compiled.
//! Loans take more than that, and only code that is linked at run time may have them.

#[cfg(feature = "alloc")]
mod loans;
#[cfg(test)]
mod tests;

use core::fmt;

use super::forms::{Branch, Memory};
use super::{Bytecode, Fit, Opcode, Operand, Reg, STREAM_UNIFORMS, STREAM_VARYINGS};
use crate::ops::Width;

/// No more than a chunk can have on a host.
pub const MAX_SCALAR_LANES: u32 = 256;

/// The index of an instruction that is malformed or has no handler, which is a fault of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub usize);

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bytecode instruction {} is malformed; this is a bug in Spirloom", self.0)
    }
}

impl Bytecode<'_> {
    /// Whether the handlers can run it safely.
    #[cfg(feature = "alloc")]
    pub fn verify(&self) -> Result<(), Malformed> {
        if crate::SMALL { self.verify_plain() } else { loans::verify(self) }
    }

    /// The same, but it refuses every read through a loan.
    pub const fn verify_plain(&self) -> Result<(), Malformed> {
        if !self.is_framed() {
            return Err(Malformed(0));
        }
        let mut pc = 0;
        while pc < self.instructions.len() {
            if !self.is_sound(pc, &[]) {
                return Err(Malformed(pc));
            }
            pc += 1;
        }
        Ok(())
    }

    /// Whether there are registers for what the launch provides, and neither part of the code runs off its end.
    const fn is_framed(&self) -> bool {
        let (body, len) = (self.extent.body as usize, self.instructions.len());
        self.constants.len() + self.inputs.len() <= self.extent.uniforms as usize
            && self.axes.len() <= self.extent.varyings as usize
            && (self.extent.scalar_lanes == 0 || !crate::SMALL && self.extent.scalar_lanes <= MAX_SCALAR_LANES)
            && 0 < body
            && body < len
            && len <= u32::MAX as usize
            && !self.instructions[body - 1].opcode.falls_through()
            && !self.instructions[len - 1].opcode.falls_through()
    }

    /// Whether one instruction's operands are right, while these borrowed registers are set at these widths.
    const fn is_sound(&self, pc: usize, loans: &[(Reg, Width)]) -> bool {
        let instruction = &self.instructions[pc];
        let (operands, mut index) = (instruction.opcode.operands(), 0);
        while index < operands.len() {
            if !self.fits(pc, operands[index], instruction.words[index], loans) {
                return false;
            }
            index += 1;
        }
        let (memory, branch) = (instruction.operands::<Memory>(), instruction.operands::<Branch>());
        match instruction.opcode {
            // A load that lends has a result for each lane, and so does an access with a varying index.
            Opcode::Load(..) if memory.loan().is_borrowed() => memory.result.is_varying(),
            Opcode::Load(..) | Opcode::Atomic(..) => memory.result.is_varying() || !memory.index.is_varying(),
            Opcode::Spread | Opcode::Keep => !crate::SMALL && self.extent.scalar_lanes != 0,
            Opcode::SplitIf(..) => match branch.axis {
                0 => true,
                1 | 2 => self.has_fit(branch.sources[2 - branch.axis as usize], Fit::Uniform, loans),
                _ => false,
            },
            _ => true,
        }
    }

    const fn fits(&self, pc: usize, wanted: Operand, given: u32, loans: &[(Reg, Width)]) -> bool {
        let (reg, extent) = (Reg(given), &self.extent);
        match wanted {
            Operand::Unused => given == 0,
            Operand::Number => true,
            Operand::Cost => given != 0,
            Operand::Truth => given == 0 || given == u32::MAX,
            Operand::Ahead => pc < given as usize && (given as usize) < self.instructions.len(),
            Operand::Behind => given as usize <= pc,
            Operand::Read(fit) | Operand::Write(fit) => self.has_fit(reg, fit, loans),
            Operand::Loan(_) => given == Reg::NONE.0 || reg.is_borrowed() && reg.index() < extent.varyings,
            Operand::State => reg.is_uniform() && reg.index() + STREAM_UNIFORMS <= extent.uniforms,
            Operand::Records => reg.is_varying() && !reg.is_wide() && reg.index() + STREAM_VARYINGS <= extent.varyings,
        }
    }

    const fn has_fit(&self, reg: Reg, fit: Fit, mut loans: &[(Reg, Width)]) -> bool {
        if reg.is_varying() {
            let is_right = match fit {
                Fit::Uniform => false,
                Fit::Varying(width) | Fit::Either(width) | Fit::Lent(width) => {
                    reg.is_wide() == matches!(width, Width::W64)
                }
                Fit::Any => true,
            };
            return is_right && reg.index() + (reg.is_wide() as u32) < self.extent.varyings;
        }
        if reg.is_uniform() {
            return !matches!(fit, Fit::Varying(_)) && reg.index() < self.extent.uniforms;
        }
        while let ([(loan, lent), rest @ ..], Fit::Lent(width)) = (loans, fit) {
            if loan.0 == reg.0 && *lent as u8 == width as u8 {
                return true;
            }
            loans = rest;
        }
        false
    }
}
