//! Samplers.

use opencl_sys::*;
use spirloom::{Addressing, Filter};

use super::context::Context;
use super::{Kind, Ref};
use crate::{Result, ensure};

pub struct Sampler {
    pub context: Ref<Context>,
    pub normalized: cl_bool,
    pub addressing: cl_addressing_mode,
    pub filter: cl_filter_mode,
    pub properties: Vec<cl_sampler_properties>,
    pub engine: spirloom::Sampler,
}

impl Kind for Sampler {
    const INVALID: cl_int = CL_INVALID_SAMPLER;
}

impl Sampler {
    pub fn new(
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
}
