//! `referee record FOLDER` writes the corpus's cases there, with the outcomes that this machine gives.
//! `referee judge FOLDER OUTCOMES BITS` compares those of a target with pointers of that many bits, byte for byte.

mod judge;
mod record;

use std::path::Path;
use std::process::ExitCode;

use minicbor::{Decode, Encode};

/// What a case must come to.
#[derive(Encode, Decode)]
struct Reference {
    #[n(0)]
    name: String,
    #[n(1)]
    outcome: replay::Outcome,
    #[n(2)]
    buffers: Vec<Contents>,
    /// Whether an id reaches 2^31, which a 32-bit target may refuse.
    #[n(3)]
    is_large: bool,
    /// Whether it is one of the cases that are lowered.
    #[n(4)]
    is_lowered: bool,
}

/// How to compare a buffer.
#[derive(Encode, Decode)]
struct Contents {
    #[n(0)]
    name: String,
    #[n(1)]
    element_size: usize,
    /// The offset and size of each floating-point field, where any NaN matches any other.
    #[n(2)]
    floats: Vec<(usize, usize)>,
    /// Whether it depends on the order of atomics, or on how far other work-items had come at a fault.
    #[n(3)]
    is_exempt: bool,
}

fn main() -> anyhow::Result<ExitCode> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match *args.iter().map(String::as_str).collect::<Vec<_>>() {
        ["record", folder] => record::record(Path::new(folder)).map(|()| ExitCode::SUCCESS),
        ["judge", folder, outcomes, bits] => judge::judge(Path::new(folder), Path::new(outcomes), bits.parse()?),
        _ => anyhow::bail!("usage: referee record FOLDER | referee judge FOLDER OUTCOMES BITS"),
    }
}
