//! Job files for Spirloom: a module, its buffers, the launches to run and the results to expect, in TOML.
//!
//! ```
//! use spirloom_job::Job;
//!
//! let job = Job::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/add.toml"))?;
//! let outcome = job.run(&spirloom::Context::default())?;
//! assert!(outcome.passed());
//! let sum: Vec<f64> = outcome.buffer("sum").unwrap().data.numbers().map(|n| n.to_f64()).collect();
//! assert_eq!(sum, [8.0, 14.0, 8.0]);
//! # Ok::<(), spirloom_job::Error>(())
//! ```
//!
//! The format is described in `docs/jobs.md` of Spirloom's repository.
//!
//! Files and child processes come with the default feature `system`. Without it the crate builds for a browser.

// Each module uses only those before it: error, data, formats, environment, plan, parse, run, suiting, job, system.
mod data;
mod environment;
mod error;
mod formats;
mod job;
mod parse;
mod plan;
mod run;
mod suiting;
#[cfg(feature = "system")]
mod system;

pub use data::{Data, ElementType, Number, NumberType};
pub use error::{Error, Place, Result};
pub use job::Job;
pub use plan::Buffer;
pub use run::Monitor;
pub use run::outcome::{Completed, Counted, Outcome};
#[cfg(feature = "system")]
pub use system::folder::find_jobs;
// Whatever is hidden serves Spirloom's own tools and tests, which require this exact version, and may change.
#[doc(hidden)]
#[cfg(feature = "system")]
pub use system::{
    find_source,
    folder::{is_hidden, is_job_name},
    read_text,
    save::{destination, write_whole},
};
#[doc(hidden)]
pub use {
    data::Tolerance,
    environment::{Environment, Translation},
    error::counted,
    parse::expect::fault_name,
    plan::{Argument, Launch, Output, Plan},
    run::module::Module,
    run::outcome::Quotation,
    run::resolve::{constant, find_kernel, signature},
    run::shading::refuse_shader_source,
    suiting::{Suiting, default_of, is_writable, param_names},
};
