//! The `spirloom` command. Each subcommand has a module, with its flags and a `main` that gives the exit status.

mod check;
mod compile;
mod debug;
mod diagnostic;
mod disassemble;
mod driver;
mod engine;
mod exec;
mod grade;
mod info;
mod inspect;
mod interrupt;
mod lower;
mod profile;
mod run;
mod status;
mod stdout;
mod template;
mod text;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use spirloom_job::Result;

use crate::status::Status;

/// Runs OpenCL kernels from OpenCL C or SPIR-V, with no JIT and no LLVM.
#[derive(Parser)]
#[command(name = "spirloom", version, after_help = EXIT_STATUS)]
enum Command {
    /// Run job files, a folder of them, or one kernel of a module
    Run(Box<run::Args>),
    /// Find data races, stray accesses, unset values and other mistakes
    Check(Box<check::Args>),
    /// Step through a kernel, with gdb's commands
    Debug(Box<debug::Args>),
    /// Count what each line does, and draw it
    Profile(Box<profile::Args>),
    /// Run jobs on each of a folder of submissions, and give each a mark
    Grade(Box<grade::Args>),
    /// Compile OpenCL C to a SPIR-V module
    Compile(compile::Args),
    /// Write a header and a static library with kernels, for firmware in C
    Lower(Box<lower::Args>),
    /// Build a module and describe its kernels
    Inspect(inspect::Args),
    /// Describe the device
    Info(info::Args),
    /// Run built-in kernels and check their results
    SelfTest(info::Args),
    /// Run an OpenCL program on Spirloom
    Exec(Box<exec::ExecArgs>),
    /// Register the OpenCL driver with the system
    #[command(subcommand)]
    Icd(driver::Registration),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

const EXIT_STATUS: &str = "\
Exit status:
  0  success
  1  a kernel fault, a finding, a timeout or an unmet expectation
  2  bad usage, bad input or a failed build";

fn main() -> ExitCode {
    let result = match Command::try_parse().unwrap_or_else(|error| refuse(&error)) {
        Command::Run(args) => run::batch(&args, &mut || Box::new(())),
        Command::Check(args) => check::main(&args),
        Command::Debug(args) => debug::main(&args),
        Command::Profile(args) => profile::main(&args),
        Command::Grade(args) => grade::main(&args),
        Command::Compile(args) => compile::main(&args),
        Command::Lower(args) => lower::main(&args),
        Command::Inspect(args) => inspect::main(&args),
        Command::Info(args) => info::info(&args),
        Command::SelfTest(args) => info::self_test(&args),
        Command::Exec(args) => exec::exec(&args),
        Command::Icd(registration) => driver::register(&registration),
        Command::Completions { shell } => completions(shell),
    };
    let status = result.unwrap_or_else(|error| {
        diagnostic::Diagnostic::from(&error).print();
        Status::Error
    });
    ExitCode::from(status as u8)
}

/// Ends with a message about the command line, which may quote a file's name or a variable.
fn refuse(error: &clap::Error) -> ! {
    let is_safe = |quoted: String| text::printable_lines(&quoted) == quoted;
    if error.context().all(|(_, value)| is_safe(value.to_string())) {
        error.exit()
    }
    _ = write!(std::io::stderr(), "{}", text::printable_lines(&error.to_string()));
    std::process::exit(Status::Error as i32)
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "spirloom", &mut script);
    stdout::write(&script);
    Ok(Status::Passed)
}
