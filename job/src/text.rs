//! Reads text files as editors and spreadsheets save them.

use std::path::{Component, Path, PathBuf};

use spirloom::check::SourceFile;

use crate::{Error, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark, and ends every line with `\n`.
///
/// Bytes that are neither become U+FFFD, which does no harm in a comment or a heading and is refused anywhere else.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Error::unreadable(path, &error))?;
    decode(bytes).map_err(|error| error.prefixed(path.display()))
}

/// Finds a kernel's source beside one of `neighbours` or in the current folder, or at the path that the module gives.
///
/// A module records the path that its compiler was given, which may be from another folder or another machine.
pub fn find_source(file: &str, neighbours: &[&Path]) -> Option<SourceFile> {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let beside = |file| neighbours.iter().map(move |neighbour| neighbour.with_file_name("").join(file));
    let candidates = beside(file).chain([PathBuf::from(file)]).chain(beside(name));
    candidates.into_iter().find_map(|path| {
        let shown = PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir));
        Some(SourceFile::new(shown.display().to_string(), spirloom_toolchain::read_named_source(&path)?))
    })
}

pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(
            Error::new("this is not text, or it is UTF-16 with no byte-order mark").with_help("save it as UTF-8")
        );
    }
    if !text.contains('\r') {
        return Ok(text.into_owned());
    }
    // On Windows, Python's `csv` module ends a line with two returns unless it is told not to.
    Ok(["\r\r\n", "\r\n", "\r"].iter().fold(text.into_owned(), |text, ending| text.replace(ending, "\n")))
}
