//! What suits a parameter or a constant, for those who write jobs: `inspect --job`, `run`'s flags and the playground.

use spirloom::{Access, Constant, ImageFormat, KernelInfo, Param, ParamKind};

use crate::data::{ElementType, NumberType};
use crate::run::image::CHANNELS;

/// A buffer for a pointer or an image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suiting {
    /// Its `type`, as a TOML value.
    pub ty: String,
    /// How many elements it takes for each of some work-items to have one, or else to fill a shader's block.
    pub len: usize,
    /// The `channel` of an image.
    pub channel: Option<&'static str>,
}

impl Suiting {
    /// For a launch of `items` work-items.
    pub fn of(param: &Param, items: usize) -> Self {
        let named = |name: &str, len: usize| Self { ty: format!("\"{name}\""), len, channel: None };
        let size = match param.kind() {
            ParamKind::Image(kind, _) => {
                let declared = ImageFormat::declared_by(param);
                let row = CHANNELS.iter().find(|row| declared.is_some_and(|format| format.data_type == row.1.0));
                return match (row, declared.map(|format| format.order.channels())) {
                    (Some(&(channel, (_, held))), Some(1)) => Self { channel: Some(channel), ..named(held, items) },
                    (Some(&(channel, (_, held))), Some(count)) => {
                        Self { channel: Some(channel), ..named(&format!("{held}{count}"), items) }
                    }
                    _ if kind.is_depth() => Self { channel: Some("float"), ..named("float", items) },
                    _ => Self { channel: Some("unorm8"), ..named("uchar4", items) },
                };
            }
            ParamKind::Global(element) | ParamKind::Constant(element) => element.size(),
            _ => 0,
        };
        let members = param.members();
        let ends = members.iter().map(|member| match (member.size, member.array_stride) {
            (0, Some(stride)) => member.offset.saturating_add(stride.saturating_mul(items as u64)),
            (size, _) => member.offset.saturating_add(size),
        });
        let bytes = ends.max().and_then(|end| end.try_into().ok()).unwrap_or(items.saturating_mul(size.max(1)));
        match (ElementType::of_param(param), structure(param, if size == 0 { bytes } else { size })) {
            (Some(element), _) => {
                named(&element.to_string(), if members.is_empty() { items } else { bytes.div_ceil(element.size()) })
            }
            (_, Some(ty)) => Self { ty, len: if size == 0 { 1 } else { bytes.div_ceil(size) }, channel: None },
            _ => named("bytes", bytes),
        }
    }
}

/// A name for each parameter, and so for its buffer. Where the module has none, it is `arg` and the position.
pub fn param_names(kernel: &KernelInfo) -> Vec<String> {
    let mut names = Vec::new();
    for (index, param) in kernel.params().iter().enumerate() {
        let name = param.name().map(str::to_owned).filter(|name| !name.is_empty() && !names.contains(name));
        names.push(name.unwrap_or_else(|| format!("arg{index}")));
    }
    names
}

/// Whether the kernel may write to what `param` is given.
pub fn is_writable(param: &Param) -> bool {
    match param.kind() {
        ParamKind::Global(_) => !param.is_const(),
        ParamKind::Image(_, access) => access != Access::ReadOnly,
        _ => false,
    }
}

/// The list for a shader's struct of `size` bytes, with its padding spelled out.
fn structure(param: &Param, size: usize) -> Option<String> {
    let mut fields = Some(param.fields().to_vec()).filter(|fields| !fields.is_empty())?;
    fields.sort_by_key(|&(offset, _)| offset);
    let (mut runs, mut end, mut align) = (Vec::<(String, usize)>::new(), 0, 1);
    for (offset, scalar) in fields {
        let before = param.members().iter().filter(|member| member.offset <= offset.into());
        let is_unsigned = before.max_by_key(|member| member.offset).is_some_and(|it| it.type_name().starts_with('u'));
        let signed = NumberType::signed(scalar).to_string();
        let name = if is_unsigned && NumberType::named(&format!("u{signed}")).is_some() {
            format!("u{signed}")
        } else {
            signed
        };
        let gap = (offset as usize).checked_sub(end).filter(|_| (offset as usize).is_multiple_of(scalar.size()))?;
        match runs.last_mut() {
            Some((last, count)) if gap == 0 && *last == name => *count += 1,
            _ => runs.extend([("pad".into(), gap), (name, 1)]),
        }
        (end, align) = (offset as usize + scalar.size(), align.max(scalar.size()));
    }
    runs.push(("pad".into(), size.checked_sub(end).filter(|_| size.is_multiple_of(align) || size == end)?));
    let spell = |(name, count): &(String, usize)| match count {
        0 => None,
        1 => Some(format!("\"{name}\"")),
        _ => Some(format!("\"{name}[{count}]\"")),
    };
    Some(format!("[{}]", runs.iter().filter_map(spell).collect::<Vec<_>>().join(", ")))
}

/// The value that a shader's constant has unless it is given one.
pub fn default_of(constant: &Constant) -> Option<String> {
    match constant.type_name.as_str() {
        "bool" => Some((constant.default != 0).to_string()),
        name => Some(NumberType::named(name)?.load(&constant.default.to_le_bytes()).to_string()),
    }
}
