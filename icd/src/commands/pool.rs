//! The scheduler's core: jobs that wait for one another, and the threads that run them. It knows nothing of OpenCL, and
//! `icd/model` checks this file under every interleaving.
//!
//! One lock guards it all, and no job runs or is dropped under that. A job runs once, on a thread of the pool or on one
//! that waits for it. Whenever the lock is free and a job is ready, a thread is about to look or all are busy.
//!
//! Waking a thread costs more than a small launch. So while jobs keep coming one idle thread only naps, and nobody
//! wakes it: a caller who waits at once has run the job before the nap is over.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use crate::system::threads::{self, Condvar, Guard, Mutex};

/// Names a job or a gate. Later ones are greater, and none is 0.
pub type Id = u64;

const NAP: Duration = Duration::from_micros(100);
/// A thread that has had nothing to do for this long ends, so the pool never keeps a process alive.
const RETIREMENT: Duration = Duration::from_secs(2);

pub trait Job: Send + 'static {
    /// Must not panic.
    fn run(self);
    /// What a forked child runs instead, if this was running or rushed at the fork. It is made and dropped under the lock.
    fn stand_in(&self) -> Self;
    /// Whether it may start unasked once the program has ended.
    fn is_safe_at_exit(&self) -> bool;
}

/// How a job joins a line, which stands for a queue. It always follows the line's barriers.
#[derive(Clone, Copy)]
pub struct Order {
    pub line: usize,
    /// It follows every earlier job of the line.
    pub gathers: bool,
    /// Every later job of the line follows it.
    pub is_barrier: bool,
}

pub struct Pool<J> {
    most_threads: usize,
    /// How many naps a thread takes after the last sign of work.
    naps: u32,
    state: Mutex<State<J>>,
    /// Idle threads sleep on this.
    work: Condvar,
    /// Callers sleep on this.
    progress: Condvar,
}

struct State<J> {
    next_id: Id,
    /// What has not finished.
    nodes: BTreeMap<Id, Node<J>>,
    lines: BTreeMap<usize, Line>,
    ready: BTreeSet<Id>,
    running: Vec<Running<J>>,
    /// From the program's end, the ready jobs that are not safe then.
    set_aside: Option<BTreeSet<Id>>,
    /// The forks for which the pool's threads start nothing.
    pauses: usize,
    threads: usize,
    sleepers: usize,
    /// A thread will look for ready jobs without being called.
    is_watched: bool,
    /// The callers who want to hear of all progress.
    onlookers: usize,
}

struct Node<J> {
    /// A gate has none, and neither has a job that has started.
    job: Option<J>,
    line: Option<usize>,
    leaders: Vec<Id>,
    unfinished_leaders: usize,
    followers: Vec<Id>,
    /// Signalling is a system call, which is spared if no caller sleeps for this one.
    is_awaited: bool,
}

#[derive(Default)]
struct Line {
    unfinished: BTreeSet<Id>,
    /// Whatever follows this one follows all before it, which keeps the edges in proportion to the jobs.
    last_gatherer: Id,
    last_barrier: Id,
}

struct Running<J> {
    id: Id,
    thread: usize,
    stand_in: J,
}

type Locked<J> = Guard<'static, State<J>>;

impl<J: Job> State<J> {
    fn add(&mut self, job: Option<J>, order: Option<Order>, mut leaders: Vec<Id>) -> Id {
        let id = self.next_id;
        self.next_id += 1;
        if let Some(order) = order {
            let line = self.lines.entry(order.line).or_default();
            if order.gathers {
                leaders.extend(line.unfinished.range(line.last_gatherer..));
                line.last_gatherer = id;
            } else {
                leaders.push(line.last_barrier);
            }
            if order.is_barrier {
                line.last_barrier = id;
            }
            line.unfinished.insert(id);
        }
        leaders.retain(|leader| self.nodes.get_mut(leader).map(|leader| leader.followers.push(id)).is_some());
        if leaders.is_empty() && job.is_some() {
            self.ready.insert(id);
        }
        let (line, unfinished_leaders) = (order.map(|order| order.line), leaders.len());
        self.nodes
            .insert(id, Node { job, line, leaders, unfinished_leaders, followers: Vec::new(), is_awaited: false });
        id
    }

    /// Says whether a caller must hear of it.
    fn finish(&mut self, id: Id) -> bool {
        let Some(node) = self.nodes.remove(&id) else { return false };
        if let Some(key) = node.line
            && let Some(line) = self.lines.get_mut(&key)
            && line.unfinished.remove(&id)
            && line.unfinished.is_empty()
        {
            self.lines.remove(&key);
        }
        for id in node.followers {
            if let Some(follower) = self.nodes.get_mut(&id) {
                follower.unfinished_leaders -= 1;
                self.ready.extend((follower.unfinished_leaders == 0).then_some(id));
            }
        }
        node.is_awaited || self.onlookers > 0
    }

