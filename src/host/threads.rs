//! Spreads a launch over threads.
//!
//! A launch starts on the calling thread, and gets others only once it has shown that it is long enough to repay them.
//! They live for one call, so nothing runs in the background and a process can fork at any other time. The driver lends
//! threads of its own instead.

#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use engine::exec::{Job, Progress, Stopped, Worker};

use super::Context;
use super::plan::Plan;

/// About as many steps as it takes to start a thread.
const WORTH_A_THREAD: i64 = 400_000;
/// How often a worker looks whether another has faulted.
const STEPS_BETWEEN_LOOKS: i64 = 20_000_000;

/// Given a number of shares, calls the function with 0 on this thread, and on others with as many of the rest as it can.
pub(super) type Spread = fn(usize, &(dyn Fn(usize) + Sync));

fn on_new_threads(shares: usize, work: &(dyn Fn(usize) + Sync)) {
    std::thread::scope(|scope| {
        for share in 1..shares {
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || work(share));
        }
        work(0);
    });
}

/// The workers beside the calling thread's, each with its memory, and the units that nobody has taken.
#[derive(Default)]
pub(super) struct Crew {
    helpers: Vec<(Worker, Vec<core::mem::MaybeUninit<u8>>)>,
    untaken: Range<u64>,
    /// As on the board.
    fault: Option<(u64, Stopped)>,
    pub spread: Option<Spread>,
    /// Whether threads outside the launch may use its memory meanwhile.
    pub has_company: bool,
}

struct Board {
    untaken: Range<u64>,
    /// The fault in the earliest unit, so that which one is reported does not depend on the threads.
    fault: Option<(u64, Stopped)>,
    spent: u64,
    has_company: bool,
}

