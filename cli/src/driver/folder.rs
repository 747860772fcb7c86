//! A registration on Unix: a file that names the driver.

use std::path::Path;
use std::{fs, io};

pub const KIND: &str = "FOLDER";
pub const USUAL: &str = if cfg!(any(target_os = "freebsd", target_os = "dragonfly")) {
    "/usr/local/etc/OpenCL/vendors"
} else {
    "/etc/OpenCL/vendors"
};

const FILE: &str = "spirloom.icd";

pub fn describe(vendors: &Path) -> String {
    vendors.join(FILE).display().to_string()
}

pub fn add(vendors: &Path, driver: &Path) -> io::Result<()> {
    fs::create_dir_all(vendors)?;
    fs::write(vendors.join(FILE), [driver.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

pub fn remove(vendors: &Path, _driver: Option<&Path>) -> io::Result<()> {
    fs::remove_file(vendors.join(FILE))
}
