//! The calls on samplers.

use opencl_sys::*;

use super::created;
use super::info::Info;
use super::pointer::Properties;
use crate::Result;
use crate::objects::Handle;
use crate::objects::context::Context;
use crate::objects::sampler::Sampler;

pub fn create(
    context: Handle<Context>,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Handle<Sampler>> {
    created(Sampler::new(context.get()?, normalized, addressing, filter)?)
}

pub fn create_with_properties(
    context: Handle<Context>,
    list: Properties<cl_sampler_properties>,
) -> Result<Handle<Sampler>> {
    let (context, properties) = (context.get()?, list.to_vec(CL_INVALID_VALUE)?);
    let (mut normalized, mut addressing, mut filter) = (CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    for pair in properties.as_chunks::<2>().0 {
        match pair.map(cl_uint::try_from) {
            [Ok(CL_SAMPLER_NORMALIZED_COORDS), Ok(value)] => normalized = value,
            [Ok(CL_SAMPLER_ADDRESSING_MODE), Ok(value)] => addressing = value,
            [Ok(CL_SAMPLER_FILTER_MODE), Ok(value)] => filter = value,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    created(Sampler { properties, ..Sampler::new(context, normalized, addressing, filter)? })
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
