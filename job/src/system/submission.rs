//! Reads a submission into memory. Its build and its reports then see that copy and no file system, so nothing that it
//! says, in whatever way, can name another file.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::folder::is_hidden;
use crate::environment::simplified;
use crate::error::{Error, Result};

/// The most bytes in a submission's module and source.
const MAX_BYTES: u64 = 16 << 20;
/// The most files and folders in one.
const MAX_ENTRIES: usize = 10_000;
const MODULE_ENDINGS: [&str; 2] = ["cl", "spv"];

pub(super) struct Submission {
    pub(super) module: PathBuf,
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Submission {
    /// Reads a module, or a folder that has one. Among several, that is the one called `wanted`.
    pub(super) fn read(path: &Path, wanted: &OsStr) -> Result<Self> {
        // With a `/` at its end, the path of a link would stand for where the link leads.
        let path: PathBuf = path.components().collect();
        let kind = path.symlink_metadata().map_err(|error| Error::unreadable(&path, &error))?.file_type();
        let (module, paths) = if kind.is_dir() {
            let paths = files_in(&path)?;
            (module_among(&paths, wanted, &path)?, paths)
        } else if kind.is_file() {
            (path.clone(), vec![path.clone()])
        } else {
            let what = if kind.is_symlink() { "a symbolic link" } else { "neither an ordinary file nor a folder" };
            return Err(Error::new(format!("{} is {what}", path.display())).with_help("hand in the file itself"));
        };
        if !is_module(&module) {
            let error = Error::new(format!("{} is not named as a module is", module.display()));
            return Err(error.with_help("a submission is OpenCL C in a .cl file, or SPIR-V in a .spv file"));
        }

        let (mut files, mut room) = (BTreeMap::new(), MAX_BYTES);
        for file in paths {
            let bytes = if file == module {
                read_at_most(&file, room + 1).map_err(|error| Error::unreadable(&file, &error))?
            } else if let Some(text) = clc::file_system::read_named_source(&file) {
                text.into_bytes()
            } else {
                continue;
            };
            room = room.checked_sub(bytes.len() as u64).ok_or_else(|| {
                Error::new(format!("{} is larger than the limit of {} MiB", path.display(), MAX_BYTES >> 20))
            })?;
            files.insert(simplified(&as_spelled(&file)), bytes);
        }
        Ok(Self { module: as_spelled(&module), files })
    }
}

/// The compiler knows a path only as text.
fn as_spelled(path: &Path) -> PathBuf {
    path.to_string_lossy().as_ref().into()
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}

fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|ending| MODULE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The ordinary files below `folder`. No link is followed.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    let mut paths = Vec::new();
    for (count, entry) in entries.enumerate() {
        let entry = entry.map_err(|error| Error::unreadable(folder, &error.into()))?;
        if count > MAX_ENTRIES {
            return Err(Error::new(format!("{} has more than the limit of {MAX_ENTRIES} files", folder.display())));
        }
        if entry.file_type().is_file() {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// The module called `wanted` that is nearest the top of `folder`; or else its only module.
fn module_among(paths: &[PathBuf], wanted: &OsStr, folder: &Path) -> Result<PathBuf> {
    let is_wanted = |path: &&PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
    let depth = |path: &PathBuf| path.components().count();
    let modules: Vec<_> = match paths.iter().filter(is_wanted).map(depth).min() {
        Some(least) => paths.iter().filter(is_wanted).filter(|path| depth(path) == least).collect(),
        None => paths.iter().filter(|path| is_module(path)).collect(),
    };
    match modules[..] {
        [module] => Ok(module.clone()),
        [] => Err(Error::new(format!("there is no .cl or .spv file in {}", folder.display()))),
        _ => Err(Error::new(format!("there are {} modules in {}", modules.len(), folder.display()))
            .with_help(format!("one submission has one module, or one that is called `{}`", wanted.display()))),
    }
}
