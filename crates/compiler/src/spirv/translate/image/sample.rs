//! Addressing and filtering, by the formulas of the OpenCL specification and in their order of operations.

use alloc::{vec, vec::Vec};

use engine::interface::{Addressing, Sampler};
use engine::ops::{Op, Width};

use super::{Image, Translator};
use crate::ir::{Kind, Value};

/// A read through a sampler. The fields that are values are truths.
#[derive(Clone, Copy)]
pub(super) struct Read<'a> {
    pub image: &'a Image,
    pub repeats: Value,
    pub has_border: Value,
    /// The index into an array.
    pub layer: Option<Value>,
    pub is_float: bool,
}

/// Gives the colour for indices, which may be anywhere.
type Fetch<'a, 'm> = &'a dyn Fn(&mut Translator<'m>, &[Value]) -> Vec<Value>;

impl<'m> Translator<'m> {
    /// The four channels at `at`, as floats or as integers.
    pub(super) fn sample(
        &mut self,
        image: &Image,
        sampler: Value,
        at: &[Value],
        at_is_float: bool,
        is_float: bool,
    ) -> Vec<Value> {
        let (at, layer) = at.split_at(image.kind.dimensions());
        let layer = layer.first().map(|&at| if at_is_float { self.b.unary(Op::NearestLayer, at) } else { at });
        let has_border = self.addresses_by(sampler, Addressing::Clamp);
        let read = Read { image, repeats: self.b.truth(false), has_border, layer, is_float };
        let colour = if at_is_float { self.filter(read, sampler, at) } else { self.fetch(read, at) };
        self.with_alpha(image, colour, is_float)
    }

    /// Until here, a channel that the format lacks is zero.
    pub(super) fn with_alpha(&mut self, image: &Image, mut colour: Vec<Value>, is_float: bool) -> Vec<Value> {
        let has_alpha = self.has_channel(image, 3);
        let lacks_alpha = self.b.immediate(Op::Eq, has_alpha, 0);
        let one = self.b.immediate(Op::And, lacks_alpha, if is_float { 1f32.to_bits().into() } else { 1 });
        colour[3] = self.b.binary(Op::Or, colour[3], one);
        colour
    }

    pub(super) fn addresses_by(&mut self, sampler: Value, mode: Addressing) -> Value {
        let bits = self.b.immediate(Op::And, sampler, Sampler::ADDRESSING.into());
        self.b.immediate(Op::Eq, bits, (Sampler::encode(false, mode as u32, 0) & Sampler::ADDRESSING).into())
    }

    pub(super) fn has_flag(&mut self, sampler: Value, flag: u32) -> Value {
        let bit = self.b.immediate(Op::And, sampler, flag.into());
        self.b.immediate(Op::Ne, bit, 0)
    }

    fn with_float(&mut self, op: Op, a: Value, b: f32) -> Value {
        self.b.immediate(op, a, b.to_bits().into())
    }

    fn filter(&mut self, read: Read, sampler: Value, at: &[Value]) -> Vec<Value> {
        let is_normalized = self.has_flag(sampler, Sampler::NORMALIZED);
        let at = self.choose(is_normalized, &|this| this.unnormalize(read.image, sampler, at), &|_| at.to_vec());
        let repeats = self.addresses_by(sampler, Addressing::Repeat);
        let read = Read { repeats: self.b.binary(Op::And, repeats, is_normalized), ..read };
        self.filtered(read, sampler, &at, &|this, indices| this.fetch(read, indices))
    }

    /// The colour at coordinates that count pixels.
    pub(super) fn filtered(&mut self, read: Read, sampler: Value, at: &[Value], fetch: Fetch<'_, 'm>) -> Vec<Value> {
        let is_linear = if read.is_float { self.has_flag(sampler, Sampler::LINEAR) } else { self.b.truth(false) };
        self.choose(is_linear, &|this| this.interpolate(at, fetch), &|this| {
            let indices: Vec<Value> = at.iter().map(|&u| this.b.unary(Op::PixelFloor, u)).collect();
            fetch(this, &indices)
        })
    }

