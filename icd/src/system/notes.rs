//! What the checker needs to know of an allocation between launches: what is unwritten, and what is mapped.

use std::ops::Range;
use std::sync::Mutex;

use spirloom::check::{Mapping, Unwritten};

use crate::lock;

/// All its ranges are of the host's addresses.
pub struct Notes {
    start: usize,
    unwritten: Unwritten,
    mappings: Mutex<Vec<Mapping>>,
}

impl Notes {
    /// For bytes that nobody has written or mapped.
    pub fn new(bytes: Range<usize>) -> Option<Notes> {
        Some(Notes { start: bytes.start, unwritten: Unwritten::new(bytes.len())?, mappings: Mutex::default() })
    }

    /// The record of the whole allocation, and how far into that an address is.
    pub fn record(&self, address: usize) -> (&Unwritten, usize) {
        (&self.unwritten, address - self.start)
    }

    fn offsets(&self, bytes: Range<usize>) -> Range<usize> {
        bytes.start - self.start..bytes.end - self.start
    }

    /// With the notes and the address of what the bytes are a copy of, if that has any.
    pub fn write(&self, bytes: Range<usize>, source: Option<(&Notes, usize)>) {
        match source.map(|(notes, address)| notes.record(address)) {
            Some((record, start)) => self.unwritten.copy(self.offsets(bytes), record, start),
            None => self.unwritten.write(self.offsets(bytes)),
        }
    }

    pub fn forget(&self, bytes: Range<usize>) {
        self.unwritten.forget(self.offsets(bytes));
    }

    pub fn map(&self, mapping: Mapping) {
        lock(&self.mappings).push(mapping);
    }

    /// Ends the oldest mapping from an address.
    pub fn unmap(&self, address: usize) {
        let mut mappings = lock(&self.mappings);
        if let Some(index) = mappings.iter().position(|mapping| mapping.bytes.start == address) {
            mappings.remove(index);
        }
    }

    pub fn mappings(&self) -> Vec<Mapping> {
        lock(&self.mappings).clone()
    }
}
