//! Reads text files as editors and spreadsheets save them.

use crate::error::{Error, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark, and ends every line with `\n`.
///
/// Bytes that are neither become U+FFFD, which does no harm in a comment or a heading and is refused anywhere else.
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
