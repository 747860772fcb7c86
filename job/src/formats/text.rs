//! Reads text files as editors and spreadsheets save them.

use crate::error::{Error, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark, and ends every line with `\n`.
///
/// Bytes that are neither become U+FFFD, which does no harm in a comment or a heading and is refused anywhere else.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = rest.chunks(2).map(|pair| pair.try_into().map_or(char::REPLACEMENT_CHARACTER as u16, unit));
        String::from_utf16_lossy(&units.collect::<Vec<_>>()).into()
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest),
    };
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
