//! Programs: their creation and queries. `build` gives them their code.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use opencl_sys::*;

use crate::binary::Binary;
use crate::context::Context;
use crate::device::{self, DEVICE, Device};
use crate::ffi::{In, Out, Text};
use crate::info::{Info, Reply};
use crate::object::{self, Handle, Kind, Ref};
use crate::{Result, ensure, lock};

pub struct Program {
    pub context: Ref<Context>,
    pub origin: Origin,
    pub state: Mutex<State>,
}

pub enum Origin {
    Source(Vec<u8>),
    /// The client's own bytes, which it may ask for again.
    Il(Vec<u8>),
    Binary(Binary),
    Link,
}

#[derive(Default)]
pub struct State {
    /// `None` until the first build.
    pub status: Option<cl_build_status>,
    pub options: String,
    pub log: String,
    pub binary: Option<Binary>,
    pub executable: Option<Arc<Executable>>,
    /// Source was built with options that did not ask for argument information.
    pub hides_argument_info: bool,
    pub spec_constants: BTreeMap<cl_uint, u64>,
    /// The number of live kernel objects, which forbid another build.
    pub kernels: usize,
}

/// What a build gives.
pub struct Executable {
    pub program: spirloom::Program,
    /// For each kernel, whether the user has been warned of an access out of bounds.
    pub has_strayed: Vec<AtomicBool>,
}

impl Executable {
    pub fn new(program: spirloom::Program) -> Executable {
        Executable { has_strayed: program.kernels().map(|_| AtomicBool::new(false)).collect(), program }
    }
}

impl Kind for Program {
    const INVALID: cl_int = CL_INVALID_PROGRAM;
}

impl Program {
    pub fn new(context: Ref<Context>, origin: Origin) -> Program {
        let binary = if let Origin::Binary(binary) = &origin { Some(binary.clone()) } else { None };
        Program { context, origin, state: Mutex::new(State { binary, ..State::default() }) }
    }

    pub fn source(&self) -> Option<&[u8]> {
        if let Origin::Source(text) = &self.origin { Some(text) } else { None }
    }
}

impl State {
    pub fn executable(&self) -> Result<&Arc<Executable>> {
        self.executable.as_ref().ok_or(CL_INVALID_PROGRAM_EXECUTABLE)
    }
}

pub fn create_with_source(
    context: Handle<Context>,
    count: cl_uint,
    strings: In<Text>,
    lengths: In<usize>,
) -> Result<Handle<Program>> {
    let (context, strings) = (context.get()?, strings.non_empty(count)?);
    let lengths = lengths.to_vec(strings.len()).unwrap_or_else(|| vec![0; strings.len()]);
    let mut source = Vec::new();
    for (string, length) in strings.into_iter().zip(lengths) {
        // Many clients count the terminator in the length.
        source.extend(string.to_bytes(length).ok_or(CL_INVALID_VALUE)?.into_iter().take_while(|&byte| byte != 0));
    }
    object::create(Program::new(context, Origin::Source(source)))
}

pub fn create_with_il(context: Handle<Context>, il: In<u8>, length: usize) -> Result<Handle<Program>> {
    let context = context.get()?;
    let il = il.to_vec(length).filter(|il| Binary::parse(il).is_some()).ok_or(CL_INVALID_VALUE)?;
    object::create(Program::new(context, Origin::Il(il)))
}

pub fn create_with_binary(
    context: Handle<Context>,
    count: cl_uint,
    devices: In<Handle<Device>>,
    lengths: In<usize>,
    binaries: In<In<u8>>,
    statuses: Out<cl_int>,
) -> Result<Handle<Program>> {
    let context = context.get()?;
    devices.non_empty(count)?.into_iter().try_for_each(device::check)?;
    let parse = |(bytes, length): (In<u8>, usize)| {
        let bytes = bytes.to_vec(length).filter(|bytes| !bytes.is_empty()).ok_or(CL_INVALID_VALUE)?;
        Binary::parse(&bytes).ok_or(CL_INVALID_BINARY)
    };
    let parsed: Vec<_> = binaries.non_empty(count)?.into_iter().zip(lengths.non_empty(count)?).map(parse).collect();
    statuses.set_all(parsed.iter().map(|binary| binary.as_ref().err().copied().unwrap_or(CL_SUCCESS)));
    let binary = parsed.into_iter().collect::<Result<Vec<_>>>()?.swap_remove(0);
    object::create(Program::new(context, Origin::Binary(binary)))
}

