//! Runs one case through the host API.

use alloc::{format, string::ToString, vec::Vec};
use core::cell::Cell;

use spirloom::{
    Access, AddressRange, Addressing, Arg, Context, Error, Filter, Image, ImageDesc, ImageFormat, ImageType, NdRange,
    Program, Queue, Sampler,
};

use crate::{Argument, Case, End, Launch, Outcome};

pub const IMAGE_TYPES: [ImageType; 8] = {
    use ImageType::*;
    [Image1d, Image1dBuffer, Image1dArray, Image2d, Image2dArray, Image3d, Image2dDepth, Image2dArrayDepth]
};
pub const ADDRESSINGS: [Addressing; 5] = {
    use Addressing::*;
    [None, ClampToEdge, Clamp, Repeat, MirroredRepeat]
};
pub const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Linear];

type Memory<'a> = (&'a [Cell<u8>], Access, AddressRange);

/// Runs a case's launches until one does not complete.
pub fn run(context: &Context, mut case: Case) -> Outcome {
    let (mut buffers, mut printed) = (core::mem::take(&mut case.buffers), Vec::new());
    let ranges: Vec<_> = AddressRange::apart(buffers.iter().map(|(bytes, _)| bytes.len())).collect();
    let memory = buffers.iter_mut().zip(ranges).map(|((bytes, read_only), addresses)| {
        let access = if *read_only { Access::ReadOnly } else { Access::ReadWrite };
        (Cell::from_mut(bytes.as_mut_slice()).as_slice_of_cells(), access, addresses)
    });
    let memory: Vec<Memory> = memory.collect();
    let end = with_program(context, &case, |program, queue| {
        case.launches.iter().try_for_each(|one| launch(program, queue, one, &memory, &mut printed))
    });
    Outcome {
        end: end.err().unwrap_or(End::Complete),
        buffers: buffers.into_iter().map(|(bytes, _)| bytes).collect(),
        printed,
    }
}

#[cfg(feature = "builder")]
fn with_program(
    context: &Context,
    case: &Case,
    work: impl FnOnce(&Program, &mut Queue) -> Result<(), End>,
) -> Result<(), End> {
    #[cfg(not(target_os = "none"))]
    if let Some((name, text, options)) = &case.source
        && spirloom::Source::new(name, &**text).with_options(options).compile(context)?.spirv() != case.module
    {
        return Err(End::Unstarted("the source compiles to other bytes".into()));
    }
    let program = Program::build_specialized(context, &case.module, &case.constants);
    work(&program.map_err(|error| End::Refused(error.to_string()))?, &mut Queue::new(context))
}

/// Lends just the memory that [`Program::working_memory`] asks for, which puts that to the test too.
#[cfg(not(feature = "builder"))]
fn with_program(
    context: &Context,
    case: &Case,
    work: impl FnOnce(&Program, &mut Queue) -> Result<(), End>,
) -> Result<(), End> {
    static PROGRAMS: &[Program] = include!(concat!(env!("OUT_DIR"), "/programs.rs"));

    let program = &PROGRAMS[case.lowered.ok_or(End::NotLowered)?];
    let needs = case.launches.iter().filter_map(|launch| {
        let required = program.kernels().find(|kernel| kernel.name() == launch.kernel)?.required_work_group_size();
        let bound = launch.local.as_ref().unwrap_or(&launch.global);
        let group = required.unwrap_or([0, 1, 2].map(|d| bound.get(d).map_or(1, |&size| size.min(1024) as usize)));
        let sizing = launch.args.iter().fold(spirloom::Sizing::lanes(16).with_group(group), |sizing, argument| {
            if let Argument::Local(bytes) = argument { sizing.with_local(*bytes) } else { sizing }
        });
        program.working_memory(&launch.kernel, sizing)
    });
    work(
        program,
        &mut Queue::with_memory(context, &mut alloc::vec![core::mem::MaybeUninit::uninit(); needs.max().unwrap_or(0)]),
    )
}

fn launch(
    program: &Program,
    queue: &mut Queue,
    launch: &Launch,
    memory: &[Memory],
    printed: &mut Vec<u8>,
) -> Result<(), End> {
    let mut kernel = program.kernel(&launch.kernel)?;
    let whole = |buffer: usize| {
        let (cells, access, addresses) = &memory[buffer];
        Arg::memory(cells, *access).within(addresses, 0)
    };
    #[cfg(target_os = "none")]
    launch.reachable.is_empty().then_some(()).ok_or(End::OutOfReach)?;
    #[cfg(not(target_os = "none"))]
    launch.reachable.iter().try_for_each(|&buffer| kernel.add_reachable(whole(buffer)))?;
    for (index, argument) in launch.args.iter().enumerate() {
        match *argument {
            Argument::Buffer(buffer) => kernel.set_arg(index, whole(buffer)),
            Argument::Null => kernel.set_arg(index, Arg::null()),
            Argument::Local(bytes) => kernel.set_arg(index, Arg::local(bytes)),
            Argument::Value(ref bytes) => kernel.set_arg(index, Arg::bytes(bytes)),
            Argument::Image(buffer, image_type, format, size) => {
                let format = ImageFormat::all().nth(format).expect("every target has the same formats");
                let desc = ImageDesc::new(IMAGE_TYPES[image_type], format, size);
                kernel.set_arg(index, &Image::from_memory(desc, memory[buffer].0)?)
            }
            Argument::Sampler(normalized, addressing, filter) => {
                kernel.set_arg(index, Sampler::new(normalized, ADDRESSINGS[addressing], FILTERS[filter]))
            }
        }?;
    }
    let (local, offset) =
        (launch.local.as_deref().map(narrow).transpose()?, launch.offset.as_deref().map(narrow).transpose()?);
    let range = NdRange::from_slices(&narrow(&launch.global)?, local.as_deref(), offset.as_deref())?;
    let mut print = |bytes: &[u8]| printed.extend_from_slice(bytes);
    queue.start(&kernel, range)?.with_printf(&mut print).with_budget(launch.budget.unwrap_or(u64::MAX)).finish()?;
    Ok(())
}

fn narrow(sizes: &[u64]) -> Result<Vec<usize>, End> {
    sizes.iter().map(|&size| usize::try_from(size).map_err(|_| End::Unstarted(format!("{size} is no usize")))).collect()
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        match error {
            Error::Fault(fault) => Self::Fault(format!("{:?}", fault.kind())),
            error => Self::Unstarted(error.to_string()),
        }
    }
}
