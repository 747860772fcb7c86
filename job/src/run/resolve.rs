//! Matches what a job wrote to what its module declares: kernels, arguments and specialisation constants.

use spirloom::{Device, KernelInfo, Param, ParamKind, Program, Scalar, ValueType};

use super::image;
use crate::data::{ElementType, NumberType, parse_integer};
use crate::error::{Error, Result, counted};
use crate::parse::contents::hex;
use crate::parse::tree::{Entry, Node, Value};
use crate::parse::{Buffers, Request};
use crate::plan::{Argument, Buffer, Launch};

/// The id and bits of a constant, given the ids and sizes that the module `declares`.
pub(crate) fn constant(entry: &Entry, declared: &[(u32, usize)]) -> Result<(u32, u64)> {
    let ids: Vec<String> = declared.iter().map(|constant| constant.0.to_string()).collect();
    let Some(index) = ids.iter().position(|id| *id == entry.key) else {
        return Err(
            Error::unknown("specialisation constant", &entry.key, ids.iter().map(String::as_str)).at(&entry.place)
        );
    };
    let (id, size) = declared[index];
    let text = entry.node.number_text()?;
    let kinds: &[Scalar] = match parse_integer(text) {
        Some(_) => &[Scalar::Int8, Scalar::Int16, Scalar::Int32, Scalar::Int64],
        None => &[Scalar::Float16, Scalar::Float32, Scalar::Float64],
    };
    let scalar =
        kinds.iter().find(|scalar| scalar.size() == size).ok_or_else(|| entry.node.expected("a whole number"))?;
    let number = NumberType::parse_signless(*scalar, text).map_err(|error| error.at(&entry.node.place))?;
    Ok((id, number.bits()))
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

/// A kernel's name and parameters, as OpenCL C would declare them.
pub fn signature(kernel: &KernelInfo) -> String {
    let params: Vec<String> = kernel.params().iter().map(Param::to_string).collect();
    format!("{}({})", kernel.name(), params.join(", "))
}

pub(crate) fn launch(request: &Request, program: &Program, buffers: &Buffers) -> Result<Launch> {
    let table = &request.table;
    let kernel = find_kernel(program, table.optional("kernel", Node::text)?)
        .map_err(|error| error.at(&table.get("kernel").unwrap_or(table).place))?;
    let args = in_order(table, kernel)?.into_iter().zip(kernel.params()).map(|(node, param)| {
        argument(node, param, buffers).map_err(|error| error.prefixed(format_args!("`{param}`")).at(&node.place))
    });
    Ok(Launch { kernel: kernel.name().to_owned(), args: args.collect::<Result<_>>()?, ..request.launch.clone() })
}

/// The value that the launch in `table` gives to each parameter.
fn in_order<'a>(table: &'a Node, kernel: &KernelInfo) -> Result<Vec<&'a Node>> {
    let params = kernel.params();
    let declared = |error: Error| error.with_help(format!("the kernel is {}", signature(kernel)));
    let args = table.get("args");
    if let Some(args @ Node { value: Value::Table(entries), .. }) = args {
        let names: Option<Vec<&str>> = params.iter().map(Param::name).collect();
        let names =
            names.ok_or_else(|| declared(args.error("the module does not name its parameters; give a list")))?;
        if let Some(entry) = entries.iter().find(|entry| !names.contains(&entry.key.as_str())) {
            return Err(Error::unknown("parameter", &entry.key, names).at(&entry.place));
        }
        let missing = |name| declared(args.error(format!("no argument is given for `{name}`")));
        return names.iter().map(|name| args.get(name).ok_or_else(|| missing(name))).collect();
    }
    let given = args.map_or(&[][..], Node::items);
    if given.len() != params.len() {
        let message = format!("`{}` takes {}, not {}", kernel.name(), counted(params.len(), "argument"), given.len());
        return Err(declared(args.unwrap_or(table).error(message)));
    }
    Ok(given.iter().collect())
}

fn argument(node: &Node, param: &Param, buffers: &Buffers) -> Result<Argument> {
    const FORMS: [&str; 5] = ["null", "local", "hex", "image", "sampler"];
    let form = match node.value {
        Value::Table(_) => node.only(&[&FORMS[..], &["channel", "order"]].concat())?.one_of(&FORMS)?,
        _ => None,
    };
    if let Some(form) = form.filter(|form| form.key != "image") {
        node.only(&[&form.key])?;
    }
    match (param.kind(), form.map(|form| (form.key.as_str(), &form.node))) {
        (ParamKind::Global(_) | ParamKind::Constant(_), Some(("null", flag))) if flag.flag()? => Ok(Argument::Null),
        (ParamKind::Global(pointee) | ParamKind::Constant(pointee), _) => {
            node.text().map_err(|_| node.expected("the name of a buffer"))?;
            let index = buffers.find(node)?;
            check_pointee(&buffers.list[index], param, pointee).map(|()| Argument::Buffer(index))
        }
        (ParamKind::Local(_), Some(("local", size))) => local_size(size).map(Argument::Local),
        (ParamKind::Local(_), _) => Err(node.expected("a size in bytes, as in `{ local = 1024 }`")),
        (ParamKind::Value(_), Some(("hex", digits))) => hex(digits).map(Argument::Value),
        (ParamKind::Value(ty), _) => value(node, param, ty).map(Argument::Value),
        (ParamKind::Image(kind, _), Some(("image", _))) => image::image(node, kind, buffers),
        (ParamKind::Image(..), _) => Err(node.expected(r#"an image, as in `{ image = "a", channel = "unorm8" }`"#)),
        (ParamKind::Sampler, Some(("sampler", table))) => image::sampler(table),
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
fn value(node: &Node, param: &Param, ty: ValueType) -> Result<Vec<u8>> {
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
        let number = match in_source.filter(|ty| ty.scalar() == scalar) {
            Some(ty) => leaf.number(ty),
            None => NumberType::parse_signless(scalar, leaf.number_text()?).map_err(|error| error.at(&leaf.place)),
        };
        number?.store(&mut bytes[offset..]);
    }
    Ok(bytes)
}
