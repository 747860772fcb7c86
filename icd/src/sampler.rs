//! Samplers.

use opencl_sys::*;
use spirloom::{Addressing, Filter};

use crate::context::Context;
use crate::ffi::In;
use crate::info::Info;
use crate::object::{self, Handle, Kind, Ref};
use crate::{Result, ensure};

pub struct Sampler {
    context: Ref<Context>,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
    properties: Vec<cl_sampler_properties>,
    pub engine: spirloom::Sampler,
}

impl Kind for Sampler {
    const INVALID: cl_int = CL_INVALID_SAMPLER;
}

fn new(
    context: Ref<Context>,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Sampler> {
    ensure(matches!(normalized, CL_FALSE | CL_TRUE), CL_INVALID_VALUE)?;
    let engine_addressing = match addressing {
        CL_ADDRESS_NONE => Addressing::None,
        CL_ADDRESS_CLAMP_TO_EDGE => Addressing::ClampToEdge,
        CL_ADDRESS_CLAMP => Addressing::Clamp,
        CL_ADDRESS_REPEAT => Addressing::Repeat,
        CL_ADDRESS_MIRRORED_REPEAT => Addressing::MirroredRepeat,
        _ => return Err(CL_INVALID_VALUE),
    };
    let engine_filter = match filter {
        CL_FILTER_NEAREST => Filter::Nearest,
        CL_FILTER_LINEAR => Filter::Linear,
        _ => return Err(CL_INVALID_VALUE),
    };
    let engine = spirloom::Sampler::new(normalized == CL_TRUE, engine_addressing, engine_filter);
    Ok(Sampler { context, normalized, addressing, filter, properties: Vec::new(), engine })
}

pub fn create(
    context: Handle<Context>,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Handle<Sampler>> {
    object::create(new(context.get()?, normalized, addressing, filter)?)
}

pub fn create_with_properties(context: Handle<Context>, list: In<cl_sampler_properties>) -> Result<Handle<Sampler>> {
    let (context, properties) = (context.get()?, list.properties(CL_INVALID_VALUE)?);
    let (mut normalized, mut addressing, mut filter) = (CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    for pair in properties.as_chunks::<2>().0 {
        match pair.map(cl_uint::try_from) {
            [Ok(CL_SAMPLER_NORMALIZED_COORDS), Ok(value)] => normalized = value,
            [Ok(CL_SAMPLER_ADDRESSING_MODE), Ok(value)] => addressing = value,
            [Ok(CL_SAMPLER_FILTER_MODE), Ok(value)] => filter = value,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    object::create(Sampler { properties, ..new(context, normalized, addressing, filter)? })
}

pub fn info(sampler: Handle<Sampler>, name: cl_sampler_info) -> Result<Info> {
    let sampler = sampler.get()?;
    Ok(match name {
        CL_SAMPLER_REFERENCE_COUNT => Info::uint(sampler.reference_count()),
        CL_SAMPLER_CONTEXT => Info::handle(sampler.context.handle()),
        CL_SAMPLER_NORMALIZED_COORDS => Info::uint(sampler.normalized),
        CL_SAMPLER_ADDRESSING_MODE => Info::uint(sampler.addressing),
        CL_SAMPLER_FILTER_MODE => Info::uint(sampler.filter),
        CL_SAMPLER_PROPERTIES => Info::list(&sampler.properties),
        _ => return Err(CL_INVALID_VALUE),
    })
}
