//! A shader's image instructions. An image has one level, so any level of detail leads to that. A texel outside the image
//! reads as zeros, as Vulkan's robust image access has it.

use alloc::{vec, vec::Vec};

use engine::interface::{Addressing, Comparison, Sampler};
use engine::ops::{Op, Width};
use spirv::{ImageOperands, Op as Spv};

use super::sample::Read;
use super::{Image, READ_ROOM, Translator, WRITE_ROOM};
use crate::ir::{Kind, Value};
use crate::spirv::log::{Problem, Result};
use crate::spirv::shader::is_cube;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// The image operands that change no address in an image of one level and one sample.
const IDLE: ImageOperands = super::IDLE_OPERANDS
    .union(ImageOperands::GRAD)
    .union(ImageOperands::MIN_LOD)
    .union(ImageOperands::MAKE_TEXEL_AVAILABLE)
    .union(ImageOperands::MAKE_TEXEL_VISIBLE)
    .union(ImageOperands::NON_PRIVATE_TEXEL)
    .union(ImageOperands::VOLATILE_TEXEL);
const OFFSETS: ImageOperands =
    ImageOperands::CONST_OFFSET.union(ImageOperands::OFFSET).union(ImageOperands::CONST_OFFSETS);

/// What an instruction's image operands say.
struct Operands {
    level: Option<Id>,
    /// One for each axis, or for a gather perhaps four such sets.
    offsets: Vec<Value>,
    is_coherent: bool,
}

/// A read through a sampler, with its coordinates in texels.
struct Lookup<'a> {
    read: Read<'a>,
    sampler: Value,
    at: Vec<Value>,
    /// The face, if the image is a cube. The layer is then that of the cube's first face.
    face: Option<Value>,
    /// What depths are compared with.
    reference: Option<Value>,
}

