//! Tests of reading, checking and running jobs through the crate's public interface.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod contents;
mod csv;
mod errors;
mod npy;
mod png;
mod running;

use spirloom_job::{Data, Error, Job};

/// A job with `rest` after a module and before a launch. Reading it does not open the module.
fn parse(rest: &str) -> Result<Job, Error> {
    Job::parse(&format!("module = 'm.spv'\n{rest}\n[[launch]]\nglobal = 1\n"), "job.toml")
}

/// The buffer that `keys` describe.
fn buffer(keys: &str) -> Result<Data, Error> {
    Ok(parse(&format!("[buffers.a]\n{keys}"))?.buffers()[0].data.clone())
}

/// The buffer that `keys` describe, read from a file called `name`.
fn read(name: &str, bytes: impl AsRef<[u8]>, keys: &str) -> Result<Data, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    buffer(&format!("{keys}\nfile = '{}'", path.display()))
}

/// The file called `name` that the buffer of `keys` is saved as.
fn saved(name: &str, keys: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    buffer(keys).unwrap().save(&path).unwrap();
    std::fs::read(path).unwrap()
}

fn numbers(data: Result<Data, Error>) -> String {
    let data = data.unwrap_or_else(|error| panic!("{error}"));
    data.numbers().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn refused<T>(result: Result<T, Error>, part: &str) {
    let Err(error) = result else { panic!("expected an error with {part:?}") };
    assert!(error.to_string().contains(part), "expected {part:?} in:\n{error}");
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}
