//! GLSL.std.450. Most of it is OpenCL.std under other names, and is passed on as that.

use alloc::vec::Vec;

use engine::ops::{Op, Width};
use spirv::{GlslStd450Op as Glsl, OpenclStd100Op as Std};

use super::super::float::{Formula, apply_operation};
use super::super::geometric::{difference, dot, scaled};
use super::super::{Component, Translator};
use crate::ir::{Builder, Value};
use crate::spirv::log::{Problem, Result, named};
use crate::spirv::operands;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// The function that means the same. Vulkan leaves open which way `Round` takes a half, and what `FMin` and its kin make
/// of a NaN: they do as `RoundEven` and `NMin`.
fn in_opencl(function: Glsl) -> Option<Std> {
    Some(match function {
        Glsl::Round | Glsl::RoundEven => Std::rint,
        Glsl::Trunc => Std::trunc,
        Glsl::FAbs => Std::fabs,
        Glsl::SAbs => Std::s_abs,
        Glsl::FSign => Std::sign,
        Glsl::Floor => Std::floor,
        Glsl::Ceil => Std::ceil,
        Glsl::Radians => Std::radians,
        Glsl::Degrees => Std::degrees,
        Glsl::Sin => Std::sin,
        Glsl::Cos => Std::cos,
        Glsl::Tan => Std::tan,
        Glsl::Asin => Std::asin,
        Glsl::Acos => Std::acos,
        Glsl::Atan => Std::atan,
        Glsl::Sinh => Std::sinh,
        Glsl::Cosh => Std::cosh,
        Glsl::Tanh => Std::tanh,
        Glsl::Asinh => Std::asinh,
        Glsl::Acosh => Std::acosh,
        Glsl::Atanh => Std::atanh,
        Glsl::Atan2 => Std::atan2,
        Glsl::Pow => Std::pow,
        Glsl::Exp => Std::exp,
        Glsl::Log => Std::log,
        Glsl::Exp2 => Std::exp2,
        Glsl::Log2 => Std::log2,
        Glsl::Sqrt => Std::sqrt,
        Glsl::InverseSqrt => Std::rsqrt,
        Glsl::FMin | Glsl::NMin => Std::fmin,
        Glsl::UMin => Std::u_min,
        Glsl::SMin => Std::s_min,
        Glsl::FMax | Glsl::NMax => Std::fmax,
        Glsl::UMax => Std::u_max,
        Glsl::SMax => Std::s_max,
        Glsl::FClamp | Glsl::NClamp => Std::fclamp,
        Glsl::UClamp => Std::u_clamp,
        Glsl::SClamp => Std::s_clamp,
        Glsl::Step => Std::step,
        Glsl::SmoothStep => Std::smoothstep,
        Glsl::Length => Std::fast_length,
        Glsl::Distance => Std::fast_distance,
        Glsl::Cross => Std::cross,
        Glsl::Normalize => Std::fast_normalize,
        _ => return None,
    })
}

fn arity(function: Glsl) -> usize {
    use Glsl::*;
    match function {
        FClamp | UClamp | SClamp | NClamp | FMix | IMix | SmoothStep | Fma | FaceForward | Refract => 3,
        FMin | UMin | SMin | NMin | FMax | UMax | SMax | NMax | Atan2 | Pow | Step | Ldexp | Modf | Frexp => 2,
        Distance | Cross | Reflect | InterpolateAtSample | InterpolateAtOffset => 2,
        _ => 1,
    }
}

/// These round otherwise than their namesakes in OpenCL. Vulkan asks no more of `Fma` than of a product and a sum, and
/// optimisers make it of every `a * b + c`, so it is turned back into that unless the shader is precise.
fn float_formula(function: Glsl) -> Option<Formula> {
    Some(match function {
        Glsl::Fract => (1, |b, [x, ..]| {
            let whole = b.unary(Op::Floor, x);
            b.binary(Op::FSub, x, whole)
        }),
        Glsl::Fma => (3, |b, [x, y, addend]| {
            let (product, sign) = (b.binary(Op::FMul, x, y), !(b.width(addend).mask() >> 1));
            match b.function.with_constant(addend, Op::Xor) {
                Some((subtrahend, flipped)) if flipped == sign => b.binary(Op::FSub, product, subtrahend),
                _ => b.binary(Op::FAdd, product, addend),
            }
        }),
        Glsl::FMix => (3, |b, [x, y, share]| {
            let one = b.float(b.width(x), 1.0);
            let rest = b.binary(Op::FSub, one, share);
            dot(b, &[x, y], &[rest, share])
        }),
        _ => return None,
    })
}

