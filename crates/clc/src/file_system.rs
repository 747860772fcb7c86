//! Source on a disk. Source and modules can name any path, so what they name is read only if it is an ordinary file.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::source::Files;
use crate::{decode, limits};

/// Every file that the process may read.
#[derive(Clone, Debug, Default)]
pub struct FileSystem {
    /// The source's folder as the compiler spells it, and as it is. They differ if its name is not Unicode.
    folder: (String, PathBuf),
}

impl FileSystem {
    /// For the source at `path`, whose name is what [`Path::display`] gives.
    pub fn around(path: &Path) -> FileSystem {
        let folder = path.parent().unwrap_or(path);
        FileSystem { folder: (folder.display().to_string(), folder.into()) }
    }
}

impl Files for FileSystem {
    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let (spelled, real) = &self.folder;
        let path = Path::new(path).strip_prefix(spelled).map_or_else(|_| path.into(), |rest| real.join(rest));
        // As in a search of `PATH`, a folder that is missing or closed just does not have the file.
        match fs::metadata(&path) {
            Ok(file) if file.is_file() => read(&path).map(Some).map_err(|error| error.to_string()),
            Ok(_) if path == Path::new("/dev/null") => Ok(Some(Vec::new())),
            Ok(file) if !file.is_dir() => Err("it is not an ordinary file".into()),
            _ => Ok(None),
        }
    }
}

/// The bytes of a file of source.
///
/// # Errors
///
/// If it cannot be read, or is longer than [`limits::SOURCE_BYTES`].
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::SOURCE_BYTES {
        let reason = format!("it is longer than the limit of {} bytes", limits::SOURCE_BYTES);
        return Err(io::Error::new(ErrorKind::FileTooLarge, reason));
    }
    Ok(bytes)
}

/// The text of a file that a module names as its source, for quoting in reports. This reads only one that is named like
/// source and is of a size that is worth quoting from.
pub fn read_named_source(path: &Path) -> Option<String> {
    const ENDINGS: &str = "cl ocl clh clcpp c cc cpp h hpp inc inl spvasm comp glsl hlsl hlsli wgsl slang";
    const MAX_BYTES: u64 = 16 << 20;
    let is_source = path.extension().is_some_and(|ending| ENDINGS.split(' ').any(|it| ending.eq_ignore_ascii_case(it)));
    fs::metadata(path).ok().filter(|file| is_source && file.is_file() && file.len() <= MAX_BYTES)?;
    Some(decode(&read(path).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_can_have_only_source_quoted() {
        let folder = tempfile::tempdir().unwrap();
        for (name, expected) in [("kernel.CL", Some("a\nb")), ("secrets", None), ("keys.pem", None)] {
            fs::write(folder.path().join(name), b"\xff\xfea\0\r\0\n\0b\0").unwrap();
            assert_eq!(read_named_source(&folder.path().join(name)).as_deref(), expected);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_header_is_an_ordinary_file_in_a_folder_of_any_name() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9"));
        fs::create_dir_all(folder.join("sub")).unwrap();
        fs::write(folder.join("a.h"), "text").unwrap();
        let mut files = FileSystem::around(&folder.join("k.cl"));
        let mut beside = |name| files.read(&folder.join(name).display().to_string());
        assert_eq!(["a.h", "sub", "a.h/b.h"].map(&mut beside), [Ok(Some(b"text".to_vec())), Ok(None), Ok(None)]);
        assert_eq!(files.read("/dev/null"), Ok(Some(Vec::new())));
        assert_eq!(files.read("/dev/zero"), Err("it is not an ordinary file".into()));
    }
}