fn lock(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Crew {
    pub fn workers(&self) -> impl Iterator<Item = &Worker> {
        self.helpers.iter().map(|(worker, _)| worker)
    }

    /// Spends `fuel` on a launch that has spent `steps` so far. Gives the steps spent, and the fault if there was one.
    pub fn run(
        &mut self,
        context: &Context,
        plan: &Plan,
        first: &mut Worker,
        steps: u64,
        fuel: i64,
    ) -> (u64, Option<Stopped>) {
        let job = &plan.job;
        let mut left = fuel;
        while self.helpers.is_empty() {
            // Each trial is as long as all before it, so a launch that starts slowly is asked about again.
            let so_far = steps.saturating_add(fuel.abs_diff(left));
            let trial = left.min(i64::try_from(so_far).unwrap_or(i64::MAX).max(WORTH_A_THREAD));
            let mut trial_left = trial;
            let outcome = first.advance(job, &mut trial_left, self.has_company);
            left -= trial - trial_left;
            if outcome.as_ref().ok() != Some(&Progress::Paused) || left <= 0 {
                return (fuel.abs_diff(left), outcome.err());
            }
            self.hire(context, plan, first, steps.saturating_add(fuel.abs_diff(left)));
        }

        let board = self.board(self.untaken.clone(), fuel.abs_diff(left));
        let count = self.helpers.len() + 1;
        // A worker that polls may be waiting for any other, so none may keep the rest from their turns.
        let polls = job.geometry.polls();
        let shares = if polls { count } else { (left / WORTH_A_THREAD).clamp(1, count as i64) as usize };
        let share = (left / shares as i64).max(left.min(1)).min(if polls { STEPS_BETWEEN_LOOKS } else { i64::MAX });
        if shares > 1 && share >= WORTH_A_THREAD {
            let helpers = self.helpers.iter_mut().map(|(worker, _)| worker);
            let mut workers: Vec<_> = [&mut *first].into_iter().chain(helpers).collect();
            if shares < count {
                // Units that have been taken come before those that have not.
                workers.sort_unstable_by_key(|worker| (worker.units.is_empty(), worker.units.start));
            }
            let workers: Vec<_> = workers.into_iter().take(shares).map(Mutex::new).collect();
            // A worker that gets no thread keeps its units, for the loop below.
            self.spread.unwrap_or(on_new_threads)(shares, &|index| {
                if let Some(Ok(mut worker)) = workers.get(index).map(Mutex::lock) {
                    work(job, &mut worker, &board, shares, share);
                }
            });
            assert!(!workers.iter().any(Mutex::is_poisoned), "one of the launch's threads panicked");
        }
        for worker in [first].into_iter().chain(self.helpers.iter_mut().map(|(worker, _)| worker)) {
            let left = if polls { share } else { fuel.saturating_sub_unsigned(lock(&board).spent) };
            work(job, worker, &board, 1, left.min(WORTH_A_THREAD * count as i64));
        }
        let board = board.into_inner().unwrap_or_else(PoisonError::into_inner);
        (self.untaken, self.fault) = (board.untaken, board.fault);
        (board.spent, board.fault.map(|(_, stopped)| stopped))
    }

    /// The same, on the worker with the earliest unit alone. `None` if there are no others, or none has a unit.
    #[cfg(feature = "printf")]
    pub fn run_earliest(&mut self, job: &Job, first: &mut Worker, fuel: i64) -> Option<(u64, Option<Stopped>)> {
        self.helpers.first()?;
        // With nothing to take, it stops at the end of its batch, after which another is the earliest.
        let board = self.board(0..0, 0);
        let workers = [first].into_iter().chain(self.helpers.iter_mut().map(|(worker, _)| worker));
        let worker = workers.filter(|worker| !worker.units.is_empty()).min_by_key(|worker| worker.units.start)?;
        work(job, worker, &board, 1, fuel);
        let board = board.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.fault = board.fault;
        Some((board.spent, board.fault.map(|(_, stopped)| stopped)))
    }

    /// The earliest unit that has faulted since there have been helpers.
    #[cfg(feature = "printf")]
    pub fn faulted_unit(&self) -> Option<u64> {
        self.fault.map(|(unit, _)| unit)
    }

    fn board(&self, untaken: Range<u64>, spent: u64) -> Mutex<Board> {
        Mutex::new(Board { untaken, fault: self.fault, spent, has_company: self.has_company })
    }

    /// Makes as many helpers as the work that is left repays, and as the memory limit allows.
    fn hire(&mut self, context: &Context, plan: &Plan, first: &mut Worker, steps: u64) {
        let (units, size) = (first.units.clone(), plan.job.workspace.size());
        let steps_left = (steps / units.start.max(1)).saturating_mul(units.end - units.start);
        let repaid = (steps_left / WORTH_A_THREAD as u64).min(units.end - units.start);
        let wanted =
            context.threads().min(repaid.try_into().unwrap_or(usize::MAX)).min(plan.working_limit(context) / size);
        for _ in 1..wanted {
            let Ok(mut memory) = super::queue::allocate(size) else { break };
            // SAFETY: the crew keeps the worker with its memory, within the launch that has the plan.
            let Some(worker) = (unsafe { plan.worker(&mut memory) }) else { break };
            self.helpers.push((worker, memory));
        }
        if !self.helpers.is_empty() {
            (first.units.end, self.untaken) = (units.start + 1, units.start + 1..units.end);
        }
    }
}

/// Runs one of `count` workers until it has spent `fuel`, there is nothing to take, or an earlier unit has faulted.
fn work(job: &Job, worker: &mut Worker, board: &Mutex<Board>, count: usize, mut fuel: i64) {
    let (mut board_now, polls) = (lock(board), job.geometry.polls());
    let is_concurrent = count > 1 || board_now.has_company;
    while fuel > 0 && board_now.fault.is_none_or(|(unit, _)| !worker.units.is_empty() && worker.units.start < unit) {
        if worker.units.is_empty() {
            // Large batches at first keep the lock cold, and small ones at the end keep the threads level. Work-groups
            // that wait for those before them must start in order.
            let Range { start, end } = board_now.untaken;
            if start == end {
                return;
            }
            worker.units = start..start + if polls { 1 } else { (end - start).div_ceil(8 * count.max(2) as u64) };
            board_now.untaken.start = worker.units.end;
        }
        drop(board_now);
        let slice = fuel.min(if polls { WORTH_A_THREAD } else { STEPS_BETWEEN_LOOKS });
        let mut left = slice;
        let outcome = worker.advance(job, &mut left, is_concurrent);
        fuel -= slice - left;
        if polls && left <= 0 {
            std::thread::yield_now();
        }
        board_now = lock(board);
        board_now.spent = board_now.spent.saturating_add(slice.abs_diff(left));
        if let Err(stopped) = outcome {
            let unit = core::mem::replace(&mut worker.units, 0..0).start;
            // An earlier unit might wait for ever for a lock that this one holds.
            let unit = if polls { 0 } else { unit };
            board_now.fault = board_now.fault.filter(|&(earlier, _)| earlier < unit).or(Some((unit, stopped)));
        }
    }
}
