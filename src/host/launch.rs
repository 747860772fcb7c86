//! A launch in progress.

#![allow(unsafe_code)]

use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::pin::Pin;
use core::task::{self, Poll};
use core::time::Duration;

use engine::exec::{Stopped, Worker};
use engine::interface::{Fault, FaultKind};

use super::plan::{Plan, WORKING_MEMORY};
use super::{Context, Event, OneThread, Status, Threading};
use crate::error::Error;

/// The steps of each poll of a launch that is awaited: under a millisecond or so, where the engine usually runs.
const DEFAULT_SLICE: u64 = if engine::SMALL { 1000 } else { 1 << 20 };

/// A kernel running over a range. Nothing runs except within [`advance`](Self::advance) and [`finish`](Self::finish),
/// and dropping a launch cancels it. `S` says whether it can [move to another thread](Threading).
///
/// It can also be awaited, on any executor. It then runs one [slice](Self::with_slice) each time that it is polled, and
/// lets the executor's other tasks have a turn before the next.
///
/// ```
/// # use spirloom::*;
/// async fn clear(queue: &mut Queue<'_>, fill: &Kernel<'_>, buffer: &mut Buffer<'_, f32>) -> Result<Event, Error> {
///     let count = buffer.len();
///     queue.start_movable(&mut fill.with_args((buffer, 0f32))?, count)?.await
/// }
/// ```
///
/// Time is counted in *steps*: about one bytecode instruction for one work-item. A slice or a budget is overrun by at
/// most one pass of a chunk through the kernel's code.
#[must_use = "a launch does nothing until it is advanced or awaited"]
pub struct Launch<'a, S: Threading = OneThread> {
    pub(super) context: &'a Context,
    pub(super) plan: Plan<'a>,
    /// The calling thread's.
    pub(super) worker: Worker,
    #[cfg(feature = "std")]
    crew: super::threads::Crew,
    #[cfg(feature = "printf")]
    output: super::output::Output<'a>,
    #[cfg(feature = "check")]
    pub(super) observed: Option<super::observed::Observed<'a>>,
    /// The worker's, for laying it out anew.
    #[cfg(feature = "check")]
    working_memory: *mut [MaybeUninit<u8>],
    pub(super) status: Status,
    fault: Option<Stopped>,
    budget: u64,
    pub(super) steps: u64,
    elapsed: Option<Duration>,
    /// The steps of each poll.
    slice: u64,
    memory: PhantomData<&'a mut [MaybeUninit<u8>]>,
    threading: PhantomData<S>,
}

impl Plan<'_> {
    /// How much of the context's memory limit is for workers. The rest is for printed text.
    #[cfg(feature = "std")]
    pub(super) fn working_limit(&self, context: &Context) -> usize {
        let shares = 1 + usize::from(self.kernel.info().prints);
        (context.memory_limit / shares).min(context.working_limit()).max(self.job.workspace.size())
    }

    /// A worker with no units yet.
    ///
    /// # Safety
    /// The worker must be used only with this plan's job, while `memory` is left to it.
    pub(super) unsafe fn worker(&self, memory: &mut [MaybeUninit<u8>]) -> Option<Worker> {
        // SAFETY: the plan borrows the kernel, and so its code and its arguments' memory, which their owners reach only
        // by copying, on the thread that advances the launch.
        unsafe { Worker::new(&self.job, memory, self.kernel.region_count(), |regions| self.fill(regions)) }
    }
}

impl<'a, S: Threading> Launch<'a, S> {
    pub(super) fn new(context: &'a Context, plan: Plan<'a>, memory: &'a mut [MaybeUninit<u8>]) -> Result<Self, Error> {
        let (needed, limit) = (plan.job.workspace.size() as u64, Some(memory.len() as u64));
        #[cfg(feature = "check")]
        let working_memory = &raw mut *memory;
        // SAFETY: it is the same memory. Every worker's pointers must come from the one that is kept.
        #[cfg(feature = "check")]
        let memory = unsafe { &mut *working_memory };
        // SAFETY: the launch keeps the worker together with the plan and the borrow of the memory.
        let mut worker =
            unsafe { plan.worker(memory) }.ok_or(Error::OutOfMemory { what: WORKING_MEMORY, needed, limit })?;
        worker.units = 0..plan.job.geometry.units();
        Ok(Self {
            context,
            plan,
            worker,
            #[cfg(feature = "std")]
            crew: Default::default(),
            #[cfg(feature = "printf")]
            output: super::output::Output::new(context.device()),
            #[cfg(feature = "check")]
            observed: None,
            #[cfg(feature = "check")]
            working_memory,
            status: Status::Running,
            fault: None,
            budget: u64::MAX,
            steps: 0,
            elapsed: None,
            slice: DEFAULT_SLICE,
            memory: PhantomData,
            threading: PhantomData,
        })
    }

