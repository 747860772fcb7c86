//! The sections of a module, and the encoding of instructions.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use spirv::{Capability, Decoration, Op};

pub type Id = u32;

/// An instruction has at most 65,535 words.
const MAX_STRING_BYTES: usize = 250_000;

pub fn push(section: &mut Vec<u32>, op: Op, operands: &[&[u32]]) {
    let count: usize = operands.iter().map(|part| part.len()).sum();
    section.push((1 + count as u32) << 16 | op as u32);
    operands.iter().for_each(|part| section.extend_from_slice(part));
}

pub fn string(text: &str) -> Vec<u32> {
    let fits = |&(at, _): &(usize, char)| at < MAX_STRING_BYTES;
    let text: String = text.char_indices().take_while(fits).map(|(_, c)| c).filter(|&c| c != '\0').collect();
    let mut words = alloc::vec![0; text.len() / 4 + 1];
    text.bytes().enumerate().for_each(|(at, byte)| words[at / 4] |= u32::from(byte) << (8 * (at % 4)));
    words
}

#[derive(Default)]
pub struct Writer {
    last_id: Id,
    pub minor_version: u32,
    capabilities: BTreeSet<u32>,
    pub extensions: BTreeSet<&'static str>,
    /// The instruction sets and the memory model.
    pub preamble: Vec<u32>,
    pub entry_points: Vec<u32>,
    pub modes: Vec<u32>,
    pub strings: Vec<u32>,
    names: Vec<u32>,
    decorations: Vec<u32>,
    pub globals: Vec<u32>,
    pub declarations: Vec<u32>,
    pub definitions: Vec<u32>,
    known_strings: HashMap<String, Id>,
    known_globals: HashMap<Vec<u32>, Id>,
}

impl Writer {
    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn require(&mut self, capability: Capability) {
        self.capabilities.insert(capability as u32);
    }

    pub fn name(&mut self, id: Id, name: &str) {
        push(&mut self.names, Op::Name, &[&[id], &string(name)]);
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        push(&mut self.decorations, Op::Decorate, &[&[id, decoration as u32], operands]);
    }

    pub fn string(&mut self, text: &str) -> Id {
        self.known_strings.get(text).copied().unwrap_or_else(|| {
            let id = self.new_string(text);
            self.known_strings.insert(text.into(), id);
            id
        })
    }

    pub fn new_string(&mut self, text: &str) -> Id {
        let id = self.id();
        push(&mut self.strings, Op::String, &[&[id], &string(text)]);
        id
    }

    /// Adds a type, or with `ty` a value, at module scope.
    pub fn fresh(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        push(&mut self.globals, op, &[ty.as_slice(), &[id], operands]);
        id
    }

    /// The same, unless there is one like it.
    pub fn unique(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let key = [&[op as u32], ty.as_slice(), operands].concat();
        self.known_globals.get(&key).copied().unwrap_or_else(|| {
            let id = self.fresh(op, ty, operands);
            self.known_globals.insert(key, id);
            id
        })
    }

    /// The module, with its words in little-endian order.
    pub fn finish(self) -> Vec<u8> {
        let mut head = Vec::from([spirv::MAGIC_NUMBER, 1 << 16 | self.minor_version << 8, 0, self.last_id + 1, 0]);
        self.capabilities.iter().for_each(|&capability| push(&mut head, Op::Capability, &[&[capability]]));
        self.extensions.iter().for_each(|name| push(&mut head, Op::Extension, &[&string(name)]));
        let Writer {
            preamble,
            entry_points,
            modes,
            strings,
            names,
            decorations,
            globals,
            declarations,
            definitions,
            ..
        } = self;
        let sections =
            [head, preamble, entry_points, modes, strings, names, decorations, globals, declarations, definitions];
        let mut bytes = Vec::with_capacity(sections.iter().map(|section| 4 * section.len()).sum());
        sections.into_iter().flatten().for_each(|word| bytes.extend(word.to_le_bytes()));
        bytes
    }
}
