//! What a launch prints, on its way to the caller.
//!
//! The order is that of running one work-item at a time: work-group by work-group, and within one from barrier to
//! barrier. With `std` the text is collected and sorted, so that a kernel that seldom prints keeps its speed. Without
//! it, such a kernel does run one work-item at a time, and its text goes straight out.

#[cfg(feature = "std")]
use alloc::{collections::BTreeMap, vec::Vec};
#[cfg(feature = "std")]
use std::sync::{Mutex, PoisonError};

use crate::exec::Printer;
use crate::ops::print::Sink;

/// About how many dropped bytes are counted. Nothing stops a launch within a call, so the rest are not even made.
const MAX_COUNTED: u64 = 16 << 20;

/// Upper estimates of the heap that text takes: a byte is in a list that grows by doubling, and is copied once more.
#[cfg(feature = "std")]
const HEAP_PER_BYTE: usize = 3;
#[cfg(feature = "std")]
const HEAP_PER_TURN: usize = 128;
/// The map's first node.
#[cfg(feature = "std")]
const HEAP_AT_FIRST: usize = 512;

pub(super) struct Output<'a> {
    pub sink: Option<Sink<'a>>,
    limit: usize,
    /// The bytes printed, those that were dropped among them.
    total: u64,
    #[cfg(feature = "std")]
    kept: Earliest,
}

impl Output<'_> {
    pub fn new(limit: usize) -> Self {
        Self {
            sink: None,
            limit,
            total: 0,
            #[cfg(feature = "std")]
            kept: Earliest::default(),
        }
    }
}

/// As much of the start of the text as the limits allow.
#[cfg(feature = "std")]
#[derive(Default)]
struct Earliest {
    /// By work-group and turn.
    turns: BTreeMap<[u64; 2], Vec<u8>>,
    len: usize,
    /// The first turn that has lost text. Nothing more of it, or of a later one, may be kept.
    cut: Option<[u64; 2]>,
}

#[cfg(feature = "std")]
impl Earliest {
    fn drops(&self, turn: [u64; 2]) -> bool {
        self.cut.is_some_and(|cut| cut <= turn)
    }

    fn add(&mut self, turn: [u64; 2], bytes: &[u8], limit: usize, heap: usize) {
        if self.drops(turn) || bytes.is_empty() {
            return;
        }
        self.turns.entry(turn).or_default().extend_from_slice(bytes);
        self.len += bytes.len();
        loop {
            let room = heap.saturating_sub(HEAP_AT_FIRST + self.turns.len() * HEAP_PER_TURN) / HEAP_PER_BYTE;
            let excess = self.len.saturating_sub(room.min(limit));
            let Some(mut last) = self.turns.last_entry().filter(|_| excess > 0) else { return };
            let left = last.get().len().saturating_sub(excess);
            (self.cut, self.len) = (Some(*last.key()), self.len - (last.get().len() - left));
            last.get_mut().truncate(left);
            if left == 0 {
                last.remove();
            } else if last.get().capacity() > 2 * left {
                last.get_mut().shrink_to_fit();
            }
        }
    }
}

#[cfg(feature = "std")]
impl Output<'_> {
    /// The bytes that were beyond a limit.
    pub fn dropped(&self) -> u64 {
        self.total - self.kept.len as u64
    }

    /// Runs `work` with a printer that leads here, where text may take `heap` bytes of memory.
    pub fn collect<T>(&mut self, heap: usize, work: impl FnOnce(&Printer) -> T) -> T {
        let (limit, shared) = (self.limit, Mutex::new((&mut self.kept, &mut self.total)));
        work(&|turn, bytes| {
            let (kept, total) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            **total += bytes.len() as u64;
            kept.add(turn, bytes, limit, heap);
            !kept.drops(turn) || **total - (kept.len as u64) < MAX_COUNTED
        })
    }

    /// Hands everything over, once the launch has ended.
    pub fn flush(&mut self) {
        use std::io::Write;
        let mut text = Vec::with_capacity(self.kept.len);
        core::mem::take(&mut self.kept.turns).into_values().for_each(|turn| text.extend(turn));
        match &mut self.sink {
            _ if text.is_empty() => {}
            Some(sink) => sink(&text),
            // A closed pipe is no fault of the kernel's.
            None => _ = std::io::stdout().write_all(&text).and_then(|()| std::io::stdout().flush()),
        }
    }
}

#[cfg(not(feature = "std"))]
impl Output<'_> {
    /// The bytes that were beyond the limit.
    pub fn dropped(&self) -> u64 {
        self.total.saturating_sub(self.limit as u64)
    }

    /// Runs `work` with a printer that leads here. Nothing is stored, so no memory is needed.
    pub fn collect<T>(&mut self, _: usize, work: impl FnOnce(&Printer) -> T) -> T {
        let shared = core::cell::RefCell::new(self);
        work(&|_, bytes| {
            let Ok(mut output) = shared.try_borrow_mut() else { return true };
            let room = (output.limit as u64).saturating_sub(output.total) as usize;
            output.total += bytes.len() as u64;
            if let (Some(sink), len @ 1..) = (&mut output.sink, bytes.len().min(room)) {
                sink(&bytes[..len]);
            }
            output.dropped() < MAX_COUNTED
        })
    }

    pub fn flush(&mut self) {}
}
