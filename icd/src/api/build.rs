//! The calls that compile, link and build programs. Each finishes, and makes its callback, before it returns.

use opencl_sys::*;

use super::callback::{Callback, Function};
use super::device;
use super::pointer::{Array, List, Out, Text};
use super::publish;
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::objects::program::{Program, build};
use crate::objects::{Handle, Ref};
use crate::{Result, guard};

type Built = Callback<Function<Program>>;

fn check_request(devices: List<Handle<Device>>, allowed: &[Ref<Device>], callback: &Built) -> Result<Vec<Ref<Device>>> {
    let devices = device::among(devices, allowed)?;
    callback.check().map(|()| devices)
}

/// Calls the client back, unless the job was refused before it began.
fn announce(program: Handle<Program>, outcome: Result, callback: Built) -> Result {
    if let Some(call) = callback.about(program).filter(|_| outcome != Err(CL_INVALID_OPERATION)) {
        call();
    }
    outcome
}

/// Looks up a header or an input of a link.
fn part_of(context: &Ref<Context>, program: Handle<Program>) -> Result<Ref<Program>> {
    let program = program.get()?;
    context.owns(&program.context).map(|()| program)
}

pub fn build(program: Handle<Program>, devices: List<Handle<Device>>, options: Text, callback: Built) -> Result {
    let program = program.get()?;
    check_request(devices, &program.devices, &callback)?;
    announce(program.handle(), build::build(&program, options.get().as_deref()), callback)
}

pub unsafe fn compile(
    program: Handle<Program>,
    devices: List<Handle<Device>>,
    options: Text,
    headers: List<Handle<Program>>,
    names: Array<Text>,
    callback: Built,
) -> Result {
    let program = program.get()?;
    check_request(devices, &program.devices, &callback)?;
    // SAFETY: it is null or has a name for each header.
    let names = unsafe { names.with_len(headers.len()) }.optional(CL_INVALID_VALUE)?;
    let headers = (names.into_iter().zip(headers.optional(CL_INVALID_VALUE)?))
        .map(|(name, header)| Ok((name.get().ok_or(CL_INVALID_VALUE)?, part_of(&program.context, header)?)))
        .collect::<Result<_>>()?;
    announce(program.handle(), build::compile(&program, options.get().as_deref(), headers), callback)
}

/// The one call that can return both an object and an error: a failed link's program holds the log.
pub fn link(
    context: Handle<Context>,
    devices: List<Handle<Device>>,
    options: Text,
    inputs: List<Handle<Program>>,
    callback: Built,
    error: Out<cl_int>,
) -> Handle<Program> {
    let mut handle = Handle::default();
    let outcome = guard(|| {
        let context = context.get()?;
        let devices = check_request(devices, &context.devices, &callback)?;
        let inputs = inputs.non_empty()?.into_iter().map(|input| part_of(&context, input));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let (program, outcome) = build::link(context, devices, options.get().as_deref(), &inputs)?;
        handle = publish(program);
        announce(handle, outcome, callback)
    });
    error.set(outcome.err().unwrap_or(CL_SUCCESS));
    handle
}
