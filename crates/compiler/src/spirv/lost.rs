//! Decorations on ids that nothing defines.
//!
//! When llvm-spirv meets an instruction whose result a phi has named already, it gives it the phi's id for it, and leaves
//! a saturation or a rounding mode behind on the id that it had first. `--spirv-mem2reg` makes such phis. Many leftovers
//! are harmless, so a module is refused only if something that could have lost the decoration would differ with it.

use alloc::{format, vec::Vec};

use spirv::{Decoration, FPRoundingMode, FunctionParameterAttribute, Op, StorageClass};

use super::log::{Problem, Result};
use super::types::Id;
use super::words::{self, HEADER_WORDS, Inst};
use crate::collections::HashMap;

/// The decorations that can change a result, one bit each. The lowest four are the rounding modes.
type Kinds = u32;
const ROUNDINGS: Kinds = 0xf;
const SATURATION: Kinds = 1 << 4;
const PACKING: Kinds = 1 << 5;
const SPEC_ID: Kinds = 1 << 6;
const BY_VALUE: Kinds = 1 << 7;

/// The number that llvm-spirv has in a module's header.
const TRANSLATOR: u32 = 6;
/// More than the types and constants to which it may give ids between one instruction and the next.
const MAX_GAP: u32 = 64;

/// Gives, in order, the ids on which one of these decorations is left to no effect.
pub(super) fn check(words: &[u32]) -> Result<Vec<Id>> {
    let decorated = decorated(words);
    if decorated.is_empty() {
        return Ok(Vec::new());
    }
    let mut survey = Survey { lost: decorated.clone(), ..Survey::default() };
    words::instructions(words, HEADER_WORDS).for_each(|inst| survey.note(&inst, &decorated));
    let mut lost: Vec<Id> = survey.lost.keys().copied().collect();
    crate::collections::sort(&mut lost);
    for &id in &lost {
        let mut earlier = (id.saturating_sub(MAX_GAP)..id).rev().filter(|_| words[2] >> 16 == TRANSLATOR);
        let owner = earlier.find_map(|before| survey.renamed_after.get(&before).copied());
        let suspects = owner.unwrap_or_else(|| survey.suspects());
        let harm = survey.lost[&id] & suspects;
        if harm != 0 {
            return Err(problem(id, harm));
        }
    }
    Ok(lost)
}

fn problem(id: Id, kinds: Kinds) -> Problem {
    let names = ["rounding mode", "saturation", "packing", "specialisation id", "by-value attribute"];
    let name = names[kinds.trailing_zeros().saturating_sub(3) as usize];
    Problem::found(format!(
        "the module has lost the {name} of %{id}, an id that nothing defines, and would give wrong results; \
         llvm-spirv does this with --spirv-mem2reg or after an optimiser, so compile it again at -O0 without that flag"
    ))
}

/// The ids that have any of the decorations, themselves or through a group.
fn decorated(words: &[u32]) -> HashMap<Id, Kinds> {
    let mut decorated = HashMap::default();
    for inst in words::instructions(words, HEADER_WORDS) {
        let (targets, kinds) = match (inst.op(), inst.operands) {
            (Some(Op::Decorate), [_, decoration, rest @ ..]) => (&inst.operands[..1], kind(*decoration, rest)),
            (Some(Op::GroupDecorate), [group, targets @ ..]) => (targets, decorated.get(group).copied().unwrap_or(0)),
            _ => continue,
        };
        targets.iter().filter(|_| kinds != 0).for_each(|&target| add(&mut decorated, target, kinds));
    }
    decorated
}

fn kind(decoration: u32, operands: &[u32]) -> Kinds {
    match (Decoration::from_u32(decoration), operands) {
        (Some(Decoration::FPRoundingMode), &[mode @ 0..4]) => 1 << mode,
        (Some(Decoration::SaturatedConversion), _) => SATURATION,
        (Some(Decoration::CPacked), _) => PACKING,
        (Some(Decoration::SpecId), _) => SPEC_ID,
        (Some(Decoration::FuncParamAttr), &[given]) if given == FunctionParameterAttribute::ByVal as u32 => BY_VALUE,
        _ => 0,
    }
}

fn add(map: &mut HashMap<Id, Kinds>, id: Id, kinds: Kinds) {
    let before = map.get(&id).copied().unwrap_or(0);
    map.insert(id, before | kinds);
}

