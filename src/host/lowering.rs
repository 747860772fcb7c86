//! Writes a built program as Rust source, for firmware that has no heap.
//!
//! The source names each instruction's handler, so the linker drops the others, and the reader and compiler with them.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::sync::atomic::Ordering;

use super::program::Compiled;
use super::{Context, Platform, Program};
use crate::code::{Assembly, Failure, HandlerVisitor};
use crate::error::{BuildLog, Error};
use crate::exec::handlers::Handler;
use crate::interface::{KernelInfo, Param, ParamKind, RegionInfo, ValueType};
use crate::limits::Tuning;

/// Lowers a SPIR-V module into static data, in a build script. [`include_program!`](crate::include_program) is the
/// other half.
///
/// ```no_run
/// let source = spirloom::Lowering::new(&std::fs::read("kernels.spv")?).to_rust()?;
/// std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("kernels.rs"), source)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Lowering<'a> {
    spirv: &'a [u8],
    constants: &'a [(u32, u64)],
    kernels: Option<&'a [&'a str]>,
}

impl<'a> Lowering<'a> {
    /// Every kernel of a module. The code runs anywhere, and is tuned for a processor with no SIMD and little memory.
    pub fn new(spirv: &'a [u8]) -> Self {
        Self { spirv, constants: &[], kernels: None }
    }

    /// With the bits of specialisation constants by their ids.
    pub fn with_constants(self, constants: &'a [(u32, u64)]) -> Self {
        Self { constants, ..self }
    }

    /// With these kernels alone.
    pub fn with_kernels(self, names: &'a [&'a str]) -> Self {
        Self { kernels: Some(names), ..self }
    }

    /// Builds the module, and gives the contents of the file to include. It holds for any target, and for this version
    /// of the library alone.
    pub fn to_rust(&self) -> Result<String, Error> {
        let program = Program::build_tuned(&Context::default(), self.spirv, self.constants, Tuning::Microcontroller)?;
        let chosen = match self.kernels {
            Some(names) => names.iter().map(|name| program.find(name)).collect::<Result<Vec<_>, _>>()?,
            None => program.kernels.iter().collect(),
        };
        let kernels = chosen.into_iter().map(|one| kernel(&program, one)).collect::<Result<String, _>>()?;
        let globals = list(&program.global_data, |byte| format!("AtomicU8::new({})", byte.load(Ordering::Relaxed)));
        Ok(format!(
            "// Written by spirloom::Lowering. Do not edit: the interpreter trusts this bytecode.\n\
             {{\nuse ::spirloom::__lowered::*;\n\
             static KERNELS: &[Compiled] = &[\n{kernels}];\n\
             static GLOBAL_DATA: [AtomicU8; {}] = {globals};\n\
             Parts {{ version: {:?}, kernels: KERNELS, constant_data: &{:?}, global_data: &GLOBAL_DATA, \
             end_address: {}, address_mask: {}, files: &{} }}\n}}\n",
            program.global_data.len(),
            Platform::get().version(),
            program.constant_data,
            program.end_address,
            program.address_mask,
            list(&program.files, |file| text(file)),
        ))
    }
}

fn kernel(program: &Program, kernel: &Compiled) -> Result<String, Error> {
    let code = code(&program.assemble(kernel)?).map_err(|failure| Error::Build(BuildLog(failure.to_string())))?;
    Ok(format!("Compiled {{\ninfo: {},\ncode: {code},\n}},\n", info(&kernel.info)))
}

fn info(info: &KernelInfo) -> String {
    let KernelInfo {
        name,
        params,
        regions,
        argument_bytes,
        required_size,
        size_hint,
        grouping,
        prints,
        uses_addresses,
    } = info;
    format!(
        "KernelInfo {{ name: {}, params: {}, regions: {}, argument_bytes: {argument_bytes}, \
         required_size: {required_size:?}, size_hint: {size_hint:?}, grouping: Grouping::{grouping:?}, \
         prints: {prints}, uses_addresses: {uses_addresses} }}",
        text(name),
        table(params, param),
        table(regions, region),
    )
}

fn param(Param { name, type_name, kind, qualifiers, offset, fields }: &Param) -> String {
    let kind = match *kind {
        ParamKind::Value(value) => format!("Value({})", value_type(value)),
        ParamKind::Global(value) => format!("Global({})", value_type(value)),
        ParamKind::Constant(value) => format!("Constant({})", value_type(value)),
        ParamKind::Local(value) => format!("Local({})", value_type(value)),
        #[cfg(feature = "images")]
        ParamKind::Image(image_type, access) => format!("Image(ImageType::{image_type:?}, Access::{access:?})"),
        #[cfg(feature = "images")]
        ParamKind::Sampler => "Sampler".into(),
    };
    format!(
        "\nParam {{ name: {}, type_name: {}, kind: ParamKind::{kind}, qualifiers: {qualifiers:?}, offset: {offset}, \
         fields: {} }}",
        text(name),
        text(type_name),
        table(fields, |(offset, scalar)| format!("({offset}, Scalar::{scalar:?})")),
    )
}

fn value_type(value: ValueType) -> String {
    let scalar = value.scalar().map_or_else(|| "None".into(), |scalar| format!("Some(Scalar::{scalar:?})"));
    format!("ValueType::new({scalar}, {}, {})", value.components(), value.size())
}

fn region(RegionInfo { origin, space, size, element, name }: &RegionInfo) -> String {
    format!(
        "\nRegionInfo {{ origin: Origin::{origin:?}, space: Space::{space:?}, size: {size}, element: {element}, \
         name: {} }}",
        text(name)
    )
}

fn code(assembly: &Assembly) -> Result<String, Failure> {
    let Assembly { instrs, body, constants, inputs, axes, uniforms, rows, stream_rows, max_waiting, sites } = assembly;
    let instrs = instrs.iter().enumerate().map(|(pc, (opcode, operands))| {
        let handler = opcode.visit(Name).map(lowered_path).ok_or(Failure::Internal(pc))?;
        Ok(format!("\nInstr {{ handler: <{handler} as handlers::Handler>::portable, operands: {operands:?} }},"))
    });
    Ok(format!(
        "Code {{ instrs: Table::Static(&[{}]),\nbody: {body}, constants: Table::Static(&{constants:?}), inputs: {}, \
         axes: {}, uniforms: {uniforms}, rows: {rows}, stream_rows: {stream_rows}, \
         max_waiting: {max_waiting},\nsites: Table::Static(&{sites:?}) }}",
        instrs.collect::<Result<String, Failure>>()?,
        table(inputs, |input| format!("Input::{input:?}")),
        table(axes, |axis| format!("Axis::{axis:?}")),
    ))
}

/// A handler's type. This is compiled for every handler, so it does no more than name it.
struct Name;

impl HandlerVisitor for Name {
    type Output = &'static str;

    fn visit<H: Handler>(self) -> &'static str {
        core::any::type_name::<H>()
    }
}

/// A type's name, by its path from `__lowered`.
fn lowered_path(name: &str) -> String {
    let shorten = |path: &str| match *path.trim_start().split("::").collect::<Vec<_>>() {
        [.., width @ ("narrow" | "wide"), row] => format!("{width}::{row}"),
        [_, .., handler] => format!("handlers::{handler}"),
        _ => path.into(),
    };
    name.split_inclusive(['<', ',']).map(shorten).collect()
}

fn text(text: &str) -> String {
    format!("Text::Static({text:?})")
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", "))
}

fn table<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("Table::Static(&{})", list(items, write))
}
