//! Conversions between numbers, with their rounding modes and saturation, and bit casts.

use alloc::vec::Vec;

use engine::ops::{Op, Width};
use spirv::{Decoration, FPRoundingMode, Op as Spv};

use super::float::HALF;
use super::{Component, Translator};
use crate::ir::{Builder, Value};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// What the types of a conversion's operand and result do not say.
#[derive(Clone, Copy)]
pub(super) struct Conversion {
    pub from_signed: bool,
    pub to_signed: bool,
    pub saturate: bool,
    pub mode: Option<FPRoundingMode>,
}

/// An integer type, which unlike SPIR-V's has a sign or not.
#[derive(Clone, Copy)]
struct Integer {
    bits: u32,
    signed: bool,
}

impl Integer {
    fn max(self) -> u64 {
        u64::MAX >> (64 - self.bits) >> u32::from(self.signed)
    }
}

fn convert_integer(b: &mut Builder, mut x: Value, from: Integer, to: Integer, saturate: bool) -> Value {
    if from.signed {
        x = b.extend_sign(x, from.bits);
    }
    if saturate && from.signed && (!to.signed || to.bits < from.bits) {
        x = b.immediate(Op::MaxS, x, if to.signed { !to.max() } else { 0 });
    }
    if saturate && to.max() < from.max() {
        x = b.immediate(if from.signed { Op::MinS } else { Op::MinU }, x, to.max());
    }
    let width = Width::holding(to.bits);
    let resized = if from.signed { b.resize_signed(x, width) } else { b.resize(x, width) };
    b.truncate(resized, to.bits)
}

/// It always saturates, which is the documented result for a value that is out of range.
fn float_to_integer(b: &mut Builder, x: Value, to: Integer, mode: Option<FPRoundingMode>) -> Value {
    let rounded = match mode {
        Some(FPRoundingMode::RTE) => b.unary(Op::Rint, x),
        Some(FPRoundingMode::RTP) => b.unary(Op::Ceil, x),
        Some(FPRoundingMode::RTN) => b.unary(Op::Floor, x),
        Some(FPRoundingMode::RTZ) | None => x,
    };
    let width = Width::holding(to.bits);
    let (op, signed) = match (width, to.signed) {
        (Width::W32, false) if to.bits == 32 => (Op::FToU32, false),
        (Width::W32, _) => (Op::FToS32, true),
        (Width::W64, false) => (Op::FToU64, false),
        (Width::W64, true) => (Op::FToS64, true),
    };
    let whole = b.unary(op, rounded);
    convert_integer(b, whole, Integer { bits: width.bits(), signed }, to, true)
}

/// Any integer that a `float` has to round is beyond the halves, so going through one rounds only once.
fn integer_to_float(b: &mut Builder, x: Value, from: Integer, to: Number, mode: FPRoundingMode) -> Value {
    let width = to.width();
    let x = if from.signed { b.extend_sign(x, from.bits) } else { x };
    let is_exact = from.bits <= 24 || from.bits <= 32 && width == Width::W64;
    let float = if is_exact || from.bits <= 32 && mode == FPRoundingMode::RTE {
        b.op(if from.signed || b.function.is_positive(x) { Op::FFromS32 } else { Op::FFromU32 }, width, &[x])
    } else {
        let wide = if from.signed { b.resize_signed(x, Width::W64) } else { b.resize(x, Width::W64) };
        let mode = b.constant(Width::W32, mode as u64);
        b.op(if from.signed { Op::FFromS64 } else { Op::FFromU64 }, width, &[wide, mode])
    };
    if to == HALF { convert_float(b, float, Number::Float(32), to, mode) } else { float }
}

pub(super) fn convert_float(b: &mut Builder, x: Value, from: Number, to: Number, mode: FPRoundingMode) -> Value {
    if from == to {
        return x;
    }
    let x = b.computable(from, x);
    let (width, rounding) = (b.width(x), b.constant(Width::W32, mode as u64));
    match (width, to.bits(), mode) {
        (Width::W32, 16, FPRoundingMode::RTE) => b.storable(to, x),
        (_, 16, _) => b.op(Op::ToHalfRounded, width, &[x, rounding]),
        (Width::W32, ..) => b.op(Op::FWiden, to.width(), &[x]),
        (Width::W64, _, FPRoundingMode::RTE) => b.unary(Op::FNarrow, x),
        (Width::W64, ..) => b.op(Op::FNarrowRounded, width, &[x, rounding]),
    }
}

