//! Contexts: the scope of other objects, and the route of error reports to the client.

use std::sync::Arc;

use opencl_sys::*;

use super::callbacks::{self, Destructors};
use super::device::Device;
use super::shared::Allocations;
use super::{Kind, Object, Ref};
use crate::system::{printable, tell_user};
use crate::{Result, ensure};

pub type Listener = Arc<dyn Fn(&str) + Send + Sync>;

pub struct Context {
    pub destructors: Destructors,
    pub devices: Vec<Ref<Device>>,
    /// What programs are built and run with.
    pub engine: &'static spirloom::Context,
    pub properties: Vec<cl_context_properties>,
    pub listener: Option<Listener>,
    pub shared: Allocations,
}

impl Kind for Context {
    const INVALID: cl_int = CL_INVALID_CONTEXT;
}

impl Object<Context> {
    /// Checks that an object's context is this one.
    pub fn owns(&self, its_context: &Object<Context>) -> Result {
        ensure(self.handle() == its_context.handle(), CL_INVALID_CONTEXT)
    }

    /// Tells the user and the client's callback what an error code cannot. No lock may be held.
    pub fn report(&self, message: &str) {
        tell_user(message);
        if let Some(listener) = self.listener.clone() {
            let message = printable(message);
            callbacks::make(Box::new(move || listener(&message)));
        }
    }
}
