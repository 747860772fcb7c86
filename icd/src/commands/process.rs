//! What becomes of commands and threads when the process forks, ends or unloads the driver.

use std::cell::Cell;
use std::io::{StderrLock, StdoutLock};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once};
use std::time::Duration;

use super::pool::Frozen;
use super::task::{CALLBACKS, COMMANDS, Task};
use crate::system::{self, tell_user};
use crate::{lock, objects, tool};

/// How long running commands may hold up a fork, and unfinished ones the end of the process. A kernel may never end.
const FORK_PATIENCE: Duration = Duration::from_secs(1);
const EXIT_PATIENCE: Duration = Duration::from_secs(5);

/// The process has forked or ended, and its commands rest until the client shows that it still wants them.
static IS_RESTING: AtomicBool = AtomicBool::new(false);

/// A child gets a new inner lock, since the thread that held the old one is not there.
static ONLY_CORE: LazyLock<Mutex<Arc<Mutex<()>>>> = LazyLock::new(Mutex::default);

/// The lock that launches take turns with, on a device that has one compute unit.
pub fn only_core() -> Arc<Mutex<()>> {
    lock(&ONLY_CORE).clone()
}

/// Comes before each use of the pools by the client.
pub fn enter() {
    static PREPARED: Once = Once::new();
    // The loader's lock is taken outside the `Once`, because a library's constructor may hold it and come here.
    if !PREPARED.is_completed() {
        system::stay_loaded();
    }
    PREPARED.call_once(|| {
        system::at_fork(before_fork, in_parent, in_child);
        system::at_exit(at_exit);
        system::before_threads_end(before_threads_end);
    });
    // A DLL's static destructors may still wait for commands, which then run on their thread.
    if system::threads_have_ended() {
        static FORGOTTEN: Once = Once::new();
        FORGOTTEN.call_once(|| forget_other_threads(&mut lock(&ONLY_CORE), [COMMANDS.freeze(), CALLBACKS.freeze()]));
    }
    resume();
}

pub fn resume() {
    if IS_RESTING.load(Ordering::Relaxed) && IS_RESTING.swap(false, Ordering::Relaxed) {
        CALLBACKS.reopen();
        COMMANDS.reopen();
    }
}

/// A tool's launch takes as long as it takes: the user may be at the debugger's prompt.
fn unless_observed(patience: Duration) -> Option<Duration> {
    (!tool::is_on()).then_some(patience)
}

/// Lets kernels that nobody waited for run, so that their faults and their text are not lost.
fn at_exit() {
    if IS_RESTING.load(Ordering::Relaxed) {
        return;
    }
    let is_done = system::as_process_ends(|| {
        if system::threads_have_ended() {
            return !COMMANDS.is_locked() && COMMANDS.close(Some(Duration::ZERO));
        }
        CALLBACKS.close(Some(Duration::ZERO));
        COMMANDS.close(unless_observed(EXIT_PATIENCE))
    });
    if !is_done {
        tell_user("warning: the program ended without waiting for its commands, and some were left unfinished");
    }
    IS_RESTING.store(true, Ordering::Relaxed);
}

extern "C" fn before_threads_end() {
    _ = std::panic::catch_unwind(at_exit);
}

/// The locks that the driver's threads share with a child. None may be another thread's at the fork.
struct Held {
    _streams: (StdoutLock<'static>, StderrLock<'static>),
    only_core: MutexGuard<'static, Arc<Mutex<()>>>,
    pools: [Frozen<Task>; 2],
    _handles: objects::Still,
}

thread_local!(static HELD: Cell<Option<Held>> = const { Cell::new(None) });

extern "C" fn before_fork() {
    _ = HELD.try_with(|held| {
        CALLBACKS.pause(Some(FORK_PATIENCE));
        COMMANDS.pause(unless_observed(FORK_PATIENCE));
        held.set(Some(Held {
            _streams: (std::io::stdout().lock(), std::io::stderr().lock()),
            only_core: lock(&ONLY_CORE),
            pools: [COMMANDS.freeze(), CALLBACKS.freeze()],
            _handles: objects::hold_still(),
        }));
    });
}

extern "C" fn in_parent() {
    if let Ok(Some(held)) = HELD.try_with(Cell::take) {
        held.pools.into_iter().for_each(Frozen::thaw_in_parent);
    }
}

extern "C" fn in_child() {
    if let Ok(Some(mut held)) = HELD.try_with(Cell::take) {
        forget_other_threads(&mut held.only_core, held.pools);
    }
}

fn forget_other_threads(only_core: &mut Arc<Mutex<()>>, pools: [Frozen<Task>; 2]) {
    *only_core = Arc::default();
    pools.into_iter().for_each(Frozen::thaw_in_child);
    IS_RESTING.store(true, Ordering::Relaxed);
}
