//! Image instructions, as ordinary arithmetic, loads and stores.
//!
//! An image's format, and a sampler that is an argument, are not known until the launch. The code for an access
//! branches on them, which costs a chunk a few plain jumps.

#[cfg(feature = "collectives")]
mod block;
#[cfg(feature = "shaders")]
mod cube;
mod pixel;
#[cfg(feature = "check")]
mod probe;
mod sample;
#[cfg(feature = "shaders")]
mod texture;

use alloc::{string::String, vec, vec::Vec};

use engine::bytecode::Input;
use engine::interface::{Access, Descriptor, ImageType, Origin, ParamKind, RegionInfo, Sampler, Space};
use engine::ops::{Op, Width};
use spirv::{ImageOperands, Op as Spv};

use super::pointer::Pointer;
use super::{Operand, Translator};
use crate::ir::{Exit, Kind, Value};
use crate::spirv::image::Opaque;
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// One read or write becomes hundreds of nodes, so a memory limit must have room for it beforehand.
const READ_ROOM: usize = 600;
const WRITE_ROOM: usize = 140;

/// What OpenCL C's numbers for channel orders and types add to SPIR-V's.
const FIRST_ORDER: u64 = 0x10b0;
const FIRST_CHANNEL_TYPE: u64 = 0x10d0;

/// The image operands that change nothing, since an image has one level and its format tells if it is signed.
const IDLE_OPERANDS: ImageOperands = ImageOperands::LOD
    .union(ImageOperands::SIGN_EXTEND)
    .union(ImageOperands::ZERO_EXTEND)
    .union(ImageOperands::NONTEMPORAL);

#[derive(Clone, Copy)]
struct Image {
    kind: ImageType,
    start: Pointer,
    descriptor: Descriptor<Value>,
}

impl Image {
    /// How many coordinates pick a pixel.
    fn axes(&self) -> usize {
        self.kind.dimensions() + usize::from(self.kind.is_array())
    }
}

type Arm<'a, 'm> = &'a dyn Fn(&mut Translator<'m>) -> Vec<Value>;

/// The image functions that a compiler may leave as imports.
#[derive(Clone, Copy)]
pub(super) enum ImageFunction {
    Read,
    Write,
    Order,
    ChannelType,
}

impl ImageFunction {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "read_imagef" | "read_imageh" | "read_imagei" | "read_imageui" => Self::Read,
            "write_imagef" | "write_imageh" | "write_imagei" | "write_imageui" => Self::Write,
            "get_image_channel_order" => Self::Order,
            "get_image_channel_data_type" => Self::ChannelType,
            _ => return None,
        })
    }
}

impl<'m> Translator<'m> {
    /// The kernel's parameter `index`, whose words are among the argument bytes from `end` on. Moves `end` past them.
    pub fn opaque_argument(&mut self, ty: Id, index: u32, name: &str, end: &mut u32) -> Result<(ParamKind, Operand)> {
        let (kind, mut parts, words) = match self.module.opaque(ty)? {
            Opaque::Image(image_type, access) => {
                let (origin, name) = (Origin::Argument(index), String::from(name).into());
                let start = self.add_region(ty, RegionInfo { origin, space: Space::Global, size: 0, element: 1, name });
                (ParamKind::Image(image_type, access), self.parts(start).to_vec(), Descriptor::WORDS)
            }
            Opaque::Sampler => (ParamKind::Sampler, Vec::new(), 1),
            Opaque::SampledImage(_) => return Err(Problem::unsupported("a sampled image as a kernel's parameter")),
        };
        for _ in 0..words {
            parts.push(self.b.emit(Kind::Input(Input::Argument { offset: *end, size: 4 }), Width::W32, &[]));
            *end += 4;
        }
        Ok((kind, self.pooled(ty, &parts)))
    }

