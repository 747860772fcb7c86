//! Runs launches on a job's buffers, in slices, so that a caller can show progress and stop them.

mod arguments;
pub(crate) mod image;
pub(crate) mod judge;
pub(crate) mod module;
pub(crate) mod outcome;
pub(crate) mod resolve;
pub(crate) mod shading;
pub(crate) mod trial;

use std::cell::Cell;
use std::future::poll_fn;
use std::ops::ControlFlow;
use std::task::{self, Poll, Waker};
use std::time::Duration;

use spirloom::check::{Observer, Sources, Unwritten};
use spirloom::{Access, AddressRange, Arg, Context, Image, Kernel, NdRange, Program, Queue, Status};

use self::outcome::{Completed, Outcome};
use crate::error::{Error, Result};
use crate::parse::tree::Value;
use crate::parse::{Request, addresses};
use crate::plan::{Argument, Buffer, Launch};

/// About how long a [`Monitor`] waits between calls.
const SLICE: Duration = Duration::from_millis(50);

/// The steps in a launch's first slice: few enough to be quick at the slowest settings.
const FIRST_SLICE: u64 = 1 << 22;

/// The most printed bytes that an [`Outcome`] keeps, so that an endless kernel cannot fill the memory.
pub(crate) const KEPT_TEXT: usize = 64 << 20;

/// Watches a job as it runs. `()` is the monitor that does nothing.
pub trait Monitor {
    /// Called between slices of a launch, with the work-items done and in all. `Break` ends the job with a fault of
    /// the kind `Interrupted`.
    fn progress(&mut self, _kernel: &str, _done: u64, _total: u64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Receives what kernels print, as they print it.
    fn print(&mut self, _bytes: &[u8]) {}

    /// Called after each slice, the last one too, and again for as long as it is pending. Meanwhile the launch stays as
    /// it is, so that a debugger's stop can be asked.
    #[doc(hidden)]
    fn after_slice(&mut self, _launch: &mut spirloom::Launch<'_>) -> Poll<()> {
        Poll::Ready(())
    }
}

impl Monitor for () {}

/// Polls a run until it ends. It waits for nothing but its monitor.
pub(crate) fn to_end<T>(run: impl Future<Output = T>) -> T {
    let mut run = std::pin::pin!(run);
    loop {
        if let Poll::Ready(outcome) = run.as_mut().poll(&mut task::Context::from_waker(Waker::noop())) {
            return outcome;
        }
    }
}

/// A buffer as launches share it.
type Memory<'a> = (&'a [Cell<u8>], Access, AddressRange, Option<Unwritten>);

/// Checks every launch, then runs them in turn until one faults.
pub(crate) async fn execute(
    context: &Context,
    program: &Program,
    launches: &[(Launch, &Request)],
    mut buffers: Vec<Buffer>,
    kept_text: usize,
    monitor: &mut dyn Monitor,
    mut observer: Option<(&mut dyn Observer, Sources<'_>)>,
) -> Result<Outcome> {
    let ranges: Vec<_> = addresses::ranges(&buffers).collect();
    let memory: Vec<Memory<'_>> = buffers.iter_mut().zip(ranges).map(share).collect::<Result<_>>()?;
    let mut queue = Queue::new(context);
    let mut ready = Vec::new();
    for (launch, request) in launches {
        let kernel = bind(program, launch, request, &memory)?;
        let range = NdRange::from_slices(&launch.global, launch.local.as_deref(), launch.offset.as_deref());
        let range = range.map_err(|error| refusal(&error, request))?;
        queue.start(&kernel, range).map_err(|error| refusal(&error, request))?.cancel();
        ready.push((kernel, range));
    }

    let mut outcome = Outcome::default();
    while let Some(((launch, request), (kernel, range))) = launches.iter().zip(&ready).nth(outcome.launches.len()) {
        match drive(&mut queue, kernel, *range, launch, (&mut outcome, kept_text), monitor, &mut observer).await {
            Ok(Some(completed)) => outcome.launches.push(completed),
            Ok(None) => _ = outcome.launches.pop(),
            Err(spirloom::Error::Fault(fault)) => {
                outcome.fault = Some(fault);
                break;
            }
            Err(error) => return Err(refusal(&error, request)),
        }
    }
    drop(ready);
    Ok(Outcome { buffers, ..outcome })
}

fn share((buffer, addresses): (&mut Buffer, AddressRange)) -> Result<Memory<'_>> {
    let access = match (buffer.read_only, buffer.write_only) {
        (true, _) => Access::ReadOnly,
        (_, true) => Access::WriteOnly,
        _ => Access::ReadWrite,
    };
    let (bytes, name) = (buffer.data.bytes_mut(), &buffer.name);
    let refused = || Error::new(format!("there is not enough memory to follow what is written to `{name}`"));
    let unwritten = buffer.unset.then(|| Unwritten::new(bytes.len()).ok_or_else(refused)).transpose()?;
    Ok((Cell::from_mut(bytes).as_slice_of_cells(), access, addresses, unwritten))
}

