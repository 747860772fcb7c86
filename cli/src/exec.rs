//! `spirloom exec`: runs a program with the OpenCL driver in front of it, and fails if any of its kernels faults.

#[allow(unsafe_code)]
#[cfg_attr(unix, path = "exec/unix.rs")]
#[cfg_attr(windows, path = "exec/windows.rs")]
mod child;
#[cfg(unix)]
mod loader;
mod report;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use spirloom_job::{Error, Result};
use tempfile::NamedTempFile;

use crate::check::Allowed;
use crate::diagnostic::Diagnostic;
use crate::engine::DeviceFlags;
use crate::{Status, driver};

const FINDINGS: &str = "SPIRLOOM_EXEC_FINDINGS";
/// The file to which the driver in each process adds its profile, as a line of JSON.
const PROFILES: &str = "SPIRLOOM_EXEC_PROFILES";

#[derive(clap::Args)]
pub struct ExecArgs {
    /// Stand in for libOpenCL.so even if the system has one
    #[arg(long)]
    no_loader: bool,
    /// Check every launch, and exit with status 1 if there are findings
    #[arg(long, group = "tool")]
    check: bool,
    /// Print the findings or the profile as JSON when the program ends, and send the program's own output to standard error
    #[arg(long, requires = "tool", conflicts_with = "debug")]
    json: bool,
    #[command(flatten)]
    allowed: Allowed,
    /// Profile every launch, and show the counts when the program ends
    #[arg(long, group = "tool")]
    profile: bool,
    /// Also write the profile as a page of pictures
    #[arg(long, value_name = "FILE", requires = "profile")]
    html: Option<PathBuf>,
    /// Stop in the debugger at the first launch
    #[arg(long, group = "tool")]
    debug: bool,
    /// Take the debugger's commands from a file
    #[arg(short = 'x', long, value_name = "FILE", requires = "debug")]
    commands: Option<PathBuf>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
    #[command(flatten)]
    device: DeviceFlags,
}

pub fn exec(args: &ExecArgs) -> Result<Status> {
    let driver = driver::find()?;
    let mut command = Command::new(&args.command[0]);
    // ocl-icd takes a library in the first variable. Khronos's loader finds no folder there, and reads the second.
    command.args(&args.command[1..]).env("OCL_ICD_VENDORS", &driver).env("OCL_ICD_FILENAMES", &driver);
    #[cfg(unix)]
    loader::stand_in(&driver, args.no_loader, &mut command)?;
    #[cfg(windows)]
    let stand_in = child::stand_in(&driver, &mut command).map_err(|error| no_temporary_file(&error))?;
    pass_settings(args, &mut command);
    if args.json {
        command.stdout(io::stderr());
    }
    let (findings, profiles) = (report_file()?, (args.json && args.profile).then(report_file).transpose()?);
    command.envs(profiles.as_ref().map(|file| (PROFILES, file.path())));
    let ending = child::run(command.env(FINDINGS, findings.path()))
        .map_err(|error| Error::new(format!("cannot run {}: {error}", args.command[0].display())))?;
    let reports = fs::read(findings.path()).unwrap_or_default();
    let is_clean = reports.is_empty();
    drop(findings);
    let profiles = profiles.map(|file| fs::read(file.path()).unwrap_or_default());
    #[cfg(windows)]
    drop(stand_in);
    if !is_clean && let Some(outer) = env::var_os(FINDINGS) {
        // This is itself part of a program that `exec` runs.
        _ = fs::OpenOptions::new().append(true).open(outer).and_then(|mut file| file.write_all(&reports));
    }
    if args.json {
        crate::stdout::json(format!("{:#}", report::json(&reports, profiles.as_deref(), ending)));
    }
    match (ending.success(), is_clean) {
        (true, true) => Ok(Status::Passed),
        (true, false) => {
            let message = "the program exited with status 0, but a kernel faulted or the checker had a finding";
            Diagnostic::from(&Error::new(message)).print();
            Ok(Status::Failed)
        }
        (false, _) => child::end_likewise(ending),
    }
}

/// An empty file, to which the driver adds in any process that has something to report. A path reaches the
/// program's children even where open files do not. In a container, only `/dev/shm` may be writable.
fn report_file() -> Result<NamedTempFile> {
    let create = |folder: &Path| NamedTempFile::with_prefix_in("spirloom-", folder);
    create(&env::temp_dir()).or_else(|error| create("/dev/shm".as_ref()).map_err(|_| no_temporary_file(&error)))
}

fn no_temporary_file(error: &io::Error) -> Error {
    Error::new(format!("cannot make a file in {}: {error}", env::temp_dir().display()))
        .with_help(format!("set {} to a writable folder", if cfg!(windows) { "TMP" } else { "TMPDIR" }))
}

/// The driver takes its settings from the environment.
fn pass_settings(args: &ExecArgs, command: &mut Command) {
    command.envs(args.device.variables());
    let tools = [("SPIRLOOM_CHECK", args.check), ("SPIRLOOM_PROFILE", args.profile), ("SPIRLOOM_DEBUG", args.debug)];
    if tools.iter().any(|&(_, is_on)| is_on) {
        command.envs(tools.map(|(variable, is_on)| (variable, if is_on { "1" } else { "0" })));
        // A program that comes from a cache of binaries has neither its source nor its variables' names.
        command.env("PYOPENCL_NO_CACHE", "1");
    }
    let allowed: Vec<&str> = args.allowed.classes.iter().flatten().map(|class| class.name()).collect();
    command.envs((!allowed.is_empty()).then(|| ("SPIRLOOM_ALLOW", allowed.join(","))));
    for (variable, file) in [("SPIRLOOM_PROFILE_HTML", &args.html), ("SPIRLOOM_DEBUG_COMMANDS", &args.commands)] {
        command.envs(file.as_ref().and_then(|file| Some((variable, std::path::absolute(file).ok()?))));
    }
}
