//! A private folder in which tools run, removed afterwards.
//!
//! Tools talk through files here and not through pipes, because the host may be a C program that SIGPIPE would kill.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::Error;

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Scratch, Error> {
        let create = |parent: &Path| tempfile::Builder::new().prefix("spirloom-").tempdir_in(parent);
        let usual = std::env::temp_dir();
        create(&usual)
            .or_else(|error| create("/tmp".as_ref()).or_else(|_| create("/dev/shm".as_ref())).map_err(|_| error))
            .map(Scratch)
            .map_err(Error::io(format!("make a folder in `{}` (set TMPDIR to a writable one)", usual.display())))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, with the folders above it. `name` must stay inside the scratch folder.
    pub fn write(&self, name: impl AsRef<Path>, contents: &[u8]) -> Result<PathBuf, Error> {
        let path = self.path(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents));
        written.map_err(Error::io(format!("write `{}`", path.display())))?;
        Ok(path)
    }

    /// Runs a tool with `-o output`, adds what it prints to `log`, and returns what it wrote.
    pub fn run(&self, command: &mut Command, output: &str, log: &mut String) -> Result<Vec<u8>, Error> {
        let tool = Path::new(command.get_program()).display().to_string();
        let (output, messages) = (self.path(output), self.path("messages"));
        _ = fs::remove_file(&output);
        let (stdout, stderr) = File::create(&messages)
            .and_then(|file| Ok((file.try_clone()?, file)))
            .map_err(Error::io(format!("write `{}`", messages.display())))?;
        command.arg("-o").arg(&output).stdin(Stdio::null()).stdout(stdout).stderr(stderr);
        // A host that reaps every child leaves no status to read. The output file then decides.
        let status = command.spawn().map_err(Error::io(format!("run `{tool}`")))?.wait().ok();
        *log += &self.without_own_path(&fs::read(&messages).unwrap_or_default());
        match fs::read(&output) {
            Ok(bytes) if !bytes.is_empty() && status.is_none_or(|status| status.success()) => Ok(bytes),
            _ if log.contains("error") && status.is_none_or(|status| status.code().is_some()) => {
                Err(Error::Rejected(log.clone()))
            }
            _ => {
                let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
                Err(Error::Rejected(format!("{log}error: `{tool}` failed{status}")))
            }
        }
    }

    /// Drops this folder's random name from a tool's text.
    pub fn without_own_path(&self, text: &[u8]) -> String {
        String::from_utf8_lossy(text).replace(&*self.path("").to_string_lossy(), "")
    }
}
