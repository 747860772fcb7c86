//! A file after C's first two phases: one kind of line ending, no trigraphs, and continued lines joined.

use alloc::borrow::Cow;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

pub struct File {
    pub name: Rc<str>,
    pub text: Vec<u8>,
    /// Where in `text` each line of the original starts.
    lines: Vec<u32>,
}

impl File {
    pub fn new(name: &str, bytes: &[u8]) -> File {
        let bytes = to_utf8(bytes);
        let (mut text, mut lines, mut rest) = (Vec::with_capacity(bytes.len()), Vec::from([0]), &bytes[..]);
        while let Some(at) = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r' | b'\\' | b'?')) {
            text.extend_from_slice(&rest[..at]);
            let (byte, after) = match rest[at..] {
                [b'?', b'?', third, ..] if trigraph(third) != third => (trigraph(third), &rest[at + 3..]),
                _ => (rest[at], &rest[at + 1..]),
            };
            // Editors do not show spaces after a backslash, so they do not stop it from continuing the line.
            let blanks = || after.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            let continued = if byte == b'\\' { after_line_end(&after[blanks()..]) } else { None };
            if let Some(next) = after_line_end(&rest[at..]) {
                text.push(b'\n');
                lines.push(text.len() as u32);
                rest = next;
            } else if let Some(next) = continued {
                lines.push(text.len() as u32);
                rest = next;
            } else {
                text.push(byte);
                rest = after;
            }
        }
        text.extend_from_slice(rest);
        File { name: name.into(), text, lines }
    }

    /// The number of the line that holds a byte, from 1, and where that line starts.
    pub fn line_at(&self, offset: u32) -> (u32, u32) {
        let number = self.lines.partition_point(|&start| start <= offset);
        (number as u32, self.lines[number - 1])
    }

    /// The text of a line, by its number.
    pub fn line(&self, number: u32) -> &[u8] {
        let end = self.lines.get(number as usize).map_or(self.text.len(), |&end| end as usize);
        let line = &self.text[self.lines[number as usize - 1] as usize..end];
        line.strip_suffix(b"\n").unwrap_or(line)
    }
}

/// Source as text for people, with the lines that the compiler counts.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&to_utf8(bytes)).replace("\r\n", "\n").replace('\r', "\n")
}

fn after_line_end(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'\r', b'\n', rest @ ..] | [b'\n' | b'\r', rest @ ..] => Some(rest),
        _ => None,
    }
}

fn trigraph(third: u8) -> u8 {
    b"=(/)'<!>-".iter().position(|&byte| byte == third).map_or(third, |index| b"#[\\]^{|}~"[index])
}

fn to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => rest.into(),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => bytes.into(),
    }
}
