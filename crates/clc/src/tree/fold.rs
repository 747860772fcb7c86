//! Operations on constants. Integers wrap, and floats are rounded once to nearest even, as the engine does it.

use alloc::vec::Vec;

use spirv::{Op, OpenclStd100Op as Std};

use super::node::{Kind, Node, Tree};
use crate::types::{Scalar, Type};

impl Tree {
    /// An instruction, or its result if that is known.
    pub fn op(&mut self, op: Op, ty: Type, operands: &[Node]) -> Node {
        match self.fold(op, ty, operands) {
            Some(parts) => self.constants(ty, &parts),
            None => self.add(Kind::Op(op), ty, operands),
        }
    }

    /// `clz`, `ctz` or `popcount` of a scalar, which GCC's constant expressions may hold.
    pub fn count(&mut self, function: Std, integer: Node) -> Node {
        let (ty, width) = (self.ty(integer), self.component(integer).bits());
        let Some(bits) = self.bits(integer) else { return self.add(Kind::Extended(function), ty, &[integer]) };
        let count = match function {
            Std::clz => bits.leading_zeros() - (64 - width),
            Std::ctz => bits.trailing_zeros().min(width),
            _ => bits.count_ones(),
        };
        self.constant(ty, count.into())
    }

    fn fold(&self, op: Op, ty: Type, operands: &[Node]) -> Option<Vec<u64>> {
        operands.iter().all(|&operand| self.is_constant(operand)).then_some(())?;
        let ((to, width), (from, from_width)) = (ty.numbers()?, self.ty(*operands.first()?).numbers()?);
        let parts = |&node: &Node| (0..self.ty(node).width().into()).filter_map(move |index| self.part(node, index));
        match op {
            Op::CompositeConstruct => Some(operands.iter().flat_map(parts).collect()),
            Op::Bitcast => {
                let lowest_first = |mut parts: Vec<u64>| {
                    if self.is_big_endian {
                        parts.reverse();
                    }
                    parts
                };
                let parts = lowest_first(parts(&operands[0]).collect());
                let bytes = parts.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(from.bytes() as usize));
                let bytes: Vec<u8> = bytes.collect();
                let join = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                Some(lowest_first(bytes.chunks(to.bytes() as usize).map(join).collect()))
            }
            _ if width != from_width && op != Op::Select => None,
            _ => (0..width.into())
                .map(|index| {
                    let [a, b, c] = [0, 1, 2].map(|which| operands.get(which).and_then(|&it| self.part(it, index)));
                    let (a, b) = (a?, b.unwrap_or(0));
                    match op {
                        Op::Select => {
                            if a != 0 {
                                Some(b)
                            } else {
                                c
                            }
                        }
                        _ if from.is_float() => float(op, from, to, a, b),
                        _ => integer(op, from, to, a, b),
                    }
                })
                .collect(),
        }
    }
}

fn integer(op: Op, from: Scalar, to: Scalar, a: u64, b: u64) -> Option<u64> {
    let (x, y) = (from.signed_value(a), from.signed_value(b));
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv if b != 0 => x.wrapping_div(y) as u64,
        Op::SRem if b != 0 => x.wrapping_rem(y) as u64,
        Op::SNegate => a.wrapping_neg(),
        Op::Not => !a,
        Op::LogicalNot => a ^ 1,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::ShiftLeftLogical => a.wrapping_shl(b as u32),
        Op::ShiftRightLogical => a.wrapping_shr(b as u32),
        Op::ShiftRightArithmetic => x.wrapping_shr(b as u32) as u64,
        Op::IEqual => (a == b).into(),
        Op::INotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (x < y).into(),
        Op::SLessThanEqual => (x <= y).into(),
        Op::SGreaterThan => (x > y).into(),
        Op::SGreaterThanEqual => (x >= y).into(),
        Op::UConvert => a,
        Op::SConvert => x as u64,
        Op::ConvertUToF => to.format()?.round(a, 0),
        Op::ConvertSToF => to.format()?.round(x.unsigned_abs(), 0) | if x < 0 { to.format()?.sign() } else { 0 },
        _ => return None,
    })
}

/// A double has over twice a float's digits, so rounding these operations to it first changes nothing.
fn float(op: Op, from: Scalar, to: Scalar, a: u64, b: u64) -> Option<u64> {
    let format = from.format()?;
    let (x, y) = (format.decode(a), format.decode(b));
    Some(match op {
        Op::FAdd => format.encode(x + y),
        Op::FSub => format.encode(x - y),
        Op::FMul => format.encode(x * y),
        Op::FDiv => format.encode(x / y),
        Op::FNegate => a ^ format.sign(),
        Op::FOrdEqual => (x == y).into(),
        Op::FUnordNotEqual => (x != y).into(),
        Op::FOrdLessThan => (x < y).into(),
        Op::FOrdLessThanEqual => (x <= y).into(),
        Op::FOrdGreaterThan => (x > y).into(),
        Op::FOrdGreaterThanEqual => (x >= y).into(),
        Op::FConvert => format.convert(a, to.format()?),
        Op::ConvertFToS | Op::ConvertFToU => {
            let greatest = i128::from(to.wrap(u64::MAX) >> u32::from(to.is_signed()));
            (x as i128).clamp(if to.is_signed() { -greatest - 1 } else { 0 }, greatest) as u64
        }
        _ => return None,
    })
}
