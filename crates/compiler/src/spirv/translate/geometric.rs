//! The functions on whole vectors: dot and cross products, lengths and directions.

use alloc::{vec, vec::Vec};

use engine::ops::{Op, Width};
use spirv::OpenclStd100Op as Std;

use super::Translator;
use crate::ir::{Builder, Value};
use crate::spirv::log::Result;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

/// The vectors are never empty.
pub(super) fn dot(b: &mut Builder, xs: &[Value], ys: &[Value]) -> Value {
    let mut sum = b.binary(Op::FMul, xs[0], ys[0]);
    for (&x, &y) in xs.iter().zip(ys).skip(1) {
        let product = b.binary(Op::FMul, x, y);
        sum = b.binary(Op::FAdd, sum, product);
    }
    sum
}

pub(super) fn scaled(b: &mut Builder, xs: &[Value], factor: Value) -> Vec<Value> {
    xs.iter().map(|&x| b.binary(Op::FMul, x, factor)).collect()
}

/// A power of two by which the squares of a vector's components neither overflow nor vanish, and its reciprocal.
fn safe_scale(b: &mut Builder, xs: &[Value]) -> [Value; 2] {
    let width = b.width(xs[0]);
    let (down, up, tiny) = if width == Width::W32 { (-66, 100, -100) } else { (-514, 600, -900) };
    let power = |exponent: i64| f64::from_bits(((1023 + exponent) as u64) << 52);
    let square = dot(b, xs, xs);
    let (is_huge, is_tiny) = (b.with_float(Op::FEq, square, f64::INFINITY), b.with_float(Op::FLt, square, power(tiny)));
    [1, -1].map(|sign| {
        let [down, up, one] = [down, up, 0].map(|exponent| b.float(width, power(sign * exponent)));
        let unless_huge = b.select(is_tiny, up, one);
        b.select(is_huge, down, unless_huge)
    })
}

fn fast_length(b: &mut Builder, xs: &[Value]) -> Value {
    let square = dot(b, xs, xs);
    b.unary(Op::Sqrt, square)
}

fn length(b: &mut Builder, xs: &[Value]) -> Value {
    if let [x] = *xs {
        return b.magnitude(x);
    }
    let [scale, unscale] = safe_scale(b, xs);
    let xs = scaled(b, xs, scale);
    let length = fast_length(b, &xs);
    b.binary(Op::FMul, length, unscale)
}

/// A vector of zeros stays as it is.
fn fast_normalize(b: &mut Builder, xs: &[Value]) -> Vec<Value> {
    let square = dot(b, xs, xs);
    let (is_zero, inverse, one) =
        (b.with_float(Op::FEq, square, 0.0), b.unary(Op::Rsqrt, square), b.float(b.width(square), 1.0));
    let factor = b.select(is_zero, one, inverse);
    scaled(b, xs, factor)
}

/// If any component is infinite, those that are count as one and the rest as zero.
fn normalize(b: &mut Builder, xs: &[Value]) -> Vec<Value> {
    let infinite: Vec<Value> = xs.iter().map(|&x| b.is_infinite(x)).collect();
    let any = infinite.iter().skip(1).fold(infinite[0], |any, &this| b.binary(Op::Or, any, this));
    let ([scale, _], one) = (safe_scale(b, xs), b.float(b.width(xs[0]), 1.0));
    let zero = b.float(b.width(one), 0.0);
    let factor = b.select(any, zero, scale);
    let finite = |(&x, is_infinite)| {
        let (unit, product) = (b.copy_sign(one, x), b.binary(Op::FMul, x, factor));
        b.select(is_infinite, unit, product)
    };
    let xs: Vec<Value> = xs.iter().zip(infinite).map(finite).collect();
    fast_normalize(b, &xs)
}

fn cross(b: &mut Builder, xs: &[Value], ys: &[Value]) -> Vec<Value> {
    let component = |index: usize| {
        let (next, last) = ((index + 1) % 3, (index + 2) % 3);
        if index >= 3 || xs.len() < 3 {
            return b.float(b.width(xs[0]), 0.0);
        }
        let (plus, minus) = (b.binary(Op::FMul, xs[next], ys[last]), b.binary(Op::FMul, xs[last], ys[next]));
        b.binary(Op::FSub, plus, minus)
    };
    (0..xs.len()).map(component).collect()
}

pub(super) fn difference(b: &mut Builder, xs: &[Value], ys: &[Value]) -> Vec<Value> {
    xs.iter().zip(ys).map(|(&x, &y)| b.binary(Op::FSub, x, y)).collect()
}

type Formula = fn(&mut Builder, &[Value], &[Value]) -> Vec<Value>;

impl Translator<'_> {
    pub(super) fn dot(&mut self, inst: &Inst, ids: &[Id]) -> Result<()> {
        self.on_vectors(inst, ids, |b, xs, ys| vec![dot(b, xs, ys)])
    }

    pub(super) fn geometric_function(&mut self, function: Std, inst: &Inst, ids: &[Id]) -> Option<Result<()>> {
        let formula: Formula = match function {
            Std::cross => cross,
            Std::length => |b, xs, _| vec![length(b, xs)],
            Std::fast_length => |b, xs, _| vec![fast_length(b, xs)],
            Std::distance => |b, xs, ys| {
                let between = difference(b, xs, ys);
                vec![length(b, &between)]
            },
            Std::fast_distance => |b, xs, ys| {
                let between = difference(b, xs, ys);
                vec![fast_length(b, &between)]
            },
            Std::normalize => |b, xs, _| normalize(b, xs),
            Std::fast_normalize => |b, xs, _| fast_normalize(b, xs),
            _ => return None,
        };
        Some(self.on_vectors(inst, ids, formula))
    }

    /// With one operand, the formula gets it twice.
    fn on_vectors(&mut self, inst: &Inst, ids: &[Id], formula: Formula) -> Result<()> {
        self.require_float(inst, ids)?;
        let ((number, mut xs), (_, mut ys)) = (self.components(ids[0])?, self.components(ids[ids.len() - 1])?);
        if xs.len() != ys.len() {
            return Err(inst.invalid("mixes vectors of different lengths"));
        }
        xs.iter_mut().chain(&mut ys).for_each(|x| *x = self.b.computable(number, *x));
        let mut parts = formula(&mut self.b, &xs, &ys);
        parts.iter_mut().for_each(|part| *part = self.b.storable(number, *part));
        self.define(inst, &parts)
    }
}
