//! Status codes, and the message that goes with the last failure.

use core::cell::RefCell;
use core::ffi::c_char;
use core::fmt::{self, Write};

use engine::Error;

pub type Status = i32;

pub const OK: Status = 0;
pub const RUNNING: Status = 1;
const BUILD_FAILED: Status = -1;
const UNKNOWN_KERNEL: Status = -2;
const BAD_ARGUMENT: Status = -3;
const BAD_RANGE: Status = -4;
pub const OUT_OF_MEMORY: Status = -5;
const FAULT: Status = -6;
const MISUSE: Status = -7;

/// State of the whole library.
pub struct Unshared<T>(pub RefCell<T>);

// SAFETY: the header requires that the library is called from one thread at a time.
unsafe impl<T> Sync for Unshared<T> {}

pub enum Failure {
    Engine(Error),
    Own(Status, &'static str),
}

impl Failure {
    pub const NULL: Self = Self::misuse("a pointer is null");

    pub const fn misuse(why: &'static str) -> Self {
        Self::Own(MISUSE, why)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

/// Text that is cut where it stops fitting. It is empty, or ends in a zero.
struct Message(heapless::Vec<u8, 256>);

impl Message {
    const EMPTY: Self = Self(heapless::Vec::new());
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.pop();
        let room = self.0.capacity() - 1 - self.0.len();
        self.0.extend(text.bytes().take(room).chain([0]));
        Ok(())
    }
}

static MESSAGE: Unshared<Message> = Unshared(RefCell::new(Message::EMPTY));

/// The status of a call, whose message is kept if it failed.
pub fn report(result: Result<(), Failure>) -> Status {
    let Err(failure) = result else { return OK };
    let mut message = MESSAGE.0.borrow_mut();
    *message = Message::EMPTY;
    let (status, _) = match failure {
        Failure::Own(status, why) => (status, message.write_str(why)),
        Failure::Engine(error) => (status_of(&error), write!(message, "{error}")),
    };
    status
}

fn status_of(error: &Error) -> Status {
    match error {
        Error::Build(_) => BUILD_FAILED,
        Error::UnknownKernel { .. } => UNKNOWN_KERNEL,
        Error::InvalidRange(_) => BAD_RANGE,
        Error::OutOfMemory { .. } => OUT_OF_MEMORY,
        Error::Fault(_) => FAULT,
        _ => BAD_ARGUMENT,
    }
}

#[unsafe(no_mangle)]
extern "C" fn spirloom_last_error() -> *const c_char {
    let message = &MESSAGE.0.borrow().0;
    if message.is_empty() { c"".as_ptr() } else { message.as_ptr().cast() }
}