fn lend<'a>((cells, access, addresses, unwritten): &'a Memory<'a>) -> Arg<'a> {
    let bytes = Arg::memory(cells, *access).within(addresses, 0);
    unwritten.iter().fold(bytes, |bytes, record| bytes.tracked(record, 0))
}

/// Points the library's refusal of a launch at the key that is most likely its cause.
fn refusal(error: &spirloom::Error, request: &Request) -> Error {
    let table = &request.table;
    let key = match error {
        spirloom::Error::InvalidRange(_) => table.get("local").or(table.get("global")).or(table.get("groups")),
        _ => None,
    };
    key.unwrap_or(table).error(error.to_string())
}

fn bind<'a>(
    program: &'a Program,
    launch: &'a Launch,
    request: &Request,
    memory: &'a [Memory<'a>],
) -> Result<Kernel<'a>> {
    let mut kernel = program.kernel(&launch.kernel).map_err(|error| refusal(&error, request))?;
    for (index, argument) in launch.args.iter().enumerate() {
        let set = match argument {
            Argument::Buffer(buffer) => kernel.set_arg(index, lend(&memory[*buffer])),
            Argument::Unset => Ok(()),
            Argument::Null => kernel.set_arg(index, Arg::null()),
            Argument::Local(size) => kernel.set_arg(index, Arg::local(*size)),
            Argument::Value(bytes) => kernel.set_arg(index, Arg::bytes(bytes)),
            Argument::Image(buffer, desc) => {
                let (cells, .., unwritten) = &memory[*buffer];
                let tracked = |image| unwritten.iter().fold(image, |image: Image<'a>, record| image.tracked(record, 0));
                Image::from_memory(*desc, cells).and_then(|image| kernel.set_arg(index, &tracked(image)))
            }
            Argument::Sampler(sampler) => kernel.set_arg(index, *sampler),
        };
        set.map_err(|error| {
            let written = request.table.get("args").and_then(|args| match args.value {
                Value::Table(_) => args.get(kernel.info().params().get(index)?.name()?),
                _ => args.items().get(index),
            });
            written.unwrap_or(&request.table).error(error.to_string())
        })?;
    }
    // As in Vulkan, the address of any buffer is good whether or not it is bound.
    for buffer in if kernel.info().is_shader() { memory } else { &[] } {
        kernel.add_reachable(lend(buffer)).map_err(|error| refusal(&error, request))?;
    }
    Ok(kernel)
}

/// Gives `None` if a debugger has gone back into the launch before.
async fn drive(
    queue: &mut Queue<'_>,
    kernel: &Kernel<'_>,
    range: NdRange,
    launch: &Launch,
    (outcome, kept_text): (&mut Outcome, usize),
    monitor: &mut dyn Monitor,
    observer: &mut Option<(&mut dyn Observer, Sources<'_>)>,
) -> std::result::Result<Option<Completed>, spirloom::Error> {
    let monitor = std::cell::RefCell::new(monitor);
    let mut print = |bytes: &[u8]| {
        outcome.printed.extend_from_slice(&bytes[..bytes.len().min(kept_text - outcome.printed.len())]);
        outcome.printed_len += bytes.len() as u64;
        monitor.borrow_mut().print(bytes);
    };
    let dropped_before = outcome.printed_dropped;
    let mut running = queue.start(kernel, range)?.with_printf(&mut print);
    if let Some(budget) = launch.budget {
        running = running.with_budget(budget);
    }
    if let Some((observer, sources)) = observer {
        running = running.with_observer_in_series(*observer, *sources, outcome.launches.len())?;
    }
    let mut steps = FIRST_SLICE;
    let event = loop {
        let (done, total) = running.progress();
        if monitor.borrow_mut().progress(&launch.kernel, done, total).is_break() {
            return Err(spirloom::Error::Fault(running.interrupt()));
        }
        let (before, steps_before) = (running.event().elapsed().unwrap_or_default(), running.event().steps());
        let (status, event) = (running.advance(steps), running.event());
        outcome.printed_dropped = dropped_before + event.printf_dropped();
        poll_fn(|_| monitor.borrow_mut().after_slice(&mut running)).await;
        if running.gives_way_to_previous() {
            return Ok(None);
        }
        // A debugger can go back from a fault.
        if !running.session().is_some_and(|session| session.is_going_back()) && status? != Status::Running {
            break event;
        }
        // A slice that a debugger cut short is no reason for a longer one.
        let most = if event.steps().saturating_sub(steps_before) < steps { 1.0 } else { 4.0 };
        // With no clock, every slice is as long as the first.
        let speed_up = event.elapsed().map_or(1.0, |now| SLICE.div_duration_f64(now - before).min(most));
        steps = ((steps as f64 * speed_up) as u64).max(1024);
    };
    Ok(Some(Completed {
        kernel: launch.kernel.clone(),
        steps: event.steps(),
        elapsed: event.elapsed().unwrap_or_default(),
        ignored_fault: event.ignored_fault().cloned(),
    }))
}
