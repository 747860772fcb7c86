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

mod compare;
mod data;
mod element;
mod error;
mod expect;
mod folder;
mod formats;
mod image;
mod job;
mod module;
mod number;
mod parse;
mod plan;
mod resolve;
mod run;
mod save;
mod text;

pub use data::Data;
pub use element::ElementType;
pub use error::{Error, Place, Result};
pub use folder::find_jobs;
pub use job::Job;
pub use number::{Number, NumberType};
pub use plan::Buffer;
pub use run::{Completed, Monitor, Outcome};
// Whatever is hidden serves Spirloom's own command and tests, which require this exact version, and may change.
#[doc(hidden)]
pub use {
    compare::Tolerance,
    error::counted,
    expect::fault_name,
    folder::is_job_name,
    job::Output,
    module::Module,
    plan::{Argument, Launch, Plan},
    resolve::{find_kernel, signature},
    save::{destination, write_whole},
    text::{find_source, read_text},
};
