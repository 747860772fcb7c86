//! The calls that make programs and ask about them.

use opencl_sys::*;

use super::created;
use super::device;
use super::info::{Info, Reply};
use super::pointer::{Array, List, OutArray};
use crate::objects::Handle;
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::objects::program::{Binary, Origin, Program};
use crate::{Result, ensure, lock};

pub unsafe fn create_with_source(
    context: Handle<Context>,
    strings: List<Array<u8>>,
    lengths: Array<usize>,
) -> Result<Handle<Program>> {
    let (context, strings) = (context.get()?, strings.non_empty()?);
    // SAFETY: it is null or has a length for each string.
    let lengths = unsafe { lengths.with_len(strings.len()) }.to_vec().unwrap_or_else(|| vec![0; strings.len()]);
    let mut source = Vec::new();
    for (string, length) in strings.into_iter().zip(lengths) {
        // SAFETY: a string has its length, or a terminator if that is 0.
        let bytes = unsafe { string.to_string(length) }.ok_or(CL_INVALID_VALUE)?;
        // Many clients count the terminator in the length.
        source.extend(bytes.into_iter().take_while(|&byte| byte != 0));
    }
    created(Program::new(context, Vec::new(), Origin::Source(source)))
}

pub fn create_with_il(context: Handle<Context>, il: List<u8>) -> Result<Handle<Program>> {
    let context = context.get()?;
    let il = il.to_vec().filter(|il| Binary::parse(il).is_some()).ok_or(CL_INVALID_VALUE)?;
    created(Program::new(context, Vec::new(), Origin::Il(il)))
}

pub unsafe fn create_with_binary(
    context: Handle<Context>,
    devices: List<Handle<Device>>,
    lengths: Array<usize>,
    binaries: Array<Array<u8>>,
    statuses: OutArray<cl_int>,
) -> Result<Handle<Program>> {
    let context = context.get()?;
    let devices = device::among(devices, &context.devices)?;
    let count = devices.len();
    // SAFETY: each is null or has an entry for each device.
    let (binaries, lengths, statuses) =
        unsafe { (binaries.with_len(count), lengths.with_len(count), statuses.with_len(count)) };
    let parse = |(bytes, length): (Array<u8>, usize)| {
        // SAFETY: a binary is null or has its length.
        Binary::parse(&unsafe { bytes.with_len(length) }.non_empty()?).ok_or(CL_INVALID_BINARY)
    };
    let parsed: Vec<_> = binaries.non_empty()?.into_iter().zip(lengths.non_empty()?).map(parse).collect();
    statuses.fill(parsed.iter().map(|binary| binary.as_ref().err().copied().unwrap_or(CL_SUCCESS)));
    // Every device gives the same binary.
    let binary = parsed.into_iter().collect::<Result<Vec<_>>>()?.swap_remove(0);
    created(Program::new(context, devices, Origin::Binary(binary)))
}

pub fn set_spec_constant(program: Handle<Program>, id: cl_uint, value: List<u8>) -> Result {
    let program = program.get()?;
    let Origin::Il(il) = &program.origin else { return Err(CL_INVALID_PROGRAM) };
    let constants = spirloom::spec_constants(program.context.engine, il).map_err(|_| CL_INVALID_PROGRAM)?;
    let (_, expected) = constants.into_iter().find(|&(known, _)| known == id).ok_or(CL_INVALID_SPEC_ID)?;
    ensure(value.len() == expected, CL_INVALID_VALUE)?;
    let mut bytes = value.to_vec().ok_or(CL_INVALID_VALUE)?;
    if cfg!(target_endian = "little") {
        bytes.reverse();
    }
    let bits = bytes.into_iter().fold(0, |bits, byte| bits << 8 | u64::from(byte));
    lock(&program.state).spec_constants.insert(id, bits);
    Ok(())
}

pub unsafe fn info(program: Handle<Program>, name: cl_program_info, reply: Reply) -> Result {
    let program = program.get()?;
    let state = lock(&program.state);
    let count = program.devices.len();
    let exported = || state.binary.as_ref().map(Binary::export).unwrap_or_default();
    let info = match name {
        CL_PROGRAM_REFERENCE_COUNT => Info::uint(program.reference_count()),
        CL_PROGRAM_CONTEXT => Info::handle(program.context.handle()),
        CL_PROGRAM_NUM_DEVICES => Info::uint(count as cl_uint),
        CL_PROGRAM_DEVICES => Info::handles(&program.devices),
        CL_PROGRAM_SOURCE => Info::text(program.source().unwrap_or_default()),
        CL_PROGRAM_IL => Info::list::<u8>(if let Origin::Il(il) = &program.origin { il } else { &[] }),
        CL_PROGRAM_BINARY_SIZES => Info::list(&vec![exported().len(); count]),
        CL_PROGRAM_BINARIES => {
            reply.announce(count * size_of::<OutArray<u8>>())?;
            let bytes = exported();
            for index in 0..count {
                // SAFETY: for each device, the client gives null or as much room as `CL_PROGRAM_BINARY_SIZES` says.
                unsafe { reply.value.indirect(index).with_len(bytes.len()) }.fill(bytes.iter().copied());
            }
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
    reply.send(info)
}

pub fn build_info(program: Handle<Program>, device: Handle<Device>, name: cl_program_build_info) -> Result<Info> {
    let program = program.get()?;
    device::one_of(device, &program.devices)?;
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
