//! The only reads and writes of a kernel's memory.
//!
//! The device is little-endian and has no alignment rules, whatever the host.
//!
//! Arguments may alias one another, so no reference to this memory is ever made: callers lend it as cells, and it is
//! touched through raw pointers. A kernel may also race with itself across threads. The engine treats what it reads as
//! arbitrary bits, copies it to a register, and checks only that copy, so a race can give the kernel a stale or torn
//! value and cannot send an access out of bounds.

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
