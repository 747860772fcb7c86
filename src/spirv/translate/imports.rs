//! The OpenCL C built-ins that some compilers leave as imported functions with mangled names.

use super::Translator;
use super::atomic::Source;
use crate::ops::Op;
use crate::spirv::log::{Problem, Result};
use crate::spirv::words::Inst;

/// The name and the encoded parameters in an Itanium-mangled symbol.
pub(in crate::spirv) fn demangle(symbol: &str) -> Option<(&str, &str)> {
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at_checked(rest.bytes().take_while(u8::is_ascii_digit).count())?;
    rest.split_at_checked(length.parse().ok()?)
}

/// The row and operands of one of OpenCL 1.x's atomic functions. A call's arguments start at its operand 3.
fn atomic_function(symbol: &str) -> Option<(Op, [Source; 2])> {
    let (name, parameters) = demangle(symbol)?;
    let is_signed = parameters.ends_with(['i', 'l']);
    let (given, one) = ([Source::Operand(4); 2], [Source::Constant(1); 2]);
    Some(match name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_"))? {
        "inc" => (Op::Add, one),
        "dec" => (Op::Sub, one),
        "add" => (Op::Add, given),
        "sub" => (Op::Sub, given),
        "min" => (if is_signed { Op::MinS } else { Op::MinU }, given),
        "max" => (if is_signed { Op::MaxS } else { Op::MaxU }, given),
        "and" => (Op::And, given),
        "or" => (Op::Or, given),
        "xor" => (Op::Xor, given),
        "xchg" => (Op::Exchange, given),
        "cmpxchg" => (Op::CompareExchange, [Source::Operand(5), Source::Operand(4)]),
        _ => return None,
    })
}

impl Translator<'_> {
    /// Whether a call to this import can be translated.
    pub fn provides(symbol: &str) -> bool {
        atomic_function(symbol).is_some()
    }

    pub(super) fn call_import(&mut self, inst: &Inst) -> Result<()> {
        let symbol = self.module.import_name(inst.word(2)?).unwrap_or_default();
        // Reading the module has reported any other.
        let (row, sources) = atomic_function(&symbol).ok_or(Problem::Follows)?;
        self.atomic_result(inst, 3, row, sources)?;
        if core::mem::take(&mut self.b.mistyped) {
            Err(inst.invalid("has arguments of the wrong type"))
        } else {
            Ok(())
        }
    }
}
