//! Merges several modules into one, word by word.
//!
//! Ids are renumbered, equal types and constants become one, and each import is replaced by the export of its name.
//! An import that nothing exports stays an import, so the result can be linked again. Source lines survive; the
//! extended debug instruction sets do not.

mod equal;
mod ids;
mod read;
mod symbols;
mod write;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use engine::limits::Settings;
use spirv::Op;

use super::Log;
use crate::limits::Limits;

/// Merges modules into one, or gives a log of the reasons why not.
pub fn link(settings: Settings, modules: &[&[u8]]) -> Result<Vec<u8>, String> {
    merge(modules, &Limits::new(settings, usize::MAX, 0)).map_err(|problems| {
        let mut log = Log::new(usize::MAX);
        problems.iter().for_each(|problem| log.error(format_args!("{problem}")));
        log.text
    })
}

fn merge(modules: &[&[u8]], limits: &Limits) -> Result<Vec<u8>, Vec<String>> {
    let mut merged = Merged::default();
    for (index, bytes) in modules.iter().enumerate() {
        read::append(&mut merged, bytes, limits)
            .map_err(|problem| vec![format!("cannot link module {}: {problem}", index + 1)])?;
    }
    let copies = equal::copies(&merged).map_err(|problem| vec![problem])?;
    merged.replace(&copies);
    symbols::resolve(&mut merged)?;
    write::module(merged).map_err(|problem| vec![problem])
}

/// One instruction, which knows which of its operands are ids.
#[derive(Clone)]
struct Instruction {
    op: Op,
    operands: Vec<u32>,
    /// Indices into `operands`.
    ids: Vec<usize>,
}

impl Instruction {
    /// An operand, or 0, which is never an id, if the instruction is too short.
    fn word(&self, index: usize) -> u32 {
        self.operands.get(index).copied().unwrap_or(0)
    }

    fn words_from(&self, index: usize) -> &[u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// The id that a type, constant, variable, function or parameter defines.
    fn result(&self) -> u32 {
        self.word(usize::from(!self.op.is_type()))
    }

    fn id_operands(&self) -> impl Iterator<Item = u32> {
        self.ids.iter().map(|&index| self.word(index))
    }

    fn map_ids(&mut self, mut new: impl FnMut(u32) -> u32) {
        for &index in &self.ids {
            if let Some(id) = self.operands.get_mut(index) {
                *id = new(*id);
            }
        }
    }
}

/// The modules read so far, in one range of ids, by section.
#[derive(Default)]
struct Merged {
    version: u32,
    last_id: u32,
    /// Capabilities, extensions, the one instruction set and the memory model, each once.
    preamble: Vec<Instruction>,
    entry_points: Vec<Instruction>,
    modes: Vec<Instruction>,
    sources: Vec<Instruction>,
    names: Vec<Instruction>,
    decorations: Vec<Instruction>,
    forward_pointers: Vec<Instruction>,
    /// Types, constants and variables.
    globals: Vec<Instruction>,
    /// Each runs from `OpFunction` to `OpFunctionEnd`.
    functions: Vec<Vec<Instruction>>,
}

impl Merged {
    /// Deletes the definition of each key of `replacements`, with its name and decorations, and uses the value instead.
    fn replace(&mut self, replacements: &BTreeMap<u32, u32>) {
        let mut gone: BTreeSet<u32> = replacements.keys().copied().collect();
        self.globals.retain(|global| !gone.contains(&global.result()));
        self.functions.retain(|function| {
            let stays = function.first().is_some_and(|head| !gone.contains(&head.result()));
            if !stays {
                gone.extend(function.iter().filter(|line| line.op == Op::FunctionParameter).map(Instruction::result));
            }
            stays
        });
        self.names.retain(|name| !gone.contains(&name.word(0)));
        self.decorations.retain(|decoration| !gone.contains(&decoration.word(0)));
        let sections = [
            &mut self.entry_points,
            &mut self.modes,
            &mut self.decorations,
            &mut self.forward_pointers,
            &mut self.globals,
        ];
        for instruction in sections.into_iter().chain(&mut self.functions).flatten() {
            instruction.map_ids(|id| replacements.get(&id).copied().unwrap_or(id));
        }
    }
}
