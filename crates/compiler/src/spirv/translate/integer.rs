//! Integer and Boolean operations, at any width up to 64 bits.
//!
//! An integer that is narrower than its register is kept zero-extended. An operation extends the sign first if it
//! needs it, and its result is cut back. The optimiser drops whichever of these steps changes nothing.

use alloc::vec::Vec;

use engine::ops::Op;
use spirv::{Op as Spv, OpenclStd100Op as Std};

use super::{Component, Translator};
use crate::ir::{Builder, Value};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// An operation on integers of some number of bits, in terms of the table's.
#[derive(Clone, Copy)]
enum Recipe {
    /// The operation itself, with its arity.
    Plain(Op, usize),
    /// A comparison with its operands the other way round.
    Swapped(Op),
    Negate,
    Not,
    /// The count is taken modulo the width.
    Shift(Op),
    Rotate,
    /// The remainder that has the divisor's sign.
    Modulo,
    /// The operation, on operands that are moved to the top of their registers so that they saturate there.
    Saturating(Op),
    SaturatingMad(Op),
    /// With or without an addend.
    MulHigh(Op, bool),
    MulAdd,
    /// With the shift that halves, and whether it rounds up.
    HalfAdd(Op, bool),
    /// With the operations for the minimum and the maximum.
    AbsDiff(Op, Op),
    Clamp(Op, Op),
    LeadingZeros,
    TrailingZeros,
    ReverseBits,
    Upsample,
    BitSelect,
    /// With the shift that extends the field.
    ExtractField(Op),
}

use Recipe::*;

impl Recipe {
    fn of_instruction(op: Spv) -> Option<Self> {
        Some(match op {
            Spv::IAdd => Plain(Op::Add, 2),
            Spv::ISub => Plain(Op::Sub, 2),
            Spv::IMul => Plain(Op::Mul, 2),
            Spv::UDiv => Plain(Op::DivU, 2),
            Spv::SDiv => Plain(Op::DivS, 2),
            Spv::UMod => Plain(Op::RemU, 2),
            Spv::SRem => Plain(Op::RemS, 2),
            Spv::SMod => Modulo,
            Spv::SNegate => Negate,
            Spv::Not | Spv::LogicalNot => Not,
            Spv::BitwiseAnd | Spv::LogicalAnd => Plain(Op::And, 2),
            Spv::BitwiseOr | Spv::LogicalOr => Plain(Op::Or, 2),
            Spv::BitwiseXor | Spv::LogicalNotEqual => Plain(Op::Xor, 2),
            Spv::ShiftLeftLogical => Shift(Op::Shl),
            Spv::ShiftRightLogical => Shift(Op::ShrU),
            Spv::ShiftRightArithmetic => Shift(Op::ShrS),
            Spv::BitCount => Plain(Op::CountOnes, 1),
            Spv::BitReverse => ReverseBits,
            Spv::BitFieldUExtract => ExtractField(Op::ShrU),
            Spv::BitFieldSExtract => ExtractField(Op::ShrS),
            Spv::IEqual | Spv::LogicalEqual => Plain(Op::Eq, 2),
            Spv::INotEqual => Plain(Op::Ne, 2),
            Spv::ULessThan => Plain(Op::LtU, 2),
            Spv::SLessThan => Plain(Op::LtS, 2),
            Spv::ULessThanEqual => Plain(Op::LeU, 2),
            Spv::SLessThanEqual => Plain(Op::LeS, 2),
            Spv::UGreaterThan => Swapped(Op::LtU),
            Spv::SGreaterThan => Swapped(Op::LtS),
            Spv::UGreaterThanEqual => Swapped(Op::LeU),
            Spv::SGreaterThanEqual => Swapped(Op::LeS),
            _ => return None,
        })
    }

