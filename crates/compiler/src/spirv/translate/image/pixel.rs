//! Loading and storing one pixel of any format.
//!
//! Channels of 32 bits are words as they stand. Narrower ones are packed: the first two in the pixel's first word, and
//! the others in its last. Each size of pixel has accesses of its own, so that its address has a constant scale.

use alloc::{vec, vec::Vec};

use engine::interface::{ChannelOrder, ChannelType, Descriptor};
use engine::ops::image::ABSENT;
use engine::ops::{Op, Width};

use super::{Image, Pointer, Translator};
use crate::ir::{Transfer, Value};

/// What to do with a pixel once its size in bytes is known.
type ForSize<'a, 'm> = &'a dyn Fn(&mut Translator<'m>, u8) -> Vec<Value>;

impl<'m> Translator<'m> {
    /// The four channels of a pixel. Those that it lacks are zero.
    pub(super) fn load_pixel(&mut self, image: &Image, pixel: Value, is_float: bool) -> Vec<Value> {
        let volatile = match self.module.is_shader() {
            #[cfg(feature = "shaders")]
            true => self.is_volatile_region(image.start[0]),
            _ => false,
        };
        let load = |this: &mut Self, size: u8| -> Vec<Value> {
            let places = this.words_of(image, pixel, size);
            let load_word = |place| {
                let stored = this.b.load(Transfer { volatile, ..Transfer::of(size.min(4)) }, place);
                this.channels_in_device_order(image, stored)
            };
            places.into_iter().map(load_word).collect()
        };
        let whole = |this: &mut Self, size: u8| {
            let words = load(this, size);
            if size == 16 {
                return words;
            }
            // With one or two channels, red is the first and any other is the last.
            let kept = |channel: u32| {
                let is_there = this.has_channel(image, channel);
                this.b.binary(Op::And, words[if channel == 0 { 0 } else { words.len() - 1 }], is_there)
            };
            (0..4).map(kept).collect()
        };
        let packed = |this: &mut Self| {
            let words = this.by_size(image, &[4, 1, 2, 8], &|this, size| {
                let words = load(this, size);
                vec![words[0], words[words.len() - 1]]
            });
            let words = [words[0], words[0], words[1], words[1]];
            if !is_float {
                return this.each_channel(image, Op::Unpack, &words);
            }
            let halves = |this: &mut Self| {
                let halves = this.each_channel(image, Op::Unpack, &words);
                halves.into_iter().map(|half| this.b.unary(Op::FromHalf, half)).collect()
            };
            let is_half = this.format_is(image, Descriptor::CHANNEL_TYPE, ChannelType::Half as u8);
            this.choose(is_half, &halves, &|this| {
                this.normalized(image, [Op::UnpackNormalized, Op::UnpackSrgb], &words)
            })
        };
        let is_whole = self.format_is(image, Descriptor::CHANNEL_SIZE, 4);
        self.choose(is_whole, &|this| this.by_size(image, &[4, 16, 8], &whole), &packed)
    }

    /// Gives no values.
    pub(super) fn store_pixel(&mut self, image: &Image, pixel: Value, colour: &[Value], is_float: bool) -> Vec<Value> {
        let store = |this: &mut Self, size: u8, words: &[Value]| {
            for (place, &word) in this.words_of(image, pixel, size).into_iter().zip(words) {
                let stored = this.channels_in_device_order(image, word);
                this.b.store(Transfer::of(size.min(4)), place, stored);
            }
            vec![]
        };
        let whole = |this: &mut Self, size: u8| {
            let mut words = colour.to_vec();
            if size < 16 {
                // The last of one or two channels is alpha, unless it is red or green.
                let last = usize::from(size / 8);
                let is_there = this.has_channel(image, last as u32);
                words[last] = this.b.select(is_there, colour[last], colour[3]);
            }
            store(this, size, &words)
        };
        let packed = |this: &mut Self| {
            let image = &this.as_written(image);
            let halves = |this: &mut Self| {
                let halves: Vec<Value> = colour.iter().map(|&channel| this.b.unary(Op::ToHalf, channel)).collect();
                this.each_channel(image, Op::Pack, &halves)
            };
            let channels = if is_float {
                let is_half = this.format_is(image, Descriptor::CHANNEL_TYPE, ChannelType::Half as u8);
                this.choose(is_half, &halves, &|this| {
                    this.normalized(image, [Op::PackNormalized, Op::PackSrgb], colour)
                })
            } else {
                this.each_channel(image, Op::Pack, colour)
            };
            let [first, last] = [0, 2].map(|at| this.b.binary(Op::Or, channels[at], channels[at + 1]));
            let both = this.b.binary(Op::Or, first, last);
            this.by_size(image, &[4, 1, 2, 8], &|this, size| {
                store(this, size, &[if size == 8 { first } else { both }, last])
            })
        };
        let is_whole = self.format_is(image, Descriptor::CHANNEL_SIZE, 4);
        self.choose(is_whole, &|this| this.by_size(image, &[4, 16, 8], &whole), &packed)
    }

