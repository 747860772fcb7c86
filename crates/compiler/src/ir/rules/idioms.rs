//! What C has no operator for, so that programs spell it out: rotation, and a choice of bits by a mask.

use engine::ops::{Op, Width};

use crate::ir::{Builder, Value};

impl Builder {
    pub(super) fn recognise_idiom(&mut self, op: Op, width: Width, a: Value, b: Value) -> Option<Value> {
        // The two parts have no bit in common, so any of these puts them together.
        if !matches!(op, Op::Or | Op::Xor | Op::Add) || self.function.tuning.is_small() {
            return None;
        }
        [(a, b), (b, a)]
            .into_iter()
            .find_map(|(a, b)| self.rotation(op, width, a, b).or_else(|| self.choice(width, a, b)))
    }

    /// `x << n | x >> (width - n)`
    fn rotation(&mut self, op: Op, width: Width, left: Value, right: Value) -> Option<Value> {
        let (f, bits) = (&self.function, u64::from(width.bits()));
        let ([x, up], [y, down]) = (f.operands(left, Op::Shl)?, f.operands(right, Op::ShrU)?);
        // A shift takes its count modulo the width anyway.
        let bare =
            |count| f.with_constant(count, Op::And).filter(|&(_, mask)| !mask % bits == 0).map_or(count, |it| it.0);
        let is_rest = |rest, count| {
            f.operands(bare(rest), Op::Sub).is_some_and(|[whole, part]| {
                f.constant(whole).is_some_and(|it| it % bits == 0) && bare(part) == bare(count)
            })
        };
        let is_rotation = match (f.constant(up), f.constant(down)) {
            (Some(up), Some(down)) => up % bits + down % bits == bits,
            // With a count of zero both parts are all of `x`.
            _ => op == Op::Or && (is_rest(up, down) || is_rest(down, up)),
        };
        (x == y && is_rotation).then(|| self.binary(Op::Rotate, x, up))
    }

    /// `b & mask | a & ~mask`, in the form that `passes::fuse` makes one instruction of.
    fn choice(&mut self, width: Width, chosen: Value, other: Value) -> Option<Value> {
        let f = &self.function;
        let orders = |value| f.operands(value, Op::And).into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        let (a, b, mask) = orders(chosen).find_map(|(b, mask)| {
            let (a, _) = orders(other).find(|&(_, it)| f.with_constant(it, Op::Xor) == Some((mask, width.mask())))?;
            Some((a, b, mask))
        })?;
        let differing = self.binary(Op::Xor, a, b);
        let flipped = self.binary(Op::And, differing, mask);
        Some(self.binary(Op::Xor, a, flipped))
    }
}
