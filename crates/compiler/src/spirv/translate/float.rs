//! Floating-point operations. Halves are computed in `float` and rounded once, which for the basic operations gives
//! the correctly rounded result.

use engine::ops::{Op, Width};
use spirv::{Op as Spv, OpenclStd100Op as Std};

use super::{Component, Translator};
use crate::ir::{Builder, Value};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

pub(super) const HALF: Number = Number::Float(16);

/// An operation on floats of one width, with its arity.
pub(super) type Formula = (usize, fn(&mut Builder, [Value; 3]) -> Value);

/// Helpers for floats, whose width is that of their first operand.
impl Builder {
    pub(crate) fn float(&mut self, width: Width, value: f64) -> Value {
        self.constant(width, if width == Width::W32 { (value as f32).to_bits().into() } else { value.to_bits() })
    }

    pub(super) fn with_float(&mut self, op: Op, x: Value, value: f64) -> Value {
        let constant = self.float(self.width(x), value);
        self.binary(op, x, constant)
    }

    pub(super) fn magnitude(&mut self, x: Value) -> Value {
        self.immediate(Op::And, x, self.width(x).mask() >> 1)
    }

    #[cfg(feature = "shaders")]
    pub(super) fn negate_float(&mut self, x: Value) -> Value {
        self.immediate(Op::Xor, x, !(self.width(x).mask() >> 1))
    }

    pub(super) fn copy_sign(&mut self, x: Value, from: Value) -> Value {
        let (magnitude, sign) = (self.magnitude(x), self.immediate(Op::And, from, !(self.width(x).mask() >> 1)));
        self.binary(Op::Or, magnitude, sign)
    }

    pub(super) fn is_infinite(&mut self, x: Value) -> Value {
        let magnitude = self.magnitude(x);
        self.with_float(Op::FEq, magnitude, f64::INFINITY)
    }

    /// A half as a `float`, and anything else as it is.
    pub(super) fn computable(&mut self, number: Number, x: Value) -> Value {
        if number == HALF { self.op(Op::FromHalf, Width::W32, &[x]) } else { x }
    }

    /// The reverse of [`computable`](Self::computable).
    pub(super) fn storable(&mut self, number: Number, x: Value) -> Value {
        if number == HALF { self.op(Op::ToHalf, Width::W32, &[x]) } else { x }
    }

    fn not_of(&mut self, op: Op, x: Value, y: Value) -> Value {
        let test = self.binary(op, x, y);
        self.not(test)
    }

    fn less_or_greater(&mut self, x: Value, y: Value) -> Value {
        let (less, greater) = (self.binary(Op::FLt, x, y), self.binary(Op::FLt, y, x));
        self.binary(Op::Or, less, greater)
    }

    fn clamp_float(&mut self, x: Value, low: Value, high: Value) -> Value {
        let raised = self.binary(Op::Fmax, x, low);
        self.binary(Op::Fmin, raised, high)
    }
}

fn operation_of_instruction(op: Spv) -> Option<Op> {
    Some(match op {
        Spv::FAdd => Op::FAdd,
        Spv::FSub => Op::FSub,
        Spv::FMul | Spv::VectorTimesScalar => Op::FMul,
        Spv::FDiv => Op::FDiv,
        Spv::FRem => Op::Fmod,
        Spv::FOrdEqual => Op::FEq,
        Spv::FOrdLessThan => Op::FLt,
        Spv::FOrdLessThanEqual => Op::FLe,
        Spv::Unordered => Op::FUnordered,
        _ => return None,
    })
}

fn formula_of_instruction(op: Spv) -> Option<Formula> {
    Some(match op {
        Spv::FOrdGreaterThan => (2, |b, [x, y, _]| b.binary(Op::FLt, y, x)),
        Spv::FOrdGreaterThanEqual => (2, |b, [x, y, _]| b.binary(Op::FLe, y, x)),
        Spv::FOrdNotEqual | Spv::LessOrGreater => (2, |b, [x, y, _]| b.less_or_greater(x, y)),
        Spv::FUnordNotEqual => (2, |b, [x, y, _]| b.not_of(Op::FEq, x, y)),
        Spv::FUnordLessThan => (2, |b, [x, y, _]| b.not_of(Op::FLe, y, x)),
        Spv::FUnordLessThanEqual => (2, |b, [x, y, _]| b.not_of(Op::FLt, y, x)),
        Spv::FUnordGreaterThan => (2, |b, [x, y, _]| b.not_of(Op::FLe, x, y)),
        Spv::FUnordGreaterThanEqual => (2, |b, [x, y, _]| b.not_of(Op::FLt, x, y)),
        Spv::FUnordEqual => (2, |b, [x, y, _]| {
            let differ = b.less_or_greater(x, y);
            b.not(differ)
        }),
        Spv::Ordered => (2, |b, [x, y, _]| b.not_of(Op::FUnordered, x, y)),
        Spv::IsNan => (1, |b, [x, ..]| b.binary(Op::FUnordered, x, x)),
        Spv::IsInf => (1, |b, [x, ..]| b.is_infinite(x)),
        Spv::IsFinite => (1, |b, [x, ..]| {
            let magnitude = b.magnitude(x);
            b.with_float(Op::FLt, magnitude, f64::INFINITY)
        }),
        Spv::FMod => (2, modulo),
        _ => return None,
    })
}

