//! Runs a launch under an observer: one work-group after another, on the calling thread.

use alloc::vec;

use compiler::probes::Detail;
use engine::exec::{MAX_WIDTH, Placement, Region, Stopped, Worker};
use engine::interface::{FaultKind, Origin};
use observe::events::{Next, Rewind, TooLarge};
use observe::scene::{Area, Grid, Scene};

use super::call::Bound;
use super::plan::Plan;
use super::{Context, Launch, Status, Threading};
use crate::check::debug::{Session, Stop};
use crate::check::{Observer, Sources};
use crate::error::Error;

pub(super) struct Observed<'a> {
    observer: &'a mut dyn Observer,
    scene: Scene<'a>,
    /// Whether the scene's group has begun and not ended.
    is_in_group: bool,
    /// Whether the observer has been told that the launch is over.
    is_over: bool,
    /// Whether the observer has yet to say what becomes of a suspended chunk.
    must_ask: bool,
    /// The steps that the launch has spent.
    steps: u64,
    /// How the launch stood when the scene's group began.
    checkpoint: Checkpoint,
    /// Whether it has been given up for the launch before it.
    gives_way: bool,
}

/// All that a worker carries from one group to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Checkpoint {
    pub group: u64,
    pub steps: u64,
    pub finished: u64,
    pub ignored: Option<Stopped>,
}

impl Context {
    /// The context in which to build programs for this kind of observer, and to launch them. They run on one thread.
    ///
    /// Probes count as steps, so such a program spends a budget several times sooner.
    #[must_use]
    pub fn for_observer(self, observer: &dyn Observer) -> Self {
        // The other tools show the lanes of a chunk in step, and want as much of a group there as can be.
        let is_chosen = self.chunk_width != 0 && observer.detail() == Detail::Check;
        let width = if is_chosen { self.chunk_width } else { MAX_WIDTH };
        let mut context = self.with_threads(1).with_chunk_width(width);
        // The optimiser would keep a load's result past a stop, at which the memory may be changed.
        context.optimize &= observer.detail() != Detail::Debug;
        context.detail = Some(observer.detail());
        context
    }

    /// Whether it is [for an observer](Self::for_observer), which has a use for a module's debug information.
    pub fn is_for_observer(&self) -> bool {
        self.detail.is_some()
    }
}

impl<'a> Launch<'a> {
    /// Shows the launch to `observer`, which learns that it is over when it completes, faults, or is cancelled or
    /// interrupted. `sources` finds the files that the observer quotes.
    ///
    /// It fails if the program was not built [for this kind of observer](Context::for_observer), or the launch has run.
    pub fn with_observer(self, observer: &'a mut dyn Observer, sources: Sources<'a>) -> Result<Self, Error> {
        self.observe(observer, sources, None)
    }

    /// The same for one of a *series* of launches, between which nothing else changes memory. `place` counts them from 0.
    ///
    /// A debugger can then go back into earlier launches. To do so it ends this one as [cancelled](Status::Cancelled),
    /// and the caller, who finds that it [gives way](Self::gives_way_to_previous), starts the one before as it did the
    /// first time. The debugger sees to it that memory is as it was then.
    pub fn with_observer_in_series(
        self,
        observer: &'a mut dyn Observer,
        sources: Sources<'a>,
        place: usize,
    ) -> Result<Self, Error> {
        self.observe(observer, sources, Some(place))
    }

    /// Whether the launch that comes next is the one before this in its [series](Self::with_observer_in_series).
    pub fn gives_way_to_previous(&self) -> bool {
        self.observed.as_ref().is_some_and(|observed| observed.gives_way)
    }

    fn observe(
        mut self,
        observer: &'a mut dyn Observer,
        sources: Sources<'a>,
        place_in_series: Option<usize>,
    ) -> Result<Self, Error> {
        let Plan { kernel, job } = self.plan;
        let probed = kernel.program.probed.get(kernel.index);
        let probed = probed.filter(|probed| probed.detail == observer.detail());
        let probed = probed.filter(|_| self.steps == 0 && !self.worker.is_suspended()).ok_or(Error::NotObservable)?;
        let mut regions = vec![Region::NULL; kernel.region_count()];
        self.plan.fill(&mut regions);
        let areas = regions.iter().enumerate().map(|(index, region)| {
            let info = kernel.region_info(index);
            let reachable =
                index.checked_sub(kernel.info().regions.len()).and_then(|index| kernel.reachable().get(index));
            let (host, is_writable) = match region.placement {
                Placement::Host { start, writable, .. } => (Some(start.addr()), writable),
                Placement::Local(_) | Placement::Private(_) => (None, true),
            };
            let argument =
                if let Origin::Argument(index) = info.origin { kernel.arguments.get(index as usize) } else { None };
            let (is_readable, reaches_back, unwritten) = match argument {
                Some(Bound::Memory(memory)) => (!memory.is_write_only, memory.reaches_back, memory.unwritten),
                _ => (true, false, reachable.and_then(|memory| memory.unwritten)),
            };
            Area {
                info,
                len: region.len,
                address: region.address,
                host,
                is_readable,
                is_writable,
                reaches_back,
                unwritten,
            }
        });
        let scene = Scene {
            kernel: kernel.info(),
            probed,
            areas: areas.collect(),
            grid: Grid { global: job.geometry.global, offset: job.geometry.offset, local: job.geometry.local },
            place_in_series,
            group: 0,
            items: 0,
            sources,
            files: Default::default(),
        };
        observer.begin(&scene).map_err(|TooLarge { what, needed, limit }| Error::OutOfMemory {
            what,
            needed,
            limit,
        })?;
        let (is_in_group, is_over, must_ask, steps, checkpoint, gives_way) = Default::default();
        self.observed =
            Some(Observed { observer, scene, is_in_group, is_over, must_ask, steps, checkpoint, gives_way });
        Ok(self)
    }

