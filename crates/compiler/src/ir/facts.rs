//! What can be said of a value's bits without running anything.

use engine::bytecode::Input;
use engine::ops::{Op, Width};

use super::{Function, Id, Kind, Transfer, Value};

/// Local ids and sizes, and a lane's coordinates, are below `1 << LOCAL_BITS`.
const LOCAL_BITS: u32 = 11;
/// How deep a question about a value looks into its operands.
const DEPTH: u32 = 4;

/// How many low bits of a node's result can be set.
pub(super) fn significant_bits(function: &Function, kind: Kind, width: Width, args: &[Value]) -> u8 {
    let bits = |index: usize| args.get(index).map_or(64, |&arg| u32::from(function[arg].bits));
    let constant = args.get(1).and_then(|&arg| function.constant(arg));
    let count = constant.map(|count| count as u32 % width.bits());
    let divisor = constant.filter(|&divisor| divisor != 0);
    let is_positive = |index: usize| bits(index) < width.bits();
    let found = match kind {
        Kind::Const(value) => 64 - value.leading_zeros(),
        Kind::Id(Id::Local, _) | Kind::Axis(_) | Kind::Spread => LOCAL_BITS,
        Kind::Input(Input::LocalSize(_) | Input::EnqueuedLocalSize(_) | Input::FirstLocalId(_)) => LOCAL_BITS,
        Kind::Input(Input::Argument { size, .. }) | Kind::Load(Transfer { size, signed: false, .. }) => {
            u32::from(size) * 8
        }
        Kind::Op(op, _) => match op {
            Op::Copy | Op::WidenU | Op::Narrow => bits(0),
            Op::Add => bits(0).max(bits(1)) + 1,
            Op::Mul => bits(0) + bits(1),
            Op::Shl => count.map_or(64, |count| bits(0) + count),
            Op::ShrU => bits(0).saturating_sub(count.unwrap_or(0)),
            Op::DivU if divisor.is_some() => bits(0),
            Op::RemU if divisor.is_some() => bits(0).min(bits(1)),
            Op::RemU => bits(0),
            Op::MulHighU => (bits(0) + bits(1)).saturating_sub(width.bits()),
            Op::And | Op::MinU => bits(0).min(bits(1)),
            Op::Or | Op::Xor | Op::MaxU => bits(0).max(bits(1)),
            Op::MinS | Op::MaxS if is_positive(0) && is_positive(1) => bits(0).max(bits(1)),
            Op::MaxS if is_positive(0) || is_positive(1) => width.bits() - 1,
            Op::Select => bits(1).max(bits(2)),
            Op::LeadingZeros | Op::TrailingZeros | Op::CountOnes => 7,
            Op::ToHalf | Op::ToHalfRounded | Op::FmaHalf | Op::NextAfterHalf => 16,
            _ => 64,
        },
        _ => 64,
    };
    found.min(width.bits()) as u8
}

impl Function {
    /// Whether the sign bit is known to be clear.
    pub fn is_positive(&self, value: Value) -> bool {
        u32::from(self[value].bits) < self[value].width.bits()
    }

    /// How many low bits are known to be zero.
    pub fn trailing_zeros(&self, value: Value) -> u32 {
        self.trailing_zeros_within(value, DEPTH)
    }

    fn trailing_zeros_within(&self, value: Value, depth: u32) -> u32 {
        let args = self.args(value);
        let of = |index: usize| self.trailing_zeros_within(args[index], depth - 1);
        match self[value].kind {
            Kind::Const(bits) => bits.trailing_zeros(),
            Kind::Op(op, width) if depth > 0 => match op {
                Op::Add | Op::Sub | Op::Or | Op::Xor => of(0).min(of(1)),
                Op::And => of(0).max(of(1)),
                Op::Mul => of(0) + of(1),
                Op::Shl => of(0) + self.constant(args[1]).map_or(0, |count| count as u32 % width.bits()),
                Op::WidenU | Op::WidenS | Op::Narrow => of(0),
                _ => 0,
            },
            _ => 0,
        }
        .min(self[value].width.bits())
    }

    /// Whether a value is known to be all zeros or all ones.
    pub fn is_truth(&self, value: Value) -> bool {
        self.is_truth_within(value, DEPTH)
    }

    fn is_truth_within(&self, value: Value, depth: u32) -> bool {
        match self[value].kind {
            Kind::Const(bits) => self[value].width == Width::W32 && (bits == 0 || bits == Width::W32.mask()),
            Kind::Op(Op::And | Op::Or | Op::Xor, _) if depth > 0 => {
                self.args(value).iter().all(|&arg| self.is_truth_within(arg, depth - 1))
            }
            Kind::Op(op, width) => op.signature(width).is_test,
            _ => false,
        }
    }

    /// The operand of `a`, if `a` only changes bits above the low `bits`.
    pub fn low_bits_of(&self, a: Value, bits: u32) -> Option<Value> {
        let masked = self.with_constant(a, Op::And).filter(|&(_, mask)| mask.trailing_ones() >= bits);
        let total = u64::from(self[a].width.bits());
        let extended =
            self.with_constant(a, Op::ExtendSign).filter(|&(_, spare)| spare % total + u64::from(bits) <= total);
        masked.or(extended).map(|(inner, _)| inner)
    }

    /// The operand, if `value` inverts all its bits.
    pub fn negated(&self, value: Value) -> Option<Value> {
        self.with_constant(value, Op::Xor).filter(|&(_, bits)| bits == self[value].width.mask()).map(|(inner, _)| inner)
    }
}
