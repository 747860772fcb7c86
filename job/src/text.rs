//! Reads text files as editors and spreadsheets save them.

use std::path::Path;

use crate::{Error, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark, and ends every line with `\n`.
///
/// Bytes that are neither become U+FFFD, which does no harm in a comment or a heading and is refused anywhere else.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Error::unreadable(path, &error))?;
    decode(&bytes).map_err(|error| error.prefixed(path.display()))
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(
            Error::new("this is not text, or it is UTF-16 with no byte-order mark").with_help("save it as UTF-8")
        );
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
