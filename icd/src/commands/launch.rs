//! Runs kernels on the engine, and reports their faults.

use std::collections::BTreeMap;

use opencl_sys::*;
use spirloom::check::SourceFile;
use spirloom::{Access, Arg, Error, FaultKind, Image, NdRange, OutOfBounds};

use super::printing::Lines;
use super::{Work, process, schedule};
use crate::objects::kernel::{Argument, Code, Kernel};
use crate::objects::memory::Memory;
use crate::objects::program::{Program, SOURCE_NAME};
use crate::objects::queue::Queue;
use crate::objects::shared::Allocation;
use crate::objects::{Ref, device};
use crate::settings::SETTINGS;
use crate::system::{ALIGNMENT, Storage, tell_user};
use crate::{Result, ensure, lock, tool};

/// A kernel with its arguments as they were when it was enqueued.
struct Launch {
    code: Code,
    arguments: Vec<Argument<Ref<Memory>>>,
    /// The shared virtual memory that it may use, by address.
    shared: BTreeMap<usize, Allocation>,
    range: NdRange,
    /// Kept for its source, if a tool may quote that.
    program: Option<Ref<Program>>,
}

/// A range as the client gave it. The lists have one length.
pub struct Sizes<'a> {
    pub offset: Option<&'a [usize]>,
    pub global: &'a [usize],
    pub local: Option<&'a [usize]>,
}

pub fn new(queue: Ref<Queue>, kernel: &Kernel, sizes: Sizes) -> Result<Work> {
    queue.context.owns(&kernel.program.context)?;
    device::check_among(&queue.device, &kernel.program.devices).map_err(|_| CL_INVALID_PROGRAM_EXECUTABLE)?;
    let mut arguments = kernel.bound_arguments()?;
    let shared = kernel.allocations(&arguments, tool::is_checking())?;
    if sizes.global.contains(&0) {
        return Ok(super::holding(()));
    }
    let code = kernel.code.clone();
    let range = range(&code, sizes)?;
    let (needed, limit) = (code.local_memory_size(&arguments), device::engine().local_memory_size());
    if needed > limit {
        let name = code.info().name();
        queue.context.report(&format!(
            "error: kernel `{name}` needs {needed} bytes of local memory, and the device has {limit}"
        ));
        return Err(CL_OUT_OF_RESOURCES);
    }
    pad_local_arguments(&code, &mut arguments);
    let program = queue.context.engine.is_for_observer().then(|| kernel.program.clone());
    let loans = arguments.iter().filter_map(|argument| match argument {
        Argument::Memory(memory) => memory.storage.loan(memory.flags & CL_MEM_READ_ONLY == 0),
        _ => None,
    });
    let loans: Vec<_> = loans.collect();
    let launch = Launch { code, arguments, shared, range, program };
    Ok(Work::new(loans, move || launch.run(&queue)))
}

/// Checks a range at once, since the engine may not see it until later.
fn range(code: &Code, Sizes { offset, global, local }: Sizes) -> Result<NdRange> {
    let largest = usize::MAX >> usize::BITS.saturating_sub(code.executable.program.address_bits());
    let total = global.iter().try_fold(1, |total: u64, &size| total.checked_mul(size as u64));
    ensure(
        total.is_some_and(|total| total <= largest as u64) && global.iter().all(|&size| size <= largest),
        CL_INVALID_GLOBAL_WORK_SIZE,
    )?;
    let fits = |(offset, size): (&usize, &usize)| *offset <= largest - size;
    ensure(offset.unwrap_or_default().iter().zip(global).all(fits), CL_INVALID_GLOBAL_OFFSET)?;

    let required = code.info().required_work_group_size();
    let local = local.or(required.as_ref().map(|required| &required[..global.len()]));
    if let Some(local) = local {
        let limit = device::engine().max_work_group_size();
        ensure(local.iter().all(|&size| size <= limit), CL_INVALID_WORK_ITEM_SIZE)?;
        ensure((1..=limit).contains(&local.iter().product()), CL_INVALID_WORK_GROUP_SIZE)?;
        let padded = std::array::from_fn(|axis| local.get(axis).copied().unwrap_or(1));
        ensure(required.is_none_or(|required| required == padded), CL_INVALID_WORK_GROUP_SIZE)?;
        let divides = global.iter().zip(local).all(|(global, &local)| global.is_multiple_of(local));
        ensure(divides || code.non_uniform_groups, CL_INVALID_WORK_GROUP_SIZE)?;
    }
    NdRange::from_slices(global, local, offset).map(NdRange::non_uniform).map_err(|_| CL_INVALID_GLOBAL_WORK_SIZE)
}

