//! Bytecode as text, for people. Uniform registers are `u`, varying ones `v`, and 64-bit varying ones `w`.
//! `*u` is a value that a load lends through a pointer.

use core::fmt;

use super::{Bytecode, Datum, Instruction, Opcode, Operand, Reg};

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["u8", "i8", "u16", "i16", "u32", "u64"][*self as usize])
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Uniform(op, width) | Self::Varying(op, width) => write!(f, "{op:?}.{}", width.bits()),
            Self::UniformPair(inner, outer, width) | Self::VaryingPair(inner, outer, width) => {
                write!(f, "{inner:?}+{outer:?}.{}", width.bits())
            }
            Self::Together(count) => write!(f, "Together.{count}"),
            Self::BranchIf(op, width) => write!(f, "BranchIf.{op:?}.{}", width.bits()),
            Self::SplitIf(op, width) => write!(f, "SplitIf.{op:?}.{}", width.bits()),
            Self::Combine(op, width) => write!(f, "Combine.{op:?}.{}", width.bits()),
            Self::Fold(op, width) => write!(f, "Fold.{op:?}.{}", width.bits()),
            Self::Shuffle(width) => write!(f, "Shuffle.{}", width.bits()),
            Self::Blend(width) => write!(f, "Blend.{}", width.bits()),
            Self::Survey(width) => write!(f, "Survey.{}", width.bits()),
            Self::Load(path, datum, _) => write!(f, "Load.{path:?}.{datum}"),
            Self::Store(path, datum, _) => write!(f, "Store.{path:?}.{datum}"),
            Self::Atomic(op, datum, _) => write!(f, "Atomic.{op:?}.{}", datum.width().bits()),
            _ => write!(f, "{self:?}"),
        }
    }
}

impl Bytecode<'_> {
    fn write_register(&self, f: &mut fmt::Formatter<'_>, reg: Reg) -> fmt::Result {
        match (reg.is_varying(), self.constants.get(reg.index() as usize)) {
            _ if reg.is_borrowed() => write!(f, "*v{}", reg.index()),
            (true, _) => write!(f, "{}{}", if reg.is_wide() { 'w' } else { 'v' }, reg.index()),
            (false, Some(constant @ ..4096)) => write!(f, "{constant}"),
            (false, Some(constant)) => write!(f, "{constant:#x}"),
            (false, None) => write!(f, "u{}", reg.index()),
        }
    }

    fn write_instruction(&self, f: &mut fmt::Formatter<'_>, mut instruction: Instruction) -> fmt::Result {
        if let Some(result) = instruction.result() {
            self.write_register(f, result)?;
            f.write_str(" = ")?;
        }
        write!(f, "{}", instruction.opcode)?;
        let shown = instruction.each_mut().map(|(operand, word)| (operand, *word));
        let shown = shown.filter(|it| !matches!(it, (Operand::Unused | Operand::Write(_), _) | (Operand::Loan(_), 0)));
        for (position, (operand, word)) in shown.enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            match operand {
                Operand::Ahead | Operand::Behind => write!(f, "@{word}")?,
                Operand::Truth => write!(f, "if {}", word != 0)?,
                _ if operand.is_register() => self.write_register(f, Reg(word))?,
                _ => write!(f, "#{word}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Bytecode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "given: ; {} uniform registers, {} varying", self.extent.uniforms, self.extent.varyings)?;
        for (index, input) in (self.constants.len()..).zip(self.inputs) {
            writeln!(f, "       u{index} = {input:?}")?;
        }
        for (index, axis) in self.axes.iter().enumerate() {
            writeln!(f, "       v{index} = {axis:?}")?;
        }
        writeln!(f, "once a launch:")?;
        let mut sites = self.sites.iter().peekable();
        for (pc, &instruction) in (0..).zip(self.instructions) {
            if pc == self.extent.body {
                writeln!(f, "each chunk:")?;
            }
            write!(f, "{pc:5}  ")?;
            self.write_instruction(f, instruction)?;
            if let Some(site) = sites.next_if(|site| site.pc == pc).filter(|site| site.line != 0) {
                write!(f, "  ; line {}", site.line)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
