//! Runs the driver's own `pool.rs` under loom, which tries the interleavings of each test and fails on a deadlock.
//!
//! It tries those with up to two preemptions, or as many as `LOOM_MAX_PREEMPTIONS` says.

#![cfg(test)]

#[path = "../../src/commands/pool.rs"]
#[expect(dead_code, reason = "loom can neither fork nor tell the time")]
mod pool;
mod threads;

mod system {
    pub(crate) use crate::threads;
}

use std::sync::{Arc, Mutex};

use loom::sync::mpsc::channel;
use pool::{Id, Order};

type Pool = &'static pool::Pool<Job>;

const IN_ORDER: Order = Order { line: 1, gathers: true, is_barrier: false };
const FREE: Order = Order { gathers: false, ..IN_ORDER };
const BARRIER: Order = Order { is_barrier: true, ..IN_ORDER };

struct Job {
    run: Box<dyn FnOnce() + Send>,
    is_safe: bool,
}

impl pool::Job for Job {
    fn run(self) {
        (self.run)();
    }

    fn stand_in(&self) -> Job {
        job(|| unreachable!())
    }

    fn is_safe_at_exit(&self) -> bool {
        self.is_safe
    }
}

fn job(run: impl FnOnce() + Send + 'static) -> Job {
    Job { run: Box::new(run), is_safe: true }
}

fn submit(pool: Pool, order: Order, leaders: &[Id], job: Job) -> Id {
    pool.submit(order, leaders.to_vec(), |id| (job, id))
}

/// A job writes its letter as it starts, and the capital as it ends. Loom may switch threads in between.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<String>>);

impl Log {
    fn job(&self, letter: char) -> Job {
        let log = self.clone();
        let switch = Arc::new(loom::sync::Mutex::new(()));
        job(move || {
            log.0.lock().unwrap().push(letter);
            drop(switch.lock());
            log.0.lock().unwrap().push(letter.to_ascii_uppercase());
        })
    }

    fn read(&self) -> String {
        self.0.lock().unwrap().clone()
    }
}

/// Runs a test on a pool of up to two threads, of which the system grants some.
fn check(grants: &[usize], test: fn(Pool, Log)) {
    for (&grants, naps) in grants.iter().flat_map(|grants| [(grants, 0), (grants, 1)]) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound.get_or_insert(2);
        model.check(move || {
            threads::begin(grants);
            let pool = Box::leak(Box::new(pool::Pool::new(2, naps)));
            test(pool, Log::default());
            let _locked = pool.freeze();
            threads::end();
        });
    }
}

#[test]
fn jobs_run_with_nobody_waiting() {
    check(&[0, 1, 2], |pool, _| {
        for round in 0..3 {
            let (sender, receiver) = channel();
            submit(pool, IN_ORDER, &[], job(move || sender.send(()).unwrap()));
            if round == 1 {
                pool.hasten();
            }
            receiver.recv().unwrap();
        }
    });
}

#[test]
fn a_job_that_blocks_keeps_no_other_from_a_free_thread() {
    check(&[2], |pool, _| {
        let ((unblock, blocked), (sender, done), gate) = (channel(), channel(), pool.gate());
        submit(pool, FREE, &[gate], job(move || sender.send(blocked.recv().unwrap()).unwrap()));
        submit(pool, FREE, &[gate], job(move || unblock.send(1).unwrap()));
        pool.open(gate);
        assert_eq!(done.recv(), Ok(1));
    });
}

#[test]
fn a_line_runs_once_and_in_order_for_two_callers() {
    check(&[0, 1], |pool, log| {
        submit(pool, IN_ORDER, &[], log.job('a'));
        let second = submit(pool, IN_ORDER, &[], log.job('b'));
        let seen = log.clone();
        let other = loom::thread::spawn(move || {
            pool.wait(second);
            assert_eq!(seen.read(), "aAbB");
        });
        pool.drain(IN_ORDER.line);
        assert_eq!(log.read(), "aAbB");
        other.join().unwrap();
    });
}

#[test]
fn a_barrier_parts_the_jobs_around_it() {
    check(&[2], |pool, log| {
        submit(pool, FREE, &[], log.job('a'));
        submit(pool, FREE, &[], log.job('a'));
        submit(pool, BARRIER, &[], log.job('b'));
        pool.wait(submit(pool, FREE, &[], log.job('c')));
        assert_eq!(&log.read()[4..], "bBcC");
    });
}

#[test]
fn a_gate_that_another_thread_opens_ends_a_wait() {
    check(&[0, 1], |pool, log| {
        let (gate, before) = (pool.gate(), log.job('a'));
        let opener = loom::thread::spawn(move || {
            (before.run)();
            pool.open(gate);
        });
        let first = submit(pool, IN_ORDER, &[gate, gate], log.job('b'));
        pool.wait(submit(pool, Order { line: 2, ..IN_ORDER }, &[first], log.job('c')));
        assert_eq!(log.read(), "aAbBcC");
        opener.join().unwrap();
    });
}

#[test]
fn what_a_caller_makes_ready_and_leaves_behind_still_runs() {
    check(&[1], |pool, log| {
        let (sender, done) = channel();
        let first = submit(pool, IN_ORDER, &[], log.job('a'));
        submit(pool, IN_ORDER, &[], job(move || sender.send(()).unwrap()));
        pool.wait(first);
        done.recv().unwrap();
    });
}

#[test]
fn a_job_may_share_out_work_and_wait_for_it() {
    check(&[0, 1, 2], |pool, log| {
        let shares = [log.job('a'), log.job('a')];
        pool.wait(submit(pool, IN_ORDER, &[], job(move || pool.rush(shares.into_iter()).for_each(|id| pool.wait(id)))));
        assert_eq!(log.read().len(), 4);
    });
}

#[test]
fn nothing_runs_during_a_fork_and_all_goes_on_after_it() {
    check(&[1, 2], |pool, log| {
        let (sender, done) = channel();
        submit(pool, IN_ORDER, &[], log.job('a'));
        submit(pool, IN_ORDER, &[], job(move || sender.send(()).unwrap()));
        pool.pause(None);
        let frozen = pool.freeze();
        assert_ne!(log.read(), "a");
        frozen.thaw_in_parent();
        done.recv().unwrap();
    });
}

#[test]
fn at_exit_only_the_safe_jobs_run_until_the_pool_is_reopened() {
    check(&[1, 2], |pool, log| {
        let ((sender, done), gate) = (channel(), pool.gate());
        submit(pool, IN_ORDER, &[gate], log.job('a'));
        submit(pool, IN_ORDER, &[], Job { is_safe: false, ..log.job('b') });
        submit(pool, IN_ORDER, &[], job(move || sender.send(()).unwrap()));
        assert!(pool.close(None));
        pool.open(gate);
        assert!(!pool.close(None));
        assert_eq!(log.read(), "aA");
        pool.reopen();
        done.recv().unwrap();
        assert_eq!(log.read(), "aAbB");
    });
}
