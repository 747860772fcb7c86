//! The macro that turns a row of the table into an exported C function.
//!
//! A row gives a function's name, its convention, its leading parameters' types and the Rust function behind it. The
//! convention adds the parameters that a whole family of calls shares, and catches panics:
//!
//! | Convention | Adds | The Rust function returns |
//! |---|---|---|
//! | `status` | nothing | `Result` |
//! | `create` | `errcode_ret` | `Result` of a handle |
//! | `query` | the size, value and returned size of an answer | `Result<Info>` |
//! | `enqueue` | a queue in front; a wait list and an event behind. They arrive as one `Command` | `Result` |
//! | `map` | what `enqueue` adds, then `errcode_ret` | `Result` of a pointer |
//! | `pointer` | nothing | a pointer or handle, null for failure |
//!
//! Rows for absent features leave out the trailing parameters that they ignore, which C's calling convention allows.

/// Defines the functions, and `$table`, which holds their addresses in order.
macro_rules! entry_points {
    ($table:ident: $length:literal; $($name:ident: $convention:ident($($ty:ty),*) = $target:expr;)*) => {
        $(entry_point!($convention $name [$target] [] $($ty,)*);)*
        pub static $table: [Slot; $length] = [$(Slot($name as *const ())),*];
    };
}

macro_rules! entry_point {
    // Names the parameters one at a time. Each step's `parameter` is a different variable, by hygiene.
    ($convention:ident $name:ident $target:tt [$($named:tt)*] $next:ty, $($rest:ty,)*) => {
        entry_point!($convention $name $target [$($named)* parameter: $next,] $($rest,)*);
    };
    (status $name:ident [$target:expr] [$($p:ident: $ty:ty,)*]) => {
        export!($name($($p: $ty),*) -> cl_int { status(|| $target($($p),*)) });
    };
    (create $name:ident [$target:expr] [$($p:ident: $ty:ty,)*]) => {
        export!($name($($p: $ty,)* error: Out<cl_int>) -> Opaque { value(error, || $target($($p),*)) });
    };
    (pointer $name:ident [$target:expr] [$($p:ident: $ty:ty,)*]) => {
        export!($name($($p: $ty),*) -> Opaque { value(Out::NULL, || Ok($target($($p),*))) });
    };
    (query $name:ident [$target:expr] [$($p:ident: $ty:ty,)*]) => {
        export!($name($($p: $ty,)* capacity: usize, value: Out<u8>, size: Out<usize>) -> cl_int {
            status(|| Reply { capacity, value, size }.send($target($($p),*)?))
        });
    };
    (enqueue $name:ident [$target:expr] [$($p:ident: $ty:ty,)*]) => {
        export!($name(queue: Queue, $($p: $ty,)* count: cl_uint, list: In<Event>, event: Out<Event>) -> cl_int {
            status(|| $target(Command::new(queue, count, list, event)?, $($p),*))
        });
    };
    (map $name:ident [$target:expr] [$($p:ident: $ty:ty,)*]) => {
        export!($name(queue: Queue, $($p: $ty,)* count: cl_uint, list: In<Event>, event: Out<Event>, error: Out<cl_int>) -> Opaque {
            value(error, || $target(Command::new(queue, count, list, event)?, $($p),*))
        });
    };
}

macro_rules! export {
    ($name:ident($($p:ident: $ty:ty),*) -> $result:ty $body:block) => {
        // SAFETY: the name is OpenCL's, and any other definition of it in the process has this signature too.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($p: $ty),*) -> $result $body
    };
}
