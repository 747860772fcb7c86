//! Gives the caller's buffers lasting addresses on the device. C names a buffer only by where it lies.

use core::cell::{Cell, RefCell};
use core::ops::Range;

use engine::{Access, AddressRange, Arg, Error, Kernel};

use crate::status::Unshared;

/// The header states this number.
const REMEMBERED: usize = 16;

/// The buffers that were set last, the latest at the end.
static RECENT: Unshared<heapless::Vec<(Range<usize>, AddressRange), REMEMBERED>> =
    Unshared(RefCell::new(heapless::Vec::new()));

pub fn set(
    kernel: &mut Kernel<'static>,
    index: usize,
    cells: &'static [Cell<u8>],
    access: Access,
) -> Result<(), Error> {
    let (mut recent, start) = (RECENT.0.borrow_mut(), cells.as_ptr().addr());
    let known = recent.iter().rposition(|(place, _)| place.start <= start && start + cells.len() <= place.end);
    let (place, addresses) = match known {
        Some(position) => recent.remove(position),
        None => (start..start + cells.len(), AddressRange::new(cells.len())),
    };
    // SAFETY: the range outlives the call below, and a kernel keeps only the address that it finds there.
    let range: &'static AddressRange = unsafe { &*core::ptr::from_ref(&addresses) };
    let outcome = kernel.set_arg(index, Arg::memory(cells, access).within(range, start - place.start));
    if recent.is_full() {
        recent.remove(0);
    }
    let _ = recent.push((place, addresses));
    outcome
}