    fn of_function(function: Std) -> Option<Self> {
        Some(match function {
            Std::s_abs => Plain(Op::Abs, 1),
            Std::u_abs => Plain(Op::Copy, 1),
            Std::s_abs_diff => AbsDiff(Op::MinS, Op::MaxS),
            Std::u_abs_diff => AbsDiff(Op::MinU, Op::MaxU),
            Std::s_add_sat => Saturating(Op::AddSatS),
            Std::u_add_sat => Saturating(Op::AddSatU),
            Std::s_sub_sat => Saturating(Op::SubSatS),
            Std::u_sub_sat => Saturating(Op::SubSatU),
            Std::s_mad_sat => SaturatingMad(Op::MadSatS),
            Std::u_mad_sat => SaturatingMad(Op::MadSatU),
            Std::s_hadd => HalfAdd(Op::ShrS, false),
            Std::u_hadd => HalfAdd(Op::ShrU, false),
            Std::s_rhadd => HalfAdd(Op::ShrS, true),
            Std::u_rhadd => HalfAdd(Op::ShrU, true),
            Std::s_clamp => Clamp(Op::MinS, Op::MaxS),
            Std::u_clamp => Clamp(Op::MinU, Op::MaxU),
            Std::s_min => Plain(Op::MinS, 2),
            Std::u_min => Plain(Op::MinU, 2),
            Std::s_max => Plain(Op::MaxS, 2),
            Std::u_max => Plain(Op::MaxU, 2),
            Std::s_mul_hi => MulHigh(Op::MulHighS, false),
            Std::u_mul_hi => MulHigh(Op::MulHighU, false),
            Std::s_mad_hi => MulHigh(Op::MulHighS, true),
            Std::u_mad_hi => MulHigh(Op::MulHighU, true),
            Std::s_mul24 | Std::u_mul24 => Plain(Op::Mul, 2),
            Std::s_mad24 | Std::u_mad24 => MulAdd,
            Std::clz => LeadingZeros,
            Std::ctz => TrailingZeros,
            Std::popcount => Plain(Op::CountOnes, 1),
            Std::rotate => Rotate,
            Std::s_upsample | Std::u_upsample => Upsample,
            Std::bitselect => BitSelect,
            _ => return None,
        })
    }

    fn arity(self) -> usize {
        match self {
            Plain(_, arity) => arity,
            Negate | Not | LeadingZeros | TrailingZeros | ReverseBits => 1,
            Swapped(_) | Shift(_) | Rotate | Modulo | Saturating(_) | HalfAdd(..) | AbsDiff(..) | Upsample => 2,
            MulHigh(_, has_addend) => 2 + usize::from(has_addend),
            SaturatingMad(_) | MulAdd | Clamp(..) | BitSelect | ExtractField(_) => 3,
        }
    }

    /// Whether the operands and the result are as wide as each other, where they must be. Clang 22 breaks this when it
    /// loses a truncation, and the code that is left gives wrong answers.
    fn fits(self, Component { types, result, .. }: Component) -> bool {
        let is_alike = |number: &Number| number.bits() == types[0].bits();
        let operands_fit = matches!(self, Shift(_) | ExtractField(_)) || types.iter().all(is_alike);
        let is_free = result == Number::Bool || matches!(self, Plain(Op::CountOnes, _) | Upsample);
        operands_fit && (is_free || is_alike(&result))
    }

