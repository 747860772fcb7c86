//! Splits each access's offset into `base + (bias + index) * scale`, with as little as possible in the index.
//!
//! For a varying offset the index is the varying part, which is often the same for several accesses, for every
//! iteration of a loop, or for the whole launch. For a uniform one it is the part that changes in the innermost loop.
//! The split is exact: the sum of bias and index wraps just as the kernel's own 32-bit arithmetic does.

use engine::bytecode::{Axis, Layout};
use engine::ops::{Op, Width};

use super::rewrite::{self, Mode};
use crate::ir::{Builder, Function, Kind, Node, Rank, Transfer, Value};
use crate::limits::Exceeded;

/// How many nodes of an offset are looked into.
const MAX_VISITS: u32 = 24;
const SIGN: u64 = 1 << 31;

pub fn run(function: &mut Function, layout: Layout, mode: Mode) -> Result<(), Exceeded> {
    rewrite::run(function, mode, &mut |builder, node, args| match node.kind.access() {
        Some(access) => lower(builder, layout, node, access, args),
        None => rewrite::keep(builder, node, args),
    })
}

fn lower(builder: &mut Builder, layout: Layout, node: &Node, access: Transfer, args: &[Value]) -> Value {
    let (region, offset) = (args[0], args[1]);
    let varies = node.varying || args.iter().any(|&arg| builder.function[arg].varying);
    let is_private = builder.function.is_interleaved(region, layout);
    let takes_any_index = is_private && !matches!(node.kind, Kind::Atomic(..));

    let rank = builder.rank(offset);
    let inner = if rank.varying || varies && !takes_any_index {
        Rank { varying: true, level: 0 }
    } else {
        Rank { varying: false, level: rank.level.max(2) }
    };
    let visits = if builder.optimize { MAX_VISITS } else { 0 };
    let Address { base, bias, index, scale } = Splitter { builder, inner, visits }.address(offset);
    let mut index = index.unwrap_or_else(|| builder.constant(Width::W32, 0));
    if inner.varying && !builder.function[index].varying {
        let zeros = builder.emit(Kind::Axis(Axis::Zero), Width::W32, &[]);
        let zeros = builder.resize(zeros, builder.width(index));
        index = if builder.function.constant(index) == Some(0) { zeros } else { builder.binary(Op::Add, zeros, index) };
    }
    let needs_survey = builder.function[index].varying && !is_private && !builder.function[region].varying;
    let survey = |builder: &mut Builder| match needs_survey {
        true => builder.emit(Kind::Survey, Width::W64, &[index]),
        false => bias,
    };
    let access = Transfer { scale, ..access };
    let (kind, fifth) = match node.kind {
        Kind::Atomic(op, _) => (Kind::Atomic(op, access), args[3]),
        Kind::Store(_) => (Kind::Store(access), survey(builder)),
        _ => (Kind::Load(access), survey(builder)),
    };
    let operands = [region, base, bias, index, fifth, args.get(2).copied().unwrap_or(bias)];
    let value = builder.emit(kind, node.width, &operands);
    builder.function[value].varying = varies;
    value
}

/// The operand and count of a 32-bit shift to the left that loses no bits.
fn exact_shift(function: &Function, value: Value) -> Option<(Value, u64)> {
    function
        .with_constant(value, Op::Shl)
        .filter(|&(inner, count)| count < 32 && u64::from(function[inner].bits) + count <= 32)
}

struct Address {
    base: Value,
    bias: Value,
    index: Option<Value>,
    scale: u32,
}

/// A value as `outer + term * factor`.
#[derive(Clone, Copy)]
struct Parts {
    outer: Value,
    inner: Option<(Value, u64)>,
}

struct Splitter<'a> {
    builder: &'a mut Builder,
    /// The lowest rank that belongs in the index.
    inner: Rank,
    visits: u32,
}