    /// Makes it a fault, [`FaultKind::BudgetSpent`], to have work left after this many steps.
    pub fn with_budget(self, steps: u64) -> Self {
        Self { budget: steps, ..self }
    }

    /// Sets the steps that it runs for each time that it is polled. The default is 1,000 on a microcontroller, and 2^20
    /// elsewhere.
    pub fn with_slice(self, steps: u64) -> Self {
        Self { slice: steps, ..self }
    }

    /// Drops what the kernel prints after this many more bytes, and counts it in [`Event::printf_dropped`].
    #[cfg(feature = "printf")]
    pub fn with_printf_limit(mut self, bytes: usize) -> Self {
        self.output.room = bytes as u64;
        self
    }

    /// For the driver, and not a stable interface. Given a number of shares, `spread` calls its function with 0, and has
    /// other threads call it with as many of the rest as it can.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub fn with_pool(mut self, spread: super::threads::Spread) -> Self {
        self.crew.spread = Some(spread);
        self
    }

    /// For the driver, and not a stable interface. Says whether threads outside the launch may use its memory while it
    /// runs, so that its atomics must be the hardware's.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub fn with_company(mut self, has_company: bool) -> Self {
        self.crew.has_company = has_company;
        self
    }

    /// Runs for about `steps` more steps, and always makes some progress. Gives [`Status::Running`] if there is work
    /// left and [`Status::Complete`] if not. Once it has given a fault, it gives the same one again, unless a
    /// debugger goes back.
    pub fn advance(&mut self, steps: u64) -> Result<Status, Error> {
        #[cfg(feature = "check")]
        if self.observed.is_some() {
            return self.advance_observed(steps);
        }
        self.advance_plainly(steps)
    }

    #[cfg_attr(not(feature = "check"), inline(always))]
    pub(super) fn advance_plainly(&mut self, steps: u64) -> Result<Status, Error> {
        if self.status == Status::Running {
            let fuel = steps.max(1).min(self.budget.saturating_sub(self.steps)).min(1 << 62) as i64;
            let context = self.context;
            let ((spent, fault), elapsed) = context.time(|| self.run(fuel));
            self.steps = self.steps.saturating_add(spent);
            self.elapsed = elapsed.map(|elapsed| elapsed.saturating_add(self.elapsed.unwrap_or_default()));
            let (done, total) = self.progress();
            let is_spent = done < total && self.steps >= self.budget;
            self.fault = fault.or_else(|| is_spent.then(|| self.whereabouts(FaultKind::BudgetSpent)));
            self.status = match self.fault {
                Some(_) => Status::Failed,
                #[cfg(all(feature = "std", feature = "printf"))]
                None if self.output.failure.is_some() => Status::Failed,
                None if done == total => Status::Complete,
                None => Status::Running,
            };
            if self.status != Status::Running {
                self.flush();
            }
        }
        #[cfg(all(feature = "std", feature = "printf"))]
        if let Some(error) = &self.output.failure {
            return Err(error.clone());
        }
        self.fault.as_ref().map_or(Ok(self.status), |fault| Err(Error::Fault(self.plan.describe(fault))))
    }

    /// Gives the steps spent, and the fault if there was one.
    #[cfg(feature = "std")]
    fn run(&mut self, fuel: i64) -> (u64, Option<Stopped>) {
        let mut workers = super::workers::Workers {
            context: self.context,
            first: &mut self.worker,
            crew: &mut self.crew,
            #[cfg(feature = "check")]
            observed: self.observed.as_mut(),
            steps: self.steps,
        };
        #[cfg(feature = "printf")]
        if self.plan.kernel.info().prints {
            return self.output.run(&self.plan, &mut workers, fuel);
        }
        workers.run(&self.plan, fuel)
    }

    /// One frame takes less of a microcontroller's stack than two.
    #[cfg(not(feature = "std"))]
    #[inline(always)]
    fn run(&mut self, fuel: i64) -> (u64, Option<Stopped>) {
        let mut run = |plan: &Plan| {
            #[cfg(feature = "check")]
            if let Some(observed) = &mut self.observed {
                return observed.run(plan, &mut self.worker, fuel);
            }
            let mut left = fuel;
            let fault = self.worker.advance(&plan.job, &mut left, false).err();
            (fuel.abs_diff(left), fault)
        };
        #[cfg(feature = "printf")]
        return self
            .output
            .collect(|printer| run(&Plan { job: engine::exec::Job { printer, ..self.plan.job }, ..self.plan }));
        #[cfg(not(feature = "printf"))]
        run(&self.plan)
    }

    /// Makes it a running launch that is about to begin a group. Memory that outlives it is left as it is.
    #[cfg(feature = "check")]
    pub(super) fn return_to(&mut self, checkpoint: super::observed::Checkpoint) {
        // SAFETY: the launch borrows the memory, and the worker that had it is replaced. That one fitted, so this does.
        let Some(worker) = (unsafe { self.plan.worker(&mut *self.working_memory) }) else { return };
        self.worker = worker;
        self.worker.units = checkpoint.group..self.plan.job.geometry.units();
        (self.worker.finished, self.worker.ignored) = (checkpoint.finished, checkpoint.ignored);
        (self.status, self.fault, self.steps) = (Status::Running, None, checkpoint.steps);
    }

    fn flush(&mut self) {
        #[cfg(all(feature = "std", feature = "printf"))]
        self.output.flush();
        #[cfg(feature = "check")]
        if let Some(observed) = &mut self.observed {
            observed.end(&self.plan, &mut self.worker, self.fault.as_ref());
        }
    }

    fn workers(&self) -> impl Iterator<Item = &Worker> {
        #[cfg(feature = "std")]
        return [&self.worker].into_iter().chain(self.crew.workers());
        #[cfg(not(feature = "std"))]
        [&self.worker].into_iter()
    }

    fn whereabouts(&self, kind: FaultKind) -> Stopped {
        let busy = self.workers().filter(|worker| !worker.units.is_empty()).min_by_key(|worker| worker.units.start);
        let nowhere = Stopped { kind, pc: u32::MAX, position: [0; 3], access: None };
        busy.and_then(|worker| worker.whereabouts(&self.plan.job, kind)).unwrap_or(nowhere)
    }

    /// How many work-items have finished, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.workers().map(|worker| worker.finished).sum(), self.plan.job.geometry.items())
    }

    /// The status and timing so far.
    pub fn event(&self) -> Event {
        let ignored = self.workers().filter_map(|worker| worker.ignored.as_ref());
        let first = ignored.min_by_key(|stopped| [2, 1, 0].map(|d| stopped.position[d]));
        let ignored = first.map(|stopped| self.plan.describe(stopped));
        Event {
            status: self.status,
            elapsed: self.elapsed,
            steps: self.steps,
            ignored,
            #[cfg(feature = "printf")]
            printf_dropped: self.output.dropped,
        }
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<Event, Error> {
        self.run_to_end()
    }

    /// Not inlined, so that a microcontroller's stack does not hold its results while the launch is being planned.
    #[inline(never)]
    pub(super) fn run_to_end(&mut self) -> Result<Event, Error> {
        while self.advance(u64::MAX)? == Status::Running {}
        Ok(self.event())
    }

    /// Gives the launch up. The work-items that have run have left their results.
    pub fn cancel(mut self) -> Event {
        self.give_up();
        self.event()
    }

    #[inline(always)]
    pub(super) fn give_up(&mut self) {
        if self.status == Status::Running {
            self.status = Status::Cancelled;
            self.flush();
        }
    }

    /// Gives the launch up and says where it was, as a timeout should.
    pub fn interrupt(mut self) -> Fault {
        self.flush();
        self.plan.describe(&self.fault.unwrap_or_else(|| self.whereabouts(FaultKind::Interrupted)))
    }
}