    /// The result, which may have stray high bits.
    fn apply(self, b: &mut Builder, Component { values: [x, y, z], types, result }: Component) -> Value {
        let (bits, width) = (types[0].bits(), types[0].width());
        let spare = u64::from(width.bits() - bits);
        let ready = |b: &mut Builder, op: Op, value| if reads_sign(op) { b.extend_sign(value, bits) } else { value };
        let binary = |b: &mut Builder, op: Op, x, y| {
            let (x, y) = (ready(b, op, x), ready(b, op, y));
            b.binary(op, x, y)
        };
        let raised = |b: &mut Builder, value| shift(b, Op::Shl, value, spare);
        match self {
            Plain(op, 1) => {
                let x = ready(b, op, x);
                b.unary(op, x)
            }
            Plain(op, _) => binary(b, op, x, y),
            Swapped(op) => binary(b, op, y, x),
            Negate => b.negate(x),
            Not => b.not(x),
            Shift(op) => {
                let (x, count) = (ready(b, op, x), shift_count(b, y, bits));
                b.binary(op, x, count)
            }
            Rotate if spare == 0 => b.binary(Op::Rotate, x, y),
            Rotate => {
                let (count, total) = (shift_count(b, y, bits), b.constant(width, bits.into()));
                let (left, rest) = (b.binary(Op::Shl, x, count), b.binary(Op::Sub, total, count));
                let right = b.binary(Op::ShrU, x, rest);
                b.binary(Op::Or, left, right)
            }
            Modulo => {
                let (remainder, divisor) = (binary(b, Op::RemS, x, y), b.extend_sign(y, bits));
                let signs = b.binary(Op::Xor, remainder, divisor);
                let (differ, is_inexact) = (b.immediate(Op::LtS, signs, 0), b.immediate(Op::Ne, remainder, 0));
                let (adjusts, adjusted) =
                    (b.binary(Op::And, differ, is_inexact), b.binary(Op::Add, remainder, divisor));
                b.select(adjusts, adjusted, remainder)
            }
            Saturating(op) => {
                let (x, y) = (raised(b, x), raised(b, y));
                let top = b.binary(op, x, y);
                shift(b, Op::ShrU, top, spare)
            }
            SaturatingMad(op) => {
                let operands = [raised(b, x), ready(b, op, y), raised(b, z)];
                let top = b.op(op, width, &operands);
                shift(b, Op::ShrU, top, spare)
            }
            MulHigh(op, has_addend) => {
                let (x, y) = (raised(b, x), ready(b, op, y));
                let high = b.binary(op, x, y);
                if has_addend { b.binary(Op::Add, high, z) } else { high }
            }
            MulAdd => {
                let product = b.binary(Op::Mul, x, y);
                b.binary(Op::Add, product, z)
            }
            HalfAdd(halve, rounds_up) => {
                let (x, y) = (ready(b, halve, x), ready(b, halve, y));
                let (common, differing) =
                    (b.binary(if rounds_up { Op::Or } else { Op::And }, x, y), b.binary(Op::Xor, x, y));
                let half = b.immediate(halve, differing, 1);
                b.binary(if rounds_up { Op::Sub } else { Op::Add }, common, half)
            }
            AbsDiff(min, max) => {
                let (low, high) = (binary(b, min, x, y), binary(b, max, x, y));
                b.binary(Op::Sub, high, low)
            }
            Clamp(min, max) => {
                let (raised, limit) = (binary(b, max, x, y), ready(b, min, z));
                b.binary(min, raised, limit)
            }
            LeadingZeros => {
                let zeros = b.unary(Op::LeadingZeros, x);
                b.immediate(Op::Sub, zeros, spare)
            }
            TrailingZeros => {
                let stopped = b.immediate(Op::Or, x, 1u64.checked_shl(bits).unwrap_or(0));
                b.unary(Op::TrailingZeros, stopped)
            }
            ReverseBits => {
                let reversed = b.unary(Op::ReverseBits, x);
                shift(b, Op::ShrU, reversed, spare)
            }
            Upsample => {
                let low = b.resize(y, result.width());
                b.insert_bits(Some(low), result.width(), bits, x)
            }
            BitSelect => {
                let differing = b.binary(Op::Xor, x, y);
                let chosen = b.binary(Op::And, differing, z);
                b.binary(Op::Xor, x, chosen)
            }
            ExtractField(extend) => {
                let (offset, count, zero) = (b.resize(y, width), b.resize(z, width), b.constant(width, 0));
                let end = b.binary(Op::Add, offset, count);
                let (above, others, is_empty) = (b.negate(end), b.negate(count), b.immediate(Op::Eq, count, 0));
                let top = b.binary(Op::Shl, x, above);
                let field = b.binary(extend, top, others);
                b.select(is_empty, zero, field)
            }
        }
    }