impl Translator<'_> {
    pub(in crate::spirv::translate) fn texture_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let translate: fn(&mut Self, Spv, &Inst) -> Result<()> = match op {
            Spv::ImageRead | Spv::ImageFetch => Self::read_texel,
            Spv::ImageWrite => Self::write_texel,
            Spv::ImageSampleExplicitLod | Spv::ImageSampleProjExplicitLod => Self::sample_texture,
            Spv::ImageSampleDrefExplicitLod | Spv::ImageSampleProjDrefExplicitLod => Self::sample_texture,
            Spv::ImageGather | Spv::ImageDrefGather => Self::gather,
            Spv::ImageTexelPointer => Self::texel_pointer,
            Spv::ImageQuerySize | Spv::ImageQuerySizeLod => Self::texture_size,
            // A texel buffer is held without a sampler.
            Spv::Image | Spv::SampledImage
                if self
                    .image(inst.word(2).ok()?)
                    .is_ok_and(|it| it.0.kind == engine::interface::ImageType::Image1dBuffer) =>
            {
                |this, _, inst| this.parts_of(inst.word(2)?).and_then(|parts| this.define(inst, &parts))
            }
            _ => return None,
        };
        Some(if self.constant_depth == 0 { translate(self, op, inst) } else { Err(inst.invalid("is not constant")) })
    }

    fn image_operands(&mut self, inst: &Inst, position: usize) -> Result<Operands> {
        let mask = ImageOperands::from_bits_retain(inst.word(position).unwrap_or(0));
        let others = mask.difference(IDLE.union(OFFSETS)).bits();
        if others != 0 {
            return Err(Problem::unsupported(format_args!("an image access with the image operands {others:#x}")));
        }
        let level = mask.contains(ImageOperands::LOD).then(|| inst.word(position + 1)).transpose()?;
        let before = usize::from(level.is_some()) + 2 * usize::from(mask.contains(ImageOperands::GRAD));
        let offsets =
            if mask.intersects(OFFSETS) { self.parts_of(inst.word(position + 1 + before)?)? } else { Vec::new() };
        Ok(Operands {
            level,
            offsets,
            is_coherent: mask.intersects(ImageOperands::VOLATILE_TEXEL | ImageOperands::MAKE_TEXEL_VISIBLE),
        })
    }

    fn shift(&mut self, indices: &mut [Value], offsets: &[Value]) {
        indices.iter_mut().zip(offsets).for_each(|(index, &offset)| *index = self.b.binary(Op::Add, *index, offset));
    }

    fn texel_indices(&mut self, inst: &Inst, image: &Image, id: Id) -> Result<Vec<Value>> {
        let (Number::Int(bits), mut indices) = self.components(id)? else {
            return Err(inst.invalid("has a coordinate that is not an integer"));
        };
        if indices.len() < image.axes() || bits > 32 {
            return Err(inst.invalid("has a coordinate of the wrong type for its image"));
        }
        indices.truncate(image.axes());
        Ok(indices.into_iter().map(|index| self.b.extend_sign(index, bits)).collect())
    }

    /// The type of a result's channels, whether they are floats, and how many it has.
    fn channels(&self, ty: Id) -> Result<(Number, bool, usize)> {
        match self.module.numbers(ty)? {
            (number @ (Number::Float(16 | 32) | Number::Int(16 | 32)), count @ ..=4) => {
                Ok((number, matches!(number, Number::Float(_)), count))
            }
            _ => Err(Problem::unsupported("a texel that is not up to four numbers of 16 or 32 bits")),
        }
    }

    fn define_colour(&mut self, inst: &Inst, mut colour: Vec<Value>) -> Result<()> {
        let (number, _, count) = self.channels(inst.word(0)?)?;
        colour.truncate(count);
        for channel in &mut colour {
            let stored = self.b.storable(number, *channel);
            *channel = self.b.truncate(stored, number.bits());
        }
        self.define(inst, &colour)
    }

    fn read_texel(&mut self, _: Spv, inst: &Inst) -> Result<()> {
        self.check_size(READ_ROOM)?;
        let ((image, ..), (_, is_float, _)) = (self.image(inst.word(2)?)?, self.channels(inst.word(0)?)?);
        let (mut indices, operands) = (self.texel_indices(inst, &image, inst.word(3)?)?, self.image_operands(inst, 4)?);
        self.shift(&mut indices, &operands.offsets);
        if operands.is_coherent {
            self.make_volatile(image.start[0]);
        }
        #[cfg(feature = "check")]
        self.probe_pixel(&image, crate::probes::Touch::Read, None, &indices, false);
        let mut is_inside = self.is_inside(&image, &indices);
        if let Some(level) = operands.level {
            let (_, level) = self.scalar(level)?;
            let is_first = self.b.immediate(Op::Eq, level, 0);
            is_inside = self.b.binary(Op::And, is_inside, is_first);
        }
        // A branch, so that a read outside the image touches no texel that another invocation may be writing.
        let load = |this: &mut Self| {
            let pixel = this.pixel_at(&image, &indices);
            this.load_pixel(&image, pixel, is_float)
        };
        let colour = self.choose(is_inside, &load, &|this| vec![this.b.constant(Width::W32, 0); 4]);
        let colour = self.with_alpha(&image, colour, is_float);
        self.define_colour(inst, colour)
    }

    fn write_texel(&mut self, _: Spv, inst: &Inst) -> Result<()> {
        self.check_size(WRITE_ROOM)?;
        let ((image, ..), texel) = (self.image(inst.word(0)?)?, self.operand(inst.word(2)?)?);
        let (indices, _) = (self.texel_indices(inst, &image, inst.word(1)?)?, self.image_operands(inst, 3)?);
        let ((number, is_float, _), mut colour) = (self.channels(texel.ty)?, self.parts(texel).to_vec());
        let sampled_type = self.module.image_declaration(self.operand(inst.word(0)?)?.ty)?.word(1)?;
        for channel in &mut colour {
            let is_signed = !is_float && self.module.is_signed(sampled_type);
            *channel = if is_signed {
                self.b.extend_sign(*channel, number.bits())
            } else {
                self.b.computable(number, *channel)
            };
        }
        colour.resize(4, self.b.constant(Width::W32, 0));
        self.write_pixel(&image, &indices, &colour, is_float);
        Ok(())
    }

    /// For an atomic operation. Outside the image, it points outside its memory.
    fn texel_pointer(&mut self, _: Spv, inst: &Inst) -> Result<()> {
        let (image, ..) = self.image(inst.word(2)?)?;
        let indices = self.texel_indices(inst, &image, inst.word(3)?)?;
        let (is_inside, pixel) = (self.is_inside(&image, &indices), self.pixel_at(&image, &indices));
        let size = self.b.extract_bits(image.descriptor.format, engine::interface::Descriptor::PIXEL_SIZE, 8);
        let [pixel, size] = [pixel, size].map(|value| self.b.resize(value, Width::W64));
        let (bytes, before) = (self.b.binary(Op::Mul, pixel, size), self.b.constant(Width::W64, -8i64 as u64));
        let offset = self.b.select(is_inside, bytes, before);
        self.define(inst, &[image.start[0], offset])
    }

    fn is_cube(&mut self, image: Id) -> Result<Option<bool>> {
        let declaration = self.module.image_declaration(self.operand(image)?.ty)?;
        Ok(is_cube(&declaration).then_some(declaration.word(4)? != 0))
    }

    fn texture_size(&mut self, _: Spv, inst: &Inst) -> Result<()> {
        let (image, ..) = self.image(inst.word(2)?)?;
        let mut sizes = image.descriptor.size[..image.axes()].to_vec();
        if let (Some(is_array), Some(layers)) = (self.is_cube(inst.word(2)?)?, sizes.get_mut(2)) {
            *layers = self.b.immediate(Op::DivU, *layers, 6);
            sizes.truncate(2 + usize::from(is_array));
        }
        self.define_counts(inst, &sizes)
    }

    fn lookup<'a>(&mut self, op: Spv, inst: &Inst, image: &'a Image, sampler: Option<Value>) -> Result<Lookup<'a>> {
        self.check_size(2 * READ_ROOM)?;
        let sampler = sampler.ok_or_else(|| inst.invalid("samples an image that has no sampler"))?;
        let (cube, dimensions) = (self.is_cube(inst.word(2)?)?, image.kind.dimensions());
        let is_projected = matches!(op, Spv::ImageSampleProjExplicitLod | Spv::ImageSampleProjDrefExplicitLod);
        let wanted = cube.map_or(image.axes(), |is_array| 3 + usize::from(is_array)) + usize::from(is_projected);
        let mut at = match self.components(inst.word(3)?)? {
            (number @ Number::Float(16 | 32), at) if at.len() >= wanted => {
                at[..wanted].iter().map(|&s| self.b.computable(number, s)).collect::<Vec<_>>()
            }
            _ => return Err(inst.invalid("has a coordinate of the wrong type for its image")),
        };
        let compares =
            matches!(op, Spv::ImageSampleDrefExplicitLod | Spv::ImageSampleProjDrefExplicitLod | Spv::ImageDrefGather);
        let mut reference = if compares { Some(self.scalar(inst.word(4)?)?.1) } else { None };
        if let Some(divisor) = at.pop_if(|_| is_projected) {
            at.iter_mut().chain(&mut reference).for_each(|s| *s = self.b.binary(Op::FDiv, *s, divisor));
        }
        let mut layer =
            at.get(if cube.is_some() { 3 } else { dimensions }).map(|&at| self.b.unary(Op::NearestLayer, at));
        let (never, mut face) = (self.b.truth(false), None);
        let (mut is_normalized, mut has_border) =
            (self.has_flag(sampler, Sampler::NORMALIZED), self.addresses_by(sampler, Addressing::Clamp));
        if cube.is_some() {
            let (zero, cubes) =
                (self.b.constant(Width::W32, 0), self.b.immediate(Op::DivU, image.descriptor.size[2], 6));
            let index = self.b.op(Op::PixelWithin, Width::W32, &[layer.unwrap_or(zero), cubes, zero]);
            let (found, on_face) = self.cube_face([at[0], at[1], at[2]]);
            (layer, face, at) = (Some(self.b.immediate(Op::Mul, index, 6)), Some(found), on_face.into());
            (is_normalized, has_border) = (self.b.truth(true), never);
        }
        at.truncate(dimensions);
        for (s, size) in at.iter_mut().zip(image.descriptor.size) {
            let size = self.b.unary(Op::FFromS32, size);
            let scaled = self.b.binary(Op::FMul, *s, size);
            *s = self.b.select(is_normalized, scaled, *s);
        }
        let is_float = compares || self.channels(inst.word(0)?)?.1;
        Ok(Lookup { read: Read { image, repeats: never, has_border, layer, is_float }, sampler, at, face, reference })
    }

    fn sample_texture(&mut self, op: Spv, inst: &Inst) -> Result<()> {
        let (image, _, sampler) = self.image(inst.word(2)?)?;
        let lookup = self.lookup(op, inst, &image, sampler)?;
        let Operands { offsets, .. } = self.image_operands(inst, 4 + usize::from(lookup.reference.is_some()))?;
        let texel = |this: &mut Self, indices: &[Value]| this.texel(&lookup, indices.to_vec(), &offsets);
        let colour = self.filtered(lookup.read, lookup.sampler, &lookup.at, &texel);
        let colour =
            if lookup.reference.is_some() { colour } else { self.with_alpha(&image, colour, lookup.read.is_float) };
        self.define_colour(inst, colour)
    }

    /// One channel of each of the four texels that a linear filter would weigh.
    fn gather(&mut self, op: Spv, inst: &Inst) -> Result<()> {
        let (image, _, sampler) = self.image(inst.word(2)?)?;
        let lookup = self.lookup(op, inst, &image, sampler)?;
        let (Operands { offsets, .. }, &[u, v]) = (self.image_operands(inst, 5)?, &lookup.at[..]) else {
            return Err(inst.invalid("gathers from an image that is not 2D"));
        };
        let channel =
            if lookup.reference.is_some() { self.b.constant(Width::W32, 0) } else { self.scalar(inst.word(4)?)?.1 };
        let first = [u, v].map(|at| {
            let shifted = self.b.with_float(Op::FSub, at, 0.5);
            self.b.unary(Op::PixelFloor, shifted)
        });
        // With an offset for each texel, each is the first of its own four.
        let steps = match offsets.len() {
            8 => [0, 1].map(|axis| offsets[axis..].iter().step_by(2).copied().collect::<Vec<_>>()),
            _ => [[0, 1, 1, 0], [1, 1, 0, 0]].map(|steps| steps.map(|step| self.b.constant(Width::W32, step)).to_vec()),
        };
        let results = [(); 4].map(|()| self.b.function.add_variable());
        let bounds = [0, 4, 1].map(|count| self.b.constant(Width::W32, count));
        self.count(bounds, &mut |this, corner| {
            let (mut indices, step) = (first.to_vec(), [0, 1].map(|axis| this.pick(&steps[axis], corner)));
            this.shift(&mut indices, &step);
            let colour = this.texel(&lookup, indices, if offsets.len() == 8 { &[] } else { &offsets });
            let colour = this.with_alpha(&image, colour, lookup.read.is_float);
            let value = this.pick(&colour, channel);
            for (result, index) in results.into_iter().zip(0..) {
                let (is_it, before) =
                    (this.b.immediate(Op::Eq, corner, index), this.b.emit(Kind::Get(result), Width::W32, &[]));
                let after = this.b.select(is_it, value, before);
                this.b.emit(Kind::Set(result), Width::W32, &[after]);
            }
        });
        let colour = results.map(|result| self.b.emit(Kind::Get(result), Width::W32, &[]));
        self.define_colour(inst, colour.into())
    }

    /// The texel that the sampler gives for `indices`, which may be anywhere; or the outcome of comparing it.
    fn texel(&mut self, lookup: &Lookup, mut indices: Vec<Value>, offsets: &[Value]) -> Vec<Value> {
        let mut read = lookup.read;
        self.shift(&mut indices, offsets);
        if let (Some(face), Some(first)) = (lookup.face, read.layer) {
            let [face, x, y] = self.across_edge(face, [indices[0], indices[1]], read.image.descriptor.size[0]);
            (read.layer, indices) = (Some(self.b.binary(Op::Add, first, face)), vec![x, y]);
        } else {
            indices = self.wrapped(lookup, &indices);
        }
        let mut colour = self.fetch(read, &indices);
        if let Some(reference) = lookup.reference {
            let bits = self.b.extract_bits(lookup.sampler, Sampler::COMPARISON, 3);
            let passing = self.b.immediate(Op::Xor, bits, Comparison::LessOrEqual as u64);
            let tests =
                [(Op::FLt, reference, colour[0]), (Op::FEq, reference, colour[0]), (Op::FLt, colour[0], reference)];
            let outcome = tests.into_iter().zip(0..).fold(None, |all, ((test, a, b), bit)| {
                let holds = self.b.binary(test, a, b);
                let holds = self.b.truncate(holds, 1);
                Some(self.b.insert_bits(all, Width::W32, bit, holds))
            });
            let passed = self.b.binary(Op::And, outcome.unwrap_or(passing), passing);
            let passes = self.b.immediate(Op::Ne, passed, 0);
            colour[0] = self.b.immediate(Op::And, passes, 1f32.to_bits().into());
        }
        colour
    }

    /// Brings indices into an image that repeats. Vulkan does that after it has added offsets, and so in integers.
    fn wrapped(&mut self, lookup: &Lookup, indices: &[Value]) -> Vec<Value> {
        let [repeats, mirrors] =
            [Addressing::Repeat, Addressing::MirroredRepeat].map(|mode| self.addresses_by(lookup.sampler, mode));
        let wraps = self.b.binary(Op::Or, repeats, mirrors);
        let wrap = |this: &mut Self, (&index, size): (&Value, Value)| {
            let more = this.b.binary(Op::And, size, mirrors);
            let period = this.b.binary(Op::Add, size, more);
            let rest = this.b.binary(Op::RemS, index, period);
            let within = this.b.op(Op::PixelWithin, Width::W32, &[rest, period, period]);
            let complement = this.b.not(within);
            let back = this.b.binary(Op::Add, period, complement);
            let is_forward = this.b.binary(Op::LtS, within, size);
            this.b.select(is_forward, within, back)
        };
        let axes = || indices.iter().zip(lookup.read.image.descriptor.size);
        self.choose(wraps, &|this| axes().map(|axis| wrap(this, axis)).collect(), &|_| indices.to_vec())
    }
}
