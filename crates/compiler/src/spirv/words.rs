//! From bytes to words to instructions. What is public here also serves the driver's binaries and the disassembler.

use alloc::string::String;
use alloc::{format, vec::Vec};

use engine::limits::Limit;
use spirv::Op;

use super::log::{Problem, Result, named};
use crate::limits::Limits;

pub const HEADER_WORDS: u32 = 5;

/// The whole words of anything that starts with SPIR-V's magic number, in either byte order.
pub fn read(bytes: &[u8]) -> Option<impl Iterator<Item = u32>> {
    let word: fn([u8; 4]) -> u32 = match *bytes.first_chunk()? {
        first if u32::from_le_bytes(first) == spirv::MAGIC_NUMBER => u32::from_le_bytes,
        first if u32::from_be_bytes(first) == spirv::MAGIC_NUMBER => u32::from_be_bytes,
        _ => return None,
    };
    Some(bytes.as_chunks().0.iter().map(move |&bytes| word(bytes)))
}

/// The words of a module in either byte order, once its header and the lengths of its instructions are found right.
pub(super) fn decode(bytes: &[u8], limits: &Limits) -> Result<Vec<u32>> {
    let Some(words) = read(bytes) else {
        return Err(Problem::fatal(format!("this is not a SPIR-V module: {}", guess_format(bytes))));
    };
    limits.check_module_size(bytes.len())?;
    if bytes.len() < 4 * HEADER_WORDS as usize || !bytes.len().is_multiple_of(4) {
        return Err(Problem::invalid("the module is cut short"));
    }
    let words: Vec<u32> = words.collect();
    // Printing a `u8` would take flash for a formatter of its own.
    let [_, major, minor, _] = words[1].to_be_bytes().map(u32::from);
    if major != 1 || minor > 6 {
        return Err(Problem::found(format!("SPIR-V {major}.{minor} is not supported; versions 1.0 to 1.6 are")));
    }
    limits.check(Limit::IdBound, "the module's bound on ids", words[3] as usize)?;
    let end = instructions(&words, HEADER_WORDS).last().map_or(HEADER_WORDS, |inst| inst.end());
    if end as usize != words.len() {
        return Err(Problem::invalid(format_args!(
            "the instruction at byte {:#x} is empty or cut short",
            u64::from(end) * 4
        )));
    }
    Ok(words)
}

fn guess_format(bytes: &[u8]) -> &'static str {
    let start = &bytes[..bytes.len().min(256)];
    match start {
        [] => "it is empty",
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            "it is LLVM bitcode; translate it with llvm-spirv"
        }
        [0x7f, b'E', b'L', b'F', ..] => "it is an ELF file; compile the kernel for the target spirv64",
        _ if start.iter().any(|&byte| byte < b'\t') => "it does not start with SPIR-V's magic number",
        _ => "it is text; build OpenCL C as source, or assemble SPIR-V text with spirv-as",
    }
}

/// The instructions from a word on, as far as they are whole.
pub fn instructions(words: &[u32], at: u32) -> impl Iterator<Item = Inst<'_>> {
    core::iter::successors(Inst::at(words, at), |inst| Inst::at(words, inst.end()))
}

#[derive(Clone, Copy)]
pub struct Inst<'a> {
    pub opcode: u16,
    /// The words after the first.
    pub operands: &'a [u32],
    /// The position of the first word.
    pub position: u32,
}

impl<'a> Inst<'a> {
    pub fn at(words: &'a [u32], position: u32) -> Option<Self> {
        let (&first, rest) = words.get(position as usize..)?.split_first()?;
        Some(Self { opcode: first as u16, operands: rest.get(..(first >> 16).checked_sub(1)? as usize)?, position })
    }

    pub fn end(&self) -> u32 {
        self.position + 1 + self.operands.len() as u32
    }

    /// `None` for an opcode that is not in the specification.
    pub fn op(&self) -> Option<Op> {
        Op::from_u32(self.opcode.into())
    }

    pub fn name(&self) -> impl core::fmt::Display + use<> {
        named(Op::from_u32, self.opcode.into())
    }

    pub(super) fn word(&self, index: usize) -> Result<u32> {
        self.operands.get(index).copied().ok_or_else(|| self.invalid("has too few operands"))
    }

    /// The operands from `index` on.
    pub fn rest(&self, index: usize) -> &'a [u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    #[cold]
    pub(super) fn invalid(&self, complaint: &str) -> Problem {
        Problem::invalid(format_args!("Op{} {complaint}", self.name()))
    }

    pub(super) fn unsupported(&self) -> Problem {
        let is_among = |first: Op, last: Op| (first as u16..=last as u16).contains(&self.opcode);
        if is_among(Op::ReadPipe, Op::GroupCommitWritePipe)
            || is_among(Op::ConstantPipeStorage, Op::CreatePipeFromPipeStorage)
        {
            Problem::unsupported("a pipe")
        } else if is_among(Op::EnqueueMarker, Op::BuildNDRange)
            || is_among(Op::GetKernelLocalSizeForSubgroupCount, Op::GetKernelMaxNumSubgroups)
        {
            Problem::unsupported("device-side enqueue")
        } else {
            Problem::unsupported(format_args!("the instruction Op{}", self.name()))
        }
    }
}

/// The string at the start of `words`, and the words after it. Bytes that are not UTF-8 are replaced.
pub fn string(words: &[u32]) -> (String, &[u32]) {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    // This takes less flash than `String::from_utf8_lossy`.
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
    }
    (text, words.get(bytes.len() / 4 + 1..).unwrap_or_default())
}

/// Whether the string at the start of `words` starts with `text`.
#[cfg(any(feature = "check", feature = "shaders"))]
pub(super) fn starts_with(words: &[u32], text: &str) -> bool {
    words.iter().flat_map(|word| word.to_le_bytes()).take(text.len()).eq(text.bytes())
}

/// A number of one or two words.
pub(super) fn literal(words: &[u32]) -> u64 {
    words.iter().take(2).rev().fold(0, |value, &word| value << 32 | u64::from(word))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_string_has_its_bad_bytes_replaced() {
        let words = [*b"a\xff\xc3\xa9", *b"\xe2\x82\0\0", *b"next"].map(u32::from_le_bytes);
        assert_eq!(super::string(&words), ("a\u{fffd}é\u{fffd}".into(), &words[2..]));
    }
}
