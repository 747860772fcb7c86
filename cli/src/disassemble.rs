//! SPIR-V as text, each instruction with the byte offset that a fault gives.
//!
//! The instructions are shown as they come. rspirv's own listing first sorts them into a module, and refuses the
//! debug instructions that llvm-spirv puts outside functions. rspirv gives the names of opcodes and operands,
//! which the library lacks.

use std::collections::HashMap;
use std::fmt::Write;
use std::panic::{self, AssertUnwindSafe};

use half::f16;
use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_bytes};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Op, OpenclDebuginfo100Op, OpenclStd100Op};
use spirloom::words::{self, HEADER_WORDS, Inst};
use spirloom_job::{Error, Result};

struct Listing {
    words: Vec<u32>,
    /// The word where the next instruction starts.
    next: u32,
    /// The width of each floating-point type.
    floats: HashMap<u32, u32>,
    /// The name of each extended instruction set.
    sets: HashMap<u32, String>,
    text: String,
}

/// The listing as far as the module can be read, and why it goes no further.
pub fn disassemble(spirv: &[u8]) -> (String, Result<()>) {
    let Some(words) = words::read(spirv) else {
        return (String::new(), Err(Error::new("this is not a SPIR-V module")));
    };
    let words: Vec<u32> = words.collect();
    // rspirv reads little-endian files only.
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut listing = Listing { words, next: 0, floats: HashMap::new(), sets: HashMap::new(), text: String::new() };

    // rspirv panics on some damaged modules, which are just the ones that people want to look at.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let parsed = panic::catch_unwind(AssertUnwindSafe(|| parse_bytes(bytes, &mut listing)));
    panic::set_hook(hook);

    let reason = match parsed {
        Ok(Ok(())) => return (listing.text, Ok(())),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "the instruction is malformed".to_owned(),
    };
    (
        listing.text,
        Err(Error::new(format!("cannot disassemble from byte {:#x} on: {reason}", 4 * u64::from(listing.next)))),
    )
}

impl Listing {
    /// A better spelling of one operand than its plain number.
    fn spell(&self, instruction: &Instruction, operand: &Operand) -> Option<String> {
        let is_constant = matches!(instruction.class.opcode, Op::Constant | Op::SpecConstant);
        let width = instruction.result_type.and_then(|ty| self.floats.get(&ty)).filter(|_| is_constant);
        match (operand, width, instruction.operands.first()?) {
            (&Operand::LiteralBit32(bits), Some(16), _) => Some(format!("{:?}", f16::from_bits(bits as u16))),
            (&Operand::LiteralBit32(bits), Some(32), _) => Some(format!("{:?}", f32::from_bits(bits))),
            (&Operand::LiteralBit64(bits), Some(64), _) => Some(format!("{:?}", f64::from_bits(bits))),
            (&Operand::LiteralExtInstInteger(number), _, Operand::IdRef(set)) => match self.sets.get(set)?.as_str() {
                "OpenCL.std" => Some(format!("{:?}", OpenclStd100Op::from_u32(number)?)),
                "OpenCL.DebugInfo.100" => Some(format!("{:?}", OpenclDebuginfo100Op::from_u32(number)?)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Consumer for Listing {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        let (major, minor) = header.version();
        _ = writeln!(self.text, "; SPIR-V\n; Version: {major}.{minor}\n; Bound: {}", header.bound);
        self.next = HEADER_WORDS;
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        match (instruction.class.opcode, instruction.result_id, instruction.operands.first()) {
            (Op::TypeFloat, Some(id), Some(&Operand::LiteralBit32(width))) => _ = self.floats.insert(id, width),
            (Op::ExtInstImport, Some(id), Some(Operand::LiteralString(name))) => _ = self.sets.insert(id, name.clone()),
            _ => {}
        }
        let result = instruction.result_id.map_or(String::new(), |id| format!("%{id} ="));
        let mut line = format!("{result:>8} Op{}", instruction.class.opname);
        line.extend(instruction.result_type.map(|ty| format!(" %{ty}")));
        for operand in &instruction.operands {
            _ = write!(line, " {}", self.spell(&instruction, operand).unwrap_or_else(|| operand.disassemble()));
        }
        _ = writeln!(self.text, "{line:72} ; {:#x}", 4 * u64::from(self.next));
        self.next = Inst::at(&self.words, self.next).map_or(self.next, |it| it.end());
        ParseAction::Continue
    }
}
