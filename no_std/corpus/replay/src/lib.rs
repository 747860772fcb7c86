//! A case of the corpus as plain data, and what running it comes to. The same code runs it on every target.
//!
//! A file of cases or of outcomes is a series of CBOR records, each after its length in four little-endian bytes.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "builder")]
pub mod byte_order;
#[cfg(feature = "builder")]
pub mod refusals;
mod run;

use alloc::{string::String, vec::Vec};

use minicbor::bytes::ByteVec;
use minicbor::{Decode, Encode};
pub use run::{ADDRESSINGS, FILTERS, IMAGE_TYPES, run};

#[derive(Clone, Default, Encode, Decode)]
pub struct Case {
    #[cbor(n(0), with = "minicbor::bytes")]
    pub module: Vec<u8>,
    #[n(1)]
    pub constants: Vec<(u32, u64)>,
    /// The module's place among the lowered programs, if it is one of them.
    #[n(2)]
    pub lowered: Option<usize>,
    /// With whether each is read-only.
    #[n(3)]
    pub buffers: Vec<(ByteVec, bool)>,
    #[n(4)]
    pub launches: Vec<Launch>,
    /// The name, text and options of the OpenCL C that `module` is, which a target with an operating system compiles.
    #[n(5)]
    pub source: Option<(String, String, String)>,
}

#[derive(Clone, Encode, Decode)]
pub struct Launch {
    #[n(0)]
    pub kernel: String,
    #[n(1)]
    pub global: Vec<u64>,
    #[n(2)]
    pub local: Option<Vec<u64>>,
    #[n(3)]
    pub offset: Option<Vec<u64>>,
    #[n(4)]
    pub budget: Option<u64>,
    #[n(5)]
    pub args: Vec<Argument>,
    /// The buffers that are no arguments, and that a shader finds by their addresses.
    #[n(6)]
    pub reachable: Vec<usize>,
}

#[derive(Clone, Encode, Decode)]
pub enum Argument {
    #[n(0)]
    Buffer(#[n(0)] usize),
    #[n(1)]
    Null,
    #[n(2)]
    Local(#[n(0)] usize),
    #[n(3)]
    Value(#[n(0)] ByteVec),
    /// A buffer, a place in [`IMAGE_TYPES`], a place among all formats, and a size.
    #[n(4)]
    Image(#[n(0)] usize, #[n(1)] usize, #[n(2)] usize, #[n(3)] [usize; 3]),
    /// Whether it is normalised, and places in [`ADDRESSINGS`] and [`FILTERS`].
    #[n(5)]
    Sampler(#[n(0)] bool, #[n(1)] usize, #[n(2)] usize),
}

#[derive(Encode, Decode)]
pub struct Outcome {
    #[n(0)]
    pub end: End,
    #[n(1)]
    pub buffers: Vec<ByteVec>,
    #[cbor(n(2), with = "minicbor::bytes")]
    pub printed: Vec<u8>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub enum End {
    #[n(0)]
    Complete,
    /// With the kind of fault.
    #[n(1)]
    Fault(#[n(0)] String),
    /// With the build's log.
    #[n(2)]
    Refused(#[n(0)] String),
    /// A launch could not start, for this reason.
    #[n(3)]
    Unstarted(#[n(0)] String),
    /// The target has no builder, and the module is not among the lowered ones.
    #[n(4)]
    NotLowered,
    /// The target has no `std`, which it takes to reach a buffer that is no argument.
    #[n(5)]
    OutOfReach,
}

/// A record with its length before it.
pub fn framed(record: &impl Encode<()>) -> Vec<u8> {
    let bytes = minicbor::to_vec(record).expect("a vector takes any record");
    [&(bytes.len() as u32).to_le_bytes(), &*bytes].concat()
}

/// The next record, from a source that fills a slice or says that it has ended.
pub fn next_record<T: for<'a> Decode<'a, ()>>(mut fill: impl FnMut(&mut [u8]) -> bool) -> Option<T> {
    let mut len = [0; 4];
    fill(&mut len).then_some(())?;
    let mut bytes = alloc::vec![0; u32::from_le_bytes(len) as usize];
    fill(&mut bytes).then(|| minicbor::decode(&bytes).ok())?
}
