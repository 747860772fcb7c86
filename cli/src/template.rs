//! Writes job files: the one that `inspect --job` prints, and the pieces that it shares with the one that `run` makes
//! from flags.

use std::fmt::Write;
use std::path::Path;

use spirloom::{Constant, KernelInfo, Member, ParamKind};
use spirloom_job::{Suiting, default_of, is_writable, param_names, signature};

/// The work-items and elements in a fresh job, unless the kernel asks for a group size.
const SIZE: usize = 16;

/// `text` as a TOML string, whose escapes are JSON's.
pub fn quoted(text: &str) -> String {
    crate::text::escape_json(serde_json::Value::from(text).to_string())
}

fn key(name: &str) -> String {
    if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') { name.to_owned() } else { quoted(name) }
}

/// A line for a member of a shader's block: its offset, its declaration and its strides.
pub fn layout(member: &Member) -> String {
    let order = if member.is_row_major { "rows" } else { "columns" };
    let strides = [member.array_stride.map(|it| ("elements", it)), member.matrix_stride.map(|it| (order, it))];
    let strides: String =
        strides.iter().flatten().map(|(what, stride)| format!(", {what} {stride} bytes apart")).collect();
    format!("{:>4}  {} {}{strides}", member.offset, member.type_name(), member.path())
}

/// A job that runs `kernel` on zeros, for the user to fill in.
pub fn job(
    module: &Path,
    options: Option<&str>,
    kernel: &KernelInfo,
    others: &[&KernelInfo],
    constants: &[Constant],
) -> String {
    let mut text = String::from("# Paths are relative to this file.\nformat = 1\n");
    _ = writeln!(text, "module = {}", quoted(&module.to_string_lossy()));
    text.extend(options.map(|options| format!("options = {}\n", quoted(options))));
    if !constants.is_empty() {
        text += "\n[constants]\n";
        text.extend(constants.iter().map(|constant| match default_of(constant) {
            Some(value) => {
                format!("# {} = {value}  # {} {}\n", constant.id, constant.type_name, constant.name.escape_debug())
            }
            None => format!("# {} = 0  # {} bits\n", constant.id, 8 * constant.size),
        }));
    }

    let group = kernel.required_work_group_size();
    let items = group.map_or(SIZE, |size| size.iter().product());
    let (mut args, mut outputs) = (String::new(), String::new());
    for (param, name) in kernel.params().iter().zip(param_names(kernel)) {
        let suiting = Suiting::of(param, items);
        let mut buffer = |size: String| {
            let contents = "fill = 0  # or values = [...], range = {}, random = { seed = 1 }, file = \"data.npy\"";
            _ = writeln!(text, "\n[buffers.{}]", key(&name));
            text.extend(param.members().iter().map(|member| format!("# {}\n", layout(member).escape_debug())));
            _ = writeln!(text, "type = {}\n{size}\n{contents}", suiting.ty);
            quoted(&name)
        };
        let argument = match param.kind() {
            ParamKind::Global(_) | ParamKind::Constant(_) => buffer(format!("len = {}", suiting.len)),
            ParamKind::Local(ty) => format!("{{ local = {} }}", items * ty.size().max(1)),
            ParamKind::Value(ty) if ty.scalar().is_none() => format!("{:?}", vec![0; param.fields().len()]),
            ParamKind::Value(ty) if ty.components() > 1 => format!("{:?}", vec![0; ty.components()]),
            ParamKind::Image(kind, _) => {
                let mut shape = vec![SIZE; kind.dimensions() + usize::from(kind.is_array())];
                if spirloom::takes_cubes(param) {
                    shape[0] = 6;
                }
                let channel = suiting.channel.unwrap_or_default();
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
    let range = group.map_or(format!("global = {SIZE}\nlocal = {SIZE}  # optional"), |size| match kernel.is_shader() {
        true => format!("groups = [1, 1, 1]  # of {size:?} invocations; or `global`, which counts invocations"),
        false => format!("global = {size:?}\nlocal = {size:?}"),
    });
    _ = write!(text, "\n[[launch]]\nkernel = {}\n{range}\nargs = [\n{args}]{outputs}", quoted(kernel.name()));
    if !others.is_empty() {
        text += "\n\n# `--kernel` writes a job for one of the module's other kernels:";
        text.extend(others.iter().map(|kernel| format!("\n#   {}", signature(kernel).escape_debug())));
    }
    text
}