/// The remainder that has the divisor's sign.
fn modulo(b: &mut Builder, [x, y, _]: [Value; 3]) -> Value {
    let remainder = b.binary(Op::Fmod, x, y);
    let (signs, is_zero) = (b.binary(Op::Xor, remainder, y), b.with_float(Op::FEq, remainder, 0.0));
    let (differ, adjusted) = (b.immediate(Op::LtS, signs, 0), b.binary(Op::FAdd, remainder, y));
    let (nonzero, zero) = (b.select(differ, adjusted, remainder), b.copy_sign(remainder, y));
    b.select(is_zero, zero, nonzero)
}

/// The `half_` and `native_` functions are the accurate ones, so that they too give the same bits everywhere.
fn operation_of_function(function: Std) -> Option<Op> {
    Some(match function {
        Std::acos => Op::Acos,
        Std::acosh => Op::Acosh,
        Std::acospi => Op::AcosPi,
        Std::asin => Op::Asin,
        Std::asinh => Op::Asinh,
        Std::asinpi => Op::AsinPi,
        Std::atan => Op::Atan,
        Std::atan2 => Op::Atan2,
        Std::atan2pi => Op::Atan2Pi,
        Std::atanh => Op::Atanh,
        Std::atanpi => Op::AtanPi,
        Std::cbrt => Op::Cbrt,
        Std::ceil => Op::Ceil,
        Std::cos | Std::half_cos | Std::native_cos => Op::Cos,
        Std::cosh => Op::Cosh,
        Std::cospi => Op::CosPi,
        Std::half_divide | Std::native_divide => Op::FDiv,
        Std::erf => Op::Erf,
        Std::erfc => Op::Erfc,
        Std::exp | Std::half_exp | Std::native_exp => Op::Exp,
        Std::exp2 | Std::half_exp2 | Std::native_exp2 => Op::Exp2,
        Std::exp10 | Std::half_exp10 | Std::native_exp10 => Op::Exp10,
        Std::expm1 => Op::ExpM1,
        Std::fdim => Op::Fdim,
        Std::floor => Op::Floor,
        Std::fma => Op::Fma,
        Std::fmax | Std::fmax_common => Op::Fmax,
        Std::fmin | Std::fmin_common => Op::Fmin,
        Std::fmod => Op::Fmod,
        Std::hypot => Op::Hypot,
        Std::ilogb => Op::Ilogb,
        Std::ldexp => Op::Ldexp,
        Std::lgamma => Op::Lgamma,
        Std::log | Std::half_log | Std::native_log => Op::Log,
        Std::log2 | Std::half_log2 | Std::native_log2 => Op::Log2,
        Std::log10 | Std::half_log10 | Std::native_log10 => Op::Log10,
        Std::log1p => Op::Log1p,
        Std::logb => Op::Logb,
        Std::maxmag => Op::MaxMag,
        Std::minmag => Op::MinMag,
        Std::nextafter => Op::NextAfter,
        Std::pow => Op::Pow,
        Std::pown => Op::PowN,
        Std::powr | Std::half_powr | Std::native_powr => Op::PowR,
        Std::remainder => Op::Remainder,
        Std::rint => Op::Rint,
        Std::rootn => Op::RootN,
        Std::round => Op::Round,
        Std::rsqrt | Std::half_rsqrt | Std::native_rsqrt => Op::Rsqrt,
        Std::sin | Std::half_sin | Std::native_sin => Op::Sin,
        Std::sinh => Op::Sinh,
        Std::sinpi => Op::SinPi,
        Std::sqrt | Std::half_sqrt | Std::native_sqrt => Op::Sqrt,
        Std::tan | Std::half_tan | Std::native_tan => Op::Tan,
        Std::tanh => Op::Tanh,
        Std::tanpi => Op::TanPi,
        Std::tgamma => Op::Tgamma,
        Std::trunc => Op::Trunc,
        _ => return None,
    })
}

