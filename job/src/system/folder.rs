//! Finds the job files in a folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::read_text;
use crate::error::{Error, Result};
use crate::parse::tree::Node;

/// The job files in `folder` and below it, sorted. Hidden names and links to folders are passed over, and so is valid
/// TOML with none of a job's main keys, such as `Cargo.toml`.
pub fn find_jobs(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &DirEntry| !is_hidden(entry.path());
    let mut jobs = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|it| it.depth() == 0 || is_shown(it))
    {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::unreadable(&path, &error.into_io_error().unwrap_or(ErrorKind::Other.into()))
        })?;
        if entry.depth() == 0 && !folder.is_dir() {
            return Err(Error::unreadable(folder, &ErrorKind::NotADirectory.into()));
        }
        if !entry.file_type().is_dir() && entry.depth() > 0 && is_job_name(entry.path()) && could_be_job(entry.path()) {
            jobs.push(entry.into_path());
        }
    }
    Ok(jobs)
}

/// Whether the last name in `path` starts with a dot, or is the folder that macOS adds to an archive.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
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
