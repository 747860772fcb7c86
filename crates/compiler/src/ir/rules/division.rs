//! Replaces division by shifts and multiplications, and lets a remainder share the work of a quotient.

use engine::ops::{Op, Width};

use crate::ir::{Builder, Value};

impl Builder {
    pub(super) fn simplify_division(&mut self, op: Op, width: Width, a: Value, b: Value) -> Option<Value> {
        let f = &self.function;
        let is_remainder = match op {
            Op::DivU | Op::DivS => false,
            Op::RemU | Op::RemS => true,
            _ => return None,
        };
        let is_signed = matches!(op, Op::DivS | Op::RemS);
        if is_signed && f.is_positive(a) && f.is_positive(b) {
            return Some(self.binary(if is_remainder { Op::RemU } else { Op::DivU }, a, b));
        }
        let power = f.constant(b).filter(|divisor| divisor.is_power_of_two() && (!is_signed || f.is_positive(b)));
        let quotient = match power {
            Some(divisor) if !is_signed && is_remainder => return Some(self.immediate(Op::And, a, divisor - 1)),
            Some(divisor) if !is_signed => self.immediate(Op::ShrU, a, divisor.ilog2().into()),
            Some(divisor) => {
                let sign = self.immediate(Op::ShrS, a, (width.bits() - 1).into());
                let rounding = self.immediate(Op::And, sign, divisor - 1);
                let adjusted = self.binary(Op::Add, a, rounding);
                self.immediate(Op::ShrS, adjusted, divisor.ilog2().into())
            }
            None if !f[a].varying || f[b].varying || f.tuning.is_small() => return None,
            None if width == Width::W64 => return self.divide_small(op, a, b),
            None if is_remainder => self.binary(if is_signed { Op::DivS } else { Op::DivU }, a, b),
            None if is_signed => return None,
            None => self.divide_by_constant(a, f.constant(b)?)?,
        };
        if !is_remainder {
            return Some(quotient);
        }
        let negated = self.negate(b);
        let whole = self.binary(Op::Mul, quotient, negated);
        Some(self.binary(Op::Add, a, whole))
    }

    /// An unsigned 64-bit division of a value below 2^31. Any divisor above that gives the same results.
    fn divide_small(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        if !matches!(op, Op::DivU | Op::RemU) || self.function[a].bits > 31 {
            return None;
        }
        let clamped = self.immediate(Op::MinU, b, Width::W32.mask());
        let (a, b) = (self.resize(a, Width::W32), self.resize(clamped, Width::W32));
        let result = self.binary(op, a, b);
        // Only a division by zero sets the top bit, and then all 64 must be set.
        Some(self.resize_signed(result, Width::W64))
    }

    /// Multiplies 32-bit lanes by the divisor's reciprocal, if 32 bits of that, rounded up, are enough: the excess times
    /// the largest dividend must stay below one step of the quotient.
    fn divide_by_constant(&mut self, a: Value, divisor: u64) -> Option<Value> {
        let bits = u32::from(self.function[a].bits);
        let (shift, reciprocal) = (0..=divisor.checked_ilog2()?).find_map(|shift| {
            let one = 1u64 << (32 + shift);
            let reciprocal = one.div_ceil(divisor);
            (reciprocal * divisor - one <= one >> bits).then_some((shift, reciprocal))
        })?;
        let high = self.immediate(Op::MulHighU, a, reciprocal);
        Some(self.immediate(Op::ShrU, high, shift.into()))
    }
}
