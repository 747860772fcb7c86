//! Programs: where each came from, and what its last build gave.

mod behaviour;
mod binary;
pub mod build;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

pub use behaviour::Groups;
pub use binary::Binary;
use opencl_sys::*;

use super::context::Context;
use super::device::Device;
use super::{Kind, Ref};
use crate::Result;

/// What logs and faults call a program's source.
pub const SOURCE_NAME: &str = "program.cl";

pub struct Program {
    pub context: Ref<Context>,
    /// One build serves them all.
    pub devices: Vec<Ref<Device>>,
    pub origin: Origin,
    pub state: Mutex<State>,
}

pub enum Origin {
    Source(Vec<u8>),
    /// The client's own bytes, which it may ask for again.
    Il(Vec<u8>),
    Binary(Binary),
    Link,
}

#[derive(Default)]
pub struct State {
    /// `None` until the first build.
    pub status: Option<cl_build_status>,
    pub options: String,
    pub log: String,
    pub binary: Option<Binary>,
    pub executable: Option<Arc<Executable>>,
    /// Source was built with options that did not ask for argument information.
    pub hides_argument_info: bool,
    pub spec_constants: BTreeMap<cl_uint, u64>,
    /// The number of live kernel objects, which forbid another build.
    pub kernels: usize,
}

/// What a build gives.
pub struct Executable {
    pub program: spirloom::Program,
    /// For each kernel, whether the user has been warned of an access out of bounds.
    pub has_strayed: Vec<AtomicBool>,
}

impl Executable {
    pub fn new(program: spirloom::Program) -> Executable {
        Executable { has_strayed: program.kernels().map(|_| AtomicBool::new(false)).collect(), program }
    }
}

impl Kind for Program {
    const INVALID: cl_int = CL_INVALID_PROGRAM;
}

impl Program {
    /// With no devices, it is for all of the context's.
    pub fn new(context: Ref<Context>, devices: Vec<Ref<Device>>, origin: Origin) -> Program {
        let devices = if devices.is_empty() { context.devices.clone() } else { devices };
        let binary = if let Origin::Binary(binary) = &origin { Some(binary.clone()) } else { None };
        Program { context, devices, origin, state: Mutex::new(State { binary, ..State::default() }) }
    }

    pub fn source(&self) -> Option<&[u8]> {
        if let Origin::Source(text) = &self.origin { Some(text) } else { None }
    }
}

impl State {
    pub fn executable(&self) -> Result<&Arc<Executable>> {
        self.executable.as_ref().ok_or(CL_INVALID_PROGRAM_EXECUTABLE)
    }
}
