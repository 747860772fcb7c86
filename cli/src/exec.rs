//! `spirloom exec`: runs a program with the OpenCL driver in front of it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use spirloom_job::{Error, Result};

use crate::check::Allowed;
use crate::engine::DeviceFlags;
use crate::{Status, driver};

/// The names under which programs ask for the loader.
const LOADER_NAMES: [&str; 2] = ["libOpenCL.so.1", "libOpenCL.so"];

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
    let error = if args.check {
        run_checked(&mut command).map_or_else(|error| error, |code| std::process::exit(code))
    } else {
        become_program(&mut command)
    };
    Err(Error::new(format!("cannot run {}: {error}", args.command[0].display())))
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

/// Gives the program's exit status, or 1 if it succeeded and the driver had a finding.
fn run_checked(command: &mut Command) -> io::Result<i32> {
    // The user's own log may be a pipe or a device, whose length says nothing.
    let findings = tempfile::NamedTempFile::new()?;
    let status = command.env("SPIRLOOM_EXEC_FINDINGS", findings.path()).status()?;
    let is_clean = findings.as_file().metadata()?.len() == 0;
    #[cfg(unix)]
    let code = status.code().or(std::os::unix::process::ExitStatusExt::signal(&status).map(|signal| 128 + signal));
    #[cfg(not(unix))]
    let code = status.code();
    Ok(code.filter(|&code| code != 0 || is_clean).unwrap_or(Status::Failed as i32))
}

/// Returns only if the program could not be started.
fn become_program(command: &mut Command) -> io::Error {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(Status::Failed as i32)),
        Err(error) => error,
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
