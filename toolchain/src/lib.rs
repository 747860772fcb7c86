//! Turns OpenCL C and SPIR-V assembly into SPIR-V by running clang, llvm-spirv and spirv-as as child processes.
//!
//! The target is always SPIR, so the host's CPU is never probed, and LLVM is never loaded into this process.
//!
//! This crate serves Spirloom's command and driver, which require its exact version. It is not a stable interface.
//!
//! ```no_run
//! use spirloom_toolchain::{Compiler, Options, Source, Target};
//!
//! let compiler = Compiler::find(Target::new(["cl_khr_fp64"]))?;
//! let source = Source::new("fill.cl", "kernel void fill(global int* out) { out[get_global_id(0)] = VALUE; }");
//! let module = compiler.compile(&source, &Options::parse("-D VALUE=7")?)?;
//! assert_eq!(module.spirv.len() % 4, 0);
//! # Ok::<(), spirloom_toolchain::Error>(())
//! ```
//!
//! | Variable | Meaning |
//! |---|---|
//! | `SPIRLOOM_CLANG`, `SPIRLOOM_LLVM_SPIRV`, `SPIRLOOM_SPIRV_AS` | The program to run: a path, or a name on `PATH` |
//! | `SPIRLOOM_CACHE` | The folder for compiled modules, or `off`. The default is `spirloom` in `XDG_CACHE_HOME` or `~/.cache` |

mod assemble;
mod cache;
mod compile;
mod error;
mod find;
mod options;
mod scratch;
mod source;
mod target;

pub use assemble::assemble;
pub use compile::Compiler;
pub use error::Error;
pub use options::Options;
pub use source::{Source, read_named_source};
pub use target::Target;

/// What a successful compilation or assembly gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// The SPIR-V binary.
    pub spirv: Vec<u8>,
    /// Every warning that the tools printed.
    pub log: String,
}