/// On an integer of so many bits. A bit that is not found is at -1.
fn integer_formula(function: Glsl) -> Option<fn(&mut Builder, Value, u32) -> Value> {
    fn highest_one(b: &mut Builder, x: Value, _: u32) -> Value {
        let (zeros, top) = (b.unary(Op::LeadingZeros, x), b.constant(b.width(x), (b.width(x).bits() - 1).into()));
        b.binary(Op::Sub, top, zeros)
    }
    Some(match function {
        Glsl::SSign => |b, x, bits| {
            let signed = b.extend_sign(x, bits);
            let raised = b.immediate(Op::MaxS, signed, u64::MAX);
            b.immediate(Op::MinS, raised, 1)
        },
        Glsl::FindILsb => |b, x, _| {
            let (zeros, is_zero, none) =
                (b.unary(Op::TrailingZeros, x), b.immediate(Op::Eq, x, 0), b.constant(b.width(x), u64::MAX));
            b.select(is_zero, none, zeros)
        },
        Glsl::FindUMsb => highest_one,
        Glsl::FindSMsb => |b, x, bits| {
            let signed = b.extend_sign(x, bits);
            let signs = b.immediate(Op::ShrS, signed, (b.width(x).bits() - 1).into());
            let differing = b.binary(Op::Xor, signed, signs);
            highest_one(b, differing, bits)
        },
        _ => return None,
    })
}

fn face_forward(b: &mut Builder, [normal, incident, reference]: [&[Value]; 3]) -> Vec<Value> {
    let along = dot(b, reference, incident);
    let faces = b.with_float(Op::FLt, along, 0.0);
    let turn = |&x: &Value| {
        let opposite = b.negate_float(x);
        b.select(faces, x, opposite)
    };
    normal.iter().map(turn).collect()
}

fn reflect(b: &mut Builder, [incident, normal, _]: [&[Value]; 3]) -> Vec<Value> {
    let along = dot(b, normal, incident);
    let twice = b.with_float(Op::FMul, along, 2.0);
    let change = scaled(b, normal, twice);
    difference(b, incident, &change)
}

fn refract(b: &mut Builder, [incident, normal, ratio]: [&[Value]; 3]) -> Vec<Value> {
    let (ratio, along) = (ratio[0], dot(b, normal, incident));
    let [zero, one] = [0.0, 1.0].map(|value| b.float(b.width(along), value));
    let [along_squared, ratio_squared] = [along, ratio].map(|x| b.binary(Op::FMul, x, x));
    let across = b.binary(Op::FSub, one, along_squared);
    let bent = b.binary(Op::FMul, ratio_squared, across);
    let k = b.binary(Op::FSub, one, bent);
    let (root, shortened, is_reflected) =
        (b.unary(Op::Sqrt, k), b.binary(Op::FMul, ratio, along), b.binary(Op::FLt, k, zero));
    let factor = b.binary(Op::FAdd, shortened, root);
    let (straight, change) = (scaled(b, incident, ratio), scaled(b, normal, factor));
    difference(b, &straight, &change).into_iter().map(|x| b.select(is_reflected, zero, x)).collect()
}

