//! A worker whose probes lead to an observer.

use super::{Job, Progress, Worker};
use crate::exec::memory::probe::{Hook, View, Watch};
use crate::exec::trap::Stopped;

impl Worker {
    fn watch(&mut self, job: &Job) -> Watch {
        let (forgives, suspended) =
            self.shared().watch.map_or((false, None), |watch| (watch.forgives, watch.suspended));
        let (frames, frame_size, frame_count) =
            (self.frame(job, 0), job.workspace.frame_size, job.workspace.frame_count);
        Watch { hook: None, forgives, suspended, frames, frame_size, frame_count, width: job.geometry.width() }
    }

    /// As [`advance`](Self::advance), on the only thread of the launch. It also pauses, with fuel left, when the hook
    /// suspends a chunk.
    pub fn advance_watched(&mut self, job: &Job, fuel: &mut i64, hook: &mut Hook) -> Result<Progress, Stopped> {
        // SAFETY: this changes only a lifetime. Each way of advancing an observed launch comes here, and so replaces
        // the pointer before any chunk runs.
        let hook = Some(unsafe { core::mem::transmute::<&mut Hook<'_>, *mut Hook<'static>>(hook) });
        self.shared().watch = Some(Watch { hook, ..self.watch(job) });
        let outcome = self.advance(job, fuel, false);
        let watch = self.watch(job);
        self.shared().watch = Some(watch);
        *fuel = watch.suspended.map_or(*fuel, |left| left.max(1));
        outcome
    }

    /// Whether a chunk waits at the probe at which the hook suspended it.
    pub fn is_suspended(&mut self) -> bool {
        self.shared().watch.is_some_and(|watch| watch.suspended.is_some())
    }

    /// The chunk that ran last, or whose turn it is.
    pub fn view(&mut self, job: &Job) -> View<'_> {
        let watch = self.watch(job);
        // SAFETY: `new` prepared the frame, and no chunk runs while the worker is borrowed.
        View::of(unsafe { &*self.frame(job, self.cursor.turn).cast() }, watch)
    }
}
