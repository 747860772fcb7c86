//! `cases.bin` and `outcomes.bin` in the current folder.

use std::fs::File;
use std::io::{Read, Write};

pub struct Channel(File, File);

impl Channel {
    pub fn open() -> Self {
        Self(File::open("cases.bin").expect("cases.bin"), File::create("outcomes.bin").expect("outcomes.bin"))
    }

    pub fn fill(&mut self, bytes: &mut [u8]) -> bool {
        self.0.read_exact(bytes).is_ok()
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.1.write_all(bytes).expect("outcomes.bin");
    }
}
