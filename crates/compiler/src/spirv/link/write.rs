//! Lays the merged sections out as a module.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use spirv::{Op, StorageClass};

use super::{Instruction, Merged};

/// From this version on, an entry point lists every global variable that it uses, not only its inputs.
const VERSION_1_4: u32 = 0x0001_0400;
const MAX_LISTED: usize = 1 << 24;

pub(super) fn module(mut merged: Merged) -> Result<Vec<u8>, String> {
    if merged.preamble.iter().all(|line| line.op != Op::MemoryModel) {
        return Err("cannot link: there is no module with a memory model".into());
    }
    let order = [Op::Capability, Op::Extension, Op::ExtInstImport, Op::MemoryModel];
    merged.preamble.sort_by_key(|line| order.iter().position(|&op| op == line.op));
    merged.functions.sort_by_key(|function| function.iter().any(|line| line.op == Op::Label));
    let mut announced = BTreeSet::new();
    merged.forward_pointers.retain(|pointer| announced.insert(pointer.word(0)));
    widen_interfaces(&mut merged)?;

    let leading = [&merged.preamble, &merged.entry_points, &merged.modes, &merged.sources, &merged.names];
    let instructions = (leading.into_iter().chain([&merged.decorations, &merged.forward_pointers]).flatten())
        .chain(definitions_first(&merged.globals, &announced))
        .chain(merged.functions.iter().flatten());
    let mut words = vec![spirv::MAGIC_NUMBER, merged.version, 0, merged.last_id.saturating_add(1), 0];
    for instruction in instructions {
        let length = u16::try_from(instruction.operands.len() + 1)
            .map_err(|_| "cannot link: there are more global variables than an entry point can list")?;
        words.push(u32::from(length) << 16 | instruction.op as u32);
        words.extend(&instruction.operands);
    }
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// A kernel may now reach another module's variables, and an interface is allowed to list more than is used.
fn widen_interfaces(merged: &mut Merged) -> Result<(), String> {
    let is_listed = |global: &&Instruction| {
        global.op == Op::Variable && (merged.version >= VERSION_1_4 || global.word(2) == StorageClass::Input as u32)
    };
    let variables: Vec<u32> = merged.globals.iter().filter(is_listed).map(Instruction::result).collect();
    if variables.len().saturating_mul(merged.entry_points.len()) > MAX_LISTED {
        return Err(alloc::format!("cannot link: the kernels would list over {MAX_LISTED} variables in all"));
    }
    for entry in &mut merged.entry_points {
        entry.operands.truncate(entry.ids.get(1).copied().unwrap_or(usize::MAX));
        entry.operands.extend(&variables);
    }
    Ok(())
}

/// Orders globals so that each follows what it uses: an initialiser may now name a later module's variable.
fn definitions_first<'a>(globals: &'a [Instruction], announced: &BTreeSet<u32>) -> Vec<&'a Instruction> {
    let mut unplaced: BTreeMap<u32, &Instruction> = globals.iter().map(|global| (global.result(), global)).collect();
    let mut ordered = Vec::with_capacity(globals.len());
    let mut path = Vec::new();
    for root in globals {
        path.extend(unplaced.remove(&root.result()).map(|global| (global, global.id_operands())));
        while let Some((global, operands)) = path.last_mut() {
            let may_wait = |id: &u32| global.op.is_type() && announced.contains(id);
            match operands.filter(|id| !may_wait(id)).find_map(|id| unplaced.remove(&id)) {
                Some(needed) => path.push((needed, needed.id_operands())),
                None => ordered.extend(path.pop().map(|(global, _)| global)),
            }
        }
    }
    ordered
}