    /// Folds normalised coordinates into the first copy of an image that repeats, and scales them to pixels.
    fn unnormalize(&mut self, image: &Image, sampler: Value, at: &[Value]) -> Vec<Value> {
        let repeat = |this: &mut Self, s: Value| {
            let whole = this.b.unary(Op::Floor, s);
            this.b.binary(Op::FSub, s, whole)
        };
        let mirror = |this: &mut Self, s: Value| {
            let half = this.with_float(Op::FMul, s, 0.5);
            let pairs = this.b.unary(Op::Rint, half);
            let seam = this.with_float(Op::FMul, pairs, 2.0);
            let distance = this.b.binary(Op::FSub, s, seam);
            this.b.truncate(distance, 31)
        };
        let [repeats, mirrors] =
            [Addressing::Repeat, Addressing::MirroredRepeat].map(|mode| self.addresses_by(sampler, mode));
        let folded = self.choose(repeats, &|this| at.iter().map(|&s| repeat(this, s)).collect(), &|this| {
            this.choose(mirrors, &|this| at.iter().map(|&s| mirror(this, s)).collect(), &|_| at.to_vec())
        });
        let scale = |(s, size)| {
            let size = self.b.unary(Op::FFromS32, size);
            self.b.binary(Op::FMul, s, size)
        };
        folded.into_iter().zip(image.descriptor.size).map(scale).collect()
    }

    /// The weighted sum of the pixels around `at`. It is a loop over them, so that there is code to fetch only one.
    fn interpolate(&mut self, at: &[Value], fetch: Fetch<'_, 'm>) -> Vec<Value> {
        let mut axes = Vec::new();
        for &u in at {
            let shifted = self.with_float(Op::FSub, u, 0.5);
            let (first, share) = (self.b.unary(Op::PixelFloor, shifted), self.b.unary(Op::PixelFraction, shifted));
            let one = self.b.constant(Width::W32, 1f32.to_bits().into());
            axes.push((first, self.b.binary(Op::FSub, one, share), share));
        }
        let sums = [(); 4].map(|()| self.b.function.add_variable());
        // Only a negative zero leaves whatever is added to it as it was.
        let nothing = self.b.constant(Width::W32, (-0f32).to_bits().into());
        for sum in sums {
            self.b.emit(Kind::Set(sum), Width::W32, &[nothing]);
        }
        let corners = [0, 1 << at.len(), 1].map(|count| self.b.constant(Width::W32, count));
        self.count(corners, &mut |this, corner| {
            let (mut indices, mut weights) = (Vec::new(), Vec::new());
            for (&(first, first_share, second_share), axis) in axes.iter().zip(0..) {
                let step = this.b.extract_bits(corner, axis, 1);
                let is_second = this.b.immediate(Op::Ne, step, 0);
                indices.push(this.b.binary(Op::Add, first, step));
                weights.push(this.b.select(is_second, second_share, first_share));
            }
            let colour = fetch(this, &indices);
            let weight = weights[1..].iter().fold(weights[0], |all, &weight| this.b.binary(Op::FMul, all, weight));
            for (sum, channel) in sums.into_iter().zip(colour) {
                let before = this.b.emit(Kind::Get(sum), Width::W32, &[]);
                let term = this.b.binary(Op::FMul, weight, channel);
                let after = this.b.binary(Op::FAdd, before, term);
                this.b.emit(Kind::Set(sum), Width::W32, &[after]);
            }
        });
        sums.map(|sum| self.b.emit(Kind::Get(sum), Width::W32, &[])).to_vec()
    }

    /// The pixel that the addressing mode gives for `indices`, which may be anywhere.
    pub(super) fn fetch(&mut self, read: Read, indices: &[Value]) -> Vec<Value> {
        let never = self.b.truth(false);
        let axes = indices.iter().map(|&index| (index, read.repeats)).chain(read.layer.map(|layer| (layer, never)));
        let mut within = vec![];
        for ((index, repeats), size) in axes.zip(read.image.descriptor.size) {
            let period = self.b.binary(Op::And, size, repeats);
            within.push(self.b.op(Op::PixelWithin, Width::W32, &[index, size, period]));
        }
        let pixel = self.pixel_at(read.image, &within);
        let colour = self.load_pixel(read.image, pixel, read.is_float);
        let with_border = |this: &mut Self| {
            let is_inside = this.is_inside(read.image, indices);
            colour.iter().map(|&channel| this.b.binary(Op::And, channel, is_inside)).collect()
        };
        self.choose(read.has_border, &with_border, &|_| colour.clone())
    }

    pub(super) fn is_inside(&mut self, image: &Image, indices: &[Value]) -> Value {
        let all = self.b.truth(true);
        indices.iter().zip(image.descriptor.size).fold(all, |all, (&index, size)| {
            let is_inside = self.b.binary(Op::LtU, index, size);
            self.b.binary(Op::And, all, is_inside)
        })
    }

    /// How many pixels come before the one at `indices`.
    pub(super) fn pixel_at(&mut self, image: &Image, indices: &[Value]) -> Value {
        indices[1..].iter().zip(image.descriptor.strides).fold(indices[0], |pixel, (&index, stride)| {
            let skipped = self.b.binary(Op::Mul, index, stride);
            self.b.binary(Op::Add, pixel, skipped)
        })
    }
}
