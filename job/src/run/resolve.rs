//! Matches what a job wrote to what its module declares: kernels, arguments and specialisation constants.

use spirloom::{Constant, Device, ImageFormat, KernelInfo, Param, ParamKind, Program, Scalar, ValueType};

use super::{arguments, image};
use crate::data::{ElementType, NumberType, parse_integer};
use crate::error::{Error, Result, counted};
use crate::parse::contents::hex;
use crate::parse::tree::{Entry, Node, Value};
use crate::parse::{Buffers, Request};
use crate::plan::{Argument, Buffer, Launch};

/// The id and bits of the constant that `key` names among those that a module declares. In a shader it takes a number of
/// its own type, or bits in hexadecimal. In a kernel the number's form tells whether it is an integer.
pub fn constant(key: &str, text: &str, declared: &[Constant]) -> Result<(u32, u64)> {
    let by_id = declared.iter().find(|constant| constant.id.to_string() == key);
    let found = by_id.or_else(|| declared.iter().find(|constant| constant.name == key)).ok_or_else(|| {
        let known: Vec<String> = declared.iter().flat_map(|it| [it.id.to_string(), it.name.clone()]).collect();
        Error::unknown("specialisation constant", key, known.iter().map(String::as_str).filter(|it| !it.is_empty()))
    })?;
    let text = match text {
        "true" => "1",
        "false" => "0",
        _ => text,
    };
    let is_float = match NumberType::named(&found.type_name) {
        Some(ty) if !text.starts_with("0x") => ty.is_float(),
        _ => parse_integer(text).is_none(),
    };
    let kinds: &[Scalar] = match is_float {
        false => &[Scalar::Int8, Scalar::Int16, Scalar::Int32, Scalar::Int64],
        true => &[Scalar::Float16, Scalar::Float32, Scalar::Float64],
    };
    let scalar = kinds.iter().find(|scalar| scalar.size() == found.size);
    let scalar = scalar.ok_or_else(|| Error::new(format!("expected a whole number, found {text}")))?;
    Ok((found.id, NumberType::parse_signless(*scalar, text)?.bits()))
}

/// The same for an entry of a job's table.
pub(crate) fn listed_constant(entry: &Entry, declared: &[Constant]) -> Result<(u32, u64)> {
    let is_known =
        declared.iter().any(|constant| [constant.id.to_string(), constant.name.clone()].contains(&entry.key));
    let place = if is_known { &entry.node.place } else { &entry.place };
    constant(&entry.key, entry.node.number_text()?, declared).map_err(|error| error.at(place))
}

/// The kernel called `name`; or, with no name, the program's only kernel.
pub fn find_kernel<'p>(program: &'p Program, name: Option<&str>) -> Result<&'p KernelInfo> {
    let names: Vec<&str> = program.kernels().map(KernelInfo::name).collect();
    let name = match (name, names.as_slice()) {
        (Some(name), _) | (None, &[name]) => name,
        (None, []) => return Err(Error::new("the module has no kernels")),
        (None, _) => {
            let help = format!("name one of `{}`", names.join("`, `"));
            return Err(Error::new(format!("the module has {} kernels", names.len())).with_help(help));
        }
    };
    program.kernels().find(|kernel| kernel.name() == name).ok_or_else(|| Error::unknown("kernel", name, names))
}

/// A kernel's name and parameters, as its language would declare them.
pub fn signature(kernel: &KernelInfo) -> String {
    let params: Vec<String> = kernel.params().iter().map(Param::to_string).collect();
    format!("{}({})", kernel.name(), params.join(", "))
}

pub(crate) fn launch(request: &Request, program: &Program, buffers: &Buffers) -> Result<Launch> {
    let table = &request.table;
    let kernel = find_kernel(program, table.optional("kernel", Node::text)?)
        .map_err(|error| error.at(&table.get("kernel").unwrap_or(table).place))?;
    let args = arguments::in_order(table, kernel)?.into_iter().zip(kernel.params()).map(|(node, param)| {
        let Some(node) = node else { return Ok(Argument::Unset) };
        argument(&node, param, buffers).map_err(|error| error.prefixed(format_args!("`{param}`")).at(&node.place))
    });
    let mut launch =
        Launch { kernel: kernel.name().to_owned(), args: args.collect::<Result<_>>()?, ..request.launch.clone() };
    if let Some(groups) = table.get("groups") {
        let size = launch.local.clone().or(kernel.required_work_group_size().map(Vec::from));
        let size =
            size.ok_or_else(|| groups.error("`groups` needs `local`, since the kernel requires no work-group size"))?;
        let used = size.iter().rposition(|&items| items > 1).map_or(0, |last| last + 1);
        launch.global.resize(launch.global.len().max(launch.local.as_ref().map_or(used, Vec::len)), 1);
        for (count, size) in launch.global.iter_mut().zip(size) {
            *count = count
                .checked_mul(size)
                .ok_or_else(|| groups.error("these groups have too many work-items to count"))?;
        }
    }
    Ok(launch)
}

