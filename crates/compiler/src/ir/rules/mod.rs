//! Algebraic simplification. Every rule gives the same bits as the operation that it replaces, for all operands, so
//! floating-point arithmetic is never rearranged.
//!
//! The operands of a commutative operation arrive with the lower [`Rank`](super::builder::Rank) second, so that is
//! where a constant is.

mod division;
mod idioms;
mod narrowing;

use engine::interface::Origin;
use engine::ops::{Op, Width};

use super::{Builder, Kind, Value};

impl Builder {
    pub(super) fn simplify(&mut self, op: Op, width: Width, args: &[Value]) -> Option<Value> {
        let is_thorough = self.function.tuning.is_thorough();
        match *args {
            [a] => self.simplify_unary(op, width, a),
            [a, b] => self
                .function
                .constant(b)
                .and_then(|constant| self.simplify_immediate(op, width, a, constant))
                .or_else(|| self.simplify_binary(op, width, a, b))
                .or_else(|| is_thorough.then(|| self.simplify_negation(op, width, a, b))?)
                .or_else(|| is_thorough.then(|| self.recognise_idiom(op, width, a, b))?)
                .or_else(|| is_thorough.then(|| self.isolate_axis(op, a, b))?)
                .or_else(|| self.simplify_division(op, width, a, b))
                .or_else(|| is_thorough.then(|| self.narrow_binary(op, a, b))?)
                .or_else(|| is_thorough.then(|| self.narrow_conversion(op, width, a, b))?)
                .or_else(|| self.reassociate(op, a, b)),
            [test, a, b] if op == Op::Select => self.simplify_select(width, test, a, b),
            _ => None,
        }
    }

    fn simplify_unary(&mut self, op: Op, width: Width, a: Value) -> Option<Value> {
        match op {
            Op::Narrow => self.narrow(a),
            Op::WidenS if self.function.is_positive(a) => Some(self.resize(a, Width::W64)),
            Op::FFromU32 if self.function.tuning.is_thorough() && self.function.is_positive(a) => {
                Some(self.op(Op::FFromS32, width, &[a]))
            }
            Op::Abs if self.function.is_positive(a) => Some(a),
            Op::SwapBytes if self.function.tuning.is_thorough() => self.function.operands(a, op).map(|[inner]| inner),
            _ => None,
        }
    }

    fn simplify_immediate(&mut self, op: Op, width: Width, a: Value, constant: u64) -> Option<Value> {
        let f = &self.function;
        let ones = width.mask();
        let count = constant as u32 % width.bits();
        let possible = u64::MAX.checked_shr(64 - u32::from(f[a].bits)).unwrap_or(0);
        Some(match (op, constant) {
            (Op::Add | Op::Sub | Op::Or | Op::Xor, 0) | (Op::Mul, 1) => a,
            (Op::Shl | Op::ShrU | Op::ShrS | Op::Rotate | Op::ExtendSign, _) if count == 0 => a,
            (Op::Mul, 0) => self.constant(width, 0),
            (Op::Mul, _) if constant.is_power_of_two() => self.immediate(Op::Shl, a, constant.ilog2().into()),
            (Op::Sub, _) => self.immediate(Op::Add, a, constant.wrapping_neg()),
            (Op::Or, _) if constant == ones => self.constant(width, ones),
            (Op::Or, _) if 64 - constant.leading_zeros() <= f.trailing_zeros(a) => self.immediate(Op::Add, a, constant),
            (Op::And, _) if constant & possible == 0 => self.constant(width, 0),
            (Op::And, _) if constant & possible == possible => a,
            (Op::MinU, _) if constant >= possible => a,
            (Op::And, _) => {
                let undecorated = f.low_bits_of(a, 64 - constant.leading_zeros())?;
                self.immediate(Op::And, undecorated, constant)
            }
            (Op::Xor, _) if constant == ones => return self.invert_test(a),
            (Op::ShrU, _)
                if f.tuning.is_thorough() && f.with_constant(a, Op::Shl).is_some_and(|(_, left)| left == constant) =>
            {
                let [inner, _] = f.operands(a, Op::Shl)?;
                self.immediate(Op::And, inner, ones >> count)
            }
            (Op::Shl | Op::ShrU, _) if op == Op::Shl || count < f[a].bits.into() => {
                let (inner, first) = f.with_constant(a, op)?;
                let total = first as u32 % width.bits() + count;
                if total < width.bits() { self.immediate(op, inner, total.into()) } else { self.constant(width, 0) }
            }
            (Op::ShrU, _) => self.constant(width, 0),
            (Op::ShrS, _) if f.is_positive(a) => self.immediate(Op::ShrU, a, constant),
            (Op::ShrS, _) => {
                let (inner, _) = f.with_constant(a, Op::Shl).filter(|&(_, left)| left == constant)?;
                self.immediate(Op::ExtendSign, inner, constant)
            }
            (Op::ExtendSign, _) if u32::from(f[a].bits) < width.bits() - count => a,
            (Op::ExtendSign, _) => {
                let undecorated = f.low_bits_of(a, width.bits() - count)?;
                self.immediate(Op::ExtendSign, undecorated, constant)
            }
            (Op::Ne | Op::Eq, 0) => {
                // The way a truth value comes back from having been an integer.
                let masked = f.with_constant(a, Op::And).filter(|&(_, bits)| bits != 0).map_or(a, |(inner, _)| inner);
                let test = f.is_truth(masked).then_some(masked)?;
                if op == Op::Ne { test } else { self.not(test) }
            }
            (Op::LtU, _) if possible < constant => self.truth(true),
            _ => return None,
        })
    }