pub fn set_spec_constant(program: Handle<Program>, id: cl_uint, size: usize, value: In<u8>) -> Result {
    let program = program.get()?;
    let Origin::Il(il) = &program.origin else { return Err(CL_INVALID_PROGRAM) };
    let constants = spirloom::spec_constants(&crate::settings::SETTINGS.engine, il).map_err(|_| CL_INVALID_PROGRAM)?;
    let (_, expected) = constants.into_iter().find(|&(known, _)| known == id).ok_or(CL_INVALID_SPEC_ID)?;
    ensure(size == expected, CL_INVALID_VALUE)?;
    let bytes = value.to_vec(size).ok_or(CL_INVALID_VALUE)?;
    let bits = bytes.into_iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(byte));
    lock(&program.state).spec_constants.insert(id, bits);
    Ok(())
}

pub fn info(
    program: Handle<Program>,
    name: cl_program_info,
    capacity: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let program = program.get()?;
    let state = lock(&program.state);
    let exported = || state.binary.as_ref().map(Binary::export).unwrap_or_default();
    let info = match name {
        CL_PROGRAM_REFERENCE_COUNT => Info::uint(program.reference_count()),
        CL_PROGRAM_CONTEXT => Info::handle(program.context.handle()),
        CL_PROGRAM_NUM_DEVICES => Info::uint(1),
        CL_PROGRAM_DEVICES => Info::handle(DEVICE.handle()),
        CL_PROGRAM_SOURCE => Info::text(program.source().unwrap_or_default()),
        CL_PROGRAM_IL => Info::list::<u8>(if let Origin::Il(il) = &program.origin { il } else { &[] }),
        CL_PROGRAM_BINARY_SIZES => Info::size(exported().len()),
        CL_PROGRAM_BINARIES => {
            ensure(value.is_null() || capacity >= size_of::<Out<u8>>(), CL_INVALID_VALUE)?;
            value.indirect().set_all(exported());
            size.set(size_of::<Out<u8>>());
            return Ok(());
        }
        CL_PROGRAM_NUM_KERNELS => Info::size(state.executable()?.program.kernels().count()),
        CL_PROGRAM_KERNEL_NAMES => {
            Info::text(state.executable()?.program.kernels().map(|kernel| kernel.name()).collect::<Vec<_>>().join(";"))
        }
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => {
            state.executable().map(|_| Info::flag(false))?
        }
        _ => return Err(CL_INVALID_VALUE),
    };
    Reply { capacity, value, size }.send(info)
}

pub fn build_info(program: Handle<Program>, device: Handle<Device>, name: cl_program_build_info) -> Result<Info> {
    let program = program.get()?;
    device::check(device)?;
    let state = lock(&program.state);
    Ok(match name {
        CL_PROGRAM_BUILD_STATUS => Info::int(state.status.unwrap_or(CL_BUILD_NONE)),
        CL_PROGRAM_BUILD_OPTIONS => Info::text(&state.options),
        CL_PROGRAM_BUILD_LOG => Info::text(&state.log),
        CL_PROGRAM_BINARY_TYPE => {
            Info::uint(state.binary.as_ref().map_or(CL_PROGRAM_BINARY_TYPE_NONE, |binary| binary.kind))
        }
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => Info::size(
            state.executable.as_ref().map_or(0, |executable| executable.program.global_memory_size() as usize),
        ),
        _ => return Err(CL_INVALID_VALUE),
    })
}
