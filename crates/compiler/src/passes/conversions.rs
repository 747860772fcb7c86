//! Skips the conversions that change nothing that is read.
//!
//! One kind masks or sign-extends a narrow integer although only its low bits go on to matter. The other widens a
//! uniform value, whose register holds it zero-extended anyway. Afterwards a node's `bits` may be wrong, and an operand
//! narrower than its operation expects, so no rewrite may follow.

use alloc::{vec, vec::Vec};

use engine::ops::Op;

use crate::ir::{Block, Function, Kind, Value};

const ALL: u8 = 64;

pub fn skip(function: &mut Function) {
    let listed: Vec<Value> = function.listed().collect();
    let mut read = vec![0; function.node_count()];
    function.blocks.iter().flat_map(Block::exit_uses).for_each(|used| read[used.index()] = ALL);
    for &value in listed.iter().rev() {
        for (position, &arg) in function.args(value).iter().enumerate() {
            read[arg.index()] = read[arg.index()].max(bits_read(function, value, position, read[value.index()]));
        }
    }
    for value in listed {
        for position in 0..function.args(value).len() {
            let arg = function.args(value)[position];
            let takes_any_width = match function[value].kind {
                Kind::Op(..) => true,
                kind => kind.access().is_some() && position == 1,
            };
            let widened = function.operands(arg, Op::WidenU).filter(|_| takes_any_width && !function[arg].varying);
            let source = widened.map(|[narrow]| narrow).or_else(|| function.low_bits_of(arg, read[arg.index()].into()));
            function.args_mut(value)[position] = source.unwrap_or(arg);
        }
    }
}

/// How many low bits of an argument matter, if `of_result` bits of the node's result do.
fn bits_read(function: &Function, value: Value, position: usize, of_result: u8) -> u8 {
    let (op, width) = match function[value].kind {
        Kind::Op(op, width) => (op, width),
        Kind::Store(access) if position == 5 => return access.size * 8,
        _ => return ALL,
    };
    let constant = function.args(value).get(1).and_then(|&arg| function.constant(arg));
    let count = constant.map(|count| (count as u32 % width.bits()) as u8);
    match (op, position) {
        (Op::And, 0) => of_result.min(constant.map_or(ALL, |mask| ALL - mask.leading_zeros() as u8)),
        (Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor, _) | (Op::Select, 1..) | (Op::Shl, 0) => of_result,
        (Op::ExtendSign, 0) => of_result.min(width.bits() as u8 - count.unwrap_or(0)),
        (Op::ShrU | Op::ShrS, 0) => count.map_or(ALL, |count| ALL.min(of_result + count)),
        _ => ALL,
    }
}
