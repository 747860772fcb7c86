//! Writes job files: the one that `inspect --job` prints, and the pieces that it shares with the one that `run` makes
//! from flags.

use std::fmt::Write;
use std::path::Path;

use spirloom::{Access, KernelInfo, Param, ParamKind};
use spirloom_job::{ElementType, signature};

/// The work-items and elements in a fresh job, unless the kernel asks for a group size.
const SIZE: usize = 16;

/// `text` as a TOML string, whose escapes are JSON's.
pub fn quoted(text: &str) -> String {
    crate::text::escape_json(serde_json::Value::from(text).to_string())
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

/// The type of buffer that suits a pointer or an image.
pub fn buffer_type(param: &Param) -> String {
    let other = match param.kind() {
        ParamKind::Image(kind, _) if kind.is_depth() => "float",
        ParamKind::Image(..) => "uchar4",
        _ => "bytes",
    };
    ElementType::of_param(param).map_or(other.to_owned(), |element| element.to_string())
}

/// Whether the kernel may write to what `param` is given.
pub fn is_writable(param: &Param) -> bool {
    match param.kind() {
        ParamKind::Global(_) => !param.is_const(),
        ParamKind::Image(_, access) => access != Access::ReadOnly,
        _ => false,
    }
}

fn key(name: &str) -> String {
    if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') { name.to_owned() } else { quoted(name) }
}

/// A job that runs `kernel` on zeros, for the user to fill in.
pub fn job(
    module: &Path,
    options: Option<&str>,
    kernel: &KernelInfo,
    others: &[&KernelInfo],
    constants: &[(u32, usize)],
) -> String {
    let mut text = String::from("# Paths are relative to this file.\nformat = 1\n");
    _ = writeln!(text, "module = {}", quoted(&module.to_string_lossy()));
    text.extend(options.map(|options| format!("options = {}\n", quoted(options))));
    if !constants.is_empty() {
        text += "\n[constants]\n";
        text.extend(constants.iter().map(|(id, size)| format!("# {id} = 0  # {} bits\n", 8 * size)));
    }

    let group = kernel.required_work_group_size();
    let items = group.map_or(SIZE, |size| size.iter().product());
    let (mut args, mut outputs) = (String::new(), String::new());
    for (param, name) in kernel.params().iter().zip(param_names(kernel)) {
        let mut buffer = |size: String| {
            let contents = "fill = 0  # or values = [...], range = {}, random = { seed = 1 }, file = \"data.npy\"";
            _ = writeln!(text, "\n[buffers.{}]\ntype = \"{}\"\n{size}\n{contents}", key(&name), buffer_type(param));
            quoted(&name)
        };
        let argument = match param.kind() {
            ParamKind::Global(ty) | ParamKind::Constant(ty) => {
                let bytes_each = if ElementType::of_param(param).is_some() { 1 } else { ty.size().max(1) };
                buffer(format!("len = {}", items * bytes_each))
            }
            ParamKind::Local(ty) => format!("{{ local = {} }}", items * ty.size().max(1)),
            ParamKind::Value(ty) if ty.scalar().is_none() => format!("{:?}", vec![0; param.fields().len()]),
            ParamKind::Value(ty) if ty.components() > 1 => format!("{:?}", vec![0; ty.components()]),
            ParamKind::Image(kind, _) => {
                let shape = vec![SIZE; kind.dimensions() + usize::from(kind.is_array())];
                let channel = if kind.is_depth() { "float" } else { "unorm8" };
                format!("{{ image = {}, channel = \"{channel}\" }}", buffer(format!("shape = {shape:?}")))
            }
            ParamKind::Sampler => r#"{ sampler = { addressing = "clamp-to-edge", filter = "nearest" } }"#.to_owned(),
            _ => "0".to_owned(),
        };
        _ = writeln!(args, "    {argument},  # {}", param.to_string().escape_debug());
        if is_writable(param) {
            _ = write!(
                outputs,
                "\n\n[[output]]\nbuffer = {}\n# file = {}",
                quoted(&name),
                quoted(&format!("{name}.npy"))
            );
        }
    }
    let range = group.map_or(format!("global = {SIZE}\nlocal = {SIZE}  # optional"), |size| {
        format!("global = {size:?}\nlocal = {size:?}")
    });
    _ = write!(text, "\n[[launch]]\nkernel = {}\n{range}\nargs = [\n{args}]{outputs}", quoted(kernel.name()));
    if !others.is_empty() {
        text += "\n\n# `--kernel` writes a job for one of the module's other kernels:";
        text.extend(others.iter().map(|kernel| format!("\n#   {}", signature(kernel).escape_debug())));
    }
    text
}
