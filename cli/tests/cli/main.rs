//! End-to-end tests: each runs the `spirloom` binary in a folder of its own and reads what a user would.

mod batch;
mod check;
mod compile;
mod debug;
mod driver;
mod flags;
mod grading;
mod inspect;
mod jobs;
mod lower;
mod order;
mod profile;
mod released;
mod saving;
mod scale;
mod shaders;
mod sources;
mod stopping;
mod submissions;
mod terminal;
mod text;
mod tutorial;
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A folder with a copy of the examples and of the test kernels.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::Builder::new().prefix("spirloom é ").tempdir().unwrap());
        for (from, to) in [
            ("../examples", "examples/"),
            ("../examples/tutorial", "examples/tutorial/"),
            ("../examples/shader", "examples/shader/"),
            ("tests/kernels", ""),
        ] {
            let paths = Path::new(env!("CARGO_MANIFEST_DIR")).join(from).read_dir().unwrap().map(|e| e.unwrap().path());
            for path in paths.filter(|path| path.is_file() && !path.ends_with("mandelbrot.png")) {
                folder.write(&format!("{to}{}", path.file_name().unwrap().display()), fs::read(&path).unwrap());
            }
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<PathBuf> {
        let mut names: Vec<_> = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        names.sort();
        names
    }

    /// The binary with these words as its arguments, and none of the caller's settings.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spirloom"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command.env("NO_COLOR", "1");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SPIRLOOM_")) {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// Runs a job on kernels.spv.
    fn job(&self, rest: &str) -> Ran {
        self.write("job.toml", format!("module = 'kernels.spv'\n{rest}"));
        self.run("run job.toml")
    }
}

/// A little-endian module without its `OpLine`s.
fn without_lines(mut module: &[u8]) -> Vec<u8> {
    let mut kept = module.split_off(..20).unwrap().to_vec();
    while let [low, high, words_low, words_high, ..] = *module {
        let instruction = module.split_off(..4 * usize::from(u16::from_le_bytes([words_low, words_high]))).unwrap();
        kept.extend(instruction.iter().filter(|_| [low, high] != [8, 0]));
    }
    kept
}

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    /// Asserts success, exactly this output, and no diagnostic.
    #[track_caller]
    fn prints(&self, stdout: &str) {
        assert_eq!((self.status, self.stdout.as_str(), self.stderr.as_str()), (Some(0), stdout, ""));
    }

    #[track_caller]
    fn meets_expectations(&self) {
        self.prints("every expectation is met\n");
    }

    /// Asserts the exit status, and that standard error has each of `parts`.
    #[track_caller]
    fn exits(&self, status: i32, parts: &[&str]) -> &Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        parts.iter().for_each(|part| assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr));
        self
    }

    /// Asserts that standard output has each of `parts`.
    #[track_caller]
    fn says(&self, parts: &[&str]) {
        parts.iter().for_each(|part| assert!(self.stdout.contains(part), "no {part:?} in:\n{}", self.stdout));
    }

    fn json(&self) -> serde_json::Value {
        assert_eq!(self.stderr, "");
        serde_json::from_str(&self.stdout).unwrap()
    }
}
