//! PNG pictures. Every kind is widened to 16-bit RGBA on the way in, then narrowed to the buffer's type if that loses
//! nothing.

use std::io::Cursor;

use png::{BitDepth, ColorType, Transformations};

use crate::data::{Data, ElementType, NumberType};
use crate::error::{Error, Result};

/// For pixels of 1 to 4 channels: their PNG type, and which of red, green, blue and alpha each channel holds.
const KINDS: [(ColorType, &[usize]); 4] = [
    (ColorType::Grayscale, &[0]),
    (ColorType::GrayscaleAlpha, &[0, 3]),
    (ColorType::Rgb, &[0, 1, 2]),
    (ColorType::Rgba, &[0, 1, 2, 3]),
];

/// An 8-bit sample times this is the same shade in 16 bits.
const WIDEN: u16 = 257;

fn sample_type(element: &ElementType) -> Result<NumberType> {
    let fits = |ty: &NumberType| ty.is_float() || [NumberType::UCHAR, NumberType::USHORT].contains(ty);
    element.component().filter(|ty| fits(ty) && element.fields().len() <= KINDS.len()).ok_or_else(|| {
        Error::new(format!("a PNG cannot hold `{element}` pixels"))
            .with_help("use 1 to 4 components of uchar, ushort, half, float or double; or a .npy file")
    })
}

/// The channels that a scalar buffer's shape gives as its last axis.
fn channel_axis(element: &ElementType, shape: &[usize]) -> Option<usize> {
    match (element.fields().len(), shape) {
        (1, &[_, _, channels @ 1..=4]) => Some(channels),
        _ => None,
    }
}

fn rgba(pixel: &[u8], wide: bool) -> [u16; 4] {
    let sample = |index: usize| match wide {
        true => u16::from_be_bytes([pixel[2 * index], pixel[2 * index + 1]]),
        false => u16::from(pixel[index]) * WIDEN,
    };
    match pixel.len() >> usize::from(wide) {
        1 => [sample(0), sample(0), sample(0), u16::MAX],
        2 => [sample(0), sample(0), sample(0), sample(1)],
        3 => [sample(0), sample(1), sample(2), u16::MAX],
        _ => [sample(0), sample(1), sample(2), sample(3)],
    }
}

pub(super) fn decode(bytes: &[u8], element: &ElementType, declared: Option<&[usize]>) -> Result<Data> {
    let ty = sample_type(element)?;
    let damaged = |error| Error::new(format!("this is not a readable PNG: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let samples = reader.output_buffer_size().unwrap_or(usize::MAX);
    let mut samples = Data::zeroed(&ElementType::named("bytes")?, vec![samples])?;
    let frame = reader.next_frame(samples.bytes_mut()).map_err(damaged)?;
    let wide = frame.bit_depth == BitDepth::Sixteen;
    let pixel_size = frame.color_type.samples() << usize::from(wide);
    let samples = &samples.bytes()[..frame.buffer_size()];
    let pixels = || samples.chunks_exact(pixel_size).map(|pixel| rgba(pixel, wide));

    let axis = declared.and_then(|shape| channel_axis(element, shape));
    let channels = axis.unwrap_or(element.fields().len());
    let lost = match () {
        () if channels < 3 && pixels().any(|[r, g, b, _]| r != g || g != b) => Some(("colour", format!("{ty}4"))),
        () if channels % 2 == 1 && pixels().any(|pixel| pixel[3] != u16::MAX) => {
            Some(("transparency", format!("{ty}{}", channels + 1)))
        }
        () if ty == NumberType::UCHAR && pixels().flatten().any(|sample| sample % WIDEN != 0) => {
            Some(("16-bit samples", element.to_string().replace("uchar", "ushort").replace("bytes", "ushort")))
        }
        () => None,
    };
    if let Some((what, better)) = lost {
        return Err(Error::new(format!("the picture has {what}, which `{element}` would lose"))
            .with_help(format!("make the buffer's type `{better}`, or convert the picture")));
    }

    let shape = [frame.height as usize, frame.width as usize].into_iter().chain(axis).collect();
    Data::generate(element, shape, |index, ty| {
        let pixel = rgba(&samples[index / channels * pixel_size..][..pixel_size], wide);
        let sample = pixel[KINDS[channels - 1].1[index % channels]];
        Ok(match ty {
            NumberType::UCHAR => ty.with_bits((sample / WIDEN).into()),
            NumberType::USHORT => ty.with_bits(sample.into()),
            _ => ty.rounded(f64::from(sample) / f64::from(u16::MAX)),
        })
    })
}

/// How a buffer is seen as a picture.
pub(super) struct Picture {
    width: u32,
    height: u32,
    channels: usize,
    ty: NumberType,
}

impl Picture {
    pub(super) fn of(data: &Data) -> Result<Self> {
        let ty = sample_type(data.element())?;
        let axis = channel_axis(data.element(), data.shape());
        let side = |length: usize| u32::try_from(length).ok().filter(|length| (1..1 << 31).contains(length));
        match data.shape()[..data.shape().len() - usize::from(axis.is_some())] {
            [height, width] => side(height).zip(side(width)),
            _ => None,
        }
        .map(|(height, width)| Self { width, height, channels: axis.unwrap_or(data.element().fields().len()), ty })
        .ok_or_else(|| {
            Error::new(format!("a buffer of shape {:?} is not a picture", data.shape()))
                .with_help("give the buffer `shape = [height, width]`")
        })
    }
}

pub(super) fn encode(data: &Data) -> Result<Vec<u8>> {
    let Picture { width, height, channels, ty } = Picture::of(data)?;
    let (depth, samples): (_, Vec<u8>) = match ty {
        NumberType::UCHAR => (BitDepth::Eight, data.numbers().map(|n| n.bits() as u8).collect()),
        NumberType::USHORT => {
            (BitDepth::Sixteen, data.numbers().flat_map(|n| (n.bits() as u16).to_be_bytes()).collect())
        }
        // The cast clamps, and takes NaN to black.
        _ => (BitDepth::Eight, data.numbers().map(|n| (n.to_f64() * 255.0).round_ties_even() as u8).collect()),
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(KINDS[channels - 1].0);
    encoder.set_depth(depth);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&samples).and(writer.finish()));
    written.map_err(|error| Error::new(format!("cannot encode the PNG: {error}")))?;
    Ok(bytes)
}