    fn finish(self, b: &mut Builder, component: Component) -> Value {
        let value = self.apply(b, component);
        b.extract_bits(value, 0, component.result.bits())
    }
}

fn reads_sign(op: Op) -> bool {
    matches!(
        op,
        Op::DivS | Op::RemS | Op::MinS | Op::MaxS | Op::Abs | Op::ShrS | Op::LtS | Op::LeS | Op::MulHighS | Op::MadSatS
    )
}

fn shift(b: &mut Builder, op: Op, value: Value, count: u64) -> Value {
    if count == 0 { value } else { b.immediate(op, value, count) }
}

fn shift_count(b: &mut Builder, count: Value, bits: u32) -> Value {
    let width = engine::ops::Width::holding(bits);
    let count = b.resize(count, width);
    if bits == width.bits() { count } else { b.immediate(Op::RemU, count, bits.into()) }
}

impl Translator<'_> {
    pub(super) fn integer_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        Some(match op {
            Spv::IAddCarry | Spv::ISubBorrow | Spv::UMulExtended | Spv::SMulExtended => {
                self.with_second_result(op, inst)
            }
            Spv::BitFieldInsert => self.insert_field(inst),
            _ => self.follow(Recipe::of_instruction(op)?, inst, inst.rest(2)),
        })
    }

    pub(super) fn integer_function(&mut self, function: Std, inst: &Inst, ids: &[Id]) -> Option<Result<()>> {
        Some(self.follow(Recipe::of_function(function)?, inst, ids))
    }

    fn follow(&mut self, recipe: Recipe, inst: &Inst, ids: &[Id]) -> Result<()> {
        self.map(inst, ids, recipe.arity(), &|b, component| {
            b.mistyped |= !recipe.fits(component);
            recipe.finish(b, component)
        })
    }

    /// The instructions whose result is a struct of the low bits and of what they lose.
    fn with_second_result(&mut self, op: Spv, inst: &Inst) -> Result<()> {
        let ((number, xs), (_, ys)) = (self.components(inst.word(2)?)?, self.components(inst.word(3)?)?);
        let (mut lows, mut highs, b) = (Vec::new(), Vec::new(), &mut self.b);
        for (x, y) in xs.into_iter().zip(ys) {
            let of = |x, y| Component { values: [x, y, y], types: [number; 3], result: number };
            let operation = match op {
                Spv::IAddCarry => Op::Add,
                Spv::ISubBorrow => Op::Sub,
                _ => Op::Mul,
            };
            let low = Plain(operation, 2).finish(b, of(x, y));
            lows.push(low);
            highs.push(if operation == Op::Mul {
                MulHigh(if op == Spv::SMulExtended { Op::MulHighS } else { Op::MulHighU }, false).finish(b, of(x, y))
            } else {
                let wrapped = b.binary(Op::LtU, if operation == Op::Add { low } else { x }, y);
                let bit = b.truncate(wrapped, 1);
                b.resize(bit, number.width())
            });
        }
        lows.extend(highs);
        self.define(inst, &lows)
    }

    fn insert_field(&mut self, inst: &Inst) -> Result<()> {
        let ((_, offset), (_, count)) = (self.scalar(inst.word(4)?)?, self.scalar(inst.word(5)?)?);
        self.map(inst, inst.rest(2), 2, &|b, component| {
            let Component { values: [base, field, _], types, .. } = component;
            let (ones, zero) = (b.constant(types[0].width(), u64::MAX), b.constant(types[0].width(), 0));
            let low_ones = ExtractField(Op::ShrU).apply(b, Component { values: [ones, zero, count], ..component });
            let offset = b.resize(offset, types[0].width());
            let (mask, placed) = (b.binary(Op::Shl, low_ones, offset), b.binary(Op::Shl, field, offset));
            BitSelect.finish(b, Component { values: [base, placed, mask], ..component })
        })
    }
}
