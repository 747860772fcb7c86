//! Reads and writes of single elements of a kernel's memory, and the rules for every access to it.
//!
//! The device is little-endian and has no alignment rules, whatever the host.
//!
//! Arguments may alias one another, so callers lend this memory as cells, and it is touched through raw pointers.
//!
//! Threads may race on it: a kernel may have a race, and a block load also reads its inactive lanes. Rust leaves that
//! undefined, and atomic accesses would rule out vector loops, so we rely on what compilers do: a racing read gives
//! some bits. Nothing is assumed of them. An index is copied to a register before it is checked and never comes from a
//! loan, so a race can give the kernel a stale or torn value and cannot send an access out of bounds.

use crate::ops::Word;

/// An integer type in memory, and the register word that it extends to.
pub trait Stored: 'static {
    /// The register word.
    type Word: Word;
    /// The size in bytes.
    const SIZE: usize;
    /// Whether a load extends the sign.
    const SIGNED: bool;

    /// # Safety
    /// `SIZE` bytes at `place` must be readable.
    unsafe fn read(place: *const u8) -> Self::Word;

    /// # Safety
    /// `SIZE` bytes at `place` must be writable.
    unsafe fn write(place: *mut u8, value: Self::Word);
}

macro_rules! stored {
    ($($stored:ty => $word:ty),*) => {$(
        impl Stored for $stored {
            type Word = $word;
            const SIZE: usize = size_of::<Self>();
            const SIGNED: bool = Self::MIN != 0;

            #[inline(always)]
            unsafe fn read(place: *const u8) -> $word {
                // SAFETY: the caller vouches for the bytes, and any bits are a valid integer.
                Self::from_le(unsafe { place.cast::<Self>().read_unaligned() }) as $word
            }

            #[inline(always)]
            unsafe fn write(place: *mut u8, value: $word) {
                // SAFETY: the caller vouches for the bytes.
                unsafe { place.cast::<Self>().write_unaligned((value as Self).to_le()) }
            }
        }
    )*};
}

stored!(u8 => u32, i8 => u32, u16 => u32, i16 => u32, u32 => u32, u64 => u64);