/// As the size of a type, that it points into private memory.
const PRIVATE_POINTER: u32 = u32::MAX;

/// What one pass over a module learns of the instructions that could have lost a decoration.
#[derive(Default)]
struct Survey {
    /// The decorated ids that have not been defined so far.
    lost: HashMap<Id, Kinds>,
    /// The bits in a component of each type and each value, or 0 if it is not made of numbers.
    types: HashMap<Id, u32>,
    values: HashMap<Id, u32>,
    /// The ids that phis have named.
    named: HashMap<Id, u32>,
    /// The highest id so far in the current function. llvm-spirv gives them in order.
    highest: Id,
    /// The decorations that would change the conversions which were named before they were defined, by the highest id
    /// before each. The id that one had first follows that closely.
    renamed_after: HashMap<Id, Kinds>,
    /// The decorations that would change any of those conversions, and any instruction at all.
    of_renamed: Kinds,
    of_all: Kinds,
}

impl Survey {
    /// The decorations that would change something, where the ids do not tell which instruction lost one.
    fn suspects(&self) -> Kinds {
        if self.renamed_after.is_empty() {
            self.of_all
        } else {
            self.of_renamed | self.of_all & !(ROUNDINGS | SATURATION)
        }
    }

    fn note(&mut self, inst: &Inst, decorated: &HashMap<Id, Kinds>) {
        let (Some(op), &[first, ref rest @ ..]) = (inst.op(), inst.operands) else { return };
        let bits_of = |map: &HashMap<Id, u32>, id: Option<&Id>| id.and_then(|id| map.get(id)).copied().unwrap_or(0);
        let (id, bits) = match (self.types.get(&first), rest) {
            _ if op.is_annotation() && op != Op::DecorationGroup || op.is_debug() => return,
            _ if op.is_type() || op == Op::DecorationGroup => {
                let bits = match (op, rest) {
                    (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => bits,
                    (Op::TypeVector, _) => bits_of(&self.types, rest.first()),
                    (Op::TypePointer, &[class, _]) if class == StorageClass::Function as u32 => PRIVATE_POINTER,
                    _ => 0,
                };
                self.types.insert(first, bits);
                (first, bits)
            }
            (Some(&bits), &[id, ..]) => {
                self.values.insert(id, bits);
                (id, bits)
            }
            _ => return,
        };
        self.lost.remove(&id);

        let from_bits = bits_of(&self.values, rest.get(1));
        let kinds = match op {
            Op::TypeStruct => PACKING,
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => SPEC_ID,
            Op::FunctionParameter if bits == PRIVATE_POINTER => BY_VALUE,
            _ => changing(op, from_bits, bits),
        } & !bits_of(decorated, Some(&id));
        self.of_all |= kinds;
        let is_conversion = (Op::ConvertFToU as u16..=Op::SatConvertUToS as u16).contains(&inst.opcode);
        if is_conversion && (id < self.highest || self.named.contains_key(&id)) {
            add(&mut self.renamed_after, self.highest, kinds);
            self.of_renamed |= kinds;
        }
        match op {
            Op::Function => self.highest = 0,
            // Debug information gets its ids last.
            Op::ExtInst if bits == 0 => {}
            _ => self.highest = self.highest.max(id),
        }
        inst.rest(2).iter().filter(|_| op == Op::Phi).for_each(|&id| _ = self.named.insert(id, 0));
    }
}

/// The decorations that would change a conversion between components of these sizes. A size of 0 is not known.
fn changing(op: Op, from_bits: u32, to_bits: u32) -> Kinds {
    let roundings_but = |usual: FPRoundingMode| ROUNDINGS & !(1 << usual as u32);
    let fits = |bits: u32| (1..=bits).contains(&from_bits);
    match op {
        // These saturate in any case.
        Op::ConvertFToS | Op::ConvertFToU => roundings_but(FPRoundingMode::RTZ),
        // An integer of half a float's size is exact in it.
        Op::ConvertSToF | Op::ConvertUToF if !fits(to_bits / 2) => roundings_but(FPRoundingMode::RTE),
        Op::FConvert if !fits(to_bits) => roundings_but(FPRoundingMode::RTE),
        Op::SConvert | Op::UConvert if !fits(to_bits) => SATURATION,
        _ => 0,
    }
}
