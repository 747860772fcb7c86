//! Threads, and the lock that the pool is written against. `icd/model` has the same names for its model checker.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{self, Arc, PoisonError, RwLock, TryLockError};
use std::time::Duration;

pub use std::sync::MutexGuard as Guard;

pub struct Mutex<T>(sync::Mutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    pub fn lock(&self) -> Guard<'_, T> {
        crate::lock(&self.0)
    }

    pub fn is_locked(&self) -> bool {
        matches!(self.0.try_lock(), Err(TryLockError::WouldBlock))
    }
}

#[derive(Default)]
pub struct Condvar(sync::Condvar);

impl Condvar {
    /// Also says whether the time ran out.
    pub fn wait<'a, T>(&self, guard: Guard<'a, T>, limit: Option<Duration>) -> (Guard<'a, T>, bool) {
        let Some(limit) = limit else { return (self.0.wait(guard).unwrap_or_else(PoisonError::into_inner), false) };
        let (guard, outcome) = self.0.wait_timeout(guard, limit).unwrap_or_else(PoisonError::into_inner);
        (guard, outcome.timed_out())
    }

    pub fn notify_one(&self) {
        self.0.notify_one();
    }

    pub fn notify_all(&self) {
        self.0.notify_all();
    }
}

/// Tells this thread from the others that are alive. It works while a thread or the process is ending.
pub fn current() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

/// Says whether the system granted a thread. `life` must use no thread-local value that has a destructor: registering
/// one takes the dynamic loader's lock.
pub fn spawn(life: impl FnOnce() + Send + 'static) -> bool {
    // The client's callbacks expect the stack of a C program's thread.
    super::os::start_thread(8 << 20, || _ = catch_unwind(AssertUnwindSafe(|| spirloom::float_mode::with_default(life))))
}

type Shared<'a> = &'a (dyn Fn(usize) + Sync);

/// A borrowed function, which any thread may keep. It does nothing once it has been taken back.
#[derive(Clone)]
pub struct Lent(Arc<RwLock<Option<Shared<'static>>>>);

impl Lent {
    pub fn call(&self, argument: usize) {
        if let Some(function) = *self.0.read().unwrap_or_else(PoisonError::into_inner) {
            function(argument);
        }
    }
}

/// Lends `function` while `borrower` runs, and then waits for the calls that have begun.
pub fn lend<T>(function: Shared, borrower: impl FnOnce(&Lent) -> T) -> T {
    struct TakeBack(Lent);
    impl Drop for TakeBack {
        fn drop(&mut self) {
            *self.0.0.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
    }
    // SAFETY: only the lifetime changes. The reference is used under the read lock alone, and is removed under the
    // write lock before this function returns or unwinds.
    let function = unsafe { std::mem::transmute::<Shared, Shared<'static>>(function) };
    let loan = TakeBack(Lent(Arc::new(RwLock::new(Some(function)))));
    borrower(&loan.0)
}
