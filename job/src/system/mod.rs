//! The machine that this process runs on. Nothing else in the crate touches a file or starts a program.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod assemble;
pub(crate) mod folder;
pub(crate) mod save;
mod submission;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirloom::check::SourceFile;
use spirloom::{Context, Source};

use self::submission::Submission;
use crate::data::Data;
use crate::environment::{Environment, Reading, Translation};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::run::module::Module;

/// The file system, with spirv-as as a child process.
#[derive(Debug)]
struct System;

impl Environment for System {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }

    fn source(&self, path: &Path) -> Option<String> {
        clc::file_system::read_named_source(path)
    }

    fn open_source(&self, path: &Path) -> io::Result<Source<'_>> {
        Source::from_file(path)
    }

    fn assemble(&self, path: &Path) -> io::Result<Translation> {
        assemble::assemble(path, &self.read_text(path).map_err(|error| io::Error::other(error.to_string()))?)
    }
}

impl Job {
    /// Reads a job file and the data files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_in(Arc::new(System), path.as_ref())
    }

    /// Reads `text` as if it were the job file at `path`.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        Self::parse_in(Arc::new(System), text, path.as_ref())
    }

    /// The job with someone else's module in place of its own: a `.cl` or `.spv` file, or a folder that has one.
    ///
    /// The submission can include the job's `headers`, and the source in its folder if it is one. It can have no other
    /// file included, looked for or quoted, and it may not be a symbolic link. A launch of it prints 1 MiB more than
    /// the job expects, at most.
    pub fn with_submission(self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let Submission { module, files } = Submission::read(path, self.module_path().file_name().unwrap_or_default())?;
        let is_inside = |folder: PathBuf| {
            self.files().any(|file| file.canonicalize().is_ok_and(|file| file != folder && file.starts_with(&folder)))
        };
        if path.canonicalize().is_ok_and(is_inside) {
            let error = Error::new(format!("{} has the job's own files in it", path.display()));
            return Err(error.with_help("name the module, or a folder that holds only the submission"));
        }
        Ok(self.confined(module, Arc::new(files)))
    }
}

impl Data {
    /// Saves it in the format that the name gives. The file appears whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        save::write_whole(path, &self.encode(path)?)
    }
}

impl Module {
    /// As [`load`](Self::load), but OpenCL C is compiled for 32-bit addresses and no doubles.
    #[doc(hidden)]
    pub fn load_for_firmware(context: &Context, path: &Path, options: &str) -> Result<Self> {
        Self::load_with(&System, context, path, options, |source| source.with_32_bit_addresses().without_doubles())
    }

    /// As [`load_in`](Self::load_in), from the file system.
    pub fn load(context: &Context, path: &Path, options: &str) -> Result<Self> {
        Self::load_in(&System, context, path, options)
    }
}

/// Reads a text file as editors and spreadsheets save them.
pub fn read_text(path: &Path) -> Result<String> {
    System.read_text(path)
}

/// Finds a kernel's source beside one of `neighbours` or in the current folder, or at the path that the module gives.
pub fn find_source(file: &str, neighbours: &[&Path]) -> Option<SourceFile> {
    System.find_source(file, neighbours)
}
