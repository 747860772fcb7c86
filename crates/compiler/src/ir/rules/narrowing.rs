//! Does 64-bit integer arithmetic in 32 bits where that is exact. It halves the cost of `size_t`.

use engine::ops::{Op, Width};

use crate::ir::{Builder, Kind, Value};

impl Builder {
    /// The low half of `a`, if that can be had without computing `a`.
    pub(super) fn narrow(&mut self, a: Value) -> Option<Value> {
        let f = &self.function;
        match (f[a].kind, f.args(a)) {
            (Kind::Op(Op::WidenU | Op::WidenS, _), &[inner]) => Some(inner),
            (Kind::Op(op, _), &[left, right]) if self.narrows_freely(a, 3) => {
                let (left, right) = (self.resize(left, Width::W32), self.resize(right, Width::W32));
                Some(self.binary(op, left, right))
            }
            _ => None,
        }
    }

    /// Whether the low half of `a` depends only on its operands' low halves, and these cost little more.
    fn narrows_freely(&self, a: Value, depth: u32) -> bool {
        let f = &self.function;
        let (Kind::Op(op, _), &[left, right]) = (f[a].kind, f.args(a)) else { return false };
        let is_free = |operand: Value| {
            matches!(f[operand].kind, Kind::Op(Op::WidenU | Op::WidenS, _) | Kind::Id(..))
                || self.rank(operand) != self.rank(a)
                || depth > 0 && self.narrows_freely(operand, depth - 1)
        };
        match op {
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => is_free(left) && is_free(right),
            Op::Shl => f.constant(right).is_some_and(|count| count < 32) && is_free(left),
            _ => false,
        }
    }

    pub(super) fn narrow_binary(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        if self.width(a) != Width::W64 || self.width(b) != Width::W64 {
            return None;
        }
        self.narrow_idiom(op, a, b).or_else(|| self.narrow_small(op, a, b)).or_else(|| self.narrow_test(op, a, b))
    }

    /// A conversion of a widened integer to a float, if it rounds to nearest or not at all.
    pub(super) fn narrow_conversion(&mut self, op: Op, width: Width, a: Value, mode: Value) -> Option<Value> {
        let f = &self.function;
        if !matches!(op, Op::FFromU64 | Op::FFromS64) || width == Width::W32 && f.constant(mode) != Some(0) {
            return None;
        }
        let (narrow, [inner]) = match f.operands(a, Op::WidenU) {
            Some([inner]) => (if f.is_positive(inner) { Op::FFromS32 } else { Op::FFromU32 }, [inner]),
            None => (Op::FFromS32, f.operands(a, Op::WidenS).filter(|_| op == Op::FFromS64)?),
        };
        Some(self.op(narrow, width, &[inner]))
    }

    /// The ways in which compilers spell a conversion to `int` and back.
    fn narrow_idiom(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        match (op, self.function.constant(b)?) {
            (Op::And, mask) if mask <= Width::W32.mask() => {
                let low = self.resize(a, Width::W32);
                let masked = self.immediate(Op::And, low, mask);
                Some(self.resize(masked, Width::W64))
            }
            (Op::ExtendSign, spare @ 32..64) => {
                let low = self.resize(a, Width::W32);
                let extended = self.extend_sign(low, 64 - spare as u32);
                Some(self.resize_signed(extended, Width::W64))
            }
            (Op::ShrS, count @ ..=32) => {
                let high = self.high_half(a, 3)?;
                let extended = self.resize_signed(high, Width::W64);
                Some(self.immediate(Op::Shl, extended, 32 - count))
            }
            _ => None,
        }
    }

    /// The high half of a value whose low half is zero.
    fn high_half(&mut self, a: Value, depth: u32) -> Option<Value> {
        let f = &self.function;
        if let Some(bits) = f.constant(a).filter(|bits| bits.trailing_zeros() >= 32) {
            return Some(self.constant(Width::W32, bits >> 32));
        }
        let shifted = f.with_constant(a, Op::Shl).map(|(inner, count)| (inner, 1 << (count % 64)));
        if let Some((inner, factor)) = shifted.or(f.with_constant(a, Op::Mul)).filter(|(_, c)| c.trailing_zeros() >= 32)
        {
            let low = self.resize(inner, Width::W32);
            return Some(self.immediate(Op::Mul, low, factor >> 32));
        }
        let (Kind::Op(op @ (Op::Add | Op::Sub), _), &[left, right]) = (f[a].kind, f.args(a)) else { return None };
        let depth = depth.checked_sub(1)?;
        let (left, right) = (self.high_half(left, depth)?, self.high_half(right, depth)?);
        Some(self.binary(op, left, right))
    }

    /// An operation on varying values that are known to be small.
    fn narrow_small(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let f = &self.function;
        let is_small = |x: Value| f[x].bits <= 32 && (!f[x].varying || f.operands::<1>(x, Op::WidenU).is_some());
        if !(f[a].varying || f[b].varying) || !is_small(a) || !is_small(b) {
            return None;
        }
        let (left, right) = (u64::from(f[a].bits), u64::from(f[b].bits));
        let count = f.constant(b).filter(|&count| count < 32);
        let fits = match op {
            Op::And | Op::Or | Op::Xor | Op::MinU | Op::MaxU | Op::RemU | Op::Eq | Op::Ne | Op::LtU | Op::LeU => true,
            Op::DivU => f.constant(b).is_some_and(|divisor| divisor != 0),
            Op::Add => left.max(right) < 32,
            Op::Mul => left + right <= 32,
            Op::Shl => count.is_some_and(|count| left + count <= 32),
            Op::ShrU => count.is_some(),
            _ => false,
        };
        let (a, b) = fits.then(|| (self.resize(a, Width::W32), self.resize(b, Width::W32)))?;
        let result = self.binary(op, a, b);
        Some(self.resize(result, op.signature(Width::W64).result))
    }

    /// A comparison of widened values, or of a widened value with a uniform one, which is clamped once for all lanes.
    fn narrow_test(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        if !matches!(op, Op::Eq | Op::Ne | Op::LtU | Op::LeU | Op::LtS | Op::LeS) {
            return None;
        }
        let f = &self.function;
        let positive = |x| f.operands(x, Op::WidenU).map(|[inner]| inner).filter(|&inner| f.is_positive(inner));
        let signed = |x| f.operands(x, Op::WidenS).map(|[inner]| inner).or_else(|| positive(x));
        // Extending the sign keeps both the signed and the unsigned order.
        if let (Some(a), Some(b)) = (signed(a), signed(b)) {
            return Some(self.binary(op, a, b));
        }
        let (varying, uniform) = if f[a].varying { (a, b) } else { (b, a) };
        let narrow = positive(varying).filter(|_| f[varying].varying && !f[uniform].varying)?;
        // The varying side is in 0..2^31. Adding one keeps its order with a bound that is clamped to -1..=2^31.
        let (op, narrow, bound) = if let Op::LtS | Op::LeS = op {
            let floored = self.immediate(Op::MaxS, uniform, u64::MAX);
            let clamped = self.immediate(Op::MinS, floored, 1 << 31);
            let shifted = (self.immediate(Op::Add, narrow, 1), self.immediate(Op::Add, clamped, 1));
            (if op == Op::LtS { Op::LtU } else { Op::LeU }, shifted.0, shifted.1)
        } else {
            (op, narrow, self.immediate(Op::MinU, uniform, Width::W32.mask()))
        };
        let bound = self.resize(bound, Width::W32);
        Some(if varying == a { self.binary(op, narrow, bound) } else { self.binary(op, bound, narrow) })
    }
}
