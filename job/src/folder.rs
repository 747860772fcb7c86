//! Finds the job files in a folder.

use std::path::{Path, PathBuf};

use crate::parse::tree::Node;
use crate::{Error, Result, read_text};

/// The job files in `folder` and below it, sorted. Hidden names and links to folders are passed over, and so is valid
/// TOML with none of a job's main keys, such as `Cargo.toml`.
pub fn find_jobs(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |error| Error::unreadable(folder, &error);
    let mut jobs = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type().map_err(unreadable)?.is_dir() {
            jobs.extend(find_jobs(&path)?);
        } else if is_job_name(&path) && could_be_job(&path) {
            jobs.push(path);
        }
    }
    jobs.sort();
    Ok(jobs)
}

/// Whether `path` ends as a job file's does.
pub fn is_job_name(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

/// A file that cannot be read counts, so that its error is seen.
fn could_be_job(path: &Path) -> bool {
    let root = read_text(path).and_then(|text| Node::parse(&text, path));
    root.map_or(true, |root| ["module", "buffers", "launch", "expect"].iter().any(|key| root.get(key).is_some()))
}