impl Translator<'_> {
    pub(super) fn conversion(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let (from_signed, to_signed) = match op {
            Spv::Bitcast => return Some(self.bitcast(inst)),
            Spv::SConvert | Spv::ConvertFToS | Spv::ConvertSToF | Spv::FConvert => (true, true),
            Spv::UConvert | Spv::ConvertFToU | Spv::ConvertUToF => (false, false),
            Spv::SatConvertSToU => (true, false),
            Spv::SatConvertUToS => (false, true),
            _ => return None,
        };
        let decoration = |decoration| self.module.decoration(inst.word(1).ok()?, decoration);
        let saturate = from_signed != to_signed || decoration(Decoration::SaturatedConversion).is_some();
        let mode = decoration(Decoration::FPRoundingMode).and_then(|mode| FPRoundingMode::from_u32(*mode.first()?));
        Some(self.convert(inst, inst.rest(2), Conversion { from_signed, to_signed, saturate, mode }))
    }

    pub(super) fn convert(&mut self, inst: &Inst, ids: &[Id], conversion: Conversion) -> Result<()> {
        let Conversion { from_signed, to_signed, saturate, mode } = conversion;
        let float_mode = mode.unwrap_or(FPRoundingMode::RTE);
        self.map(inst, ids, 1, &|b, Component { values: [x, ..], types: [source, ..], result }| {
            let from = Integer { bits: source.bits(), signed: from_signed };
            let to = Integer { bits: result.bits(), signed: to_signed };
            match (source, result) {
                (Number::Float(_), Number::Float(_)) => convert_float(b, x, source, result, float_mode),
                (Number::Float(_), _) => {
                    let x = b.computable(source, x);
                    float_to_integer(b, x, to, mode)
                }
                (_, Number::Float(_)) => integer_to_float(b, x, from, result, float_mode),
                _ => convert_integer(b, x, from, to, saturate),
            }
        })
    }

    /// A type's scalar bits and count, with a pointer as one integer.
    fn bit_layout(&self, ty: Id) -> Result<(u32, usize)> {
        let leaves = self.module.leaves(ty)?;
        if self.module.pointer(ty).is_err() && leaves.iter().any(|(leaf, _)| *leaf != leaves[0].0) || leaves.is_empty()
        {
            return Err(self.module.is_not(ty, "the type of a bit cast"));
        }
        Ok((self.module.leaf_number(leaves[0].0).bits(), leaves.len()))
    }

    /// Components are cut and joined as they would be in the device's memory.
    fn bitcast(&mut self, inst: &Inst) -> Result<()> {
        let (ty, source) = (inst.word(0)?, self.operand(inst.word(2)?)?);
        let (pointer, to_pointer) = (self.pointer_in(source).ok(), self.module.pointer(ty).is_ok());
        let ((from_bits, from_count), (to_bits, to_count)) = (self.bit_layout(source.ty)?, self.bit_layout(ty)?);
        if from_bits as usize * from_count != to_bits as usize * to_count {
            return Err(inst.invalid("changes the number of bits"));
        }
        let mut parts: Vec<Value> = match pointer {
            Some((pointer, _)) if to_pointer => return self.define(inst, &pointer),
            Some((pointer, _)) => [self.flatten(pointer)].into(),
            None => self.parts(source).to_vec(),
        };
        if self.module.is_big_endian() {
            parts.reverse();
        }
        let mut cast = Vec::new();
        for start in (0..to_count as u32).map(|index| index * to_bits) {
            let (mut whole, mut at) = (None, start);
            while at < start + to_bits {
                let (part, within) = (parts[(at / from_bits) as usize], at % from_bits);
                let bits = (from_bits - within).min(start + to_bits - at);
                let piece = if bits == from_bits { part } else { self.b.extract_bits(part, within, bits) };
                whole = Some(self.b.insert_bits(whole, Width::holding(to_bits), at - start, piece));
                at += bits;
            }
            cast.extend(whole);
        }
        if self.module.is_big_endian() {
            cast.reverse();
        }
        if to_pointer {
            cast = self.unflatten(cast[0]).into();
        }
        self.define(inst, &cast)
    }
}
