//! Has the driver stand in for `libOpenCL.so`, on Linux and the BSDs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use spirloom_job::{Error, Result};

/// The names under which programs ask for the loader.
const LOADER_NAMES: [&str; 2] = ["libOpenCL.so.1", "libOpenCL.so"];

/// Does so if it `is_wanted` or the system has no loader.
pub fn stand_in(driver: &Path, is_wanted: bool, command: &mut Command) -> Result<()> {
    if cfg!(target_vendor = "apple") {
        let refusal = Error::new("the driver cannot stand in for Apple's OpenCL framework");
        return if is_wanted { Err(refusal.with_help("link the program to an OpenCL loader")) } else { Ok(()) };
    }
    if is_wanted || !has_loader() {
        let folders = std::iter::once(folder_of_links(driver)?).chain(library_path());
        let path =
            env::join_paths(folders).map_err(|error| Error::new(format!("cannot set LD_LIBRARY_PATH: {error}")))?;
        command.env("LD_LIBRARY_PATH", path);
    }
    Ok(())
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
fn folder_of_links(driver: &Path) -> Result<PathBuf> {
    let in_cache = env::home_dir().map(|home| home.join(".cache/spirloom/loader"));
    let is_ready = |folder: &PathBuf| LOADER_NAMES.iter().all(|name| point(&folder.join(name), driver).is_ok());
    std::iter::once(driver.with_file_name("spirloom")).chain(in_cache).find(is_ready).ok_or_else(|| {
        Error::new("found no writable folder in which the driver could stand in for libOpenCL.so")
            .with_help("install an OpenCL loader (Debian and Ubuntu: `apt install ocl-icd-libopencl1`)")
    })
}

/// Makes `link` a symbolic link to `target`, unless it is one.
fn point(link: &Path, target: &Path) -> io::Result<()> {
    if link.canonicalize().ok().as_deref() != Some(target) {
        link.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Renamed into place, because another `exec` may be using the old link.
        let fresh = link.with_extension(format!("new-{}", std::process::id()));
        std::os::unix::fs::symlink(target, &fresh)?;
        fs::rename(fresh, link)?;
    }
    Ok(())
}
