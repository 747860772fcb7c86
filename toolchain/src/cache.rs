//! Compiled modules on disk.
//!
//! An entry appears by one rename and carries a checksum, so concurrent writers and damaged files are harmless.
//! Any failure here only costs a compilation, so none is reported.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};

use crate::Module;

/// Entries spread over 256 folders, and each folder keeps its newest entries up to this size.
const FOLDER_LIMIT: u64 = 4 << 20;

/// A digest of everything that decides a compilation's result.
#[derive(Clone, Default)]
pub(crate) struct Key(Sha256);

impl Key {
    pub fn add(&mut self, part: impl AsRef<[u8]>) {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
    }

    /// Adds what changes when a program is upgraded.
    pub fn add_tool(&mut self, tool: &Path) {
        let stamp = fs::metadata(tool).ok().map(|file| (file.len(), file.modified().ok()));
        self.add(format!("{tool:?} {stamp:?}"));
    }

    pub fn entry_in(self, cache: &Path) -> PathBuf {
        let name = format!("{:x}", self.0.finalize());
        cache.join(&name[..2]).join(&name[2..])
    }
}

/// The folder that the environment selects, if any.
pub(crate) fn default_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    match variable("SPIRLOOM_CACHE") {
        Some(folder) => (folder != Path::new("off")).then_some(folder),
        None => Some(variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?.join("spirloom")),
    }
}

pub(crate) fn load(entry: &Path) -> Option<Module> {
    let bytes = fs::read(entry).ok()?;
    let (checksum, body) = bytes.split_first_chunk::<32>()?;
    if Sha256::digest(body)[..] != checksum[..] {
        return None;
    }
    let (log_length, rest) = body.split_first_chunk()?;
    let (log, spirv) = rest.split_at_checked(u64::from_le_bytes(*log_length).try_into().ok()?)?;
    Some(Module { spirv: spirv.to_vec(), log: String::from_utf8(log.to_vec()).ok()? })
}

pub(crate) fn store(entry: &Path, module: &Module) -> io::Result<()> {
    let folder = entry.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    prune(folder)?;
    let body = [&(module.log.len() as u64).to_le_bytes(), module.log.as_bytes(), &module.spirv].concat();
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&Sha256::digest(&body))?;
    file.write_all(&body)?;
    file.persist(entry)?;
    Ok(())
}

fn prune(folder: &Path) -> io::Result<()> {
    let is_entry = |name: &str| name.len() == 62 && name.bytes().all(|c| c.is_ascii_hexdigit());
    let mut entries: Vec<_> = folder
        .read_dir()?
        .flatten()
        .filter(|entry| entry.file_name().to_str().is_some_and(is_entry))
        .filter_map(|entry| entry.metadata().ok().map(|file| (file.modified().ok(), file.len(), entry.path())))
        .collect();
    entries.sort();
    let mut kept = 0;
    for (_, size, path) in entries.into_iter().rev() {
        kept += size;
        if kept > FOLDER_LIMIT {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_a_miss() {
        let cache = tempfile::tempdir().unwrap();
        let entry = Key::default().entry_in(cache.path());
        let module = Module { spirv: vec![1, 2, 3, 4], log: "warning".to_owned() };
        store(&entry, &module).unwrap();
        assert_eq!(load(&entry), Some(module));
        let bytes = fs::read(&entry).unwrap();
        fs::write(&entry, &bytes[..bytes.len() - 1]).unwrap();
        assert_eq!(load(&entry), None);
    }

    #[test]
    fn a_full_folder_loses_entries_but_no_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let big = Module { spirv: vec![0; FOLDER_LIMIT as usize], log: String::new() };
        let [old, new, foreign] =
            ["0".repeat(62), "1".repeat(62), "notes".to_owned()].map(|name| folder.path().join(name));
        fs::write(&foreign, &big.spirv).unwrap();
        store(&old, &big).unwrap();
        store(&new, &big).unwrap();
        assert_eq!([old.exists(), new.exists(), foreign.exists()], [false, true, true]);
    }
}