    /// The oldest job that may start with nobody waiting for it.
    fn next_job(&mut self) -> Option<Id> {
        while self.pauses == 0 {
            let id = self.ready.pop_first()?;
            match &mut self.set_aside {
                Some(aside) if !self.nodes[&id].job.as_ref().is_some_and(J::is_safe_at_exit) => _ = aside.insert(id),
                _ => return Some(id),
            }
        }
        None
    }

    /// Whether this thread is within a job.
    fn is_inside(&self) -> bool {
        self.running.iter().any(|running| running.thread == threads::current())
    }
}

impl<J: Job> Pool<J> {
    /// It has no thread until it has a job.
    pub fn new(most_threads: usize, naps: u32) -> Self {
        let state = State {
            next_id: 1,
            nodes: BTreeMap::new(),
            lines: BTreeMap::new(),
            ready: BTreeSet::new(),
            running: Vec::new(),
            set_aside: None,
            pauses: 0,
            threads: 0,
            sleepers: 0,
            is_watched: false,
            onlookers: 0,
        };
        Pool { most_threads, naps, state: Mutex::new(state), work: Condvar::default(), progress: Condvar::default() }
    }

    /// Adds a job that also follows `leaders`. `make` is given its id, under the lock.
    pub fn submit<T>(&'static self, order: Order, leaders: Vec<Id>, make: impl FnOnce(Id) -> (J, T)) -> T {
        let mut state = self.state.lock();
        let (job, made) = make(state.next_id);
        state.add(Some(job), Some(order), leaders);
        self.leave(state);
        made
    }

    /// Adds jobs that follow nothing, and wakes a thread for each at once.
    pub fn rush(&'static self, jobs: impl Iterator<Item = J>) -> std::ops::Range<Id> {
        let mut state = self.state.lock();
        let first = state.next_id;
        for (index, job) in jobs.enumerate() {
            state.add(Some(job), None, Vec::new());
            self.rouse(&mut state, index);
        }
        first..state.next_id
    }

    /// Cuts a nap short, for a caller who is eager for a job but will not wait for it.
    pub fn hasten(&'static self) {
        let state = self.state.lock();
        if state.sleepers > 0 && !state.ready.is_empty() {
            self.work.notify_one();
        }
    }

    /// Adds something to follow that finishes when it is opened.
    pub fn gate(&'static self) -> Id {
        self.state.lock().add(None, None, Vec::new())
    }

    pub fn open(&'static self, gate: Id) {
        let mut state = self.state.lock();
        if state.finish(gate) {
            self.progress.notify_all();
        }
        self.leave(state);
    }

    /// Returns when `id` has finished. Meanwhile it runs that job and those that it follows, but no other, which might
    /// take any time.
    pub fn wait(&'static self, id: Id) {
        self.leave(self.complete(self.state.lock(), id));
    }

    /// The same for all that is now in a line. Gives an id that is after those and before any later one.
    pub fn drain(&'static self, line: usize) -> Id {
        let mut state = self.state.lock();
        let end = state.next_id;
        while let Some(&id) = state.lines.get(&line).and_then(|line| line.unfinished.range(..end).next()) {
            state = self.complete(state, id);
        }
        self.leave(state);
        end
    }

    /// Waits for `id` without running anything, and not at all from within a job. False if patience ran out.
    pub fn look_on(&'static self, id: Id, patience: Duration) -> bool {
        self.until(self.state.lock(), Some(patience), |state| !state.nodes.contains_key(&id) || state.is_inside()).1
    }

    /// The program has ended. Lets the jobs run that can and are safe, and says whether that left none that could run.
    pub fn close(&'static self, patience: Option<Duration>) -> bool {
        let mut state = self.state.lock();
        state.set_aside.get_or_insert_default();
        let end = state.next_id;
        let is_over = |state: &State<J>| {
            let mut active = state.running.iter().map(|running| &running.id).chain(state.ready.first());
            state.is_inside() || active.all(|&id| id >= end)
        };
        let (state, is_over) = self.until(state, patience, is_over);
        is_over && state.set_aside.as_ref().is_none_or(BTreeSet::is_empty)
    }

    /// Whether another thread is in the middle of using it, or was when it was killed.
    pub fn is_locked(&self) -> bool {
        self.state.is_locked()
    }

    /// Takes up the work again, after [`Self::close`] or in a forked child.
    pub fn reopen(&'static self) {
        let mut state = self.state.lock();
        let aside = state.set_aside.take();
        state.ready.extend(aside.into_iter().flatten());
        self.leave(state);
    }

    /// Before a fork: the pool's threads start nothing more, and other threads' jobs have some time to finish.
    pub fn pause(&'static self, patience: Option<Duration>) {
        let mut state = self.state.lock();
        state.pauses += 1;
        let is_alone = |state: &State<J>| state.running.iter().all(|running| running.thread == threads::current());
        drop(self.until(state, patience, is_alone));
    }

    /// Holds a paused pool still across the fork.
    pub fn freeze(&'static self) -> Frozen<J> {
        Frozen { pool: self, state: self.state.lock() }
    }

