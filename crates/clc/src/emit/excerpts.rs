//! Keeps the text of lines that `#line` has renumbered in the module, since no file has them by those numbers.
//!
//! Each stretch is an `OpSource` whose text starts with its own `#line`. Stretches that are given one name share that
//! name's string only if they have no number in common.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::{format, rc::Rc};

use spirv::{Op, SourceLanguage};

use super::writer::{Id, Writer, push, string};
use crate::text::Stretch;

/// About the most text for one instruction.
const PIECE_BYTES: usize = 100_000;

#[derive(Default)]
pub struct Excerpts {
    files: BTreeMap<(usize, usize), Id>,
    /// By name, its latest string and the numbers that are taken there, as their starts and ends.
    latest: BTreeMap<Rc<str>, (Id, BTreeMap<u32, u32>)>,
}

impl Excerpts {
    /// The string that stands for the file of a stretch.
    pub fn file(&mut self, out: &mut Writer, name: &Rc<str>, Stretch { key, file, lines, number }: Stretch) -> Id {
        if let Some(&id) = self.files.get(&key) {
            return id;
        }
        let end = number.saturating_add(lines.len() as u32);
        let (id, taken) = self.latest.entry(name.clone()).or_default();
        if *id == 0 || taken.range(..end).next_back().is_some_and(|(_, &other_end)| other_end > number) {
            (*id, *taken) = (out.new_string(name), BTreeMap::new());
        }
        taken.insert(number, end);
        let mut lines = lines.zip(number..end).peekable();
        while let Some((_, first)) = lines.peek() {
            let mut text = format!("#line {first}\n");
            while let Some((line, _)) = lines.next_if(|_| text.len() < PIECE_BYTES) {
                text.extend([&*String::from_utf8_lossy(file.line(line)), "\n"]);
            }
            push(&mut out.strings, Op::Source, &[&[SourceLanguage::OpenCL_C as u32, 0, *id], &string(&text)]);
        }
        *self.files.entry(key).or_insert(*id)
    }
}
