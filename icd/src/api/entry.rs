//! The macro that turns a line of the table into an exported C function.
//!
//! A line gives a function's name, its convention, its leading parameters' types and the Rust function behind it. The
//! convention adds the parameters that a whole family of calls shares, and catches panics:
//!
//! | Convention | Adds | The Rust function returns |
//! |---|---|---|
//! | `status` | nothing | `Result` |
//! | `create` | `errcode_ret` | `Result` of a handle |
//! | `query` | a `Reply` | `Result<Info>` |
//! | `enqueue` | a queue in front; a wait list and an event behind. They arrive as one `Command` | `Result` |
//! | `map` | what `enqueue` adds, then `errcode_ret` | `Result` of a pointer |
//! | `pointer` | nothing | a pointer or handle, null for failure |
//!
//! These stand for several of C's parameters, which arrive as one value:
//!
//! | In the table | In C | In Rust |
//! |---|---|---|
//! | `List<T>`, `Room<T>` | a `cl_uint` and a pointer | the same |
//! | `SizeAndBytes`, `BytesAndSize` | a `size_t` and a pointer, in that order or the other | `List<u8>` |
//! | `Callback<F>` | a function and its data | the same |
//! | `Reply` | the size, value and returned size of an answer | the same |
//!
//! Lines for absent features leave out the trailing parameters that they ignore, which C's calling convention allows.

use opencl_sys::{CL_SUCCESS, cl_int};

use super::pointer::{Opaque, Out};
use crate::{Result, guard};

/// The address of an entry point.
#[repr(transparent)]
pub struct Slot(pub *const ());

// SAFETY: it points at a function, which any thread may read.
unsafe impl Sync for Slot {}

pub fn status(call: impl FnOnce() -> Result) -> cl_int {
    guard(call).err().unwrap_or(CL_SUCCESS)
}

pub fn value<T: Into<Opaque>>(error: Out<cl_int>, call: impl FnOnce() -> Result<T>) -> Opaque {
    let outcome = guard(call).map(Into::into);
    error.set(outcome.err().unwrap_or(CL_SUCCESS));
    outcome.unwrap_or_default()
}

/// Defines the functions, and `$table`, which holds their addresses in order.
macro_rules! entry_points {
    ($table:ident: $length:literal; $($name:ident: $convention:ident($($types:tt)*) = $target:expr;)*) => {
        $(entry_point!($name: $convention($($types)*) = $target);)*
        pub static $table: [Slot; $length] = [$(Slot($name as *const ())),*];
    };
}

macro_rules! entry_point {
    ($name:ident: $convention:ident($($types:tt)*) = $target:expr) => {
        parameters!([$convention $name $target] [] [] $($types)*);
    };
}

/// Gathers C's parameters and Rust's arguments, a type at a time. Each step's names are new variables, by hygiene.
macro_rules! parameters {
    ($head:tt [$($c:tt)*] [$($rust:tt)*] List<$ty:ty> $(, $($rest:tt)*)?) => {
        parameters!($head [$($c)* n: u32, p: Array<$ty>,] [$($rust)* p.with_len(n as usize),] $($($rest)*)?);
    };
    ($head:tt [$($c:tt)*] [$($rust:tt)*] Room<$ty:ty> $(, $($rest:tt)*)?) => {
        parameters!($head [$($c)* n: u32, p: OutArray<$ty>,] [$($rust)* p.with_len(n as usize),] $($($rest)*)?);
    };
    ($head:tt [$($c:tt)*] [$($rust:tt)*] SizeAndBytes $(, $($rest:tt)*)?) => {
        parameters!($head [$($c)* n: usize, p: Array<u8>,] [$($rust)* p.with_len(n),] $($($rest)*)?);
    };
    ($head:tt [$($c:tt)*] [$($rust:tt)*] BytesAndSize $(, $($rest:tt)*)?) => {
        parameters!($head [$($c)* p: Array<u8>, n: usize,] [$($rust)* p.with_len(n),] $($($rest)*)?);
    };
    ($head:tt [$($c:tt)*] [$($rust:tt)*] Callback<$ty:ty> $(, $($rest:tt)*)?) => {
        parameters!($head [$($c)* f: Option<$ty>, data: Opaque,] [$($rust)* Callback::new(f, data),] $($($rest)*)?);
    };
    ($head:tt [$($c:tt)*] [$($rust:tt)*] Reply) => {
        parameters!($head [$($c)* n: usize, p: OutArray<u8>, size: Out<usize>,] [$($rust)* Reply::new(p.with_len(n), size),]);
    };
    ($head:tt [$($c:tt)*] [$($rust:tt)*] $ty:ty $(, $($rest:tt)*)?) => {
        parameters!($head [$($c)* p: $ty,] [$($rust)* p,] $($($rest)*)?);
    };

    ([status $name:ident $target:expr] [$($c:tt)*] [$($rust:tt)*]) => {
        export!($name($($c)*) -> i32 = status(|| $target($($rust)*)));
    };
    ([create $name:ident $target:expr] [$($c:tt)*] [$($rust:tt)*]) => {
        export!($name($($c)* error: Out<i32>) -> Opaque = value(error, || $target($($rust)*)));
    };
    ([pointer $name:ident $target:expr] [$($c:tt)*] [$($rust:tt)*]) => {
        export!($name($($c)*) -> Opaque = value(Out::NULL, || Ok($target($($rust)*))));
    };
    ([query $name:ident $target:expr] [$($c:tt)*] [$($rust:tt)*]) => {
        export!($name($($c)* n: usize, p: OutArray<u8>, size: Out<usize>) -> i32
            = status(|| Reply::new(p.with_len(n), size).send($target($($rust)*)?)));
    };
    ([enqueue $name:ident $target:expr] [$($c:tt)*] [$($rust:tt)*]) => {
        export!($name(queue: Queue, $($c)* n: u32, list: Array<Event>, event: Out<Event>) -> i32
            = status(|| $target(Command::new(queue, list.with_len(n as usize), event)?, $($rust)*)));
    };
    ([map $name:ident $target:expr] [$($c:tt)*] [$($rust:tt)*]) => {
        export!($name(queue: Queue, $($c)* n: u32, list: Array<Event>, event: Out<Event>, error: Out<i32>) -> Opaque
            = value(error, || $target(Command::new(queue, list.with_len(n as usize), event)?, $($rust)*)));
    };
}

macro_rules! export {
    ($name:ident($($parameters:tt)*) -> $result:ty = $body:expr) => {
        // SAFETY: the name is OpenCL's, and any other definition of it in the process has this signature too.
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        unsafe extern "C" fn $name($($parameters)*) -> $result {
            // SAFETY: the table follows the specification's signature, and the client keeps its side of that.
            unsafe { $body }
        }
    };
}