fn formula_of_function(function: Std) -> Option<Formula> {
    Some(match function {
        // Apart, the product can be shared or hoisted. They are fused again at the end, still rounding twice.
        Std::mad => (3, |b, [x, y, z]| {
            let product = b.binary(Op::FMul, x, y);
            b.binary(Op::FAdd, product, z)
        }),
        Std::fabs => (1, |b, [x, ..]| b.magnitude(x)),
        Std::copysign => (2, |b, [x, y, _]| b.copy_sign(x, y)),
        Std::half_recip | Std::native_recip => (1, |b, [x, ..]| {
            let one = b.float(b.width(x), 1.0);
            b.binary(Op::FDiv, one, x)
        }),
        Std::fclamp => (3, |b, [x, low, high]| b.clamp_float(x, low, high)),
        Std::degrees => (1, |b, [x, ..]| b.with_float(Op::FMul, x, 180.0 / core::f64::consts::PI)),
        Std::radians => (1, |b, [x, ..]| b.with_float(Op::FMul, x, core::f64::consts::PI / 180.0)),
        Std::mix => (3, |b, [x, y, share]| {
            let span = b.binary(Op::FSub, y, x);
            let part = b.binary(Op::FMul, span, share);
            b.binary(Op::FAdd, x, part)
        }),
        Std::step => (2, |b, [edge, x, _]| {
            let (is_below, zero, one) =
                (b.binary(Op::FLt, x, edge), b.float(b.width(x), 0.0), b.float(b.width(x), 1.0));
            b.select(is_below, zero, one)
        }),
        Std::smoothstep => (3, smoothstep),
        Std::sign => (1, sign),
        _ => return None,
    })
}

fn smoothstep(b: &mut Builder, [start, end, x]: [Value; 3]) -> Value {
    let [zero, one, three] = [0.0, 1.0, 3.0].map(|value| b.float(b.width(x), value));
    let (along, span) = (b.binary(Op::FSub, x, start), b.binary(Op::FSub, end, start));
    let share = b.binary(Op::FDiv, along, span);
    let t = b.clamp_float(share, zero, one);
    let (square, twice) = (b.binary(Op::FMul, t, t), b.binary(Op::FAdd, t, t));
    let rest = b.binary(Op::FSub, three, twice);
    b.binary(Op::FMul, square, rest)
}

fn sign(b: &mut Builder, [x, ..]: [Value; 3]) -> Value {
    let [zero, one] = [0.0, 1.0].map(|value| b.float(b.width(x), value));
    let (unit, is_zero, is_nan) = (b.copy_sign(one, x), b.binary(Op::FEq, x, zero), b.binary(Op::FUnordered, x, x));
    let of_number = b.select(is_zero, x, unit);
    b.select(is_nan, zero, of_number)
}

/// The functions that also store a second result: the operations for the first and the second.
fn operations_with_pointer(function: Std) -> Option<(Op, Op)> {
    Some(match function {
        Std::fract => (Op::Fract, Op::Floor),
        Std::frexp => (Op::FrexpFraction, Op::FrexpExponent),
        Std::lgamma_r => (Op::Lgamma, Op::LgammaSign),
        Std::modf => (Op::ModfFraction, Op::Trunc),
        Std::remquo => (Op::Remainder, Op::RemquoQuotient),
        Std::sincos => (Op::Sin, Op::Cos),
        _ => return None,
    })
}

fn arity(op: Op) -> usize {
    op.signature(Width::W32).operands.iter().flatten().count()
}

/// Computes `formula` in `float` if the operands are halves.
fn in_float(b: &mut Builder, component: Component, formula: &dyn Fn(&mut Builder, [Value; 3]) -> Value) -> Value {
    let values = [0, 1, 2].map(|index| b.computable(component.types[index], component.values[index]));
    let result = formula(b, values);
    b.storable(component.result, result)
}

pub(super) fn apply_operation(b: &mut Builder, op: Op, component: Component) -> Value {
    let operands = &component.values[..arity(op)];
    match (op, component.types[0]) {
        (Op::Fma, HALF) => b.op(Op::FmaHalf, Width::W32, operands),
        (Op::NextAfter, HALF) => b.op(Op::NextAfterHalf, Width::W32, operands),
        // Rounding to a half must not take a fraction up to one.
        (Op::Fract, HALF) => in_float(b, component, &|b, [x, ..]| {
            let (fraction, largest) = (b.unary(Op::Fract, x), b.float(Width::W32, 1.0 - 1.0 / 2048.0));
            let is_too_close = b.binary(Op::FLt, largest, fraction);
            b.select(is_too_close, largest, fraction)
        }),
        _ => in_float(b, component, &|b, values| b.op(op, b.width(values[0]), &values[..arity(op)])),
    }
}

