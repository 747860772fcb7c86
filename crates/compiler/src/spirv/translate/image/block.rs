//! Intel's block accesses to 2D images. A sub-group's lanes take consecutive numbers from a row's bytes, whatever the
//! format, and each component of a vector is in the next row.

use alloc::{vec, vec::Vec};

use engine::interface::{Access, Descriptor, ImageType};
use engine::ops::{Op, Width};

use super::{Image, Pointer, Translator, WRITE_ROOM};
use crate::ir::{self, Value};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// One lane's share of a block. All but `y` count bytes.
struct Share {
    image: Image,
    x: Value,
    y: Value,
    size: u8,
    pixel_size: Value,
    row_size: Value,
    /// Whether the share lies wholly within the image's width.
    fits: Value,
}

impl Translator<'_> {
    fn share(&mut self, inst: &Inst, [image, at]: [Id; 2], ty: Id, forbidden: Access) -> Result<Share> {
        let ((image, access, _), (number, count)) = (self.image(image)?, self.module.numbers(ty)?);
        self.check_size(count * WRITE_ROOM)?;
        let (at, is_float) = self.coordinates(inst, &image, at)?;
        if image.kind != ImageType::Image2d || access == forbidden || is_float {
            return Err(inst.invalid("needs a 2D image that allows the access, and integer coordinates"));
        }
        let Number::Int(8 | 16 | 32) = number else {
            return Err(inst.invalid("needs integers of 8, 16 or 32 bits"));
        };
        let (size, lane) = (number.bytes() as u8, self.lane());
        let along = self.b.immediate(Op::Mul, lane, size.into());
        let x = self.b.binary(Op::Add, at[0], along);
        let pixel_size = self.b.extract_bits(image.descriptor.format, Descriptor::PIXEL_SIZE, 8);
        let row_size = self.b.binary(Op::Mul, image.descriptor.size[0], pixel_size);
        let last = self.b.immediate(Op::Add, x, u64::from(size) - 1);
        let farthest = self.b.binary(Op::MaxU, x, last);
        Ok(Share { image, x, y: at[1], size, pixel_size, row_size, fits: self.b.binary(Op::LtU, farthest, row_size) })
    }

    fn byte_at(&mut self, share: &Share, x: Value, y: Value) -> Pointer {
        let pixels = self.b.binary(Op::Mul, y, share.image.descriptor.strides[0]);
        let [pixels, size, x] = [pixels, share.pixel_size, x].map(|n| self.b.resize(n, self.module.address_width));
        let ([region, start], row) = (share.image.start, self.b.binary(Op::Mul, pixels, size));
        let offset = self.b.binary(Op::Add, row, x);
        [region, self.b.binary(Op::Add, start, offset)]
    }

    /// `index`, brought within `0..=end - step`.
    fn clamped(&mut self, index: Value, end: Value, step: Value) -> Value {
        let (raised, last) = (self.b.immediate(Op::MaxS, index, 0), self.b.binary(Op::Sub, end, step));
        self.b.binary(Op::MinS, raised, last)
    }

    /// A byte outside the image comes from the nearest pixel.
    pub(super) fn read_image_block(&mut self, inst: &Inst) -> Result<()> {
        let ty = inst.word(0)?;
        let share = self.share(inst, [inst.word(2)?, inst.word(3)?], ty, Access::WriteOnly)?;
        let (one, mut parts) = (self.b.constant(Width::W32, 1), Vec::new());
        for row in 0..self.module.numbers(ty)?.1 as u64 {
            let y = self.b.immediate(Op::Add, share.y, row);
            let y = self.clamped(y, share.image.descriptor.size[1], one);
            let whole = |this: &mut Self| {
                let place = this.byte_at(&share, share.x, y);
                vec![this.b.load(ir::Transfer::of(share.size), place)]
            };
            let bytewise = |this: &mut Self| {
                let add_byte = |number, index: u8| {
                    let x = this.b.immediate(Op::Add, share.x, index.into());
                    let low_bits = this.b.binary(Op::Sub, share.pixel_size, one);
                    let within = this.b.binary(Op::And, x, low_bits);
                    let pixel = this.b.binary(Op::Sub, x, within);
                    let pixel = this.clamped(pixel, share.row_size, share.pixel_size);
                    let x = this.b.binary(Op::Add, pixel, within);
                    let place = this.byte_at(&share, x, y);
                    let byte = this.b.load(ir::Transfer::of(1), place);
                    Some(this.b.insert_bits(number, Width::W32, 8 * u32::from(index), byte))
                };
                (0..share.size).fold(None, add_byte).into_iter().collect()
            };
            let stored = self.choose(share.fits, &whole, &bytewise);
            parts.extend(stored.into_iter().map(|stored| self.in_device_order(stored, share.size.into())));
        }
        self.define(inst, &parts)
    }

    /// A byte outside the image is not written.
    pub(super) fn write_image_block(&mut self, inst: &Inst) -> Result<()> {
        let data = self.operand(inst.word(2)?)?;
        let share = self.share(inst, [inst.word(0)?, inst.word(1)?], data.ty, Access::ReadOnly)?;
        for (part, row) in self.parts(data).to_vec().into_iter().zip(0..) {
            let (y, part) = (self.b.immediate(Op::Add, share.y, row), self.in_device_order(part, share.size.into()));
            let store = |this: &mut Self, x: Value, size: u8, value: Value| {
                let place = this.byte_at(&share, x, y);
                this.b.store(ir::Transfer::of(size), place, value);
                vec![]
            };
            let bytewise = |this: &mut Self| {
                for index in 0..u32::from(share.size) {
                    let x = this.b.immediate(Op::Add, share.x, index.into());
                    let (is_inside, byte) =
                        (this.b.binary(Op::LtU, x, share.row_size), this.b.extract_bits(part, 8 * index, 8));
                    this.choose(is_inside, &|this| store(this, x, 1, byte), &|_| vec![]);
                }
                vec![]
            };
            let whole = |this: &mut Self| store(this, share.x, share.size, part);
            let has_row = self.b.binary(Op::LtU, y, share.image.descriptor.size[1]);
            self.choose(has_row, &|this| this.choose(share.fits, &whole, &bytewise), &|_| vec![]);
        }
        Ok(())
    }
}
