//! Program binaries, which are plain SPIR-V.
//!
//! What must survive a trip through `CL_PROGRAM_BINARIES` is written into the module. The values of specialisation
//! constants become their defaults. Each of the [`MARKS`] that holds is an `OpSourceExtension`, which other readers ignore.

use std::collections::BTreeMap;

use opencl_sys::*;
use spirloom::words::{self, HEADER_WORDS};
use spirv::{Decoration, ExecutionMode, Op};

use super::behaviour::{Behaviour, Groups, Subnormals};

/// Stored binaries have these names, so they never change.
const MARKS: [(Mark, &str); 6] = [
    (Mark::Kind(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT), "spirloom.compiled_object"),
    (Mark::Kind(CL_PROGRAM_BINARY_TYPE_LIBRARY), "spirloom.library"),
    (Mark::Groups(Groups::Uniform), "spirloom.uniform_groups"),
    (Mark::Groups(Groups::NonUniform), "spirloom.non_uniform_groups"),
    (Mark::Subnormals(Subnormals::Flushed), "spirloom.subnormals_flushed"),
    (Mark::Subnormals(Subnormals::Kept), "spirloom.subnormals_kept"),
];

#[derive(Clone, Copy)]
enum Mark {
    Kind(cl_program_binary_type),
    Groups(Groups),
    Subnormals(Subnormals),
}

/// A module with a header and whole instructions. What the instructions say is for the engine to check.
#[derive(Clone)]
pub struct Binary {
    words: Vec<u32>,
    pub kind: cl_program_binary_type,
    pub behaviour: Behaviour,
}

/// An instruction's opcode and operands, and the index of its first word.
type Instruction<'a> = (Option<Op>, &'a [u32], usize);

impl Binary {
    pub fn parse(bytes: &[u8]) -> Option<Binary> {
        let words = words::read(bytes)?.collect();
        let mut binary = Binary { words, kind: CL_PROGRAM_BINARY_TYPE_EXECUTABLE, behaviour: Behaviour::default() };
        let (_, last_operands, last_start) = binary.instructions().last()?;
        if 4 * (last_start + 1 + last_operands.len()) != bytes.len() {
            return None;
        }
        for (mark, name) in MARKS {
            let name = string_words(name);
            let found = binary.instructions().find(|&(op, text, _)| op == Some(Op::SourceExtension) && text == name);
            let Some((_, _, start)) = found else { continue };
            binary.words.drain(start..=start + name.len());
            match mark {
                Mark::Kind(kind) => binary.kind = kind,
                Mark::Groups(groups) => binary.behaviour.groups = Some(groups),
                Mark::Subnormals(subnormals) => binary.behaviour.subnormals = Some(subnormals),
            }
        }
        Some(binary)
    }

    fn has(&self, mark: Mark) -> bool {
        match mark {
            Mark::Kind(kind) => self.kind == kind,
            Mark::Groups(groups) => self.behaviour.groups == Some(groups),
            Mark::Subnormals(subnormals) => self.behaviour.subnormals == Some(subnormals),
        }
    }

    /// Stops at the first instruction whose length is impossible.
    fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        words::instructions(&self.words, HEADER_WORDS).map(|it| (it.op(), it.operands, it.position as usize))
    }

    /// The module alone, for the engine.
    pub fn spirv(&self) -> Vec<u8> {
        bytemuck::cast_slice(&self.words).to_vec()
    }

    /// The module with its marks, for the client.
    pub fn export(&self) -> Vec<u8> {
        let names = MARKS.into_iter().filter(|&(mark, _)| self.has(mark)).map(|(_, name)| string_words(name));
        let marks = names.flat_map(|name| [vec![(name.len() as u32 + 1) << 16 | Op::SourceExtension as u32], name]);
        let marks: Vec<u32> = marks.flatten().collect();
        let leading = [Op::Capability, Op::Extension, Op::ExtInstImport, Op::MemoryModel, Op::EntryPoint];
        let precedes = |op: Op| leading.contains(&op) || matches!(op, Op::ExecutionMode | Op::ExecutionModeId);
        let debug_section = self.instructions().find(|(op, ..)| !op.is_some_and(precedes));
        let (before, after) = self.words.split_at(debug_section.map_or(self.words.len(), |(.., start)| start));
        bytemuck::cast_slice(&[before, &marks, after].concat()).to_vec()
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
        let function = self.instructions().find_map(|instruction| match instruction {
            (Some(Op::EntryPoint), [_, function, rest @ ..], _) if words::string(rest).0 == kernel => Some(*function),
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
