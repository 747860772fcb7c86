//! Images as the OpenCL specification describes them, one pixel at a time.

use std::cell::Cell;

use half::f16;
use spirloom::ChannelOrder::*;
use spirloom::ChannelType::*;
use spirloom::{Addressing, Filter, Image, ImageDesc, ImageFormat, ImageType};

/// A double holds any channel's value exactly.
pub type Colour = [f64; 4];
pub type Modes = (bool, Addressing, Filter);

/// An image with gaps after its rows and slices.
#[derive(Clone)]
pub struct Model {
    pub kind: ImageType,
    pub format: ImageFormat,
    pub size: [usize; 3],
    pitches: [usize; 2],
    pub bytes: Vec<Cell<u8>>,
}

impl Model {
    /// Random pixels. Floats are finite, since filtering any others is undefined.
    pub fn new(kind: ImageType, format: ImageFormat, random: &mut fastrand::Rng) -> Self {
        let axes = kind.dimensions() + usize::from(kind.is_array());
        let size = [0, 1, 2].map(|axis| if axis < axes { [7, 5, 3][axis] } else { 1 });
        let row = (size[0] + 2) * format.pixel_size();
        let slice = if kind == ImageType::Image1dArray { row } else { row * size[1] + format.pixel_size() };
        let len = (size[2] - 1) * slice + (size[1] - 1) * row + size[0] * format.pixel_size();
        let bytes = (0..len).map(|_| Cell::new(random.u8(..))).collect();
        let model = Self { kind, format, size, pitches: [row, slice], bytes };
        if matches!(format.data_type, Half | Float) {
            model.pixels().for_each(|at| model.write(at, [(); 4].map(|()| random.f64() * 200.0 - 100.0)));
        }
        model
    }

