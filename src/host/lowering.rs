//! Writes a built program as Rust source, for firmware that has no heap.
//!
//! The source is data. Its instructions are bound to their handlers as it is compiled, so the linker drops the other
//! handlers, and the reader and compiler with them.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::{format, vec::Vec};
use core::sync::atomic::Ordering;

use compiler::{Options, Tuning};
use engine::bytecode::{Assembly, Instruction, Opcode};
use engine::exec::Compiled;
use engine::interface::{KernelInfo, Origin, Param, RegionInfo, Space};

use super::{Context, Platform, Program};
use crate::error::Error;

/// Lowers a SPIR-V module into static data, in a build script. [`include_program!`](crate::include_program) is the
/// other half. For OpenCL C there is [`Bindings`](crate::Bindings), which does this and more.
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

    /// With these kernels alone, and the program-scope variables that they can reach.
    pub fn with_kernels(self, names: &'a [&'a str]) -> Self {
        Self { kernels: Some(names), ..self }
    }

    /// Builds the module, and gives the contents of the file to include. It holds for any target, and for this version
    /// of the library alone.
    pub fn to_rust(&self) -> Result<String, Error> {
        self.write(&self.build()?)
    }

    pub(crate) fn build(&self) -> Result<Program, Error> {
        let options = Options { tuning: Tuning::Microcontroller, ..Context::default().options() };
        Program::build_with(self.spirv, self.constants, &options)
    }

    pub(crate) fn chosen<'p>(&self, program: &'p Program) -> Result<Vec<&'p Compiled>, Error> {
        match self.kernels {
            Some(names) => {
                let mut seen = BTreeSet::new();
                names.iter().filter(|name| seen.insert(**name)).map(|name| program.find(name)).collect()
            }
            None => Ok(program.kernels.iter().collect()),
        }
    }

    pub(crate) fn write(&self, program: &Program) -> Result<String, Error> {
        let (mut variables, chosen) = (Variables::default(), self.chosen(program)?);
        let kernels =
            chosen.into_iter().map(|one| kernel(program, one, &mut variables)).collect::<Result<String, _>>()?;
        let globals = list(&variables.global, |byte| format!("AtomicU8::new({byte})"));
        Ok(format!(
            "// Written by spirloom::Lowering. Do not edit.\n\
             {{\nuse ::spirloom::__lowered::*;\n\
             static KERNELS: &[Compiled] = &[\n{kernels}];\n\
             static GLOBAL_DATA: [AtomicU8; {}] = {globals};\n\
             Parts {{ version: {:?}, kernels: KERNELS, constant_data: &{:?}, global_data: &GLOBAL_DATA, \
             end_address: {}, has_wide_addresses: {}, files: &{} }}\n}}\n",
            variables.global.len(),
            Platform::get().version(),
            variables.constant,
            program.end_address,
            program.address_bits() == 64,
            list(&program.files, |file| text(portable(file))),
        ))
    }
}

/// The program-scope variables that are written. A kernel reaches memory only through its regions, so the others can
/// be left out. Addresses stay as they are, since code and initialisers hold them.
#[derive(Default)]
struct Variables {
    constant: Vec<u8>,
    global: Vec<u8>,
    /// Where each now is in one of those, by its address.
    offsets: BTreeMap<u64, u32>,
}

impl Variables {
    /// Adds a region's variable, if it has one that is new, and gives the region as it is to be written.
    fn keep(&mut self, program: &Program, region: &RegionInfo) -> RegionInfo {
        let Origin::Variable { offset, address } = region.origin else { return region.clone() };
        let (start, size) = (offset as usize, region.size as usize);
        let offset = *self.offsets.entry(address).or_insert_with(|| {
            let is_global = region.space == Space::Global;
            let data = if is_global { &mut self.global } else { &mut self.constant };
            let offset = data.len();
            match is_global {
                true => data.extend(program.global_data[start..][..size].iter().map(|it| it.load(Ordering::Relaxed))),
                false => data.extend(&program.constant_data[start..][..size]),
            }
            data.resize(data.len().next_multiple_of(8), 0);
            offset as u32
        });
        RegionInfo { origin: Origin::Variable { offset, address }, ..region.clone() }
    }
}

/// An absolute path would make the image depend on where its source lies, so only the file's name is kept of one.
fn portable(path: &str) -> &str {
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    path.rsplit(['/', '\\']).next().filter(|_| is_absolute).unwrap_or(path)
}

