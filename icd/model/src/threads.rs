//! The driver's `system::threads`, over loom.
//!
//! A nap ends at any moment. A long sleep ends only when the test is over, so a lost wake-up is a deadlock.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

// Loom runs all its threads on one of the system's, so they share these.
thread_local! {
    static IS_OVER: Cell<bool> = const { Cell::new(false) };
    static CONDVARS: RefCell<Vec<Arc<loom::sync::Condvar>>> = const { RefCell::new(Vec::new()) };
    static GRANTS: Cell<usize> = const { Cell::new(0) };
}

/// Starts a run in which the system grants this many threads.
pub fn begin(grants: usize) {
    IS_OVER.set(false);
    CONDVARS.take();
    GRANTS.set(grants);
}

/// Lets idle threads retire. The pool must be locked.
pub fn end() {
    IS_OVER.set(true);
    CONDVARS.with_borrow(Vec::clone).iter().for_each(|condvar| condvar.notify_all());
}

pub struct Mutex<T>(loom::sync::Mutex<T>);

pub struct Guard<'a, T>(&'a Mutex<T>, loom::sync::MutexGuard<'a, T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(loom::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> Guard<'_, T> {
        Guard(self, self.0.lock().unwrap())
    }

    pub fn is_locked(&self) -> bool {
        self.0.try_lock().is_err()
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.1
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

pub struct Condvar(Arc<loom::sync::Condvar>);

impl Default for Condvar {
    fn default() -> Self {
        let condvar = Arc::new(loom::sync::Condvar::new());
        CONDVARS.with_borrow_mut(|all| all.push(condvar.clone()));
        Self(condvar)
    }
}

impl Condvar {
    pub fn wait<'a, T>(&self, Guard(mutex, guard): Guard<'a, T>, limit: Option<Duration>) -> (Guard<'a, T>, bool) {
        if limit.is_some_and(|limit| limit < Duration::from_secs(1) || IS_OVER.get()) {
            drop(guard);
            return (mutex.lock(), true);
        }
        (Guard(mutex, self.0.wait(guard).unwrap()), false)
    }

    pub fn notify_one(&self) {
        self.0.notify_one();
    }

    pub fn notify_all(&self) {
        self.0.notify_all();
    }
}

pub fn current() -> usize {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(loom::thread::current().id()) as usize
}

pub fn spawn(life: impl FnOnce() + 'static) -> bool {
    let Some(left) = GRANTS.get().checked_sub(1) else { return false };
    GRANTS.set(left);
    loom::thread::spawn(life);
    true
}
