//! Program binaries, which are plain SPIR-V.
//!
//! Two things must survive a trip through `CL_PROGRAM_BINARIES`, and are therefore written into the module: the values
//! of specialisation constants, as their defaults; and being an object or a library, as an `OpSourceExtension`.

use std::collections::BTreeMap;

use opencl_sys::*;
use spirv::{Decoration, ExecutionMode, Op};

const HEADER_WORDS: usize = 5;
const MARKS: [(cl_program_binary_type, &str); 2] = [
    (CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, "spirloom.compiled_object"),
    (CL_PROGRAM_BINARY_TYPE_LIBRARY, "spirloom.library"),
];

/// A module with a header and whole instructions. What the instructions say is for the engine to check.
#[derive(Clone)]
pub struct Binary {
    words: Vec<u32>,
    pub kind: cl_program_binary_type,
}

/// An instruction's opcode and operands, and the index of its first word.
type Instruction<'a> = (Option<Op>, &'a [u32], usize);

impl Binary {
    pub fn parse(bytes: &[u8]) -> Option<Binary> {
        let (chunks, []) = bytes.as_chunks() else { return None };
        let magic = *chunks.first()?;
        let decode =
            [u32::from_le_bytes, u32::from_be_bytes].into_iter().find(|decode| decode(magic) == spirv::MAGIC_NUMBER)?;
        let mut binary =
            Binary { words: chunks.iter().copied().map(decode).collect(), kind: CL_PROGRAM_BINARY_TYPE_EXECUTABLE };
        let (_, last_operands, last_start) = binary.instructions().last()?;
        if last_start + 1 + last_operands.len() != binary.words.len() {
            return None;
        }
        for (kind, mark) in MARKS {
            let mark = string_words(mark);
            let found = binary.instructions().find(|&(op, text, _)| op == Some(Op::SourceExtension) && text == mark);
            if let Some((_, _, start)) = found {
                binary.words.drain(start..=start + mark.len());
                binary.kind = kind;
            }
        }
        Some(binary)
    }

    /// Stops at the first instruction whose length is impossible.
    fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        let mut next = HEADER_WORDS;
        std::iter::from_fn(move || {
            let (start, head) = (next, *self.words.get(next)?);
            next += head as usize >> 16;
            Some((Op::from_u32(head & 0xffff), self.words.get(start + 1..next)?, start))
        })
    }

    /// The module alone, for the engine.
    pub fn spirv(&self) -> Vec<u8> {
        bytemuck::cast_slice(&self.words).to_vec()
    }

    /// The module with its kind marked, for the client.
    pub fn export(&self) -> Vec<u8> {
        let Some((_, mark)) = MARKS.into_iter().find(|(kind, _)| *kind == self.kind) else { return self.spirv() };
        let mark = string_words(mark);
        let leading = [Op::Capability, Op::Extension, Op::ExtInstImport, Op::MemoryModel, Op::EntryPoint];
        let precedes = |op: Op| leading.contains(&op) || matches!(op, Op::ExecutionMode | Op::ExecutionModeId);
        let debug_section = self.instructions().find(|(op, ..)| !op.is_some_and(precedes));
        let (before, after) = self.words.split_at(debug_section.map_or(self.words.len(), |(.., start)| start));
        let head = (mark.len() as u32 + 1) << 16 | Op::SourceExtension as u32;
        bytemuck::cast_slice(&[before, &[head], &mark, after].concat()).to_vec()
    }

    /// Makes `values`, by specialisation id, the constants' defaults.
    pub fn specialize(&mut self, values: &BTreeMap<cl_uint, u64>) {
        let mut by_result = BTreeMap::new();
        let mut edits = Vec::new();
        for (op, operands, start) in self.instructions() {
            match (op, operands) {
                (Some(Op::Decorate), &[id, decoration, spec_id]) if decoration == Decoration::SpecId as u32 => {
                    by_result.extend(values.get(&spec_id).map(|&bits| (id, bits)));
                }
                (Some(Op::SpecConstantTrue | Op::SpecConstantFalse), [_, id]) => {
                    let op = |&bits: &u64| if bits == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                    edits.extend(by_result.get(id).map(|bits| (start, 3 << 16 | op(bits) as u32)));
                }
                (Some(Op::SpecConstant), [_, id, default @ ..]) => {
                    let words = by_result.get(id).into_iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]);
                    edits.extend((start + 3..).zip(words).take(default.len()));
                }
                _ => {}
            }
        }
        edits.into_iter().for_each(|(index, word)| self.words[index] = word);
    }

    /// A kernel's `vec_type_hint`, such as `int4`. SPIR-V does not record whether an integer was unsigned.
    pub fn vector_type_hint(&self, kernel: &str) -> Option<String> {
        let name = string_words(kernel);
        let function = self.instructions().find_map(|instruction| match instruction {
            (Some(Op::EntryPoint), [_, function, rest @ ..], _) if rest.starts_with(&name) => Some(*function),
            _ => None,
        })?;
        let hint = self.instructions().find_map(|instruction| match instruction {
            (Some(Op::ExecutionMode), &[target, mode, hint], _) => {
                (target == function && mode == ExecutionMode::VecTypeHint as u32).then_some(hint)
            }
            _ => None,
        })?;
        let scalar = ["char", "short", "int", "long", "half", "float", "double"].get(hint as usize & 0xffff)?;
        Some(if hint >> 16 > 1 { format!("{scalar}{}", hint >> 16) } else { (*scalar).to_owned() })
    }
}

fn string_words(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() / 4 + 1) * 4, 0);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