    fn invert_test(&mut self, test: Value) -> Option<Value> {
        let (Kind::Op(op, _), &[a, b]) = (self.function[test].kind, self.function.args(test)) else { return None };
        Some(match op {
            Op::Eq => self.binary(Op::Ne, a, b),
            Op::Ne => self.binary(Op::Eq, a, b),
            Op::LtU => self.binary(Op::LeU, b, a),
            Op::LeU => self.binary(Op::LtU, b, a),
            Op::LtS => self.binary(Op::LeS, b, a),
            Op::LeS => self.binary(Op::LtS, b, a),
            _ => return None,
        })
    }

    fn simplify_binary(&mut self, op: Op, width: Width, a: Value, b: Value) -> Option<Value> {
        let f = &self.function;
        if let (Kind::Flatten, Kind::Flatten, Op::Sub | Op::Eq | Op::Ne) = (f[a].kind, f[b].kind, op)
            && f.args(a)[0] == f.args(b)[0]
        {
            return Some(self.binary(op, f.args(a)[1], f.args(b)[1]));
        }
        // Counting a test takes it as -1.
        let as_one = |x| {
            f.with_constant(x, Op::And).filter(|&(test, bits)| f.tuning.is_thorough() && bits == 1 && f.is_truth(test))
        };
        if let Some((sum, (test, _))) = [(a, b), (b, a)].into_iter().find_map(|(sum, x)| Some((sum, as_one(x)?)))
            && op == Op::Add
            && self.rank(test) >= self.rank(sum)
        {
            return Some(self.binary(Op::Sub, sum, test));
        }
        Some(match op {
            Op::And | Op::Or | Op::MinU | Op::MinS | Op::MaxU | Op::MaxS if a == b => a,
            Op::Sub | Op::Xor if a == b => self.constant(width, 0),
            Op::Eq | Op::LeU | Op::LeS if a == b => self.truth(true),
            Op::Ne | Op::LtU | Op::LtS if a == b => self.truth(false),
            Op::Sub => match f.operands(a, Op::Add) {
                Some([left, right]) if left == b => right,
                Some([left, right]) if right == b => left,
                _ if self.rank(a).with(self.rank(b)) != self.rank(b) => {
                    let negated = self.negate(b);
                    self.binary(Op::Add, a, negated)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Turns a comparison of an id with a uniform bound into one of the lane's place in its chunk. That saves computing
    /// the id, and away from the bound a branch can tell at a glance that all lanes go the same way.
    fn isolate_axis(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let f = &self.function;
        let (id, bound) = if f[a].varying { (a, b) } else { (b, a) };
        let [axis, first] = f.operands(id, Op::Add)?;
        if !matches!(f[axis].kind, Kind::Axis(_)) || f[first].varying || f[bound].varying {
            return None;
        }
        let cannot_wrap = f.is_positive(id) && f.is_positive(first);
        let (op, rest) = match (op, id == a) {
            (Op::Eq | Op::Ne, _) => (op, self.binary(Op::Sub, bound, first)),
            (Op::LtS | Op::LeS, _) if cannot_wrap => (op, self.binary(Op::SubSatS, bound, first)),
            (Op::LtU, true) | (Op::LeU, false) if cannot_wrap => (op, self.binary(Op::SubSatU, bound, first)),
            (Op::LtU | Op::LeU, _) if cannot_wrap => {
                let positive = self.immediate(Op::MinU, bound, i32::MAX as u64);
                (if op == Op::LtU { Op::LtS } else { Op::LeS }, self.binary(Op::Sub, positive, first))
            }
            _ => return None,
        };
        Some(if id == a { self.binary(op, axis, rest) } else { self.binary(op, rest, axis) })
    }

    /// Moves a float's negation outwards until a sum absorbs it. Rounding is symmetric, so only a NaN could tell.
    fn simplify_negation(&mut self, op: Op, width: Width, a: Value, b: Value) -> Option<Value> {
        let sign = 1 << (width.bits() - 1);
        let negated = |x| self.function.with_constant(x, Op::Xor).filter(|&(_, bits)| bits == sign).map(|(x, _)| x);
        let (positive, other) = match (op, negated(a), negated(b)) {
            (Op::FAdd | Op::FSub | Op::FMul, _, Some(b)) => (b, a),
            (Op::FAdd | Op::FMul, Some(a), _) => (a, b),
            _ => return None,
        };
        match op {
            Op::FAdd => Some(self.binary(Op::FSub, other, positive)),
            Op::FSub => Some(self.binary(Op::FAdd, other, positive)),
            // A negation that costs less than the product is better left where it is.
            _ if self.rank(positive).with(self.rank(other)) != self.rank(positive) => None,
            _ => {
                let product = self.binary(Op::FMul, positive, other);
                Some(self.immediate(Op::Xor, product, sign))
            }
        }
    }

    /// Regroups `(a op b) op c` if two of the three can be combined more cheaply: as constants, outside a loop, or
    /// once for all lanes.
    fn reassociate(&mut self, op: Op, outer: Value, c: Value) -> Option<Value> {
        if !matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor) {
            return None;
        }
        [(outer, c), (c, outer)].into_iter().find_map(|(inner, c)| {
            let [a, b] = self.function.operands(inner, op)?;
            let whole = self.rank(inner).with(self.rank(c));
            let (costly, cheap) =
                [(a, b), (b, a)].into_iter().find(|&(_, x)| self.rank(x).with(self.rank(c)) != whole)?;
            // An inner node that is itself hoisted is only worth undoing for a scalar.
            let regrouped = self.rank(cheap).with(self.rank(c));
            if self.rank(inner) != whole && regrouped.varying == whole.varying {
                return None;
            }
            let combined = self.binary(op, cheap, c);
            Some(self.binary(op, costly, combined))
        })
    }

    fn simplify_select(&mut self, width: Width, test: Value, a: Value, b: Value) -> Option<Value> {
        let f = &self.function;
        if let Some(truth) = f.constant(test) {
            return Some(if truth != 0 { a } else { b });
        }
        if let Some(inverse) = f.negated(test) {
            return Some(self.select(inverse, b, a));
        }
        if f.tuning.is_thorough()
            && let (Kind::Op(compare, _), &[left, right]) = (f[test].kind, f.args(test))
            && ([left, right] == [a, b] || [left, right] == [b, a])
            && let Some((min, max)) = match compare {
                Op::LtU | Op::LeU => Some((Op::MinU, Op::MaxU)),
                Op::LtS | Op::LeS => Some((Op::MinS, Op::MaxS)),
                _ => None,
            }
        {
            return Some(self.binary(if left == a { min } else { max }, a, b));
        }
        // `if (test) b += step`
        if let Some([_, step]) =
            f.operands(a, Op::Add).filter(|&[sum, _]| f.tuning.is_thorough() && sum == b && width == Width::W32)
        {
            let step = self.binary(Op::And, test, step);
            return Some(self.binary(Op::Add, b, step));
        }
        match (f.constant(a), f.constant(b), width) {
            _ if a == b => Some(a),
            (_, Some(0), Width::W32) => Some(self.binary(Op::And, test, a)),
            (Some(0xffff_ffff), _, Width::W32) => Some(self.binary(Op::Or, test, b)),
            _ => None,
        }
    }

    /// Gives a pointer back the region that it had before it became an address.
    pub(super) fn simplify_pointer(&mut self, kind: Kind, args: &[Value]) -> Option<Value> {
        let f = &self.function;
        match (kind, args) {
            (Kind::Flatten, &[region, offset]) => match f.region(region)?.origin {
                Origin::Null => Some(offset),
                Origin::Variable { address, .. } if f.constant(offset).is_some() && self.cfg.is_none() => {
                    Some(self.immediate(Op::Add, offset, address))
                }
                _ => None,
            },
            (Kind::SpaceOf, &[region]) => Some(self.constant(Width::W32, f.region(region)?.space as u64)),
            (Kind::RegionAt, &[address]) if f.constant(address) == Some(0) => {
                Some(self.emit(Kind::Region(0), Width::W32, &[]))
            }
            (Kind::RegionAt, &[address]) if self.optimize && f[address].kind == Kind::Flatten => {
                Some(f.args(address)[0])
            }
            _ => None,
        }
    }
}
