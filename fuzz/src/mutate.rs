//! Changes a module in ways that usually leave it well enough formed to build, so that the passes and the engine see it.

use std::collections::BTreeMap;

use fastrand::Rng;
use spirv::Op;

use crate::module::Module;

const EDGES: [u32; 10] = [31, 32, 63, 64, 255, 0xffff, 0x7f80_0000, 0x7fff_ffff, 0x8000_0000, u32::MAX];
/// One more than the last number of a function in GLSL.std.450, and in OpenCL.std.
const FUNCTIONS: [u32; 2] = [82, 205];

/// Ids of one kind can stand in for one another.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Type,
    Label,
    Value { ty: u32 },
}

/// Each id's kind, and the index of the instruction that defines it.
fn definitions(module: &Module) -> BTreeMap<u32, (Kind, usize)> {
    let mut ids = BTreeMap::new();
    for (index, instruction) in module.instructions.iter().enumerate() {
        let (id, kind) = match (instruction.op(), &instruction.operands[..]) {
            (Op::Label, &[id]) => (id, Kind::Label),
            (op, &[id, ..]) if op.is_type() => (id, Kind::Type),
            (_, &[ty, id, ..]) if matches!(ids.get(&ty), Some((Kind::Type, _))) => (id, Kind::Value { ty }),
            _ => continue,
        };
        ids.insert(id, (kind, index));
    }
    ids
}

fn number(rng: &mut Rng, old: u32) -> u32 {
    match rng.u8(..4) {
        0 => EDGES[rng.usize(..EDGES.len())],
        1 => old.wrapping_add_signed(rng.i32(-2..3)),
        2 => 1 << rng.u32(..32),
        _ => rng.u32(..18),
    }
}

/// Makes one change, or none if the one that it picks does not apply.
pub fn mutate(module: &mut Module, rng: &mut Rng) -> Option<()> {
    let (ids, count) = (definitions(module), module.instructions.len());
    let body = module.instructions.iter().position(|instruction| instruction.op() == Op::Function).unwrap_or(0);
    let candidates = if rng.u8(..4) == 0 { 0..count } else { body..count };
    let at = rng.choice(candidates.clone())?;
    let like = |rng: &mut Rng, kind: Kind| {
        let is_visible = |index: usize| kind == Kind::Label || index < at;
        let alike = ids.iter().filter(|&(_, &(other, index))| other == kind && is_visible(index));
        rng.choice(alike.map(|(&id, _)| id).collect::<Vec<_>>())
    };
    let instruction = &mut module.instructions[at];
    let result = instruction.operands.iter().take(2).position(|id| ids.get(id).is_some_and(|it| it.1 == at));
    let inputs = result.map_or(0, |result| result + 1)..instruction.operands.len();
    match rng.u8(..22) {
        0..7 => {
            let word = &mut instruction.operands[rng.choice(inputs)?];
            *word = ids.get(word).and_then(|&(kind, _)| like(rng, kind)).unwrap_or_else(|| number(rng, *word));
        }
        7..11 if instruction.op() == Op::ExtInst => {
            let end = rng.choice(FUNCTIONS)?;
            *instruction.operands.get_mut(3)? = rng.u32(..end);
        }
        // Instructions of one family have neighbouring numbers.
        7..11 => instruction.opcode = instruction.opcode.wrapping_add_signed(rng.i16(-10..11)),
        11..13 => {
            let constants = module.instructions.iter_mut().filter(|instruction| instruction.op() == Op::Constant);
            let constant = rng.choice(constants.collect::<Vec<_>>())?;
            let word = rng.choice(constant.operands.get_mut(2..)?)?;
            *word = number(rng, *word);
        }
        13 => *rng.choice(&mut instruction.operands)? = *rng.choice(ids.keys())?,
        14 => {
            let word = rng.choice(&mut instruction.operands)?;
            *word = number(rng, *word);
        }
        15 => _ = module.instructions.remove(at),
        16 => module.instructions.swap(at, rng.choice(candidates)?),
        17 if instruction.op() == Op::Branch => {
            let is_bool = |ty: u32| ids.get(&ty).is_some_and(|it| module.instructions[it.1].op() == Op::TypeBool);
            let test = like(rng, Kind::Value { ty: *ids.keys().find(|&&ty| is_bool(ty))? })?;
            let instruction = &mut module.instructions[at];
            instruction.operands = vec![test, *instruction.operands.first()?, like(rng, Kind::Label)?];
            instruction.opcode = Op::BranchConditional as u16;
        }
        17 => {
            let mut copy = instruction.clone();
            if let Some(result) = result {
                copy.operands[result] = module.new_id();
            }
            module.instructions.insert(rng.usize(at..count), copy);
        }
        // A shader's layouts and bindings are in its decorations.
        18..20 => {
            let decorations =
                module.instructions.iter_mut().filter(|it| matches!(it.op(), Op::Decorate | Op::MemberDecorate));
            let word = rng.choice(decorations.collect::<Vec<_>>())?.operands.last_mut()?;
            *word = number(rng, *word);
        }
        _ => module.header[4] = rng.u32(..),
    }
    Some(())
}