/// An operation on a float's bits, given the bit that holds its sign.
fn on_bits(op: Spv, b: &mut Builder, x: Value, number: Number) -> Value {
    let sign = 1u64 << (number.bits() - 1);
    let smallest_normal = match number.bits() {
        16 => 1 << 10,
        32 => 1 << 23,
        _ => 1 << 52,
    };
    match op {
        Spv::FNegate => b.immediate(Op::Xor, x, sign),
        Spv::SignBitSet => {
            let bit = b.immediate(Op::And, x, sign);
            b.immediate(Op::Ne, bit, 0)
        }
        _ => {
            let magnitude = b.immediate(Op::And, x, sign - 1);
            let above_subnormals = b.immediate(Op::Sub, magnitude, smallest_normal);
            b.immediate(Op::LtU, above_subnormals, sign.wrapping_sub(2 * smallest_normal))
        }
    }
}

impl Translator<'_> {
    pub(super) fn float_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let ids = inst.rest(2);
        Some(match op {
            Spv::FNegate | Spv::SignBitSet | Spv::IsNormal => {
                self.map(inst, ids, 1, &|b, c| on_bits(op, b, c.values[0], c.types[0]))
            }
            Spv::Dot => self.dot(inst, ids),
            _ => self.operation_or_formula(inst, ids, operation_of_instruction(op), formula_of_instruction(op))?,
        })
    }

    pub(super) fn float_function(&mut self, function: Std, inst: &Inst, ids: &[Id]) -> Option<Result<()>> {
        if function == Std::nan {
            // The code goes into the payload, below the bit that makes it quiet.
            return Some(self.map(inst, ids, 1, &|b, Component { values: [code, ..], result, .. }| {
                let quiet = match result.bits() {
                    16 => 0x7e00,
                    32 => 0x7fc0_0000,
                    _ => 0x7ff8 << 48,
                };
                let payload = b.extract_bits(code, 0, result.bits() - 1);
                b.immediate(Op::Or, payload, quiet)
            }));
        }
        if let Some(operations) = operations_with_pointer(function) {
            return Some(self.with_stored_result(inst, ids, operations));
        }
        self.operation_or_formula(inst, ids, operation_of_function(function), formula_of_function(function))
    }

    pub(super) fn operation_or_formula(
        &mut self,
        inst: &Inst,
        ids: &[Id],
        operation: Option<Op>,
        formula: Option<Formula>,
    ) -> Option<Result<()>> {
        let count = operation.map(arity).or(formula.map(|(count, _)| count))?;
        Some(self.require_float(inst, ids).and_then(|()| {
            let compute = |b: &mut Builder, component| match (operation, formula) {
                (Some(op), _) => apply_operation(b, op, component),
                (None, Some((_, formula))) => in_float(b, component, &formula),
                (None, None) => component.values[0],
            };
            #[cfg(feature = "std")]
            if self.module.flushes_subnormals && self.module.numbers(inst.word(0)?)?.0 == Number::Float(32) {
                return self.map(inst, ids, count, &|b, component| {
                    let exact = compute(b, component);
                    b.op(Op::FlushSubnormal, Width::W32, &[exact])
                });
            }
            self.map(inst, ids, count, &compute)
        }))
    }

    /// Keeps a 64-bit integer from reaching operations that the `f64` feature may have left out.
    pub(super) fn require_float(&mut self, inst: &Inst, ids: &[Id]) -> Result<()> {
        let ty = self.operand(ids.first().copied().unwrap_or(0))?.ty;
        if let Number::Float(_) = self.module.numbers(ty)?.0 {
            Ok(())
        } else {
            Err(inst.invalid("needs floating-point operands"))
        }
    }

    fn with_stored_result(&mut self, inst: &Inst, ids: &[Id], (first, second): (Op, Op)) -> Result<()> {
        self.require_float(inst, ids)?;
        let (pointer, _) = self.pointer(ids.get(arity(first)).copied().unwrap_or(0))?;
        let is_integer = matches!(second, Op::FrexpExponent | Op::LgammaSign | Op::RemquoQuotient);
        let number = if is_integer { Number::Int(32) } else { self.module.numbers(inst.word(0)?)?.0 };
        let stored = self.each_component(inst, ids, arity(second), &|b, c| {
            apply_operation(b, second, Component { result: number, ..c })
        })?;
        self.store_numbers(pointer, number, &stored);
        self.map(inst, ids, arity(first), &|b, component| apply_operation(b, first, component))
    }
}
