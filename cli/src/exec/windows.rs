//! Runs a program on Windows, with the driver as its `OpenCL.dll`. The console's keys reach it, it does not outlive this
//! process, and this process ends as it did.

use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::{env, fs, io, ptr};

use tempfile::TempDir;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::LibraryLoader::SetDllDirectoryW;

use crate::Status;

/// Puts a copy of the driver before the system's loader, for as long as the result lives. That loader ignores the
/// environment in an elevated process, and would offer the other drivers too.
pub fn stand_in(driver: &Path, command: &mut Command) -> io::Result<TempDir> {
    let folder = TempDir::with_prefix("spirloom-")?;
    fs::copy(driver, folder.path().join("OpenCL.dll"))?;
    let name: Vec<u16> = folder.path().as_os_str().encode_wide().chain([0]).collect();
    // SAFETY: the name has a terminator.
    if unsafe { SetDllDirectoryW(name.as_ptr()) } == 0 {
        return Err(io::Error::last_os_error());
    }
    // Children inherit that folder in place of the current one, which came just before `PATH`.
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = [folder.path().into(), env::current_dir()?].into_iter().chain(env::split_paths(&path));
    command.env("PATH", env::join_paths(folders).map_err(io::Error::other)?);
    Ok(folder)
}

pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
    // The console tells the program of Ctrl-C as well, and it is for that to decide.
    _ = ctrlc::set_handler(|| {});
    let mut child = command.spawn()?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    // SAFETY: the record is live and has the size that is given. The job is closed only by the end of this process.
    unsafe {
        let (job, size) = (CreateJobObjectW(ptr::null(), ptr::null()), size_of_val(&limits) as u32);
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, ptr::from_ref(&limits).cast(), size);
        AssignProcessToJobObject(job, child.as_raw_handle());
    }
    child.wait()
}

pub fn end_likewise(ending: ExitStatus) -> ! {
    std::process::exit(ending.code().unwrap_or(Status::Failed as i32))
}
