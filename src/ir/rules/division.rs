//! Replaces division, which no SIMD unit has for integers, by shifts and multiplications.

use crate::ir::{Builder, Value};
use crate::ops::{Op, Width};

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
            None if is_signed => self.divide_signed(a, b),
            None => self.divide_unsigned(a, b),
        };
        if !is_remainder {
            return Some(quotient);
        }
        let whole = self.binary(Op::Mul, quotient, b);
        Some(self.binary(Op::Sub, a, whole))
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

    /// Divides 32-bit lanes by a uniform value through its reciprocal, after Granlund and Montgomery's "Division by
    /// invariant integers using multiplication". The reciprocal is uniform, and usually hoisted.
    fn divide_unsigned(&mut self, a: Value, divisor: Value) -> Value {
        let (one, total) = (self.constant(Width::W64, 1), self.constant(Width::W32, 32));
        let below = self.immediate(Op::Sub, divisor, 1);
        let zeros = self.unary(Op::LeadingZeros, below);
        let log = self.binary(Op::Sub, total, zeros);

        let (wide_log, wide_divisor) = (self.resize(log, Width::W64), self.resize(divisor, Width::W64));
        let power = self.binary(Op::Shl, one, wide_log);
        let excess = self.binary(Op::Sub, power, wide_divisor);
        let scaled = self.immediate(Op::Shl, excess, 32);
        let fraction = self.binary(Op::DivU, scaled, wide_divisor);
        let fraction = self.resize(fraction, Width::W32);
        let reciprocal = self.immediate(Op::Add, fraction, 1);
        let first_shift = self.immediate(Op::MinU, log, 1);
        let second_shift = self.binary(Op::Sub, log, first_shift);

        let estimate = self.binary(Op::MulHighU, a, reciprocal);
        let rest = self.binary(Op::Sub, a, estimate);
        let half = self.binary(Op::ShrU, rest, first_shift);
        let sum = self.binary(Op::Add, half, estimate);
        let quotient = self.binary(Op::ShrU, sum, second_shift);
        self.all_ones_if_zero(quotient, divisor)
    }

    fn divide_signed(&mut self, a: Value, divisor: Value) -> Value {
        let magnitudes = (self.unary(Op::Abs, a), self.unary(Op::Abs, divisor));
        let magnitude = self.divide_unsigned(magnitudes.0, magnitudes.1);
        let signs = if self.function.is_positive(a) { divisor } else { self.binary(Op::Xor, a, divisor) };
        let sign = self.immediate(Op::ShrS, signs, 31);
        let flipped = self.binary(Op::Xor, magnitude, sign);
        let quotient = self.binary(Op::Sub, flipped, sign);
        if self.function.is_positive(a) { quotient } else { self.all_ones_if_zero(quotient, divisor) }
    }

    fn all_ones_if_zero(&mut self, quotient: Value, divisor: Value) -> Value {
        let is_zero = self.immediate(Op::Eq, divisor, 0);
        self.binary(Op::Or, quotient, is_zero)
    }
}
