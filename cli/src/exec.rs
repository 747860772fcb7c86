//! `spirloom exec`: runs a program with the OpenCL driver in front of it, and fails if any of its kernels faults.

#[allow(unsafe_code)]
#[path = "exec/unix.rs"]
mod child;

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

/// The names under which programs ask for the loader.
const LOADER_NAMES: [&str; 2] = ["libOpenCL.so.1", "libOpenCL.so"];

const FINDINGS: &str = "SPIRLOOM_EXEC_FINDINGS";

#[derive(clap::Args)]
pub struct ExecArgs {
    /// Stand in for libOpenCL.so even if the system has one
    #[arg(long)]
    no_loader: bool,
    /// Check every launch, and exit with status 1 if there are findings
    #[arg(long, group = "tool")]
    check: bool,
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
    if cfg!(target_os = "linux") && (args.no_loader || !has_loader()) {
        let folders = std::iter::once(stand_in(&driver)?).chain(library_path());
        let path =
            env::join_paths(folders).map_err(|error| Error::new(format!("cannot set LD_LIBRARY_PATH: {error}")))?;
        command.env("LD_LIBRARY_PATH", path);
    }
    pass_settings(args, &mut command);
    let findings = findings_file()?;
    let ending = child::run(command.env(FINDINGS, findings.path()))
        .map_err(|error| Error::new(format!("cannot run {}: {error}", args.command[0].display())))?;
    let is_clean = findings.as_file().metadata().is_ok_and(|file| file.len() == 0);
    drop(findings);
    if !is_clean && let Some(outer) = env::var_os(FINDINGS) {
        // This is itself part of a program that `exec` runs.
        _ = fs::OpenOptions::new().append(true).open(outer).and_then(|mut file| file.write_all(b"see within\n"));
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

/// An empty file, to which the driver adds in any process that meets a fault or a finding. A path reaches the
/// program's children even where open files do not. In a container, only `/dev/shm` may be writable.
fn findings_file() -> Result<NamedTempFile> {
    let usual = env::temp_dir();
    let create = |folder: &Path| NamedTempFile::with_prefix_in("spirloom-", folder);
    create(&usual).or_else(|error| create("/dev/shm".as_ref()).map_err(|_| error)).map_err(|error| {
        Error::new(format!("cannot make a file in {}: {error}", usual.display()))
            .with_help("set TMPDIR to a writable folder")
    })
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

fn library_path() -> Vec<PathBuf> {
    env::var_os("LD_LIBRARY_PATH")
        .filter(|path| !path.is_empty())
        .map_or(Vec::new(), |path| env::split_paths(&path).collect())
}

fn has_loader() -> bool {
    let name = LOADER_NAMES[0];
    let mut folders = library_path().into_iter().chain(["/usr/lib", "/usr/local/lib"].map(PathBuf::from));
    folders.any(|folder| folder.join(name).exists())
        || fs::read("/etc/ld.so.cache").is_ok_and(|cache| cache.windows(name.len()).any(|text| text == name.as_bytes()))
}

/// A folder in which the driver goes by the loader's names: the one that `scripts/install` made, or a new one.
fn stand_in(driver: &Path) -> Result<PathBuf> {
    let in_cache = env::home_dir().map(|home| home.join(".cache/spirloom/loader"));
    let is_ready = |folder: &PathBuf| LOADER_NAMES.iter().all(|name| point(&folder.join(name), driver).is_ok());
    std::iter::once(driver.with_file_name("spirloom")).chain(in_cache).find(is_ready).ok_or_else(|| {
        Error::new("found no writable folder in which the driver could stand in for libOpenCL.so")
            .with_help("install an OpenCL loader (Debian and Ubuntu: `apt install ocl-icd-libopencl1`)")
    })
}

/// Makes `link` a symbolic link to `target`, unless it is one.
fn point(link: &Path, target: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if link.canonicalize().ok().as_deref() != Some(target) {
        link.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Renamed into place, because another `exec` may be using the old link.
        let fresh = link.with_extension(format!("new-{}", std::process::id()));
        std::os::unix::fs::symlink(target, &fresh)?;
        fs::rename(fresh, link)?;
    }
    Ok(())
}