fn kernel(program: &Program, kernel: &Compiled, variables: &mut Variables) -> Result<String, Error> {
    let mut assembly = program.assemble(kernel)?;
    if program.files.iter().any(|file| portable(file) != file.as_str()) {
        // Positions in the module depend on the length of the path that is left out.
        assembly.sites.iter_mut().for_each(|site| site.word = 0);
    }
    let code = code(&assembly);
    let regions: Vec<_> = kernel.info.regions.iter().map(|region| variables.keep(program, region)).collect();
    Ok(format!("Compiled {{\ninfo: {},\ncode: {code},\n}},\n", info(&kernel.info, &regions)))
}

fn info(info: &KernelInfo, regions: &[RegionInfo]) -> String {
    let KernelInfo {
        name,
        params,
        regions: _,
        argument_bytes,
        required_size,
        size_hint,
        grouping,
        sub_group,
        requires_sub_group,
        prints,
        uses_addresses,
        is_shader,
    } = info;
    format!(
        "KernelInfo {{ name: {}, params: {}, regions: {}, argument_bytes: {argument_bytes}, \
         required_size: {required_size:?}, size_hint: {size_hint:?}, grouping: Grouping::{grouping:?}, \
         sub_group: {sub_group}, requires_sub_group: {requires_sub_group}, \
         prints: {prints}, uses_addresses: {uses_addresses}, is_shader: {is_shader} }}",
        text(name),
        table(params, param),
        table(regions, region),
    )
}

fn param(param: &Param) -> String {
    let Param { name, type_name, kind, qualifiers, offset, fields, slot: _ } = param;
    format!(
        "\nParam {{ name: {}, type_name: {}, kind: ParamKind::{kind:?}, qualifiers: {qualifiers:?}, offset: {offset}, \
         fields: Table::Static(&{fields:?}), slot: {} }}",
        text(name),
        text(type_name),
        slot(param).as_deref().unwrap_or("MaybeSlot::NONE"),
    )
}

#[cfg(not(feature = "shaders"))]
fn slot(_: &Param) -> Option<String> {
    None
}

/// The layout is left out, since only people read it.
#[cfg(feature = "shaders")]
fn slot(param: &Param) -> Option<String> {
    use engine::interface::{Role, Slot};
    let Slot { binding, role, is_optional, aliases, declaration, members: _ } = param.slot()?;
    let role = match role {
        #[cfg(feature = "images")]
        Role::Texels(order, data_type, is_cube) => {
            format!("Texels(ChannelOrder::{order:?}, ChannelType::{data_type:?}, {is_cube})")
        }
        Role::Plain | Role::Measured | Role::Address => format!("{role:?}"),
    };
    Some(format!(
        "slot!(Slot {{ binding: {binding:?}, role: Role::{role}, is_optional: {is_optional}, aliases: {}, \
         declaration: {}, members: Table::Static(&[]) }})",
        table(aliases, |alias| text(alias)),
        text(declaration),
    ))
}

fn region(RegionInfo { origin, space, size, element, name }: &RegionInfo) -> String {
    format!(
        "\nRegionInfo {{ origin: Origin::{origin:?}, space: Space::{space:?}, size: {size}, element: {element}, \
         name: {} }}",
        text(name)
    )
}

fn code(Assembly { instructions, constants, inputs, axes, sites, extent }: &Assembly) -> String {
    format!(
        "{{\nconst BYTECODE: Bytecode<'static> = Bytecode {{ instructions: &{},\nconstants: &{constants:?}, inputs: &{}, \
         axes: &{}, extent: {extent:?},\nsites: &{sites:?} }};\n\
         #[allow(long_running_const_eval)]\n\
         static LINKED: Linked<{}> = Linked::new(BYTECODE);\n\
         LINKED.code(BYTECODE)\n}}",
        list(instructions, |Instruction { opcode: code, words }| {
            format!("\nInstruction {{ opcode: Opcode::{}, words: {words:?} }}", opcode(*code))
        }),
        list(inputs, |input| format!("Input::{input:?}")),
        list(axes, |axis| format!("Axis::{axis:?}")),
        instructions.len(),
    )
}

/// `Debug` leaves out the names of enums. `__lowered` exports the variants of all but those of operations and paths.
fn opcode(opcode: Opcode) -> String {
    let kind = match opcode {
        Opcode::Load(..) | Opcode::Store(..) => "(Path::",
        Opcode::Uniform(..) | Opcode::Varying(..) | Opcode::BranchIf(..) | Opcode::SplitIf(..) => "(Op::",
        Opcode::Atomic(..) | Opcode::Combine(..) => "(Op::",
        _ => "(",
    };
    format!("{opcode:?}").replacen('(', kind, 1)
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
