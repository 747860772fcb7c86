//! Sorts one module's instructions into the merged sections, under fresh ids.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use spirv::Op;

use super::{Instruction, Merged, ids};
use crate::limits::Limits;
use crate::spirv::log::{Problem, named};
use crate::spirv::{lost, words};

/// A few words can apply a large decoration group to many targets.
const MAX_DECORATION_WORDS_FROM_GROUPS: usize = 1 << 22;

/// Each capability and extension is compared with those before it.
const MAX_PREAMBLE: usize = 1024;

type Raw<'a> = (Op, &'a [u32]);

pub(super) fn append(merged: &mut Merged, bytes: &[u8], limits: &Limits) -> Result<(), String> {
    let message = |problem| match problem {
        Problem::Found(finding) => finding.message,
        Problem::Follows => String::new(),
    };
    let words = words::decode(bytes, limits).map_err(message)?;
    // Only a module's own ids tell whether a leftover decoration is harmless, so those that are go no further.
    let leftovers = lost::check(&words).map_err(message)?;
    merged.version = merged.version.max(words[1]);
    let raw = words::instructions(&words, words::HEADER_WORDS)
        .map(|inst| Ok((inst.op().ok_or_else(|| unsupported(inst.opcode.into()))?, inst.operands)));
    let raw = without_debug_sets(raw.collect::<Result<_, String>>()?)?;
    let wide = wide_values(&raw);

    let mut fresh = BTreeMap::new();
    let mut groups = Vec::new();
    let mut function: Option<Vec<Instruction>> = None;
    for (op, operands) in raw {
        let wide_selector = operands.first().is_some_and(|selector| wide.contains(selector));
        let ids = ids::positions(op, operands, wide_selector).ok_or_else(|| unsupported(op as u32))?;
        let mut instruction = Instruction { op, operands: operands.to_vec(), ids };
        if op == Op::ExtInstImport
            && let Some(known) = merged.preamble.iter().find(|known| known.op == op)
        {
            fresh.insert(instruction.word(0), known.word(0));
        }
        instruction.map_ids(|id| {
            *fresh.entry(id).or_insert_with(|| {
                merged.last_id = merged.last_id.saturating_add(1);
                merged.last_id
            })
        });
        if op == Op::Function || function.is_some() {
            function.get_or_insert_default().push(instruction);
            merged.functions.extend(function.take_if(|_| op == Op::FunctionEnd));
            continue;
        }
        match op {
            Op::Capability | Op::Extension | Op::ExtInstImport | Op::MemoryModel => add_once(merged, instruction)?,
            Op::EntryPoint => merged.entry_points.push(instruction),
            Op::ExecutionMode | Op::ExecutionModeId => merged.modes.push(instruction),
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => merged.sources.push(instruction),
            Op::Name | Op::MemberName => merged.names.push(instruction),
            Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate => groups.push(instruction),
            Op::TypeForwardPointer => merged.forward_pointers.push(instruction),
            Op::Nop | Op::Line | Op::NoLine | Op::ModuleProcessed => {}
            Op::Variable | Op::Undef => merged.globals.push(instruction),
            _ if op.is_type() || op.is_constant() => merged.globals.push(instruction),
            _ if op.is_annotation() => merged.decorations.push(instruction),
            _ => return Err(format!("Op{} stands outside any function", named(Op::from_u32, op as u32))),
        }
    }
    if function.is_some() {
        return Err("it ends inside a function".into());
    }
    expand_groups(merged, &groups)?;
    let leftovers: BTreeSet<_> = leftovers.iter().filter_map(|id| fresh.get(id)).collect();
    if !leftovers.is_empty() {
        merged.decorations.retain(|decoration| !leftovers.contains(&decoration.word(0)));
    }
    Ok(())
}

fn unsupported(opcode: u32) -> String {
    format!("the instruction Op{} is malformed or not supported", named(Op::from_u32, opcode))
}

/// Leaves OpenCL.std as the only extended instruction set. The others have layouts of their own and no effect.
fn without_debug_sets(mut instructions: Vec<Raw<'_>>) -> Result<Vec<Raw<'_>>, String> {
    let mut gone = BTreeSet::new();
    for instruction in &instructions {
        match *instruction {
            (Op::ExtInstImport, [id, name @ ..]) => match words::string(name).0.as_str() {
                "OpenCL.std" => {}
                "OpenCL.DebugInfo.100" | "DebugInfo" | "SPIRV.debug" => _ = gone.insert(*id),
                name if name.starts_with("NonSemantic.") => _ = gone.insert(*id),
                name => return Err(format!("the instruction set `{name}` is not supported")),
            },
            (Op::ExtInst, [_, id, set, ..]) if gone.contains(set) => _ = gone.insert(*id),
            _ => {}
        }
    }
    instructions.retain(|instruction| match *instruction {
        (Op::ExtInstImport | Op::Name | Op::Decorate, [id, ..]) | (Op::ExtInst, [_, id, ..]) => !gone.contains(id),
        _ => true,
    });
    Ok(instructions)
}

/// The values whose type is an integer of over 32 bits.
fn wide_values(instructions: &[Raw<'_>]) -> BTreeSet<u32> {
    let (mut types, mut values) = (BTreeSet::new(), BTreeSet::new());
    for instruction in instructions {
        match *instruction {
            (Op::TypeInt, &[id, width, ..]) if width > 32 => _ = types.insert(id),
            // Once the types are declared, a type in the first place can only be a result's type.
            (_, &[ty, id, ..]) if types.contains(&ty) => _ = values.insert(id),
            _ => {}
        }
    }
    values
}

fn add_once(merged: &mut Merged, instruction: Instruction) -> Result<(), String> {
    let mut peers = merged.preamble.iter().filter(|known| known.op == instruction.op).peekable();
    let is_second_model = instruction.op == Op::MemoryModel && peers.peek().is_some();
    if peers.any(|known| known.operands == instruction.operands) {
        return Ok(());
    }
    if is_second_model {
        return Err("its address width or memory model differs from that of the modules before it".into());
    }
    if merged.preamble.len() == MAX_PREAMBLE {
        return Err(format!("there are over {MAX_PREAMBLE} capabilities and extensions"));
    }
    merged.preamble.push(instruction);
    Ok(())
}

/// Gives each target of a decoration group its own copy of the decorations, so later steps meet no groups.
fn expand_groups(merged: &mut Merged, groups: &[Instruction]) -> Result<(), String> {
    let declared = groups.iter().filter(|group| group.op == Op::DecorationGroup);
    let mut contents: BTreeMap<u32, Vec<Instruction>> = declared.map(|group| (group.word(0), Vec::new())).collect();
    merged.names.retain(|name| !contents.contains_key(&name.word(0)));
    merged.decorations.retain(|decoration| {
        contents.get_mut(&decoration.word(0)).map(|content| content.push(decoration.clone())).is_none()
    });
    let mut words = 0;
    for application in groups {
        let is_member = application.op == Op::GroupMemberDecorate;
        for target in application.words_from(1).chunks(1 + usize::from(is_member)) {
            for decoration in contents.get(&application.word(0)).into_iter().flatten() {
                let operands = [target, decoration.words_from(1)].concat();
                words += operands.len();
                if words > MAX_DECORATION_WORDS_FROM_GROUPS {
                    return Err(format!(
                        "its decoration groups expand to over {MAX_DECORATION_WORDS_FROM_GROUPS} words"
                    ));
                }
                let op = if is_member { Op::MemberDecorate } else { decoration.op };
                merged.decorations.push(Instruction { op, operands, ids: decoration.ids.clone() });
            }
        }
    }
    Ok(())
}
