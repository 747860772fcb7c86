//! The names of registers. A uniform register holds 64 bits once for a chunk, and a varying one 32 bits for each lane.

use crate::ops::Width;

/// The uniform registers that hold a stream's state.
pub const STREAM_UNIFORMS: u32 = 14;
/// The varying registers that a stream has to itself: one for each word of a record.
pub const STREAM_VARYINGS: u32 = 16;

/// Names a register, with its form and, if it is varying, its width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Reg(pub u32);

impl Reg {
    /// What stands in an operand that is not used.
    pub const NONE: Self = Self(0);

    /// A uniform register. A 32-bit value is held zero-extended.
    pub const fn uniform(index: u32) -> Self {
        Self(index << 3)
    }

    /// A varying register, or for 64 bits that and the next.
    pub const fn varying(index: u32, width: Width) -> Self {
        Self(index << 2 | (width as u32) << 1 | 1)
    }

    /// What a load into the varying register with this index gives, read through a pointer that the load sets: to memory
    /// itself where that holds the lanes as a register would, which saves copying them, and otherwise to that register.
    pub const fn borrowed(index: u32) -> Self {
        Self(index << 2 | 2)
    }

    #[inline(always)]
    pub const fn is_uniform(self) -> bool {
        self.0 & 7 == 0
    }

    #[inline(always)]
    pub const fn is_borrowed(self) -> bool {
        self.0 & 3 == 2
    }

    #[inline(always)]
    pub const fn is_varying(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether this register, if it is varying, has 64 bits.
    #[inline(always)]
    pub const fn is_wide(self) -> bool {
        self.0 & 2 != 0
    }

    /// Its number among the uniform registers or the varying ones.
    #[inline(always)]
    pub const fn index(self) -> u32 {
        if self.0 & 3 != 0 { self.0 >> 2 } else { self.0 >> 3 }
    }
}
