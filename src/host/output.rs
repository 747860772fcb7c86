//! What a launch prints, on its way to the caller.
//!
//! The order is that of running one work-item at a time: work-group by work-group, and within one from barrier to
//! barrier. With `std` a kernel that prints keeps its width and its threads, and text is held until no earlier
//! work-item can add to it. Without it, such a kernel does run one work-item at a time, and its text goes straight out.

#[cfg(feature = "std")]
mod held;
#[cfg(feature = "std")]
mod pace;
#[cfg(feature = "std")]
mod spill;

use engine::ops::print::Sink;

use super::Device;

/// About how many dropped bytes are counted. Nothing stops a launch within a call, so the rest are not even made.
const MAX_COUNTED: u64 = 16 << 20;

pub(super) struct Output<'a> {
    pub sink: Option<Sink<'a>>,
    /// How many more bytes the caller takes.
    pub room: u64,
    /// The bytes that were beyond the limit.
    pub dropped: u64,
    /// Why text could not be held. It ends the launch.
    #[cfg(feature = "std")]
    pub failure: Option<crate::Error>,
    #[cfg(feature = "std")]
    held: held::Held,
    #[cfg(feature = "std")]
    pace: pace::Pace,
}

impl Output<'_> {
    pub fn new(device: Device) -> Self {
        Self {
            sink: None,
            room: if device.printf_limit() == usize::MAX { u64::MAX } else { device.printf_limit() as u64 },
            dropped: 0,
            #[cfg(feature = "std")]
            failure: None,
            #[cfg(feature = "std")]
            held: Default::default(),
            #[cfg(feature = "std")]
            pace: Default::default(),
        }
    }

    /// Hands over the next bytes, as far as the limit.
    fn deliver(&mut self, bytes: &[u8]) {
        let kept = &bytes[..self.room.min(bytes.len() as u64) as usize];
        self.room -= kept.len() as u64;
        self.dropped += (bytes.len() - kept.len()) as u64;
        match &mut self.sink {
            _ if kept.is_empty() => {}
            Some(sink) => sink(kept),
            #[cfg(feature = "std")]
            None => {
                use std::io::Write;
                // A closed pipe is no fault of the kernel's.
                _ = std::io::stdout().write_all(kept).and_then(|()| std::io::stdout().flush());
            }
            #[cfg(not(feature = "std"))]
            None => {}
        }
    }

    /// Runs `work` with a printer that leads straight to the caller.
    #[cfg(not(feature = "std"))]
    pub fn collect<T>(&mut self, work: impl FnOnce(&engine::exec::Printer) -> T) -> T {
        let shared = core::cell::RefCell::new(self);
        work(&|_, bytes| {
            let Ok(mut output) = shared.try_borrow_mut() else { return true };
            output.deliver(bytes);
            output.dropped < MAX_COUNTED
        })
    }
}
