//! The pixel that `clEnqueueFillImage` makes of a colour, by the rules of `write_image`.

use spirloom::{ChannelOrder, ChannelType, ImageFormat};

/// `color` holds the bits of red, green, blue and alpha, or of a depth: floats or integers, as the channel type says.
pub fn pixel(format: ImageFormat, color: &[u32]) -> Vec<u8> {
    let places = format.order.places();
    let sources = (0..4).filter_map(|place| places.iter().position(|&it| it == Some(place)));
    let channels = sources.map(|source| match source {
        ..3 if format.order.is_srgb() => ChannelOrder::to_srgb(f32::from_bits(color[source])).into(),
        _ => channel(format.data_type, color[source]),
    });
    let size = format.data_type.size();
    let unused = if cfg!(target_endian = "big") { 4 - size } else { 0 };
    channels.flat_map(|bits| bits.to_ne_bytes().into_iter().skip(unused).take(size)).collect()
}

fn channel(data_type: ChannelType, bits: u32) -> u32 {
    let unsigned_max = u32::MAX >> (32 - 8 * data_type.size());
    let signed_max = (unsigned_max / 2) as i32;
    let signed = |value: i32| value.clamp(-signed_max - 1, signed_max) as u32;
    let scaled = |max: u32| (f32::from_bits(bits) * max as f32).round_ties_even();
    match data_type {
        ChannelType::Snorm8 | ChannelType::Snorm16 => signed(scaled(unsigned_max / 2) as i32),
        ChannelType::Unorm8 | ChannelType::Unorm16 => (scaled(unsigned_max) as u32).min(unsigned_max),
        ChannelType::Sint8 | ChannelType::Sint16 => signed(bits as i32),
        ChannelType::Uint8 | ChannelType::Uint16 => bits.min(unsigned_max),
        ChannelType::Half => half::f16::from_f32(f32::from_bits(bits)).to_bits().into(),
        _ => bits,
    }
}