    pub fn image(&self) -> Image<'_> {
        let desc = ImageDesc::new(self.kind, self.format, self.size).with_pitches(self.pitches[0], self.pitches[1]);
        Image::from_memory(desc, &self.bytes).unwrap()
    }

    pub fn pixels(&self) -> impl Iterator<Item = [i32; 3]> + use<> {
        let [width, height, depth] = self.size.map(|size| size as i32);
        (0..width * height * depth).map(move |i| [i % width, i / width % height, i / width / height])
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.format.data_type, Sint8 | Sint16 | Sint32 | Uint8 | Uint16 | Uint32)
    }

    pub fn range(&self) -> (f64, f64) {
        match self.format.data_type {
            Snorm8 | Sint8 => (-128.0, 127.0),
            Snorm16 | Sint16 => (-32768.0, 32767.0),
            Sint32 => (i32::MIN.into(), i32::MAX.into()),
            Unorm8 | Uint8 => (0.0, 255.0),
            Unorm16 | Uint16 => (0.0, 65535.0),
            _ => (0.0, u32::MAX.into()),
        }
    }

    /// The component of a colour that each channel is written from.
    fn order(&self) -> &'static [usize] {
        match self.format.order {
            A => &[3],
            Ra => &[0, 3],
            Bgra | Sbgra => &[2, 1, 0, 3],
            Argb => &[3, 0, 1, 2],
            Abgr => &[3, 2, 1, 0],
            other => &[0, 1, 2, 3][..other.channels()],
        }
    }

    fn has_alpha(&self) -> bool {
        self.order().contains(&3) || self.format.order == Intensity
    }

    fn is_srgb(&self, channel: usize) -> bool {
        matches!(self.format.order, Srgba | Sbgra) && channel < 3
    }

    /// Each channel that a pixel has, with its bytes. A pixel outside the image has none.
    fn channels(&self, at: [i32; 3]) -> Vec<(usize, &[Cell<u8>])> {
        let [x, y, z] = at.map(|index| index as usize);
        if x >= self.size[0] || y >= self.size[1] || z >= self.size[2] {
            return Vec::new();
        }
        let start = x * self.format.pixel_size() + y * self.pitches[0] + z * self.pitches[1];
        let pixel = &self.bytes[start..start + self.format.pixel_size()];
        self.order().iter().copied().zip(pixel.chunks(self.format.data_type.size())).collect()
    }

    /// A pixel, or the border colour.
    fn read(&self, at: [i32; 3]) -> Colour {
        let mut colour = [0.0, 0.0, 0.0, if self.has_alpha() { 0.0 } else { 1.0 }];
        let (least, most) = self.range();
        for (channel, bytes) in self.channels(at) {
            let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u32::from(byte.get()));
            let number = if f64::from(bits) > most { f64::from(bits) + 2.0 * least } else { bits.into() };
            colour[channel] = match self.format.data_type {
                Half => f16::from_bits(bits as u16).into(),
                Float => f32::from_bits(bits).into(),
                _ if self.is_integer() => number,
                _ if self.is_srgb(channel) => (from_srgb(number / most) as f32).into(),
                _ => (number as f32 / most as f32).max(-1.0).into(),
            };
        }
        match self.format.order {
            Intensity => [colour[0]; 4],
            Luminance => [colour[0], colour[0], colour[0], 1.0],
            _ => colour,
        }
    }

    pub fn write(&self, at: [i32; 3], colour: Colour) {
        let (least, most) = self.range();
        for (channel, bytes) in self.channels(at) {
            let value = colour[channel];
            let bits = match self.format.data_type {
                Half => f16::from_f32(value as f32).to_bits().into(),
                Float => (value as f32).to_bits().into(),
                _ if self.is_integer() => value.clamp(least, most) as i64,
                _ if self.is_srgb(channel) => (to_srgb((value as f32).into()) * most + 0.5) as i64,
                _ => f64::from((value as f32 * most as f32).round_ties_even()).clamp(least, most) as i64,
            };
            bytes.iter().zip(bits.to_le_bytes()).for_each(|(byte, value)| byte.set(value));
        }
    }

    pub fn sample(&self, modes: Modes, at: [f32; 4]) -> Colour {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| match self.size[axis] as i32 {
            size if axis < self.kind.dimensions() => taps(modes, at[axis], size),
            size => vec![((at[axis].round_ties_even() as i32).clamp(0, size - 1), 1.0)],
        });
        let mut terms = Vec::new();
        for (z, c) in &zs {
            for (y, b) in &ys {
                terms.extend(xs.iter().map(|(x, a)| (a * b * c, self.read([*x, *y, *z]))));
            }
        }
        if let [(_, colour)] = terms[..] {
            return colour;
        }
        let sum = |channel: usize| terms.iter().map(|(weight, colour)| weight * colour[channel] as f32).sum::<f32>();
        // The weights add up to one, but for their rounding.
        let alpha = if self.has_alpha() { sum(3) } else { 1.0 };
        [sum(0), sum(1), sum(2), alpha].map(f64::from)
    }
}

fn from_srgb(c: f64) -> f64 {
    if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) }
}

fn to_srgb(c: f64) -> f64 {
    let c = if c.is_nan() { 0.0 } else { c.clamp(0.0, 1.0) };
    if c < 0.0031308 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 }
}

/// The indices along one axis that a coordinate reads, with their weights.
fn taps((normalized, addressing, filter): Modes, s: f32, size: i32) -> Vec<(i32, f32)> {
    let u = match addressing {
        _ if !normalized => s,
        Addressing::Repeat => (s - s.floor()) * size as f32,
        Addressing::MirroredRepeat => (s - 2.0 * (0.5 * s).round_ties_even()).abs() * size as f32,
        _ => s * size as f32,
    };
    let address = |index: i32| match addressing {
        Addressing::Clamp => index,
        Addressing::Repeat if normalized => index.rem_euclid(size),
        _ => index.clamp(0, size - 1),
    };
    let first = (u - 0.5).floor();
    let share = (u - 0.5) - first;
    match filter {
        Filter::Nearest => vec![(address(u.floor() as i32), 1.0)],
        Filter::Linear => {
            vec![(address(first as i32), 1.0 - share), (address((first as i32).saturating_add(1)), share)]
        }
    }
}
