//! All that a job needs from outside. Its times come from the context's clock, and its text goes to a monitor.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io;
use std::path::{Component, Path, PathBuf};

use spirloom::Source;

use crate::error::{Error, Result};
use crate::formats::text;

/// Where a job's files and tools are.
pub trait Environment: Debug + Send + Sync {
    /// The contents of a file that a job names.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The text of a file that a module names as its source, for quoting. A module can name any file.
    fn source(&self, path: &Path) -> Option<String>;

    /// A file of OpenCL C, with the way to its headers.
    fn open_source(&self, path: &Path) -> io::Result<Source<'_>>;

    /// Assembles a file of SPIR-V text. Text that is refused is no error here.
    fn assemble(&self, _path: &Path) -> io::Result<Translation> {
        Err(io::Error::other("there is no SPIR-V assembler here"))
    }
}

/// What the assembler made of a file.
#[derive(Debug)]
pub struct Translation {
    /// The module, unless the file was refused.
    pub spirv: Option<Vec<u8>>,
    /// The errors and warnings.
    pub log: String,
}

/// Files in memory, by paths that have no `.` in them, and no `..` after a folder.
impl Environment for BTreeMap<PathBuf, Vec<u8>> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not among the files that came with the job");
        self.get(&simplified(path)).cloned().ok_or_else(missing)
    }

    fn source(&self, path: &Path) -> Option<String> {
        self.read(path).ok().map(|bytes| clc::decode(&bytes))
    }

    fn open_source(&self, path: &Path) -> io::Result<Source<'_>> {
        let source = Source::new(path.display().to_string(), self.read(path)?);
        Ok(source.with_files(|path| Ok(self.read(path.as_ref()).ok())))
    }
}

/// What follows from an [`Environment`].
pub(crate) trait Reading: Environment {
    fn read_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.read(path).map_err(|error| Error::unreadable(path, &error))
    }

    fn read_text(&self, path: &Path) -> Result<String> {
        text::decode(self.read_bytes(path)?).map_err(|error| error.prefixed(path.display()))
    }

    /// Finds a kernel's source beside one of `neighbours` or in the current folder, or at the path that the module gives.
    ///
    /// A module records the path that its compiler was given, which may be from another folder or another machine.
    fn find_source(&self, file: &str, neighbours: &[&Path]) -> Option<spirloom::check::SourceFile> {
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        let beside = |file| neighbours.iter().map(move |neighbour| neighbour.with_file_name("").join(file));
        beside(file).chain([PathBuf::from(file)]).chain(beside(name)).find_map(|path| {
            Some(spirloom::check::SourceFile::new(without_dots(&path).display().to_string(), self.source(&path)?))
        })
    }
}

impl<T: Environment + ?Sized> Reading for T {}

/// Without `.`, and without `..` after a folder. In memory there are no links that would make that wrong.
pub(crate) fn simplified(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.iter().collect()
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
