//! Changes to bytecode. Most keep to the rules or break them by a little, so that they probe the verifier's edges.

use engine::bytecode::{Assembly, Datum, Fit, Instruction, Opcode, Operand, Path, Reg};
use engine::ops::{Op, Width};
use fastrand::Rng;

use crate::launch::pick;

pub fn mutate(assembly: &mut Assembly, rng: &mut Rng) {
    let len = assembly.instructions.len();
    let (pc, other, position) = (rng.usize(..len), assembly.instructions[rng.usize(..len)], rng.usize(..8));
    let mut instruction = assembly.instructions[pc];
    match rng.u8(..13) {
        0..3 => instruction.words[position] = word(assembly, pc, instruction.opcode.operands()[position], rng),
        3 => instruction.words[position] = other.words[rng.usize(..8)],
        4 => instruction.words[position] ^= 1 << pick(rng, &[0, 1, 2, 3, 4, 5, 31]),
        5 => instruction = other,
        6 | 7 => {
            // The operands that suit both opcodes stay.
            let (old, new) = (instruction.opcode.operands(), opcode(rng));
            instruction.opcode = new;
            for ((operand, given), old) in instruction.each_mut().zip(old) {
                *given = if operand == old { *given } else { word(assembly, pc, operand, rng) };
            }
        }
        8 => {
            let opcode = opcode(rng);
            let words = opcode.operands().map(|operand| word(assembly, pc, operand, rng));
            return insert(assembly, pc, Instruction { opcode, words }, rng);
        }
        9 | 10 if !assembly.constants.is_empty() => {
            let index = rng.usize(..assembly.constants.len());
            return assembly.constants[index] = number(rng);
        }
        11 => return assembly.extent.scalar_lanes = pick(rng, &[0, 1, 40, 256, 257]),
        _ => {
            let extent = &mut assembly.extent;
            let counts = [&mut extent.body, &mut extent.uniforms, &mut extent.varyings, &mut extent.max_waiting];
            let count = counts.into_iter().nth(rng.usize(..4)).unwrap();
            return *count = count.saturating_add_signed(pick(rng, &[-2, -1, 1, 16]));
        }
    }
    assembly.instructions[pc] = instruction;
}

fn insert(assembly: &mut Assembly, pc: usize, instruction: Instruction, rng: &mut Rng) {
    let first_moved = pc as u32 + u32::from(rng.bool());
    let targets = assembly.instructions.iter_mut().filter_map(Instruction::jump_mut).map(|(_, target)| target);
    targets.chain([&mut assembly.extent.body]).for_each(|target| *target += u32::from(*target >= first_moved));
    assembly.instructions.insert(pc, instruction);
}

/// One near the edge of some range.
fn number(rng: &mut Rng) -> u64 {
    let edge = pick(rng, &[0, 0, 16, 256, 1024, 4096, 1 << 31, 1 << 32, 1 << 33, 1 << 63]);
    u64::wrapping_add_signed(edge, rng.i64(-9..=9))
}

fn word(assembly: &Assembly, pc: usize, operand: Operand, rng: &mut Rng) -> u32 {
    let (extent, len) = (assembly.extent, assembly.instructions.len() as u32);
    let (uniform, varying) = (rng.u32(..=extent.uniforms), rng.u32(..=extent.varyings));
    let any_width = pick(rng, &[Width::W32, Width::W64]);
    let lent = assembly.instructions[..pc].iter().rev().find_map(|earlier| {
        let mut words = earlier.opcode.operands().into_iter().zip(earlier.words);
        words.find(|&(operand, word)| matches!(operand, Operand::Loan(_)) && word != 0).map(|(_, word)| Reg(word))
    });
    let reg = match operand {
        Operand::Unused => return 0,
        Operand::Number | Operand::Cost => return number(rng) as u32,
        Operand::Truth => return pick(rng, &[0, u32::MAX]),
        Operand::Ahead => return rng.u32(pc as u32..=len),
        Operand::Behind => return rng.u32(..=pc as u32 + 1),
        Operand::Loan(_) => pick(rng, &[Reg::NONE, Reg::borrowed(varying)]),
        Operand::State => Reg::uniform(uniform),
        Operand::Records => Reg::varying(varying, Width::W32),
        Operand::Read(fit) | Operand::Write(fit) => match fit {
            Fit::Uniform => Reg::uniform(uniform),
            Fit::Varying(width) => Reg::varying(varying, width),
            Fit::Either(width) => pick(rng, &[Reg::uniform(uniform), Reg::varying(varying, width)]),
            Fit::Lent(width) => pick(rng, &[lent.unwrap_or(Reg::uniform(uniform)), Reg::varying(varying, width)]),
            Fit::Any => pick(rng, &[Reg::uniform(uniform), Reg::varying(varying, any_width)]),
        },
    };
    reg.0
}

fn opcode(rng: &mut Rng) -> Opcode {
    use Opcode::*;
    let [width, index] = [(); 2].map(|()| pick(rng, &[Width::W32, Width::W64]));
    let datum = pick(rng, &[Datum::U8, Datum::I8, Datum::U16, Datum::I16, Datum::U32, Datum::U32, Datum::U64]);
    let path = pick(rng, &[Path::Uniform, Path::Varying, Path::Varying, Path::Private, Path::Each]);
    let (op, common) = (pick(rng, Op::ALL), pick(rng, &[Op::Copy, Op::Add, Op::Mul, Op::Xor, Op::CompareExchange]));
    let (test, count) = (pick(rng, &[Op::Eq, Op::LtU, Op::LeS, Op::FLt]), rng.u8(1..=5));
    let families: [&[Opcode]; 7] = [
        &[Uniform(op, width), Varying(op, width), Uniform(common, width), Varying(common, width), Blend(width)],
        &[UniformPair(Op::Shl, Op::Xor, width), VaryingPair(Op::Shl, Op::Xor, width), Survey(index), Pick],
        &[Jump, BranchIf(test, width), SplitIf(test, width), Repeat, IfStraggling, SingleOut, Return],
        &[Unreachable, Barrier, Yield, Fence, AddressOf, RegionAt, SpaceOf, Print, Probe(None), Probe(Some(width))],
        &[Load(path, datum, index), Store(path, datum, index)],
        &[Load(path, datum, index), Atomic(common, datum, index), Combine(common, width), Shuffle(width)],
        &[Together(2), Together(count), Stream, Sum, Spread, Keep, Fold(common, width), Locate(count > 2)],
    ];
    let family = pick(rng, &families);
    pick(rng, family)
}
