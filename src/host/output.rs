//! What a launch prints, on its way to the caller.
//!
//! The order is that of running one work-item at a time: work-group by work-group, and within one from barrier to
//! barrier. With `std` the text is collected and sorted, so that a kernel that seldom prints keeps its speed. Without
//! it, such a kernel does run one work-item at a time, and its text goes straight out.

#[cfg(feature = "std")]
use alloc::{collections::BTreeMap, vec::Vec};
#[cfg(feature = "std")]
use std::sync::{Mutex, PoisonError};

use super::Device;
use crate::exec::Printer;
use crate::ops::print::Sink;

const LIMIT: usize = Device::FULL.printf_limit();

#[derive(Default)]
pub(super) struct Output<'a> {
    pub sink: Option<Sink<'a>>,
    /// The bytes printed, those beyond the limit among them.
    total: u64,
    /// The earliest of them, up to the limit, by work-group and turn.
    #[cfg(feature = "std")]
    kept: BTreeMap<[u64; 2], Vec<u8>>,
}

impl Output<'_> {
    /// The bytes that were beyond the limit.
    pub fn dropped(&self) -> u64 {
        self.total.saturating_sub(LIMIT as u64)
    }
}

#[cfg(feature = "std")]
impl Output<'_> {
    /// Runs `work` with a printer that leads here.
    pub fn collect<T>(&mut self, work: impl FnOnce(&Printer) -> T) -> T {
        let shared = Mutex::new((&mut self.kept, &mut self.total));
        work(&|turn, bytes| {
            let (kept, total) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            let room = (LIMIT as u64).saturating_sub(**total) as usize;
            **total += bytes.len() as u64;
            kept.entry(turn).or_default().extend_from_slice(bytes);
            let mut excess = bytes.len().saturating_sub(room);
            while let Some(mut last) = kept.last_entry().filter(|_| excess > 0) {
                let len = last.get().len();
                match len.saturating_sub(excess) {
                    0 => drop(last.remove()),
                    left => last.get_mut().truncate(left),
                }
                excess = excess.saturating_sub(len);
            }
        })
    }

    /// Hands everything over, once the launch has ended.
    pub fn flush(&mut self) {
        use std::io::Write;
        let text: Vec<u8> = core::mem::take(&mut self.kept).into_values().flatten().collect();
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
    /// Runs `work` with a printer that leads here.
    pub fn collect<T>(&mut self, work: impl FnOnce(&Printer) -> T) -> T {
        let shared = core::cell::RefCell::new(self);
        work(&|_, bytes| {
            let Ok(mut output) = shared.try_borrow_mut() else { return };
            let room = (LIMIT as u64).saturating_sub(output.total) as usize;
            output.total += bytes.len() as u64;
            if let (Some(sink), len @ 1..) = (&mut output.sink, bytes.len().min(room)) {
                sink(&bytes[..len]);
            }
        })
    }

    pub fn flush(&mut self) {}
}