impl Translator<'_> {
    pub(super) fn glsl_function(&mut self, inst: &Inst) -> Result<()> {
        let (number, ids) = (inst.word(3)?, inst.rest(4));
        let spelling = named(Glsl::from_u32, number);
        let name = format_args!("the GLSL.std.450 function {spelling}");
        let function = Glsl::from_u32(number).ok_or_else(|| Problem::unsupported(name))?;
        operands::check_arguments(&name, ids.len(), arity(function)..=arity(function))?;
        let outcome = match (function, in_opencl(function), integer_formula(function)) {
            (_, Some(same), _) => {
                let families = [Self::float_function, Self::integer_function, Self::geometric_function];
                families.iter().find_map(|family| family(self, same, inst, ids))
            }
            (_, _, Some(formula)) => {
                Some(self.map(inst, ids, 1, &|b, Component { values: [x, ..], types, result }| {
                    let value = formula(b, x, types[0].bits());
                    let resized = b.resize_signed(value, result.width());
                    b.truncate(resized, result.bits())
                }))
            }
            (Glsl::Fma, ..) if self.module.shader.is_precise => self.float_function(Std::fma, inst, ids),
            (Glsl::Determinant | Glsl::MatrixInverse, ..) => {
                Some(self.of_square_matrix(inst, ids, function == Glsl::Determinant))
            }
            (Glsl::Modf | Glsl::ModfStruct, ..) => Some(self.split(inst, ids, [Op::ModfFraction, Op::Trunc])),
            (Glsl::Frexp | Glsl::FrexpStruct, ..) => {
                Some(self.split(inst, ids, [Op::FrexpFraction, Op::FrexpExponent]))
            }
            (Glsl::Ldexp, ..) => Some(self.ldexp(inst, ids)),
            (Glsl::FaceForward, ..) => Some(self.on_directions(inst, ids, face_forward)),
            (Glsl::Reflect, ..) => Some(self.on_directions(inst, ids, reflect)),
            (Glsl::Refract, ..) => Some(self.on_directions(inst, ids, refract)),
            _ => self
                .operation_or_formula(inst, ids, None, float_formula(function))
                .or_else(|| self.packing(function, inst, ids[0])),
        };
        outcome.unwrap_or_else(|| Err(Problem::unsupported(name)))
    }

    /// Parts each component in two. The second parts go where a pointer leads, or else after the first in a struct.
    fn split(&mut self, inst: &Inst, ids: &[Id], operations: [Op; 2]) -> Result<()> {
        self.require_float(inst, ids)?;
        let ((number, xs), target) = (self.components(ids[0])?, ids.get(1).map(|&id| self.pointer(id)).transpose()?);
        let second_type = target.map_or_else(|| self.module.member(inst.word(0)?, 1).map(|it| it.0), |it| Ok(it.1))?;
        let results = [number, self.module.numbers(second_type)?.0];
        let [mut firsts, seconds] = [0, 1].map(|which| {
            let part = |&x: &Value| {
                let component = Component { values: [x; 3], types: [number; 3], result: results[which] };
                let part = apply_operation(&mut self.b, operations[which], component);
                let resized = self.b.resize_signed(part, results[which].width());
                self.b.truncate(resized, results[which].bits())
            };
            xs.iter().map(part).collect::<Vec<_>>()
        });
        if let Some((pointer, ty)) = target {
            self.check_parts(inst, ty, &seconds)?;
            let value = self.pooled(ty, &seconds);
            self.store(pointer, value, false)?;
        } else {
            firsts.extend(seconds);
        }
        self.define(inst, &firsts)
    }

    /// The exponent may be an integer of any width.
    fn ldexp(&mut self, inst: &Inst, ids: &[Id]) -> Result<()> {
        self.require_float(inst, ids)?;
        self.map(inst, ids, 2, &|b, component| {
            let Component { values: [x, exponent, _], types, .. } = component;
            let mut exponent = b.extend_sign(exponent, types[1].bits());
            if b.width(exponent) == Width::W64 {
                let lowered = b.immediate(Op::MinS, exponent, i32::MAX as u64);
                let raised = b.immediate(Op::MaxS, lowered, i32::MIN as u64);
                exponent = b.resize(raised, Width::W32);
            }
            apply_operation(b, Op::Ldexp, Component { values: [x, exponent, exponent], ..component })
        })
    }

    /// The last of three operands may be a scalar, and of another width than the others.
    fn on_directions(
        &mut self,
        inst: &Inst,
        ids: &[Id],
        formula: fn(&mut Builder, [&[Value]; 3]) -> Vec<Value>,
    ) -> Result<()> {
        let ((result, _), mut operands) = (self.module.numbers(inst.word(0)?)?, Vec::new());
        for &id in ids.iter().cycle().take(3) {
            self.require_float(inst, &[id])?;
            let (number, mut parts) = self.components(id)?;
            let wanted = Number::Float(result.bits().max(32));
            parts.iter_mut().for_each(|x| {
                *x = super::super::convert::convert_float(&mut self.b, *x, number, wanted, spirv::FPRoundingMode::RTE)
            });
            operands.push(parts);
        }
        let Number::Float(_) = result else { return Err(inst.invalid("has a result of the wrong type")) };
        let mut parts = formula(&mut self.b, [&operands[0], &operands[1], &operands[2]]);
        parts.iter_mut().for_each(|part| *part = self.b.storable(result, *part));
        self.define(inst, &parts)
    }

    /// Rounds to a half and back. One that would be subnormal becomes a zero.
    pub(super) fn quantize(&mut self, inst: &Inst) -> Result<()> {
        self.map(inst, inst.rest(2), 1, &|b, Component { values: [x, ..], .. }| {
            let half = b.op(Op::ToHalf, Width::W32, &[x]);
            let (exponent, sign) = (b.immediate(Op::And, half, 0x7c00), b.immediate(Op::And, half, 0x8000));
            let is_tiny = b.immediate(Op::Eq, exponent, 0);
            let flushed = b.select(is_tiny, sign, half);
            b.unary(Op::FromHalf, flushed)
        })
    }
}
