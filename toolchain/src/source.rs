//! Source text, and the headers that come with it.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use crate::Error;

/// OpenCL C or SPIR-V assembly, with the name that logs and line information give it.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: Vec<u8>,
    /// Where `#include "..."` looks after the embedded headers, for source that came from a file.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) headers: Vec<(String, Vec<u8>)>,
}

impl Source {
    /// Source held in memory. A byte order mark selects UTF-8 or UTF-16.
    pub fn new(name: impl Into<String>, text: impl AsRef<[u8]>) -> Source {
        Source { name: name.into(), text: to_utf8(text.as_ref()), folder: None, headers: Vec::new() }
    }

    /// Reads a file. Its quoted includes are looked for beside it.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Source, Error> {
        let path = path.as_ref();
        let text = std::fs::read(path).map_err(Error::io(format!("read `{}`", path.display())))?;
        let folder = path.parent().map(|parent| Path::new(".").join(parent));
        Ok(Source { folder, ..Source::new(path.display().to_string(), text) })
    }

    /// Adds a header that `#include` finds under `name` before any file. Of two with one name, the first counts.
    #[must_use]
    pub fn with_header(mut self, name: impl Into<String>, text: impl AsRef<[u8]>) -> Source {
        let name = name.into();
        if self.headers.iter().all(|(known, _)| *known != name) {
            self.headers.push((name, to_utf8(text.as_ref())));
        }
        self
    }
}

/// The text of a file that a module names as its source, for quoting in reports. A module can name any file, so this
/// reads only one that is named like source and is of a size that source can have.
pub fn read_named_source(path: &Path) -> Option<String> {
    const ENDINGS: [&str; 12] = ["cl", "ocl", "clh", "clcpp", "c", "cc", "cpp", "h", "hpp", "inc", "inl", "spvasm"];
    const MAX_BYTES: u64 = 16 << 20;
    let is_source = path.extension().is_some_and(|ending| ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it)));
    std::fs::metadata(path).ok().filter(|file| is_source && file.is_file() && file.len() <= MAX_BYTES)?;
    Some(UTF_8.decode(&std::fs::read(path).ok()?).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Text without a byte order mark is not decoded. That would replace the Latin-1 in a string literal, whose bytes are the
/// kernel's data.
fn to_utf8(bytes: &[u8]) -> Vec<u8> {
    if Encoding::for_bom(bytes).is_some() { UTF_8.decode(bytes).0.into_owned().into() } else { bytes.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_can_have_only_source_quoted() {
        let folder = tempfile::tempdir().unwrap();
        for (name, expected) in [("kernel.CL", Some("a\nb")), ("secrets", None), ("keys.pem", None)] {
            std::fs::write(folder.path().join(name), "a\r\nb").unwrap();
            assert_eq!(read_named_source(&folder.path().join(name)).as_deref(), expected);
        }
    }

    #[test]
    fn byte_order_marks_select_the_encoding() {
        for encoded in [&b"\xef\xbb\xbfa\xc3\xa9"[..], b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9", b"a\xc3\xa9"] {
            assert_eq!(to_utf8(encoded), "aé".as_bytes());
        }
        assert_eq!(to_utf8(b"a\xe9"), b"a\xe9");
    }
}
