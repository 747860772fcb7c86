//! A job as plain data, with nothing left to look up: what a tool needs to replay it somewhere else.

use std::path::PathBuf;

use crate::data::Data;

/// A job with its module compiled and its arguments resolved. [`Job::resolve`](crate::Job::resolve) makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The SPIR-V module.
    pub module: Vec<u8>,
    /// The id and bits of each specialisation constant.
    pub constants: Vec<(u32, u64)>,
    /// The size of sub-group to build it for, if the job states one.
    pub sub_group_size: Option<usize>,
    /// The buffers before the first launch. A shader can reach each at the address that `AddressRange::apart` gives it.
    pub buffers: Vec<Buffer>,
    /// The launches, in order.
    pub launches: Vec<Launch>,
}

/// A named buffer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Buffer {
    /// Its name in the job.
    pub name: String,
    /// Its contents.
    pub data: Data,
    /// Whether a write to it is a fault.
    pub read_only: bool,
    /// Whether a checker reports a read from it.
    pub write_only: bool,
    /// Whether a checker counts each byte as unset until a kernel writes it.
    pub unset: bool,
    pub(crate) untyped: bool,
}

/// One run of one kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// The kernel's name.
    pub kernel: String,
    /// The global size, x first.
    pub global: Vec<usize>,
    /// The work-group size.
    pub local: Option<Vec<usize>>,
    /// The global offset.
    pub offset: Option<Vec<usize>>,
    /// The most steps that it may take.
    pub budget: Option<u64>,
    /// An argument for each parameter, in order.
    pub args: Vec<Argument>,
}

/// What a parameter is given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Argument {
    /// The buffer at this index in [`Plan::buffers`].
    Buffer(usize),
    /// Nothing, for a parameter of a shader that does without it.
    Unset,
    /// A null pointer.
    Null,
    /// This many bytes of local memory for each work-group.
    Local(usize),
    /// A scalar, a vector or a struct, as little-endian bytes with padding.
    Value(Vec<u8>),
    /// An image that views the buffer at this index.
    Image(usize, spirloom::ImageDesc),
    /// A sampler.
    Sampler(spirloom::Sampler),
}

/// A buffer that the job wants printed or saved. Running a job does neither: that is left to the caller.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The index of the buffer in [`Outcome::buffers`](crate::Outcome::buffers).
    pub buffer: usize,
    /// Where to [save](crate::Data::save) it; or `None` to print it.
    pub file: Option<PathBuf>,
}
