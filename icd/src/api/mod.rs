//! Calls from C. `table` lists them, and each other family of calls has a file, which checks arguments in the order that
//! the specification gives its errors and hands Rust values on.
//!
//! The table pairs most pointers with their lengths, so most of these files are safe code. A function is `unsafe` where a
//! length follows from its other arguments. It then requires what OpenCL requires of the client's call.

#[allow(unsafe_code)]
mod buffer;
#[allow(unsafe_code)]
mod build;
#[allow(unsafe_code)]
mod callback;
#[macro_use]
#[allow(unsafe_code)]
mod entry;
#[allow(unsafe_code)]
mod image;
#[allow(unsafe_code)]
mod image_transfer;
#[allow(unsafe_code)]
mod launch;
#[allow(unsafe_code)]
mod pointer;
#[allow(unsafe_code)]
mod program;
#[allow(unsafe_code)]
mod shared;
#[allow(unsafe_code)]
mod table;

mod absent;
mod command;
mod context;
mod device;
mod event;
mod info;
mod kernel;
mod memory;
mod platform;
mod queue;
mod sampler;
mod sub_device;
mod sub_group;

use crate::Result;
use crate::objects::{self, Handle, Kind, Object, Ref};

/// Gives the client its first reference to an object.
fn publish<T: Kind>(object: Ref<T>) -> Handle<T> {
    objects::publish(&table::DISPATCH, object)
}

/// Makes an object that only the client refers to.
fn created<T: Kind>(body: T) -> Result<Handle<T>> {
    Ok(publish(Object::new(body)))
}
