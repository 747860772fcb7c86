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
//! [`Job::set_module`] runs the same job on another build of its kernels, and [`Job::resolve`] gives a [`Plan`] of plain
//! data for replaying it elsewhere. The format is described in `docs/jobs.md`.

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
mod text;

pub use compare::Tolerance;
pub use data::Data;
pub use element::ElementType;
pub use error::{Error, Place, Result, counted};
pub use expect::fault_name;
pub use folder::{find_jobs, is_job_name};
pub use formats::write_whole;
pub use job::{Job, Output};
pub use module::Module;
pub use number::{Number, NumberType};
pub use plan::{Argument, Buffer, Launch, Plan};
pub use resolve::{find_kernel, signature};
pub use run::{Completed, Monitor, Outcome};
pub use text::{find_source, read_text};
