//! A temporary file for held text that does not fit in memory.
//!
//! Lanes print in lockstep, so all that a chunk prints can have to wait for its first lane. The file is a series of
//! sorted runs, which are merged as they are read. A record is a turn and a length, in three words, and then the text.

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::{format, vec::Vec};
use core::cmp::Reverse;
use core::hash::BuildHasher;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use super::held::Turn;
use crate::Error;

/// The most that the file holds, so that a chunk that prints without end cannot fill the disk.
const MAX_SIZE: u64 = 4 << 30;
const BUFFER: usize = 4096;
const HEADER: u64 = size_of::<[u64; 3]>() as u64;

/// The part of a run that has yet to be read, from the text of its first record. Of equal turns, the older comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    turn: Turn,
    start: u64,
    len: u64,
    end: u64,
}

#[derive(Default)]
pub struct Spill {
    file: Option<File>,
    runs: BinaryHeap<Reverse<Run>>,
    /// Where the last run that still has text ends.
    size: u64,
}

impl Spill {
    /// The earliest turn that has text here.
    pub fn next(&self) -> Option<Turn> {
        self.runs.peek().map(|run| run.0.turn)
    }

    /// Adds a run, unless the list of runs could then take more than `heap`.
    pub fn write(&mut self, turns: &BTreeMap<Turn, Vec<u8>>, heap: usize) -> Result<(), Error> {
        let Some((&turn, first)) = turns.first_key_value() else { return Ok(()) };
        let end = self.size + turns.values().map(|text| HEADER + text.len() as u64).sum::<u64>();
        let what = "printed text that waits for earlier work-items";
        Error::check_memory(what, end, MAX_SIZE)?;
        Error::check_memory(what, (3 * size_of::<Run>() * (self.runs.len() + 1)) as u64, heap as u64)?;
        self.append(turns).map_err(|_| failure(end))?;
        self.runs.push(Reverse(Run { turn, start: self.size + HEADER, len: first.len() as u64, end }));
        self.size = end;
        Ok(())
    }

    fn append(&mut self, turns: &BTreeMap<Turn, Vec<u8>>) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(nameless_file()?),
        };
        file.seek(SeekFrom::Start(self.size))?;
        let mut file = BufWriter::with_capacity(BUFFER, file);
        for (&[group, turn], text) in turns {
            file.write_all(bytemuck::bytes_of(&[group, turn, text.len() as u64]))?;
            file.write_all(text)?;
        }
        file.flush()
    }

    /// Gives up the earliest record.
    pub fn read(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let (Some(file), Some(Reverse(run))) = (&mut self.file, self.runs.pop()) else { return Ok(()) };
        match run.read(file, sink).map_err(|_| failure(self.size))? {
            Some(rest) => self.runs.push(Reverse(rest)),
            None if run.end == self.size => self.size = self.runs.iter().map(|run| run.0.end).max().unwrap_or(0),
            None => {}
        }
        Ok(())
    }
}

impl Run {
    /// Gives the first record's text to `sink`, and returns the rest of the run.
    fn read(self, file: &mut File, sink: &mut dyn FnMut(&[u8])) -> io::Result<Option<Self>> {
        file.seek(SeekFrom::Start(self.start))?;
        let (mut buffer, mut left) = ([0; BUFFER], self.len);
        while left > 0 {
            let piece = &mut buffer[..left.min(BUFFER as u64) as usize];
            file.read_exact(piece)?;
            sink(piece);
            left -= piece.len() as u64;
        }
        if self.start + self.len == self.end {
            return Ok(None);
        }
        let mut header = [0u64; 3];
        file.read_exact(bytemuck::bytes_of_mut(&mut header))?;
        let [group, turn, len] = header;
        Ok(Some(Self { turn: [group, turn], start: self.start + self.len + HEADER, len, end: self.end }))
    }
}

fn failure(needed: u64) -> Error {
    Error::OutOfMemory { what: "a temporary file for printed text that waits its turn", needed, limit: None }
}

/// The `tempfile` crate does this too, but would bring the system's bindings into a library that has none.
fn nameless_file() -> io::Result<File> {
    if cfg!(target_family = "wasm") {
        // There `temp_dir` panics.
        return Err(io::ErrorKind::Unsupported.into());
    }
    let path = std::env::temp_dir().join(format!("spirloom-{:016x}", std::hash::RandomState::new().hash_one(())));
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.read(true).write(true).create_new(true).open(&path)?;
    std::fs::remove_file(path).map(|()| file)
}
