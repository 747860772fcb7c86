//! Finds the OpenCL driver, and registers it with the system for `spirloom icd`.

#[cfg_attr(unix, path = "driver/folder.rs")]
#[cfg_attr(windows, path = "driver/registry.rs")]
mod vendors;

use std::env::{self, consts};
use std::io;
use std::path::PathBuf;

use spirloom_job::{Error, Result};

use crate::Status;
use crate::stdout::say;

const HOW_TO_GET_IT: &str = "`cargo install` cannot place a library. In a checkout of Spirloom, run \
    `scripts/install PREFIX`; or run `cargo build --release -p spirloom-icd` and name the library in SPIRLOOM_DRIVER";

#[derive(clap::Subcommand)]
pub enum Registration {
    /// Make the driver visible to every OpenCL program
    Install(Vendors),
    /// Undo `install`
    Uninstall(Vendors),
}

#[derive(clap::Args)]
pub struct Vendors {
    /// Where the OpenCL loader looks for drivers
    #[arg(long, value_name = vendors::KIND, default_value = vendors::USUAL)]
    vendors: PathBuf,
}

/// The driver that a setting names, or the one beside this program, as in cargo's folders, or in its prefix's `lib`.
pub fn find() -> Result<PathBuf> {
    let name = format!("{}spirloom_icd{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let places = match env::var_os("SPIRLOOM_DRIVER").filter(|path| !path.is_empty()) {
        Some(path) => vec![PathBuf::from(path)],
        None => {
            let program = env::current_exe().unwrap_or_default();
            let folders = program.ancestors().skip(1).zip(["", "lib"]);
            folders.map(|(folder, below)| folder.join(below).join(&name)).collect()
        }
    };
    // On Windows a canonical path starts with `\\?\`, which few programs take.
    let resolve = |path: &PathBuf| if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() };
    places.iter().filter(|path| path.is_file()).find_map(|path| resolve(path).ok()).ok_or_else(|| {
        let places: Vec<_> = places.iter().map(|path| path.display().to_string()).collect();
        Error::new(format!("the OpenCL driver is not at {}", places.join(" or "))).with_help(HOW_TO_GET_IT)
    })
}

pub fn register(registration: &Registration) -> Result<Status> {
    let (Registration::Install(Vendors { vendors }) | Registration::Uninstall(Vendors { vendors })) = registration;
    let entry = vendors::describe(vendors);
    let failed = |action: &str, error: io::Error| {
        let failure = Error::new(format!("cannot {action} {entry}: {error}"));
        let user = if cfg!(windows) { "an administrator" } else { "root" };
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::InvalidInput => failure,
            _ => failure
                .with_help(format!("this usually needs {user}; `spirloom exec -- PROGRAM` needs no registration")),
        }
    };
    if let Registration::Install(_) = registration {
        let driver = find()?;
        vendors::add(vendors, &driver).map_err(|error| failed("write", error))?;
        say!("registered {} in {entry}", driver.display());
    } else {
        vendors::remove(vendors, find().ok().as_deref()).map_err(|error| failed("remove", error))?;
        say!("removed {entry}");
    }
    Ok(Status::Passed)
}
