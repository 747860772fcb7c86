//! Passes what a launch prints to standard output by whole lines, so that launches which run side by side mix no line.

use std::io::Write;

/// A line that is longer than this is not held back.
const LONGEST_LINE: usize = 64 << 10;

/// The start of a line, which is written when it ends or this is dropped.
#[derive(Default)]
pub struct Lines(Vec<u8>);

impl Lines {
    pub fn print(&mut self, text: &[u8]) {
        let end = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let (whole, rest) = text.split_at(end);
        if !whole.is_empty() {
            self.write(whole);
        }
        self.0.extend_from_slice(rest);
        if self.0.len() > LONGEST_LINE {
            self.write(&[]);
        }
    }

    fn write(&mut self, more: &[u8]) {
        self.0.extend_from_slice(more);
        let mut out = std::io::stdout().lock();
        // A closed pipe is no fault of the kernel's.
        _ = out.write_all(&self.0).and_then(|()| out.flush());
        self.0.clear();
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            self.write(&[]);
        }
    }
}
