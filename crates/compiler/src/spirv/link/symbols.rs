//! Matches imports with exports by name.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use spirv::{Decoration, LinkageType, Op};

use super::{Instruction, Merged};
use crate::spirv::words;

type Definitions<'a> = BTreeMap<u32, &'a Instruction>;

/// Replaces every import that has an export, and merges the other imports that share a name.
pub(super) fn resolve(merged: &mut Merged) -> Result<(), Vec<String>> {
    let heads = merged.functions.iter().filter_map(|function| function.first());
    let definitions: Definitions = merged.globals.iter().chain(heads).map(|line| (line.result(), line)).collect();
    let mut symbols: BTreeMap<String, Vec<(LinkageType, &Instruction)>> = BTreeMap::new();
    for decoration in merged.decorations.iter().filter(|decoration| is_linkage(decoration)) {
        let (name, rest) = words::string(decoration.words_from(2));
        let linkage = rest.first().copied().and_then(LinkageType::from_u32);
        symbols.entry(name).or_default().extend(linkage.zip(definitions.get(&decoration.word(0)).copied()));
    }

    let mut problems = BTreeSet::new();
    let defined_twice = |name: &str| format!("`{name}` is defined more than once");
    let mut kernels = BTreeSet::new();
    for (name, _) in merged.entry_points.iter().map(|entry| words::string(entry.words_from(2))) {
        problems.extend(kernels.replace(name).as_deref().map(defined_twice));
    }
    let mut replacements = BTreeMap::new();
    let mut private_copies = BTreeSet::new();
    for (name, mut uses) in symbols {
        uses.sort_by_key(|&(linkage, _)| (linkage == LinkageType::Import, linkage != LinkageType::Export));
        let Some((&(chosen_linkage, chosen), others)) = uses.split_first() else { continue };
        for &(linkage, other) in others.iter().filter(|(_, other)| other.result() != chosen.result()) {
            if linkage == LinkageType::Export {
                problems.insert(defined_twice(&name));
            } else if chosen_linkage == LinkageType::Import && type_of(other) != type_of(chosen) {
                // Built-in functions may be imported under one name at several types.
            } else if !compatible(other, chosen, &definitions) {
                problems.insert(format!("`{name}` is declared with another type than it is defined with"));
            } else if linkage != LinkageType::Import && other.op == Op::Function {
                private_copies.insert(other.result());
            } else {
                replacements.insert(other.result(), chosen.result());
            }
        }
    }
    if !problems.is_empty() {
        return Err(problems.into_iter().collect());
    }
    merged.decorations.retain(|decoration| !(is_linkage(decoration) && private_copies.contains(&decoration.word(0))));
    merged.replace(&replacements);
    Ok(())
}

fn is_linkage(decoration: &Instruction) -> bool {
    decoration.op == Op::Decorate && decoration.word(1) == Decoration::LinkageAttributes as u32
}

fn type_of(symbol: &Instruction) -> u32 {
    symbol.word(if symbol.op == Op::Function { 3 } else { 0 })
}

/// Pointers need only share an address space, since C lets one side leave a struct or an array's length incomplete.
fn compatible(a: &Instruction, b: &Instruction, definitions: &Definitions) -> bool {
    let space = |ty: u32| definitions.get(&ty).filter(|ty| ty.op == Op::TypePointer).map(|pointer| pointer.word(1));
    let alike = |a: u32, b: u32| a == b || space(a).is_some() && space(a) == space(b);
    let signature = |function| definitions.get(&type_of(function)).map(|ty| ty.words_from(1)).unwrap_or_default();
    match (a.op, b.op) {
        (Op::Variable, Op::Variable) => alike(type_of(a), type_of(b)),
        (Op::Function, Op::Function) => {
            let (a, b) = (signature(a), signature(b));
            a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| alike(a, b))
        }
        _ => false,
    }
}