#[cfg(feature = "printf")]
impl<'a> Launch<'a> {
    /// Sends what the kernel prints to `sink`, on the calling thread. Otherwise it goes to standard output, or without
    /// `std` nowhere.
    ///
    /// It arrives in order as the kernel runs, in pieces that need not end with a line. With `std` some may be waiting
    /// for an earlier work-item; that follows when the launch ends, unless the launch is just dropped.
    pub fn with_printf(mut self, sink: &'a mut dyn FnMut(&[u8])) -> Self {
        self.output.sink = Some(sink);
        self
    }
}

#[cfg(feature = "printf")]
impl<'a> Launch<'a, super::AnyThread> {
    /// The same for a launch that can move to another thread, and so needs a sink that can.
    pub fn with_printf(mut self, sink: &'a mut (dyn FnMut(&[u8]) + Send)) -> Self {
        self.output.sink = Some(sink);
        self
    }
}

impl<S: Threading> Future for Launch<'_, S> {
    type Output = Result<Event, Error>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        let launch = self.get_mut();
        if launch.advance(launch.slice)? == Status::Running {
            task.waker().wake_by_ref();
            return Poll::Pending;
        }
        Poll::Ready(Ok(launch.event()))
    }
}

impl<S: Threading> fmt::Debug for Launch<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Launch").field("kernel", self.plan.kernel).field("status", &self.status).finish_non_exhaustive()
    }
}
