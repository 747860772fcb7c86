//! Where kernels are launched.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::fmt;
use core::mem::MaybeUninit;

use super::call::Call;
use super::plan::Plan;
use super::{AnyThread, Context, Event, Kernel, Launch, NdRange, OneThread, Threading};
use crate::Error;

/// Runs one launch at a time, in working memory that it keeps from launch to launch.
pub struct Queue<'m> {
    context: Context,
    memory: WorkingMemory<'m>,
}

enum WorkingMemory<'m> {
    Lent(&'m mut [MaybeUninit<u8>]),
    #[cfg(feature = "alloc")]
    Owned(Vec<MaybeUninit<u8>>),
}

#[cfg(feature = "alloc")]
impl Queue<'static> {
    /// A queue that allocates its working memory, and keeps it for the next launch.
    pub fn new(context: &Context) -> Self {
        Self { context: context.clone(), memory: WorkingMemory::Owned(Vec::new()) }
    }
}

/// Zeroed working memory for one thread.
#[cfg(feature = "alloc")]
pub(super) fn allocate(size: usize) -> Result<Vec<MaybeUninit<u8>>, Error> {
    let refused = Error::OutOfMemory { what: super::plan::WORKING_MEMORY, needed: size as u64, limit: None };
    bytemuck::allocation::try_zeroed_vec(size).map_err(|()| refused)
}

impl<'m> Queue<'m> {
    /// A queue that works in `memory` alone, on the calling thread. The more there is, the wider its chunks can be.
    /// It need not be initialised, and is not left so.
    pub fn with_memory(context: &Context, memory: &'m mut [MaybeUninit<u8>]) -> Self {
        let context = context.clone().with_threads(1).with_memory_limit(memory.len());
        Self { context, memory: WorkingMemory::Lent(memory) }
    }

    /// Runs a kernel to its end.
    pub fn run(&mut self, kernel: &Kernel<'_, impl Threading>, range: impl Into<NdRange>) -> Result<Event, Error> {
        self.run_range(&kernel.call, &range.into())
    }

    /// Uses the launch where it lies: a move would take its size again from a microcontroller's stack.
    #[inline(never)]
    fn run_range(&mut self, kernel: &Call<'_>, range: &NdRange) -> Result<Event, Error> {
        match self.start_range::<OneThread>(kernel, range) {
            Ok(ref mut launch) => launch.run_to_end(),
            Err(error) => Err(error),
        }
    }

    /// Checks the arguments, the range and the memory, and gives a launch that has yet to run any work-item.
    pub fn start<'a>(
        &'a mut self,
        kernel: &'a Kernel<'a, impl Threading>,
        range: impl Into<NdRange>,
    ) -> Result<Launch<'a>, Error> {
        self.start_range(&kernel.call, &range.into())
    }

    /// The same for a launch that [can move to another thread](Threading), and so has the kernel to itself.
    pub fn start_movable<'a>(
        &'a mut self,
        kernel: &'a mut Kernel<'_, AnyThread>,
        range: impl Into<NdRange>,
    ) -> Result<Launch<'a, AnyThread>, Error> {
        self.start_range(&kernel.call, &range.into())
    }

    #[inline(never)]
    fn start_range<'a, S: Threading>(
        &'a mut self,
        kernel: &'a Call<'a>,
        range: &NdRange,
    ) -> Result<Launch<'a, S>, Error> {
        let plan = Plan::new(&self.context, kernel, range)?;
        #[cfg(feature = "check")]
        kernel.give_up_tracking(&self.context);
        let memory = match &mut self.memory {
            WorkingMemory::Lent(memory) => &mut **memory,
            #[cfg(feature = "alloc")]
            WorkingMemory::Owned(memory) => {
                if memory.len() < plan.job.workspace.size() {
                    *memory = Vec::new();
                    *memory = allocate(plan.job.workspace.size())?;
                }
                memory
            }
        };
        Launch::new(&self.context, plan, memory)
    }
}

impl fmt::Debug for Queue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue").field("context", &self.context).finish_non_exhaustive()
    }
}
