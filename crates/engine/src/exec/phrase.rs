//! Picks the handler of a **phrase**: instructions that follow one another, and that one handler does at once.
//!
//! The instructions stay where they are. The handler reads its operands from them, a jump may lead among them, and they run
//! one by one whenever it declines. So the verifier has no rules for phrases: each kind has a function beside its handler
//! that looks at verified instructions, and gives the handler only for those that it can do.
//!
//! Most phrases take the place of their first instruction's handler. One that rests on what only the compiler knows, such
//! as that a result is not read again, starts with a **prefix** that says so. A prefix that fits no phrase does nothing.

#[cfg(test)]
mod tests;

use super::isa::Levels;
use super::memory::element;
use super::memory::phrases::{bundle, direct, stream, sum};
use super::{cheap, scalar};
use crate::bytecode::forms::{Compute, Words, encode};
use crate::bytecode::{Bytecode, Instruction, Opcode};

/// The most instructions that one dispatch repeats: those for the components of the widest vector.
const MAX_ALIKE: usize = 16;

/// The handler for the verified instruction at `pc`, with the operands that it is to have, if it starts a phrase. A
/// phrase may be one instruction whose operands allow a quicker handler.
pub(super) fn starting_at(code: &Bytecode, pc: usize) -> Option<(Levels, Words)> {
    let (first, rest) = code.instructions.get(pc..)?.split_first()?;
    let handler = match first.opcode {
        Opcode::Together(count) => {
            let members = rest.get(..count.into())?;
            direct(members).or_else(|| bundle(members))
        }
        Opcode::Stream => stream(rest.first()?),
        Opcode::Sum => return sum(first, rest),
        Opcode::Load(..) | Opcode::Store(..) => {
            let words = element::operands(first, code)?;
            return Some((scalar::starting_at(code, pc).or_else(|| element::handler(first.opcode))?, words));
        }
        Opcode::Varying(..) | Opcode::VaryingPair(..) => {
            let is_alike = |other: &Instruction| cheap::mix(other) == cheap::mix(first);
            return Some((cheap::handler(first)?, with_count(first, rest, is_alike).1));
        }
        Opcode::Uniform(..) | Opcode::UniformPair(..) => match with_count(first, rest, |_| true) {
            (scalar::FEWEST_ALIKE.., words) if scalar::several(first.opcode).is_some() => {
                return Some((scalar::several(first.opcode)?, words));
            }
            _ => scalar::starting_at(code, pc),
        },
        _ => scalar::starting_at(code, pc),
    };
    Some((handler?, first.words))
}

/// How many operations in a row are like the first, which counts too; and its operands with that number among them.
fn with_count(first: &Instruction, rest: &[Instruction], is_alike: impl Fn(&Instruction) -> bool) -> (u32, Words) {
    let others = rest.iter().take(MAX_ALIKE - 1).take_while(|other| other.opcode == first.opcode && is_alike(other));
    let count = 1 + others.count() as u32;
    (count, encode(Compute { named: [count, 0, 0], ..*first.operands() }))
}