/// Programs that work elsewhere go against these flags, so only the checker holds them to them; except that the
/// client's own memory may be mapped read-only.
fn access(flags: cl_mem_flags) -> Access {
    match flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) {
        CL_MEM_READ_ONLY if flags & CL_MEM_USE_HOST_PTR != 0 || tool::is_checking() => Access::ReadOnly,
        CL_MEM_WRITE_ONLY => Access::WriteOnly,
        _ => Access::ReadWrite,
    }
}

/// Gives an argument what is known of who has written its memory.
fn tracked<'a>(argument: Arg<'a>, storage: &'a Storage, address: usize) -> Arg<'a> {
    storage
        .notes()
        .map(|notes| notes.record(address))
        .map_or(argument, |(record, start)| argument.tracked(record, start))
}

fn image_of(memory: &Memory) -> Option<std::result::Result<Image<'_>, Error>> {
    let record = memory.storage.notes().map(|notes| notes.record(memory.storage.address()));
    let image = Image::from_memory(memory.image?.description(), memory.storage.cells());
    Some(image.map(|image| record.map_or(image, |(record, start)| image.tracked(record, start))))
}

/// Other drivers align each local argument, and kernels that overrun one come to rely on the gap after it. So they get
/// it if overruns are ignored and there is room.
fn pad_local_arguments(code: &Code, arguments: &mut Vec<Argument<Ref<Memory>>>) {
    let pad = |argument: &Argument<_>| match *argument {
        Argument::Local(size) => Argument::Local(size.checked_next_multiple_of(ALIGNMENT).unwrap_or(size)),
        _ => argument.clone(),
    };
    if SETTINGS.engine.out_of_bounds() == OutOfBounds::Ignore {
        let padded: Vec<_> = arguments.iter().map(pad).collect();
        if code.local_memory_size(&padded) <= device::engine().local_memory_size() {
            *arguments = padded;
        }
    }
}

impl Launch {
    fn run(self, queue: &Queue) -> Result {
        let mut engine = lock(&queue.idle_engines).pop().unwrap_or_else(|| spirloom::Queue::new(&queue.engine));
        let outcome = spirloom::float_mode::with_default(|| self.execute(&mut engine));
        lock(&queue.idle_engines).push(engine);
        outcome.map_err(|error| {
            let help = match &error {
                Error::Fault(fault) if fault.kind() == FaultKind::OutOfBounds => {
                    "\n   = help: with SPIRLOOM_OUT_OF_BOUNDS=ignore, stray reads give zeros and stray writes are dropped"
                }
                _ => "",
            };
            let text = format!("error: {}{help}", error.to_string().trim_end());
            tool::tell_exec(&text, serde_json::Value::Null);
            queue.context.report(&text);
            CL_OUT_OF_RESOURCES
        })
    }

