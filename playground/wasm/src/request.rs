//! A request, its files, and the settings under which they are built and run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use spirloom::{Context, Device, Limit};
use spirloom_job::{Error, Job, Result};

/// The most bytes in all of a job's buffers. The page keeps a copy of them, and draws it.
const MAX_BUFFERS: usize = 128 << 20;

/// The most bytes that a build or a launch may allocate. The module has 1 GiB in all.
const MAX_MEMORY: usize = 512 << 20;

/// What a launch prints beyond this is dropped, so that an endless one holds no more.
const MAX_PRINTED: u64 = 4 << 20;

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub struct Request {
    pub json: Value,
    pub files: Arc<Files>,
}

impl Request {
    pub fn new(parts: Vec<Vec<u8>>) -> Self {
        let mut parts = parts.into_iter();
        let json: Value = serde_json::from_slice(&parts.next().unwrap_or_default()).unwrap_or_default();
        let files = list(&json["files"]).iter().map(|name| PathBuf::from(text(name))).zip(parts).collect();
        Self { json, files: Arc::new(files) }
    }

    pub fn text(&self, key: &str) -> &str {
        text(&self.json[key])
    }

    /// The job that it names, with its data.
    pub fn job(&self) -> Result<Job> {
        let most = MAX_BUFFERS >> 20;
        let job = Job::load_in(self.files.clone(), self.text("job").as_ref()).map_err(|error| {
            let is_too_large = error.message().contains("a buffer of ") && error.help().is_none();
            if is_too_large { error.with_help(format!("the playground has room for {most} MiB in all")) } else { error }
        })?;
        let bytes: usize = job.buffers().iter().map(|buffer| buffer.data.bytes().len()).sum();
        if bytes > MAX_BUFFERS {
            let taken = bytes.div_ceil(1 << 20);
            return Err(Error::new(format!("the buffers take {taken} MiB, and the playground has room for {most}"))
                .with_help("make them smaller, or download the job and run it with `spirloom run`"));
        }
        Ok(job)
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn context() -> Context {
    let device = Device::default().with_limit(Limit::PrintfOutput, MAX_PRINTED).unwrap_or_default();
    Context::new(device).with_threads(1).with_memory_limit(MAX_MEMORY).with_clock(crate::exports::clock)
}
