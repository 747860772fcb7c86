//! The functions of GLSL.std.450 that pack a vector into a scalar, and back. The first component has the lowest bits.

use alloc::vec::Vec;

use engine::ops::{Op, Width};
use spirv::GlslStd450Op as Glsl;

use super::super::Translator;
use crate::ir::{Builder, Value};
use crate::spirv::log::Result;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

/// What a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Unorm,
    Snorm,
    Half,
    Word,
}

impl Field {
    fn largest(self, bits: u32) -> f64 {
        (u32::MAX >> (32 - bits + u32::from(self == Self::Snorm))).into()
    }

    fn pack(self, b: &mut Builder, x: Value, bits: u32) -> Value {
        match self {
            Self::Word => x,
            Self::Half => b.op(Op::ToHalf, Width::W32, &[x]),
            Self::Unorm | Self::Snorm => {
                let [low, high] = [if self == Self::Snorm { -1.0 } else { 0.0 }, 1.0].map(|it| b.float(Width::W32, it));
                let raised = b.op(Op::Fmax, Width::W32, &[x, low]);
                let clamped = b.binary(Op::Fmin, raised, high);
                let scaled = b.with_float(Op::FMul, clamped, self.largest(bits));
                let rounded = b.unary(Op::Rint, scaled);
                let whole = b.unary(Op::FToS32, rounded);
                b.truncate(whole, bits)
            }
        }
    }

    fn unpack(self, b: &mut Builder, field: Value, bits: u32) -> Value {
        match self {
            Self::Word => field,
            Self::Half => b.unary(Op::FromHalf, field),
            Self::Unorm | Self::Snorm => {
                let whole = if self == Self::Snorm { b.extend_sign(field, bits) } else { field };
                let float = b.unary(Op::FFromS32, whole);
                let share = b.with_float(Op::FDiv, float, self.largest(bits));
                if self == Self::Snorm { b.with_float(Op::Fmax, share, -1.0) } else { share }
            }
        }
    }
}

impl Translator<'_> {
    pub(super) fn packing(&mut self, function: Glsl, inst: &Inst, id: Id) -> Option<Result<()>> {
        let (field, count, bits) = match function {
            Glsl::PackUnorm4x8 | Glsl::UnpackUnorm4x8 => (Field::Unorm, 4, 8),
            Glsl::PackSnorm4x8 | Glsl::UnpackSnorm4x8 => (Field::Snorm, 4, 8),
            Glsl::PackUnorm2x16 | Glsl::UnpackUnorm2x16 => (Field::Unorm, 2, 16),
            Glsl::PackSnorm2x16 | Glsl::UnpackSnorm2x16 => (Field::Snorm, 2, 16),
            Glsl::PackHalf2x16 | Glsl::UnpackHalf2x16 => (Field::Half, 2, 16),
            Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32 => (Field::Word, 2, 32),
            _ => return None,
        };
        let packs = function as u32 <= Glsl::PackDouble2x32 as u32;
        Some(self.components(id).and_then(|(_, given)| {
            let b = &mut self.b;
            let parts: Vec<Value> = match given[..] {
                _ if packs && given.len() == count as usize => {
                    let join = |whole, (index, &x): (u32, &Value)| {
                        let packed = field.pack(b, x, bits);
                        Some(b.insert_bits(whole, Width::holding(count * bits), index * bits, packed))
                    };
                    (0..).zip(&given).fold(None, join).into_iter().collect()
                }
                [whole] if !packs => {
                    let component = |index| {
                        let packed = b.extract_bits(whole, index * bits, bits);
                        field.unpack(b, packed, bits)
                    };
                    (0..count).map(component).collect()
                }
                _ => return Err(inst.invalid("has an operand of the wrong type")),
            };
            self.define(inst, &parts)
        }))
    }
}
