//! The language of one compilation: what a version of OpenCL C has on a device.

use crate::options::Options;
use crate::target::Target;

#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub target: &'a Target,
    pub options: &'a Options,
    pub version: u32,
    pub has_double: bool,
    pub has_half: bool,
    pub has_generic: bool,
    pub has_global_variables: bool,
}

impl<'a> Dialect<'a> {
    pub fn new(target: &'a Target, options: &'a Options) -> Self {
        let version = options.version();
        Dialect {
            target,
            options,
            version,
            has_double: target.has("cl_khr_fp64"),
            has_half: target.has("cl_khr_fp16"),
            has_generic: version >= 200 && target.has("__opencl_c_generic_address_space"),
            has_global_variables: version >= 200 && target.has("__opencl_c_program_scope_global_variables"),
        }
    }
}
