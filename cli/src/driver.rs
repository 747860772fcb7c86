//! Finds the OpenCL driver, and registers it with the system for `spirloom icd`.

use std::env::{self, consts};
use std::path::PathBuf;
use std::{fs, io};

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
    /// The folder in which the OpenCL loader looks for drivers
    #[arg(long, value_name = "FOLDER", default_value = "/etc/OpenCL/vendors")]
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
    places.iter().filter(|path| path.is_file()).find_map(|path| path.canonicalize().ok()).ok_or_else(|| {
        let places: Vec<_> = places.iter().map(|path| path.display().to_string()).collect();
        Error::new(format!("the OpenCL driver is not at {}", places.join(" or "))).with_help(HOW_TO_GET_IT)
    })
}

pub fn register(registration: &Registration) -> Result<Status> {
    let (Registration::Install(Vendors { vendors }) | Registration::Uninstall(Vendors { vendors })) = registration;
    let file = vendors.join("spirloom.icd");
    let failed = |action: &str, error: io::Error| {
        let failure = Error::new(format!("cannot {action} {}: {error}", file.display()));
        match error.kind() {
            io::ErrorKind::NotFound => failure,
            _ => failure
                .with_help("this usually needs root; `spirloom exec -- PROGRAM` needs neither root nor registration"),
        }
    };
    if let Registration::Install(_) = registration {
        let driver = find()?;
        let line = [driver.as_os_str().as_encoded_bytes(), b"\n"].concat();
        fs::create_dir_all(vendors).and_then(|()| fs::write(&file, line)).map_err(|error| failed("write", error))?;
        say!("registered {} in {}", driver.display(), file.display());
    } else {
        fs::remove_file(&file).map_err(|error| failed("remove", error))?;
        say!("removed {}", file.display());
    }
    Ok(Status::Passed)
}