    fn complete(&'static self, mut state: Locked<J>, mut id: Id) -> Locked<J> {
        // The way back to the job that is wanted, with how many leaders of each have been seen to.
        let (mut way, mut seen) = (Vec::new(), 0);
        loop {
            match state.nodes.get_mut(&id) {
                None => match way.pop() {
                    Some(follower) => (id, seen) = follower,
                    None => return state,
                },
                Some(node) if node.unfinished_leaders > 0 => {
                    way.push((id, seen + 1));
                    (id, seen) = (node.leaders[seen], 0);
                }
                Some(Node { job: Some(_), .. }) => state = self.run(state, id),
                Some(node) => {
                    node.is_awaited = true;
                    state = match self.stranded_job(&mut state) {
                        Some(other) => self.run(state, other),
                        None => self.progress.wait(state, None).0,
                    };
                }
            }
        }
    }

    fn until(
        &'static self,
        mut state: Locked<J>,
        patience: Option<Duration>,
        holds: impl Fn(&State<J>) -> bool,
    ) -> (Locked<J>, bool) {
        let start = Instant::now();
        while !holds(&state) {
            let left = patience.map(|patience| patience.saturating_sub(start.elapsed()));
            if left == Some(Duration::ZERO) {
                return (state, false);
            }
            state.onlookers += 1;
            state = self.progress.wait(state, left).0;
            state.onlookers -= 1;
        }
        (state, true)
    }

    /// Runs a job that is ready.
    fn run(&'static self, mut state: Locked<J>, id: Id) -> Locked<J> {
        let Some(job) = state.nodes.get_mut(&id).and_then(|node| node.job.take()) else { return state };
        state.ready.remove(&id);
        state.set_aside.iter_mut().for_each(|aside| _ = aside.remove(&id));
        state.running.push(Running { id, thread: threads::current(), stand_in: job.stand_in() });
        self.call(&mut state);
        drop(state);
        job.run();
        let mut state = self.state.lock();
        state.running.retain(|running| running.id != id);
        if state.finish(id) {
            self.progress.notify_all();
        }
        state
    }

    /// Sees to it that a thread will look at the ready jobs.
    fn call(&'static self, state: &mut State<J>) {
        if !state.is_watched && !state.ready.is_empty() {
            self.rouse(state, 0);
        }
    }

    /// Wakes or starts one more thread, after `roused` others.
    fn rouse(&'static self, state: &mut State<J>, roused: usize) {
        if roused < state.sleepers {
            self.work.notify_one();
            state.is_watched = true;
        } else if state.threads < self.most_threads && threads::spawn(|| self.serve()) {
            state.threads += 1;
            state.is_watched = true;
        }
    }

    /// Calls a thread. Where the system grants none, it gives a job for the caller to run.
    fn stranded_job(&'static self, state: &mut State<J>) -> Option<Id> {
        self.call(state);
        if state.threads == 0 { state.next_job() } else { None }
    }

    /// How a caller gives up the lock if it may have made a job ready.
    fn leave(&'static self, mut state: Locked<J>) {
        while let Some(id) = self.stranded_job(&mut state) {
            state = self.run(state, id);
        }
    }

    /// The life of one of the pool's threads.
    fn serve(&'static self) {
        let mut state = self.state.lock();
        let (mut last_id, mut naps, mut is_unwanted) = (0, 0, false);
        loop {
            state.is_watched = false;
            if is_unwanted && state.ready.is_empty() {
                // A child that was forked from this thread does not count it.
                state.threads = state.threads.saturating_sub(1);
                return;
            }
            while let Some(id) = state.next_job() {
                state = self.run(state, id);
            }
            if state.onlookers > 0 {
                self.progress.notify_all();
            }
            naps = if last_id == state.next_id { naps - u32::from(naps > 0) } else { self.naps };
            last_id = state.next_id;
            let is_nap = naps > 0 && !state.is_watched;
            state.is_watched |= is_nap;
            state.sleepers += 1;
            let timed_out;
            (state, timed_out) = self.work.wait(state, Some(if is_nap { NAP } else { RETIREMENT }));
            state.sleepers -= 1;
            is_unwanted = timed_out && !is_nap;
        }
    }
}

pub struct Frozen<J: Job> {
    pool: &'static Pool<J>,
    state: Locked<J>,
}

impl<J: Job> Frozen<J> {
    pub fn thaw_in_parent(mut self) {
        self.state.pauses -= 1;
        if self.state.threads > 0 {
            self.pool.call(&mut self.state);
        }
    }

    /// Forgets the other threads, which a child does not have. It starts none, since most children never call again.
    pub fn thaw_in_child(mut self) {
        let state = &mut *self.state;
        (state.pauses, state.threads, state.sleepers, state.onlookers, state.is_watched) = (0, 0, 0, 0, false);
        // A rushed job borrows from the thread that offered it.
        for job in state.nodes.values_mut().filter(|node| node.line.is_none()).filter_map(|node| node.job.as_mut()) {
            *job = job.stand_in();
        }
        for lost in state.running.extract_if(.., |running| running.thread != threads::current()) {
            if let Some(node) = state.nodes.get_mut(&lost.id) {
                node.job = Some(lost.stand_in);
                state.ready.insert(lost.id);
            }
        }
    }
}