fn argument(node: &Node, param: &Param, buffers: &Buffers) -> Result<Argument> {
    const FORMS: [&str; 6] = ["null", "local", "hex", "image", "sampler", "address"];
    let form = match node.value {
        Value::Table(_) => node.only(&[&FORMS[..], &["channel", "order", "offset"]].concat())?.one_of(&FORMS)?,
        _ => None,
    };
    match form.map(|form| form.key.as_str()) {
        Some("image") => node.only(&["image", "channel", "order"]).map(drop)?,
        Some("address") => node.only(&["address", "offset"]).map(drop)?,
        Some(key) => node.only(&[key]).map(drop)?,
        None => {}
    }
    let is_pushed = param.push_constant_offset().is_some();
    match (param.kind(), form.map(|form| (form.key.as_str(), &form.node))) {
        (kind, Some(("address", name))) if is_pushed || matches!(kind, ParamKind::Value(_)) => {
            buffers.address(name, node).map(|address| Argument::Value(address.to_le_bytes().into()))
        }
        (_, Some(("hex", digits))) if is_pushed => hex(digits).map(Argument::Value),
        (ParamKind::Global(_), None) if is_pushed && matches!(node.value, Value::Number(_)) => {
            node.count().map(|address: u64| Argument::Value(address.to_le_bytes().into()))
        }
        (ParamKind::Global(_) | ParamKind::Constant(_), Some(("null", flag))) if flag.flag()? => Ok(Argument::Null),
        (ParamKind::Global(pointee) | ParamKind::Constant(pointee), _) => {
            node.text().map_err(|_| node.expected("the name of a buffer"))?;
            let index = buffers.find(node)?;
            check_pointee(&buffers.list[index], param, pointee).map(|()| Argument::Buffer(index))
        }
        (ParamKind::Local(_), Some(("local", size))) => local_size(size).map(Argument::Local),
        (ParamKind::Local(_), _) => Err(node.expected("a size in bytes, as in `{ local = 1024 }`")),
        (ParamKind::Value(_), Some(("hex", digits))) => hex(digits).map(Argument::Value),
        (ParamKind::Value(ty), _) => value(node, param, ty, buffers).map(Argument::Value),
        (ParamKind::Image(kind, _), Some(("image", _))) => {
            image::image(node, kind, ImageFormat::declared_by(param), buffers)
        }
        (ParamKind::Image(..), _) => Err(node.expected(r#"an image, as in `{ image = "a", channel = "unorm8" }`"#)),
        (ParamKind::Sampler, Some(("sampler", table))) => image::sampler(table, param.binding().is_some()),
        (ParamKind::Sampler, _) => Err(node.expected(r#"a sampler, as in `{ sampler = { filter = "linear" } }`"#)),
        _ => Err(node.error("a job cannot give an argument of this kind")),
    }
}

/// A number of bytes, which may be spelled as a limit is.
fn local_size(node: &Node) -> Result<usize> {
    let as_limit = |text: &str| Device::default().with_listed_limits(&format!("local-memory={text}")).ok();
    let scaled = node.text().ok().filter(|text| !text.contains(',')).and_then(as_limit);
    scaled.map_or_else(|| node.count(), |device| Ok(device.local_memory_size() as usize))
}

/// Refuses a buffer whose bits the kernel would take for another type.
fn check_pointee(buffer: &Buffer, param: &Param, pointee: ValueType) -> Result<()> {
    let in_source = ElementType::in_source(param).and_then(|element| element.component());
    // Compilers write a pointer to bytes for `void*`, and for any pointer whose type they did not need.
    let declared = in_source.map(NumberType::scalar).or(pointee.scalar().filter(|&scalar| scalar != Scalar::Int8));
    match (buffer.data.element().component(), declared) {
        (Some(held), Some(declared)) if !buffer.untyped && held.scalar() != declared => {
            let wanted = in_source.unwrap_or(NumberType::signed(declared));
            Err(Error::new(format!("buffer `{}` holds `{}`", buffer.name, buffer.data.element()))
                .with_help(format!("make its type `{wanted}`, or add `untyped = true` to pass its bytes as they are")))
        }
        _ => Ok(()),
    }
}

/// The bytes of a scalar, a vector or a struct.
fn value(node: &Node, param: &Param, ty: ValueType, buffers: &Buffers) -> Result<Vec<u8>> {
    let fields: Vec<(usize, Scalar)> = match ty.scalar() {
        Some(scalar) => (0..ty.components()).map(|index| (index * scalar.size(), scalar)).collect(),
        None => param.fields().iter().map(|&(offset, scalar)| (offset as usize, scalar)).collect(),
    };
    let leaves = node.leaves();
    if leaves.len() != fields.len() {
        return Err(node.error(format!("expected {}, found {}", counted(fields.len(), "number"), leaves.len())));
    }
    let in_source = ElementType::in_source(param).and_then(|element| element.component());
    let mut bytes = vec![0; ty.size()];
    for (leaf, (offset, scalar)) in leaves.into_iter().zip(fields) {
        let number = match (in_source.filter(|ty| ty.scalar() == scalar), leaf.get("address")) {
            (_, Some(name)) if scalar == Scalar::Int64 => {
                buffers.address(name, leaf.only(&["address", "offset"])?).map(|it| NumberType::ULONG.with_bits(it))
            }
            (Some(ty), _) => leaf.number(ty),
            (None, _) => NumberType::parse_signless(scalar, leaf.number_text()?).map_err(|error| error.at(&leaf.place)),
        };
        number?.store(&mut bytes[offset..]);
    }
    Ok(bytes)
}
