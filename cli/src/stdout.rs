//! Standard output that does not panic, as `println!` does, when its reader goes away or the disk is full.

use std::io::{ErrorKind, Write};

use crate::diagnostic::Diagnostic;
use crate::status::Status;
use crate::text::{escape_json, printable_lines};

/// What a shell reports for a program that a closed pipe ended.
const BROKEN_PIPE: i32 = 141;

pub fn write(bytes: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(BROKEN_PIPE),
        Err(error) => {
            Diagnostic::error(&format!("cannot write to standard output: {error}")).print();
            std::process::exit(Status::Error as i32)
        }
    }
}

/// Writes text that stays text, and ends its last line.
pub fn line(mut text: String) {
    text.push('\n');
    write(printable_lines(&text).as_bytes());
}

pub fn json(text: String) {
    line(escape_json(text));
}

/// Like `println!`, but nothing that it quotes can act on a terminal.
macro_rules! say {
    ($($format:tt)*) => {
        $crate::stdout::line(format!($($format)*))
    };
}
pub(crate) use say;
