//! Runs a launch under an observer: one work-group after another, on the calling thread.

use alloc::vec;

use compiler::probes::Detail;
use engine::exec::{MAX_WIDTH, Placement, Region, Stopped, Worker};
use engine::interface::{FaultKind, Origin};
use observe::events::{Next, TooLarge};
use observe::scene::{Area, Grid, Scene};

use super::call::Bound;
use super::plan::Plan;
use super::{Context, Launch};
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

impl super::Program {
    /// The files that its observer's places count, for an editor. It is not a stable interface.
    #[doc(hidden)]
    pub fn source_files(&self, sources: Sources) -> alloc::vec::Vec<crate::check::debug::File> {
        self.probed.first().map(|probed| observe::load_sources(&probed.symbols, sources)).unwrap_or_default()
    }
}

impl<'a> Launch<'a> {
    /// Shows the launch to `observer`, which learns that it is over when it completes, faults, or is cancelled or
    /// interrupted. `sources` finds the files that the observer quotes.
    ///
    /// It fails if the program was not built [for this kind of observer](Context::for_observer), or the launch has run.
    pub fn with_observer(mut self, observer: &'a mut dyn Observer, sources: Sources<'a>) -> Result<Self, Error> {
        let Plan { kernel, job } = self.plan;
        let probed = kernel.program.probed.get(kernel.index);
        let probed = probed.filter(|probed| probed.detail == observer.detail());
        let probed = probed.filter(|_| self.steps == 0 && !self.worker.is_suspended()).ok_or(Error::NotObservable)?;
        let mut regions = vec![Region::NULL; kernel.region_count()];
        self.plan.fill(&mut regions);
        let infos = (0..).map(|index| kernel.region_info(index));
        let areas = regions.iter().zip(infos).map(|(region, info)| {
            let (host, is_writable) = match region.placement {
                Placement::Host { start, writable, .. } => (Some(start.addr()), writable),
                Placement::Local(_) | Placement::Private(_) => (None, true),
            };
            let argument =
                if let Origin::Argument(index) = info.origin { kernel.arguments.get(index as usize) } else { None };
            let (is_readable, reaches_back) = match argument {
                Some(Bound::Memory(memory)) => (!memory.is_write_only, memory.reaches_back),
                _ => (true, false),
            };
            Area { info, len: region.len, address: region.address, host, is_readable, is_writable, reaches_back }
        });
        let scene = Scene {
            kernel: kernel.info(),
            probed,
            areas: areas.collect(),
            grid: Grid { global: job.geometry.global, offset: job.geometry.offset, local: job.geometry.local },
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
        self.observed = Some(Observed { observer, scene, is_in_group: false, is_over: false });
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

impl Observed<'_> {
    /// Gives the steps spent, and the fault if there was one.
    pub fn run(&mut self, plan: &Plan, worker: &mut Worker, fuel: i64) -> (u64, Option<Stopped>) {
        let Self { observer, scene, is_in_group, .. } = self;
        let (mut left, mut fault, end) = (fuel, None, worker.units.end);
        while left > 0 && fault.is_none() && !worker.units.is_empty() {
            let group = worker.units.start;
            if !core::mem::replace(is_in_group, true) {
                (scene.group, scene.items) = (group, scene.grid.extent(group).iter().product());
                observer.begin_group(scene);
            }
            if worker.is_suspended() {
                observer.resume();
            }
            worker.units.end = group + 1;
            let (scene, probes) = (&*scene, &scene.probed.probes);
            fault = worker
                .advance_watched(&plan.job, &mut left, &mut |number, view| {
                    observer.probe(scene, &probes[number as usize], view)
                })
                .err();
            if worker.units.is_empty() {
                observer.end_group(scene);
                *is_in_group = false;
            }
            worker.units.end = end;
            if worker.is_suspended() {
                match observer.suspended(scene, worker.view(&plan.job)) {
                    Next::Resume => {}
                    Next::Return => break,
                    Next::End => fault = worker.whereabouts(&plan.job, FaultKind::Interrupted),
                }
            }
        }
        (fuel.abs_diff(left), fault)
    }

    pub fn end(&mut self, plan: &Plan, worker: &mut Worker, fault: Option<&Stopped>) {
        if core::mem::replace(&mut self.is_over, true) {
            return;
        }
        let (fault, view) = (fault.map(|stopped| plan.describe(stopped)), worker.view(&plan.job));
        self.observer.end(&self.scene, fault.as_ref().map(|fault| (fault, view)));
    }
}