    pub(super) fn image_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let translate: fn(&mut Self, &Inst) -> Result<()> = match op {
            Spv::ConstantSampler => return Some(self.constant_sampler(inst)),
            Spv::SampledImage => Self::sampled_image,
            Spv::Image => |this, inst| {
                let parts = this.parts_of(inst.word(2)?)?;
                this.define(inst, parts.split_last().map_or(&[], |(_, image)| image))
            },
            Spv::ImageRead | Spv::ImageSampleExplicitLod => |this, inst| {
                check_operands(inst, 4)?;
                this.read_image(inst, inst.word(2)?, None, inst.word(3)?)
            },
            Spv::ImageWrite => |this, inst| {
                check_operands(inst, 3)?;
                this.write_image(inst, [inst.word(0)?, inst.word(1)?, inst.word(2)?])
            },
            #[cfg(feature = "collectives")]
            Spv::SubgroupImageBlockReadINTEL => Self::read_image_block,
            #[cfg(feature = "collectives")]
            Spv::SubgroupImageBlockWriteINTEL => Self::write_image_block,
            Spv::ImageQuerySize | Spv::ImageQuerySizeLod => Self::image_size,
            Spv::ImageQueryOrder => |this, inst| this.format_query(inst, inst.word(2)?, Descriptor::ORDER, 0),
            Spv::ImageQueryFormat => |this, inst| this.format_query(inst, inst.word(2)?, Descriptor::CHANNEL_TYPE, 0),
            Spv::ImageQueryLevels => |this, inst| {
                let one = this.b.constant(Width::W32, 1);
                this.define_counts(inst, &[one])
            },
            _ => return None,
        };
        // A constant is translated in the entry block, which must not branch.
        Some(if self.constant_depth == 0 { translate(self, inst) } else { Err(inst.invalid("is not constant")) })
    }

    pub(super) fn image_function(&mut self, inst: &Inst, function: ImageFunction) -> Result<()> {
        match (function, inst.rest(3)) {
            (ImageFunction::Read, &[image, at]) => self.read_image(inst, image, None, at),
            (ImageFunction::Read, &[image, sampler, at]) => self.read_image(inst, image, Some(sampler), at),
            (ImageFunction::Write, &[image, at, colour]) => self.write_image(inst, [image, at, colour]),
            (ImageFunction::Order, &[image]) => self.format_query(inst, image, Descriptor::ORDER, FIRST_ORDER),
            (ImageFunction::ChannelType, &[image]) => {
                self.format_query(inst, image, Descriptor::CHANNEL_TYPE, FIRST_CHANNEL_TYPE)
            }
            _ => Err(Problem::unsupported("an image function with these arguments")),
        }
    }

    /// An image or a sampled image, with what the kernel may do to it, and its sampler if it has one.
    fn image(&mut self, id: Id) -> Result<(Image, Access, Option<Value>)> {
        let operand = self.operand(id)?;
        let (kind, access) = match self.module.opaque(operand.ty)? {
            Opaque::Image(kind, access) => (kind, access),
            Opaque::SampledImage(kind) => (kind, Access::ReadOnly),
            Opaque::Sampler => return Err(self.module.is_not(id, "an image")),
        };
        let (start, rest) = self.parts(operand).split_first_chunk().ok_or(Problem::Follows)?;
        let (words, sampler) = rest.split_first_chunk().ok_or(Problem::Follows)?;
        Ok((
            Image { kind, start: *start, descriptor: Descriptor::from_words(*words) },
            access,
            sampler.first().copied(),
        ))
    }

    fn sampler(&mut self, id: Id) -> Result<Value> {
        let operand = self.operand(id)?;
        match self.module.opaque(operand.ty)? {
            Opaque::Sampler => Ok(self.parts(operand)[0]),
            Opaque::Image(..) | Opaque::SampledImage(_) => Err(self.module.is_not(id, "a sampler")),
        }
    }

    fn constant_sampler(&mut self, inst: &Inst) -> Result<()> {
        let &[addressing @ 0..=4, normalized, filter @ 0..=1] = inst.rest(2) else {
            return Err(inst.invalid("has an unknown addressing or filter mode"));
        };
        let sampler = self.b.constant(Width::W32, Sampler::encode(normalized != 0, addressing, filter).into());
        self.define(inst, &[sampler])
    }

    fn sampled_image(&mut self, inst: &Inst) -> Result<()> {
        let mut parts = self.parts_of(inst.word(2)?)?;
        parts.push(self.sampler(inst.word(3)?)?);
        self.define(inst, &parts)
    }

    /// One value for each of an image's axes, and whether they are floats.
    fn coordinates(&mut self, inst: &Inst, image: &Image, id: Id) -> Result<(Vec<Value>, bool)> {
        let (number, mut values) = self.components(id)?;
        if !matches!(number, Number::Int(32) | Number::Float(32)) || values.len() < image.axes() {
            return Err(inst.invalid("has a coordinate of the wrong type for its image"));
        }
        values.truncate(image.axes());
        Ok((values, number == Number::Float(32)))
    }

    fn read_image(&mut self, inst: &Inst, image: Id, sampler: Option<Id>, at: Id) -> Result<()> {
        self.check_size(READ_ROOM)?;
        let (image, access, own_sampler) = self.image(image)?;
        if access == Access::WriteOnly {
            return Err(inst.invalid("reads a write-only image"));
        }
        let sampler = sampler.map(|id| self.sampler(id)).transpose()?.or(own_sampler);
        let sampler = sampler.unwrap_or_else(|| self.b.constant(Width::W32, 0));
        let (at, at_is_float) = self.coordinates(inst, &image, at)?;
        let (number, count) = self.module.numbers(inst.word(0)?)?;
        let is_float = is_float_colour(inst, &image, number, count)?;
        #[cfg(feature = "check")]
        self.probe_pixel(
            &image,
            crate::probes::Touch::Read,
            Some(sampler),
            &at[..image.kind.dimensions()],
            at_is_float,
        );
        let mut colour = self.sample(&image, sampler, &at, at_is_float, is_float);
        colour.truncate(count);
        if number == Number::Float(16) {
            colour.iter_mut().for_each(|channel| *channel = self.b.unary(Op::ToHalf, *channel));
        }
        self.define(inst, &colour)
    }

    fn write_image(&mut self, inst: &Inst, [image, at, colour]: [Id; 3]) -> Result<()> {
        self.check_size(WRITE_ROOM)?;
        let (image, access, _) = self.image(image)?;
        if access == Access::ReadOnly {
            return Err(inst.invalid("writes to a read-only image"));
        }
        let (at, false) = self.coordinates(inst, &image, at)? else {
            return Err(inst.invalid("writes at a coordinate that is not an integer"));
        };
        let (number, mut colour) = self.components(colour)?;
        let is_float = is_float_colour(inst, &image, number, colour.len())?;
        colour.resize(4, colour[0]);
        if number == Number::Float(16) {
            colour.iter_mut().for_each(|channel| *channel = self.b.unary(Op::FromHalf, *channel));
        }
        self.write_pixel(&image, &at, &colour, is_float);
        Ok(())
    }

    /// Outside the image, nothing is written.
    fn write_pixel(&mut self, image: &Image, at: &[Value], colour: &[Value], is_float: bool) {
        #[cfg(feature = "check")]
        self.probe_pixel(image, crate::probes::Touch::Write, None, at, false);
        let is_inside = self.is_inside(image, at);
        let store = |this: &mut Self| {
            let pixel = this.pixel_at(image, at);
            this.store_pixel(image, pixel, colour, is_float)
        };
        self.choose(is_inside, &store, &|_| vec![]);
    }

    fn image_size(&mut self, inst: &Inst) -> Result<()> {
        let (image, ..) = self.image(inst.word(2)?)?;
        self.define_counts(inst, &image.descriptor.size[..image.axes()])
    }

    fn format_query(&mut self, inst: &Inst, image: Id, field: u32, first: u64) -> Result<()> {
        let (image, ..) = self.image(image)?;
        let number = self.b.extract_bits(image.descriptor.format, field, 8);
        let number = self.b.immediate(Op::Add, number, first);
        self.define_counts(inst, &[number])
    }

    /// Gives a query its result, in whichever integer type it asks for.
    fn define_counts(&mut self, inst: &Inst, counts: &[Value]) -> Result<()> {
        let (Number::Int(bits), _) = self.module.numbers(inst.word(0)?)? else {
            return Err(inst.invalid("has a result that is not an integer"));
        };
        let parts: Vec<Value> = counts.iter().map(|&count| self.b.extract_bits(count, 0, bits)).collect();
        self.define(inst, &parts)
    }

    /// Branches on `test`, unless it is a constant. Both arms must give as many 32-bit values.
    fn choose(&mut self, test: Value, if_true: Arm<'_, 'm>, if_false: Arm<'_, 'm>) -> Vec<Value> {
        if let Some(truth) = self.b.function.constant(test) {
            return if truth != 0 { if_true(self) } else { if_false(self) };
        }
        let [first, second, after] = [(); 3].map(|()| self.b.function.add_block());
        self.b.end(Exit::Branch(test), &[first, second]);
        let mut variables = Vec::new();
        for (block, arm) in [(first, if_true), (second, if_false)] {
            self.b.block = block;
            let values = arm(self);
            variables.resize_with(values.len(), || self.b.function.add_variable());
            for (&variable, value) in variables.iter().zip(values) {
                self.b.emit(Kind::Set(variable), Width::W32, &[value]);
            }
            self.b.end(Exit::Jump, &[after]);
        }
        self.b.block = after;
        variables.into_iter().map(|variable| self.b.emit(Kind::Get(variable), Width::W32, &[])).collect()
    }
}

fn check_operands(inst: &Inst, position: usize) -> Result<()> {
    match inst.word(position).map_or(0, |mask| mask & !IDLE_OPERANDS.bits()) {
        0 => Ok(()),
        others => Err(Problem::unsupported(format_args!("an image access with the image operands {others:#x}"))),
    }
}

fn is_float_colour(inst: &Inst, image: &Image, number: Number, count: usize) -> Result<bool> {
    match (number, count) {
        (Number::Float(16 | 32), 4) => Ok(true),
        (Number::Float(32), 1) if image.kind.is_depth() => Ok(true),
        (Number::Int(32), 4) => Ok(false),
        _ => Err(inst.invalid("has a colour that is not four floats, halves or 32-bit integers")),
    }
}
