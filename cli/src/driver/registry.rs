//! A registration on Windows: a value of zero in the registry, whose name is the driver's path.

use std::io;
use std::path::Path;

use winreg::RegKey;
use winreg::enums::{HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE, KEY_READ, KEY_SET_VALUE};

pub const KIND: &str = "KEY";
pub const USUAL: &str = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors";

pub fn describe(vendors: &Path) -> String {
    format!("Spirloom's value of {}", vendors.display())
}

/// Replaces any earlier registration.
pub fn add(vendors: &Path, driver: &Path) -> io::Result<()> {
    let (root, path) = root_and_path(vendors)?;
    let (key, _) = root.create_subkey(path)?;
    remove_ours(&key, Some(driver))?;
    key.set_value(driver, &0u32)
}

pub fn remove(vendors: &Path, driver: Option<&Path>) -> io::Result<()> {
    let (root, path) = root_and_path(vendors)?;
    match remove_ours(&root.open_subkey_with_flags(path, KEY_READ | KEY_SET_VALUE)?, driver)? {
        0 => Err(io::Error::new(io::ErrorKind::NotFound, "there is none")),
        _ => Ok(()),
    }
}

fn root_and_path(key: &Path) -> io::Result<(RegKey, &str)> {
    let (root, path) = key.to_str().and_then(|key| key.split_once('\\')).unwrap_or_default();
    let root = match root.to_uppercase().as_str() {
        "HKLM" | "HKEY_LOCAL_MACHINE" => HKEY_LOCAL_MACHINE,
        "HKCU" | "HKEY_CURRENT_USER" => HKEY_CURRENT_USER,
        _ => return Err(io::Error::new(io::ErrorKind::InvalidInput, r"the key must start with HKLM\ or HKCU\")),
    };
    Ok((RegKey::predef(root), path))
}

/// Other vendors' drivers are in the same key. Gives how many values were ours.
fn remove_ours(key: &RegKey, driver: Option<&Path>) -> io::Result<usize> {
    let is_ours = |name: &Path| {
        name.file_name().is_some_and(|file| file.eq_ignore_ascii_case("spirloom_icd.dll")) || driver == Some(name)
    };
    let mut names = key.enum_values().map(|value| Ok(value?.0)).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| is_ours(name.as_ref()));
    names.iter().try_for_each(|name| key.delete_value(name)).map(|()| names.len())
}
