//! Image and sampler arguments. An image is a view of a buffer, one element to a pixel.

use spirloom::{Addressing, ChannelOrder, ChannelType, Comparison, Filter, ImageDesc, ImageFormat, ImageType, Sampler};

use crate::error::Result;
use crate::parse::Buffers;
use crate::parse::tree::Node;
use crate::plan::{Argument, Buffer};

/// Each channel type, with the type of the buffer components that hold it.
pub(crate) const CHANNELS: [(&str, (ChannelType, &str)); 12] = [
    ("unorm8", (ChannelType::Unorm8, "uchar")),
    ("unorm16", (ChannelType::Unorm16, "ushort")),
    ("snorm8", (ChannelType::Snorm8, "char")),
    ("snorm16", (ChannelType::Snorm16, "short")),
    ("uint8", (ChannelType::Uint8, "uchar")),
    ("uint16", (ChannelType::Uint16, "ushort")),
    ("uint32", (ChannelType::Uint32, "uint")),
    ("sint8", (ChannelType::Sint8, "char")),
    ("sint16", (ChannelType::Sint16, "short")),
    ("sint32", (ChannelType::Sint32, "int")),
    ("half", (ChannelType::Half, "half")),
    ("float", (ChannelType::Float, "float")),
];

/// Each channel order. The first with a number of channels is the usual one for that number.
const ORDERS: [(&str, ChannelOrder); 13] = [
    ("r", ChannelOrder::R),
    ("rg", ChannelOrder::Rg),
    ("rgba", ChannelOrder::Rgba),
    ("a", ChannelOrder::A),
    ("intensity", ChannelOrder::Intensity),
    ("luminance", ChannelOrder::Luminance),
    ("depth", ChannelOrder::Depth),
    ("ra", ChannelOrder::Ra),
    ("bgra", ChannelOrder::Bgra),
    ("argb", ChannelOrder::Argb),
    ("abgr", ChannelOrder::Abgr),
    ("srgba", ChannelOrder::Srgba),
    ("sbgra", ChannelOrder::Sbgra),
];

const ADDRESSING: [(&str, Addressing); 5] = [
    ("none", Addressing::None),
    ("clamp-to-edge", Addressing::ClampToEdge),
    ("clamp", Addressing::Clamp),
    ("repeat", Addressing::Repeat),
    ("mirrored-repeat", Addressing::MirroredRepeat),
];

const FILTERS: [(&str, Filter); 2] = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];

const COMPARISONS: [(&str, Comparison); 8] = [
    ("never", Comparison::Never),
    ("less", Comparison::Less),
    ("equal", Comparison::Equal),
    ("less-or-equal", Comparison::LessOrEqual),
    ("greater", Comparison::Greater),
    ("not-equal", Comparison::NotEqual),
    ("greater-or-equal", Comparison::GreaterOrEqual),
    ("always", Comparison::Always),
];

/// What a shader has `declared` tells whether narrow integers are normalised.
pub(crate) fn image(
    table: &Node,
    kind: ImageType,
    declared: Option<ImageFormat>,
    buffers: &Buffers,
) -> Result<Argument> {
    let index = buffers.find(table.require("image")?)?;
    let Buffer { name, data, .. } = &buffers.list[index];
    let element = data.element();
    let unfit = |what: &str| table.error(format!("buffer `{name}` holds `{element}`, which {what}"));

    let held = element.component().map_or("", |ty| ty.name());
    let mut fitting: Vec<_> = CHANNELS.iter().filter(|row| row.1.1 == held).collect();
    if let (Some(declared), 2) = (declared, fitting.len()) {
        fitting.retain(|row| row.1.0.is_integer() == declared.data_type.is_integer());
    }
    let channel = match (table.optional("channel", |node| node.choice("channel type", &CHANNELS))?, &fitting[..]) {
        (Some((_, needed)), _) if needed != held => {
            return Err(unfit(&format!("is not the `{needed}` of this channel type")));
        }
        (Some((channel, _)), _) | (None, &[&(_, (channel, _))]) => channel,
        (None, [a, b]) => return Err(unfit(&format!("needs `channel = \"{}\"` or `channel = \"{}\"`", a.0, b.0))),
        (None, _) => return Err(unfit("no image can hold")),
    };

    let components = element.fields().len();
    let usual = ORDERS.iter().map(|row| row.1).find(|order| order.channels() == components);
    let usual = if kind.is_depth() { Some(ChannelOrder::Depth) } else { usual };
    let order = match table.optional("order", |node| node.choice("channel order", &ORDERS))?.or(usual) {
        Some(order) if order.channels() == components => order,
        Some(order) if order.channels() == 1 => return Err(unfit("does not have this order's one channel")),
        Some(order) => return Err(unfit(&format!("does not have this order's {} channels", order.channels()))),
        None => return Err(unfit("does not have 1, 2 or 4 channels")),
    };

    let axes: &[&str] = match kind.with_depth(false) {
        ImageType::Image1dArray => &["layers", "width"],
        ImageType::Image2d => &["height", "width"],
        ImageType::Image2dArray => &["layers", "height", "width"],
        ImageType::Image3d => &["depth", "height", "width"],
        _ => &["width"],
    };
    if data.shape().len() != axes.len() {
        let help = format!("give it `shape = [{}]`", axes.join(", "));
        return Err(table.error(format!("buffer `{name}` has the shape {:?}", data.shape())).with_help(help));
    }
    let size = std::array::from_fn(|axis| data.shape().iter().rev().nth(axis).copied().unwrap_or(1));
    let format = ImageFormat::new(order, channel).map_err(|error| table.error(error.to_string()))?;
    Ok(Argument::Image(index, ImageDesc::new(kind, format, size)))
}

/// The coordinates of a shader's sampler are normalised unless the job says otherwise, as in Vulkan.
pub(crate) fn sampler(table: &Node, is_for_shader: bool) -> Result<Argument> {
    table.only(&["normalized", "addressing", "filter", "compare"])?;
    let addressing = table.optional("addressing", |node| node.choice("addressing mode", &ADDRESSING))?;
    let filter = table.optional("filter", |node| node.choice("filter", &FILTERS))?;
    let comparison = table.optional("compare", |node| node.choice("comparison", &COMPARISONS))?;
    let sampler = Sampler::new(
        table.optional("normalized", Node::flag)?.unwrap_or(is_for_shader),
        addressing.unwrap_or(Addressing::ClampToEdge),
        filter.unwrap_or(Filter::Nearest),
    );
    Ok(Argument::Sampler(comparison.map_or(sampler, |comparison| sampler.with_comparison(comparison))))
}
