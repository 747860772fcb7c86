//! Keeps a user's text from acting on a terminal. Paths, names, source, logs and cells may hold anything.

use std::borrow::Cow;
use std::fmt::Write;

use spirloom::check::printable;

/// Each line made [`printable`], with no byte moved.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    if text.split('\n').all(|line| matches!(printable(line), Cow::Borrowed(_))) {
        return text.into();
    }
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n").into()
}

/// JSON with an escape for each character that JSON lets stand and a terminal acts on. It means the same.
pub fn escape_json(json: String) -> String {
    if let Cow::Borrowed(_) = printable_lines(&json) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match printable_lines(character.encode_utf8(&mut [0; 4])) {
            Cow::Borrowed(_) => escaped.push(character),
            Cow::Owned(_) => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
        }
    }
    escaped
}
