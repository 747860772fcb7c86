//! What the fuzz targets share. `scripts/fuzz` runs them.

#![forbid(unsafe_code)]

pub mod bytecode;
pub mod launch;
pub mod module;
pub mod mutate;
pub mod source;

use spirloom::{Context, Device, Error, Limit, Program};

/// A context whose limits are low enough that reaching one is quick, even under a sanitiser.
pub fn context() -> Context {
    let limits = [
        (Limit::IdBound, 1 << 16),
        (Limit::KernelSize, 30_000),
        (Limit::ProgramSize, 60_000),
        (Limit::ProgramData, 1 << 20),
        (Limit::PrivateMemory, 1 << 16),
        (Limit::WorkingMemory, 16 << 20),
        (Limit::PrintfOutput, 1 << 12),
    ];
    let lower = |device: Device, (limit, value)| device.with_limit(limit, value).unwrap();
    Context::new(limits.into_iter().fold(Device::default(), lower)).with_threads(1)
}

/// A module may be refused, but with a reason, and never for bytecode that the verifier rejects.
pub fn build(context: &Context, module: &[u8]) -> Option<Program> {
    match Program::build(context, module) {
        Ok(program) => Some(program),
        Err(Error::Build(log)) => {
            assert!(log.as_str().contains("error: ") && !log.as_str().contains("a bug in Spirloom"), "{log}");
            None
        }
        Err(error) => panic!("a build failed with {error:?}"),
    }
}