    /// The rest of the allocation that an address is in, with its own flags unless it is seen through a buffer.
    fn shared_from(&self, address: usize, through: Option<&Memory>) -> Arg<'_> {
        let (start, Allocation { storage, flags }) = self.shared.range(..=address).next_back().expect("`new` found it");
        let bytes = match through {
            // The Khronos tests run from one sub-buffer into the next, so only the checker minds.
            Some(buffer) if tool::is_checking() => &storage.cells()[address - start..][..buffer.storage.len()],
            _ => &storage.cells()[address - start..],
        };
        let bytes = Arg::memory(bytes, access(through.map_or(*flags, |buffer| buffer.flags)));
        tracked(bytes.at_host_address(), storage, address)
    }

    fn execute(&self, engine: &mut spirloom::Queue<'static>) -> std::result::Result<(), Error> {
        let objects = || {
            self.arguments
                .iter()
                .filter_map(|it| if let Argument::Memory(memory) = it { Some(&***memory) } else { None })
        };
        let images = objects().filter_map(image_of).collect::<std::result::Result<Vec<_>, _>>()?;
        let mut images = images.iter();
        let mut kernel = self.code.executable.program.kernel(self.code.info().name())?;
        for (index, argument) in self.arguments.iter().enumerate() {
            match argument {
                Argument::Value(bytes) => kernel.set_arg(index, Arg::bytes(bytes)),
                Argument::Local(size) => kernel.set_arg(index, Arg::local(*size)),
                Argument::Null => kernel.set_arg(index, Arg::null()),
                Argument::Sampler(sampler) => kernel.set_arg(index, *sampler),
                Argument::Shared(address) => kernel.set_arg(index, self.shared_from(*address, None).reaching_back()),
                Argument::Memory(memory) => match memory.image.and_then(|_| images.next()) {
                    Some(image) => kernel.set_arg(index, image),
                    None if memory.shared.is_some() => {
                        kernel.set_arg(index, self.shared_from(memory.storage.address(), Some(memory)))
                    }
                    None => {
                        let bytes = Arg::memory(memory.storage.cells(), access(memory.flags));
                        let bytes = tracked(bytes, &memory.storage, memory.storage.address());
                        kernel.set_arg(index, bytes.within(memory.addresses(), memory.offset()))
                    }
                },
            }?;
        }
        self.shared.keys().for_each(|&address| kernel.reach(self.shared_from(address, None)));
        let sources = |name: &str| {
            let own =
                self.program.as_ref().and_then(|program| program.source()).filter(|_| name.ends_with(SOURCE_NAME));
            match own {
                Some(text) => Some(SourceFile::new(SOURCE_NAME, clc::decode(text))),
                None => Some(SourceFile::new(name, clc::file_system::read_named_source(name.as_ref())?)),
            }
        };
        let memory = objects().map(|memory| &memory.storage).chain(self.shared.values().map(|it| &it.storage));
        let event = tool::observe(memory, |observer| {
            if let Some(observer) = observer {
                return engine.start(&kernel, self.range)?.with_observer(observer, &sources)?.finish();
            }
            // Launches that never overlap can do without the hardware's atomics, which are several times slower.
            let only_core = (SETTINGS.engine.threads() == 1).then(process::only_core);
            let turn = only_core.as_deref().map(lock);
            let mut lines = Lines::default();
            let print = &mut |text: &[u8]| lines.print(text);
            let launch = engine.start(&kernel, self.range)?.with_printf(print);
            launch.with_pool(schedule::spread).with_company(turn.is_none() || !self.shared.is_empty()).finish()
        })?;
        if let dropped @ 1.. = event.printf_dropped() {
            let (name, limit) = (self.code.info().name(), device::engine().printf_limit());
            tell_user(&format!(
                "warning: kernel `{name}` printed at least {dropped} bytes beyond the limit of {limit} (`printf-output`)"
            ));
        }
        if let Some(fault) = event.ignored_fault().filter(|_| self.code.strays_for_the_first_time()) {
            let outcome = match SETTINGS.engine.out_of_bounds() {
                OutOfBounds::Ignore => "ignored, as SPIRLOOM_OUT_OF_BOUNDS asks",
                _ => {
                    "the bytes out of range read as zeros, and SPIRLOOM_OUT_OF_BOUNDS=fault would stop the kernel here"
                }
            };
            tell_user(&format!("warning: {fault}\n   = {outcome}\n   = this kernel's later ones are not reported"));
        }
        Ok(())
    }
}