    /// With red alone, if the image has packed channels and green is the same one as red.
    fn as_written(&mut self, image: &Image) -> Image {
        let red_and_green = self.b.truncate(image.descriptor.shifts, 16);
        let is_grey = self.b.immediate(Op::Eq, red_and_green, 0);
        let red_alone = self.b.constant(Width::W32, (ABSENT * 0x0101_0100).into());
        let shifts = self.b.select(is_grey, red_alone, image.descriptor.shifts);
        Image { descriptor: Descriptor { shifts, ..image.descriptor }, ..*image }
    }

    /// Packs or unpacks normalised channels. The second row is for the red, green and blue of an sRGB image.
    fn normalized(&mut self, image: &Image, [linear, srgb]: [Op; 2], values: &[Value]) -> Vec<Value> {
        let [rgba, bgra] = [ChannelOrder::Srgba, ChannelOrder::Sbgra]
            .map(|order| self.format_is(image, Descriptor::ORDER, order as u8));
        let is_srgb = self.b.binary(Op::Or, rgba, bgra);
        let coded = |this: &mut Self| {
            let apply = |(&value, channel)| {
                let shift = this.shift_of(image, channel);
                match channel {
                    3 => this.b.op(linear, Width::W32, &[value, shift, image.descriptor.largest]),
                    _ => this.b.op(srgb, Width::W32, &[value, shift]),
                }
            };
            values.iter().zip(0..).map(apply).collect()
        };
        self.choose(is_srgb, &coded, &|this| this.each_channel(image, linear, values))
    }

    /// Turns each channel in a word into its stored form, or back.
    fn channels_in_device_order(&mut self, image: &Image, word: Value) -> Value {
        if !self.module.is_big_endian() {
            return word;
        }
        let whole = self.in_device_order(word, 4);
        let halves = self.b.immediate(Op::Rotate, whole, 16);
        [(4, whole), (2, halves)].into_iter().fold(word, |otherwise, (size, swapped)| {
            let has_size = self.format_is(image, Descriptor::CHANNEL_SIZE, size);
            self.b.select(has_size, swapped, otherwise)
        })
    }

    /// Branches on the size of a pixel, which is one of `sizes`.
    fn by_size(&mut self, image: &Image, sizes: &[u8], arm: ForSize<'_, 'm>) -> Vec<Value> {
        let (size, others) = (sizes[0], &sizes[1..]);
        if others.is_empty() {
            return arm(self, size);
        }
        let matches = self.format_is(image, Descriptor::PIXEL_SIZE, size);
        self.choose(matches, &|this| arm(this, size), &|this| this.by_size(image, others, arm))
    }

    /// Where each word of a pixel of `size` bytes is.
    fn words_of(&mut self, image: &Image, pixel: Value, size: u8) -> Vec<Pointer> {
        let [region, start] = image.start;
        let pixel = self.b.resize(pixel, self.module.address_width);
        let bytes = self.b.immediate(Op::Mul, pixel, size.into());
        let first = [region, self.b.binary(Op::Add, start, bytes)];
        (0..size.into()).step_by(4).map(|offset| self.advance(first, offset)).collect()
    }

    /// Applies one of the rows that pack and unpack channels.
    fn each_channel(&mut self, image: &Image, op: Op, values: &[Value]) -> Vec<Value> {
        let apply = |(&value, channel)| {
            let shift = self.shift_of(image, channel);
            self.b.op(op, Width::W32, &[value, shift, image.descriptor.largest])
        };
        values.iter().zip(0..).map(apply).collect()
    }

    pub(super) fn has_channel(&mut self, image: &Image, channel: u32) -> Value {
        let shift = self.shift_of(image, channel);
        self.b.immediate(Op::Ne, shift, ABSENT.into())
    }

    fn shift_of(&mut self, image: &Image, channel: u32) -> Value {
        self.b.extract_bits(image.descriptor.shifts, 8 * channel, 8)
    }

    fn format_is(&mut self, image: &Image, field: u32, wanted: u8) -> Value {
        let found = self.b.extract_bits(image.descriptor.format, field, 8);
        self.b.immediate(Op::Eq, found, wanted.into())
    }
}
