//! What the driver's threads do, and the two pools that they belong to.

use std::sync::{Arc, LazyLock};

use opencl_sys::*;

use super::Work;
use super::pool::{Job, Order, Pool};
use crate::objects::event::{Due, Event};
use crate::objects::{Ref, WeakRef, callbacks};
use crate::settings::SETTINGS;
use crate::system::threads::Lent;
use crate::system::{Loan, tell_user};
use crate::{guard, lock, tool};

/// On Windows a nap would last until the next tick of its clock, and keep a command waiting for up to 16 ms.
const NAPS: u32 = if cfg!(windows) { 0 } else { 20 };

/// Runs the commands of every queue, and the shares of large launches. A tool sees one launch at a time.
pub static COMMANDS: LazyLock<Pool<Task>> =
    LazyLock::new(|| Pool::new(if tool::is_on() { 1 } else { SETTINGS.engine.threads() }, NAPS));

/// Makes the callbacks of events and of commands, in turn. It is apart so that a callback which blocks holds up no command.
pub static CALLBACKS: LazyLock<Pool<Task>> = LazyLock::new(|| Pool::new(1, 0));

pub enum Task {
    Command {
        event: Ref<Event>,
        wait_list: Vec<Ref<Event>>,
        work: Work,
    },
    /// The share with this number of a launch that another thread leads.
    Share(Lent, usize),
    /// The reference lets the client release the event inside the callback.
    Callback(Ref<Event>, Due),
    /// What a thread was in the middle of that is gone: in a forked child, or as a process ends on Windows.
    Lost(WeakRef<Event>),
}

impl Job for Task {
    fn run(self) {
        _ = guard(|| {
            match self {
                Task::Command { event, wait_list, work } => execute(&event, &wait_list, work),
                Task::Share(launch, number) => spirloom::float_mode::with_default(|| launch.call(number)),
                Task::Callback(_event, (notify, status)) => notify(status),
                Task::Lost(event) => event.upgrade().iter().filter(|it| it.status() > CL_COMPLETE).for_each(give_up),
            }
            Ok(())
        });
    }

    fn stand_in(&self) -> Task {
        Task::Lost(if let Task::Command { event, .. } = self { Arc::downgrade(event) } else { WeakRef::new() })
    }

    fn is_safe_at_exit(&self) -> bool {
        match self {
            Task::Command { work, .. } => work.loans.iter().all(Loan::is_safe_at_exit),
            Task::Callback(..) => false,
            Task::Share(..) | Task::Lost(_) => true,
        }
    }
}

/// The work holds the command's memory objects. It is dropped before the event ends, so that a client's last release
/// after waiting really is the last.
fn execute(event: &Ref<Event>, wait_list: &[Ref<Event>], work: Work) {
    let failed = wait_list.iter().filter(|awaited| awaited.status() < CL_COMPLETE);
    let (outcome, calls) = if failed.inspect(|failed| event.inherit_fault(failed)).count() > 0 {
        (Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), callbacks::gather(|| drop(work)).1)
    } else {
        advance(event, CL_RUNNING);
        callbacks::gather(|| guard(work.run).inspect_err(|_| event.note_fault()))
    };
    calls.into_iter().for_each(|call| deliver(event, (Box::new(|_| call()), CL_COMPLETE)));
    advance(event, outcome.err().unwrap_or(CL_COMPLETE));
}

fn give_up(event: &Ref<Event>) {
    tell_user("error: a command was still running when the process forked or ended, so it has failed here");
    event.note_fault();
    advance(event, CL_OUT_OF_RESOURCES);
}

/// Sets the status, and has the callbacks made that are due.
pub fn advance(event: &Ref<Event>, status: cl_int) {
    event.advance(status).into_iter().for_each(|due| deliver(event, due));
}

pub fn deliver(event: &Ref<Event>, due: Due) {
    let in_turn = Order { line: 0, gathers: true, is_barrier: false };
    let id = CALLBACKS.submit(in_turn, Vec::new(), |id| (Task::Callback(event.clone(), due), id));
    if let Some(mut last) = event.queue.as_ref().map(|queue| lock(&queue.last_callback)) {
        *last = id.max(*last);
    }
}
