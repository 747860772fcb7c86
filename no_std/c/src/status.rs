//! Status codes, and the message that goes with the last failure.

use core::cell::RefCell;
use core::ffi::c_char;
use core::fmt::{self, Write};

use engine::Error;
use engine::c_api::{MISUSE, status_of};
pub use engine::c_api::{OK, OUT_OF_MEMORY, RUNNING, Status};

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

#[unsafe(no_mangle)]
extern "C" fn spirloom_last_error() -> *const c_char {
    let message = &MESSAGE.0.borrow().0;
    if message.is_empty() { c"".as_ptr() } else { message.as_ptr().cast() }
}