impl Splitter<'_> {
    fn address(&mut self, offset: Value) -> Address {
        let Parts { outer: base, inner } = self.split(offset);
        let no_bias = self.builder.constant(Width::W32, 0);
        let Some((term, factor)) = inner else { return Address { base, bias: no_bias, index: None, scale: 1 } };
        let (term, scale) = match u32::try_from(factor) {
            Ok(scale) if scale < 1 << 31 => (term, scale),
            _ => (self.scaled(term, factor), 1),
        };
        let f = &self.builder.function;
        let (narrow, is_signed) = match (f[term].width, f.operands(term, Op::WidenU), f.operands(term, Op::WidenS)) {
            // All of a 32-bit address wraps. Reading its index as signed keeps one that counts down from zero linear.
            (Width::W32, ..) => (Parts { outer: no_bias, inner: Some((term, 1)) }, true),
            (_, Some([narrow]), _) => (self.split(narrow), false),
            (_, _, Some([narrow])) => (self.split(narrow), true),
            _ if f[term].bits <= 32 && self.builder.optimize => {
                (Parts { outer: no_bias, inner: Some((self.builder.resize(term, Width::W32), 1)) }, false)
            }
            _ => return Address { base, bias: no_bias, index: Some(term), scale },
        };
        let index = narrow.inner.map(|(term, factor)| self.scaled(term, factor));
        if !is_signed {
            return Address { base, bias: narrow.outer, index, scale };
        }
        // A signed index is an unsigned one that is 2^31 too large.
        let bias = self.builder.immediate(Op::Add, narrow.outer, SIGN);
        let base = self.builder.immediate(Op::Sub, base, SIGN * u64::from(scale));
        Address { base, bias, index, scale }
    }

    fn scaled(&mut self, term: Value, factor: u64) -> Value {
        if factor == 1 { term } else { self.builder.immediate(Op::Mul, term, factor) }
    }

    fn split(&mut self, value: Value) -> Parts {
        if self.builder.rank(value) < self.inner {
            return Parts { outer: value, inner: None };
        }
        self.look_into(value).unwrap_or_else(|| Parts {
            outer: self.builder.constant(self.builder.width(value), 0),
            inner: Some((value, 1)),
        })
    }

    fn look_into(&mut self, value: Value) -> Option<Parts> {
        self.visits = self.visits.checked_sub(1)?;
        let f = &self.builder.function;
        let Kind::Op(op, width) = f[value].kind else { return None };
        match (op, f.args(value)) {
            (Op::Add | Op::Sub, &[a, b]) => {
                let (a, b) = (self.split(a), self.split(b));
                Some(Parts {
                    outer: self.builder.binary(op, a.outer, b.outer),
                    inner: self.combine(op, a.inner, b.inner),
                })
            }
            (Op::Shl, &[a, count]) if f.constant(count).is_some() || self.builder.rank(count) < self.inner => {
                let one = self.builder.constant(width, 1);
                let factor = self.builder.binary(Op::Shl, one, count);
                self.multiply(a, factor)
            }
            (Op::Mul, &[a, b]) if self.builder.rank(b) < self.inner => self.multiply(a, b),
            (Op::Narrow, &[a]) => {
                let Parts { outer, inner } = self.split(a);
                let inner =
                    inner.map(|(term, factor)| (self.builder.resize(term, Width::W32), factor & Width::W32.mask()));
                Some(Parts { outer: self.builder.resize(outer, Width::W32), inner })
            }
            (Op::WidenU, &[a]) if exact_shift(f, a).is_some() => {
                let (inner, count) = exact_shift(f, a)?;
                let (wide, factor) = (self.builder.resize(inner, width), self.builder.constant(width, 1 << count));
                self.multiply(wide, factor)
            }
            (Op::WidenU | Op::WidenS, &[a]) => {
                // Widening distributes over a sum that cannot wrap.
                let Parts { outer, inner } = self.split(a);
                let (term, factor) = inner?;
                let most = |x: Value| (1u128 << self.builder.function[x].bits) - 1;
                let limit = if op == Op::WidenU { 1 << 32 } else { 1 << 31 };
                (most(outer) + most(term) * u128::from(factor) < limit).then(|| Parts {
                    outer: self.builder.resize(outer, width),
                    inner: Some((self.builder.resize(term, width), factor)),
                })
            }
            _ => None,
        }
    }

    fn multiply(&mut self, value: Value, by: Value) -> Option<Parts> {
        let Parts { outer, inner } = self.split(value);
        let (term, factor) = inner?;
        let inner = match self.builder.function.constant(by) {
            Some(constant) => (term, factor.wrapping_mul(constant) & self.builder.width(by).mask()),
            None => (self.builder.binary(Op::Mul, term, by), factor),
        };
        Some(Parts { outer: self.builder.binary(Op::Mul, outer, by), inner: Some(inner) })
    }

    /// Adds or subtracts two terms, keeping their greatest common factor outside.
    fn combine(&mut self, op: Op, a: Option<(Value, u64)>, b: Option<(Value, u64)>) -> Option<(Value, u64)> {
        let Some((right, right_factor)) = b else { return a };
        let Some((left, left_factor)) = a else {
            return Some((if op == Op::Sub { self.builder.negate(right) } else { right }, right_factor));
        };
        let (mut common, mut other) = (left_factor, right_factor);
        while other != 0 {
            (common, other) = (other, common % other);
        }
        let common = common.max(1);
        let (left, right) = (self.scaled(left, left_factor / common), self.scaled(right, right_factor / common));
        Some((self.builder.binary(op, left, right), common))
    }
}