    /// The debugger's session, if that is the launch's observer.
    pub fn session(&mut self) -> Option<&mut Session> {
        self.observed.as_mut()?.observer.as_any()?.downcast_mut()
    }

    /// The launch as its [`Session`] has stopped it, if it has. That makes [`advance`](Self::advance) return early, and
    /// the next call goes on from there. A session also stops at a fault, which `advance` gives as usual.
    pub fn stop(&mut self) -> Option<Stop<'_>> {
        let Observed { observer, scene, .. } = self.observed.as_mut()?;
        Stop::new(observer.as_any()?.downcast_mut()?, scene, self.worker.view(&self.plan.job))
    }
}

impl<S: Threading> Launch<'_, S> {
    /// Runs for about `steps`, or to a stop, and goes back whenever the observer wants to.
    pub(super) fn advance_observed(&mut self, steps: u64) -> Result<Status, Error> {
        let mut left = steps.max(1);
        self.rewind();
        loop {
            let before = self.steps;
            let outcome = self.advance_plainly(left);
            left = left.saturating_sub((self.steps - before).max(1));
            let outcome = if self.rewind() { Ok(self.status) } else { outcome };
            if left == 0 || self.worker.is_suspended() || !matches!(outcome, Ok(Status::Running)) {
                return outcome;
            }
        }
    }

    /// Gives whether the observer wanted to.
    fn rewind(&mut self) -> bool {
        let Some(observed) = &mut self.observed else { return false };
        let Some(rewind) = observed.observer.wanted_rewind() else { return false };
        observed.observer.rewind(&observed.scene, self.worker.view(&self.plan.job));
        let checkpoint = if rewind == Rewind::Group { observed.checkpoint } else { Checkpoint::default() };
        let gives_way = rewind == Rewind::Earlier;
        (observed.is_in_group, observed.is_over, observed.gives_way) = (false, gives_way, gives_way);
        observed.steps = checkpoint.steps;
        self.return_to(checkpoint);
        if gives_way {
            self.give_up();
        }
        true
    }
}

impl Observed<'_> {
    /// Whether what runs next has run before.
    #[cfg(all(feature = "std", feature = "printf"))]
    pub fn is_repeating(&self) -> bool {
        self.observer.is_repeating()
    }

    /// Gives the steps spent, and the fault if there was one.
    pub fn run(&mut self, plan: &Plan, worker: &mut Worker, fuel: i64) -> (u64, Option<Stopped>) {
        let (mut left, mut fault) = (fuel, None);
        while left > 0 && fault.is_none() && !worker.units.is_empty() && self.observer.wanted_rewind().is_none() {
            if !core::mem::take(&mut self.must_ask) {
                let before = left;
                fault = self.run_group(plan, worker, &mut left);
                self.steps = self.steps.saturating_add(before.abs_diff(left));
            }
            if worker.is_suspended() {
                match self.observer.suspended(&self.scene, worker.view(&plan.job)) {
                    Next::Resume => {}
                    Next::Return => break,
                    Next::AskAgain => {
                        self.must_ask = true;
                        break;
                    }
                    Next::End => fault = worker.whereabouts(&plan.job, FaultKind::Interrupted),
                }
            }
        }
        (fuel.abs_diff(left), fault)
    }

    /// Runs until the first group that is left ends, or is suspended, or has no fuel.
    fn run_group(&mut self, plan: &Plan, worker: &mut Worker, fuel: &mut i64) -> Option<Stopped> {
        let Self { observer, scene, is_in_group, .. } = self;
        let (group, end) = (worker.units.start, worker.units.end);
        if !core::mem::replace(is_in_group, true) {
            (scene.group, scene.items) = (group, scene.grid.extent(group).iter().product());
            self.checkpoint =
                Checkpoint { group, steps: self.steps, finished: worker.finished, ignored: worker.ignored };
            observer.begin_group(scene);
        }
        if worker.is_suspended() {
            observer.resume();
        }
        worker.units.end = group + 1;
        let (scene, probes, job) = (&*scene, &scene.probed.probes, &plan.job);
        #[cfg(feature = "printf")]
        let job =
            &engine::exec::Job { printer: if observer.is_repeating() { &|_, _| true } else { job.printer }, ..*job };
        let outcome = worker
            .advance_watched(job, fuel, &mut |number, view| observer.probe(scene, &probes[number as usize], view));
        if worker.units.is_empty() {
            observer.end_group(scene);
            *is_in_group = false;
        }
        worker.units.end = end;
        outcome.err()
    }

    pub fn end(&mut self, plan: &Plan, worker: &mut Worker, fault: Option<&Stopped>) {
        if core::mem::replace(&mut self.is_over, true) {
            return;
        }
        if fault.is_none() && worker.units.is_empty() {
            self.observer.completed(&self.scene, worker.view(&plan.job));
        }
        let (fault, view) = (fault.map(|stopped| plan.describe(stopped)), worker.view(&plan.job));
        self.observer.end(&self.scene, fault.as_ref().map(|fault| (fault, view)));
    }
}
