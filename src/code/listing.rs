//! Bytecode as text, for people. Uniform registers are `u`, varying ones `v`, and 64-bit varying ones `w`.
//! `*u` is a value that a load lends through a pointer.

use core::fmt;

use super::Assembly;
use super::opcode::{Opcode, Operand};
use crate::exec::Reg;

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Scalar(op, width) | Self::Lanes(op, width) => write!(f, "{op:?}.{}", width.bits()),
            Self::ScalarPair(inner, outer, width) | Self::LanesPair(inner, outer, width) => {
                write!(f, "{inner:?}+{outer:?}.{}", width.bits())
            }
            Self::LoadBundle(_, count) | Self::StoreBundle(_, count) => write!(f, "Bundle.{count}"),
            Self::Stream(..) => f.write_str("Stream"),
            Self::BranchIf(op, width) => write!(f, "BranchIf.{op:?}.{}", width.bits()),
            Self::SplitIf(op, width) => write!(f, "SplitIf.{op:?}.{}", width.bits()),
            Self::Combine(op, width) => write!(f, "Combine.{op:?}.{}", width.bits()),
            Self::Shuffle(width) => write!(f, "Shuffle.{}", width.bits()),
            Self::Blend(width) => write!(f, "Blend.{}", width.bits()),
            Self::Direct(value, _) => write!(f, "Direct.{}", value.bits()),
            Self::Survey(width) => write!(f, "Survey.{}", width.bits()),
            Self::Load(path, access, _) => {
                write!(f, "Load.{path:?}.{}{}", if access.signed { 'i' } else { 'u' }, access.size * 8)
            }
            Self::Store(path, access, _) => write!(f, "Store.{path:?}.u{}", access.size * 8),
            Self::Atomic(op, access, _) => write!(f, "Atomic.{op:?}.{}", access.size * 8),
            _ => write!(f, "{self:?}"),
        }
    }
}

impl Assembly {
    fn write_register(&self, f: &mut fmt::Formatter<'_>, reg: Reg) -> fmt::Result {
        match (reg.is_varying(), self.constants.get(reg.index() as usize)) {
            _ if reg.is_borrowed() => write!(f, "*u{}", reg.index()),
            (true, _) => write!(f, "{}{}", if reg.is_wide() { 'w' } else { 'v' }, reg.index()),
            (false, Some(constant @ ..4096)) => write!(f, "{constant}"),
            (false, Some(constant)) => write!(f, "{constant:#x}"),
            (false, None) => write!(f, "u{}", reg.index()),
        }
    }

    fn write_instr(&self, f: &mut fmt::Formatter<'_>, opcode: Opcode, operands: &[u32; 8]) -> fmt::Result {
        let mut used = opcode
            .operands()
            .into_iter()
            .zip(operands)
            .filter(|(kind, _)| *kind != Operand::Unused)
            .filter(|&(kind, &operand)| !matches!((kind, operand), (Operand::Loan(_), 0)));
        if opcode.has_result() {
            used.next();
            self.write_register(f, Reg(operands[0]))?;
            f.write_str(" = ")?;
        }
        write!(f, "{opcode}")?;
        for (position, (kind, &operand)) in used.enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            match (kind, opcode) {
                (Operand::Ahead | Operand::Behind, _) => write!(f, "@{operand}")?,
                (Operand::Number, Opcode::BranchIf(..) | Opcode::SplitIf(..)) => write!(f, "if {}", operand != 0)?,
                (Operand::Number, _) => write!(f, "#{operand}")?,
                _ => self.write_register(f, Reg(operand))?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Assembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "given: ; {} uniform registers, {} rows", self.uniforms, self.rows)?;
        for (slot, input) in (self.constants.len()..).zip(&self.inputs) {
            writeln!(f, "       u{slot} = {input:?}")?;
        }
        for (row, axis) in self.axes.iter().enumerate() {
            writeln!(f, "       v{row} = {axis:?}")?;
        }
        writeln!(f, "once a launch:")?;
        let mut sites = self.sites.iter().peekable();
        for (pc, (opcode, operands)) in (0..).zip(&self.instrs) {
            if pc == self.body {
                writeln!(f, "each chunk:")?;
            }
            write!(f, "{pc:5}  ")?;
            self.write_instr(f, *opcode, operands)?;
            if let Some(site) = sites.next_if(|site| site.pc == pc).filter(|site| site.line != 0) {
                write!(f, "  ; line {}", site.line)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
