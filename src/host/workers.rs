//! What runs a launch for the length of one call: its threads, or the one worker that an observer watches.

use engine::exec::{Stopped, Worker};

use super::Context;
use super::plan::Plan;
use super::threads::Crew;

pub(super) struct Workers<'r, 'a> {
    pub context: &'a Context,
    /// The calling thread's.
    pub first: &'r mut Worker,
    pub crew: &'r mut Crew,
    #[cfg(feature = "check")]
    pub observed: Option<&'r mut super::observed::Observed<'a>>,
    /// The steps that the launch has spent.
    pub steps: u64,
}

impl Workers<'_, '_> {
    /// Gives the steps spent, and the earliest fault so far.
    pub fn run(&mut self, plan: &Plan, fuel: i64) -> (u64, Option<Stopped>) {
        #[cfg(feature = "check")]
        if let Some(observed) = &mut self.observed {
            return observed.run(plan, self.first, fuel);
        }
        let (spent, fault) = self.crew.run(self.context, plan, self.first, self.steps, fuel);
        self.steps = self.steps.saturating_add(spent);
        (spent, fault)
    }

    /// The same, but only the worker with the earliest unit runs.
    #[cfg(feature = "printf")]
    pub fn run_earliest(&mut self, plan: &Plan, fuel: i64) -> (u64, Option<Stopped>) {
        self.crew.run_earliest(&plan.job, self.first, fuel).unwrap_or_else(|| self.run(plan, fuel))
    }

    /// The worker with the earliest unit, unless `fault` leaves nothing before it to finish.
    #[cfg(feature = "printf")]
    pub fn earliest(&self, fault: Option<&Stopped>) -> Option<&Worker> {
        let busy = [&*self.first].into_iter().chain(self.crew.workers()).filter(|worker| !worker.units.is_empty());
        let earliest = busy.min_by_key(|worker| worker.units.start)?;
        (fault.is_none() || self.crew.faulted_unit().is_some_and(|unit| earliest.units.start < unit))
            .then_some(earliest)
    }
}
