//! The driver as a C client sees it. Calls go through the dispatch table, typed by the `opencl-sys` crate, so a slot in
//! the wrong place or with the wrong parameters fails here.

#![allow(unsafe_code)]

use spirloom_icd as _;

/// Calls an entry point.
macro_rules! cl {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let function = $crate::client::dispatch().$name.unwrap();
        // SAFETY: a test passes null, or pointers with as much behind them as its other arguments say.
        #[allow(clippy::macro_metavars_in_unsafe)]
        unsafe { function($($argument),*) }
    }};
}

/// Calls an entry point that must succeed.
macro_rules! ok {
    ($($call:tt)*) => { assert_eq!(cl!($($call)*), opencl_sys::CL_SUCCESS) };
}

/// Calls an entry point whose last parameter is `errcode_ret`, and gives a `Result`.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let mut error = i32::MAX;
        let object = cl!($name($($argument,)* &mut error));
        assert_eq!(object.is_null(), error != opencl_sys::CL_SUCCESS);
        if object.is_null() { Err(error) } else { Ok(object) }
    }};
}

/// Asks a `clGet*Info` function for an answer's size and then for the answer, as a vector of any type.
macro_rules! query {
    ($name:ident($($argument:expr),*)) => {
        $crate::client::ask(|capacity, value, size| cl!($name($($argument,)* capacity, value, size)))
    };
}

mod binaries;
mod client;
mod contexts;
mod events;
mod faults;
mod forks;
mod images;
mod kernels;
mod lifetime;
mod memory;
mod platform;
mod process;
mod programs;
mod queues;
mod released;
mod shared;
mod source;
mod sub_devices;
mod sub_groups;
mod threads;
mod tools;
mod unwritten;
