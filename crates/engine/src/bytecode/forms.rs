//! The **forms**: how an instruction's eight words are laid out as named operands.

#![allow(unsafe_code)]

use super::{Operand, Reg};

/// The operands of any instruction. Those that its form lacks are zero.
pub type Words = [u32; 8];

/// A struct that is a view of an instruction's first words.
///
/// # Safety
/// It must be made of at most eight `u32`s, with no padding.
pub unsafe trait Form: Copy {
    const NAME: &'static str;
}

#[inline(always)]
pub const fn view<F: Form>(words: &Words) -> &F {
    // SAFETY: a form is no larger and no more aligned than the words, and any bits are valid in it.
    unsafe { &*words.as_ptr().cast() }
}

#[inline]
pub const fn encode<F: Form>(operands: F) -> Words {
    let mut words = [0; 8];
    // SAFETY: as in `view`, and a form has no padding to leave undefined.
    unsafe { words.as_mut_ptr().cast::<F>().write(operands) };
    words
}

/// The index of an instruction.
pub type Target = u32;

macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ident $([$count:literal])?,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default)]
            #[repr(C)]
            pub struct $name {
                $($(#[$field_doc])* pub $field: forms!(@field $type $($count)?),)*
            }

            // SAFETY: it is `repr(C)`, each field is words, and the assertion bounds their number.
            unsafe impl Form for $name {
                const NAME: &'static str = stringify!($name);
            }
            const _: () = assert!(size_of::<$name>() <= size_of::<Words>());
        )*

        /// For each form, what each of its operands must be.
        pub(super) mod rules {
            use super::Operand;
            $(
                #[allow(dead_code, reason = "some forms are for features")]
                pub struct $name {
                    $(pub $field: forms!(@field Operand $($count)?),)*
                }

                #[allow(dead_code, unused_mut, unused_variables, unused_assignments, reason = "so it is for some forms")]
                impl $name {
                    #[inline(always)]
                    pub const fn by_word(self) -> [Operand; 8] {
                        let (mut all, mut next) = ([Operand::Unused; 8], 0);
                        $(
                            let (part, mut index) = (forms!(@list self.$field $(, $count)?), 0);
                            while index < part.len() {
                                all[next] = part[index];
                                (next, index) = (next + 1, index + 1);
                            }
                        )*
                        all
                    }
                }
            )*
        }
    };
    (@field $type:ident) => { $type };
    (@field $type:ident $count:literal) => { [$type; $count] };
    (@list $one:expr) => { [$one] };
    (@list $all:expr, $count:literal) => { $all };
}

forms! {
    /// No operands.
    Bare {}
    Unary {
        result: Reg,
        value: Reg,
    }
    /// An operation, or a pair of them.
    Compute {
        result: Reg,
        sources: Reg[3],
        /// Linking fills these in: with how many operations in a row are alike or, where one handler serves many, with the
        /// operation's arity, number and width.
        named: u32[3],
    }
    Forward {
        target: Target,
    }
    BackEdge {
        target: Target,
        /// The steps that a turn takes each lane.
        cost: u32,
    }
    Branch {
        target: Target,
        sources: Reg[3],
        /// The truth value on which it jumps.
        wanted: u32,
        /// For a test of integers, 1 or 2 if that source is an [`Axis`](super::Axis) and the other uniform. Otherwise 0.
        axis: u32,
        /// 1 if that axis is the number of the lane.
        is_lane: u32,
    }
    Straggle {
        target: Target,
        /// Counts the turns for which few lanes have been active.
        turns: Reg,
    }
    /// A lane's offset is `base + (bias + index) * scale`, where the sum in brackets wraps at the index's width.
    Memory {
        result: Reg,
        region: Reg,
        base: Reg,
        bias: Reg,
        index: Reg,
        /// How the lanes of the index are related. For an atomic operation it is [`expected`](Self::expected).
        survey: Reg,
        /// What is written. For a load it is the [`loan`](Self::loan).
        value: Reg,
        scale: u32,
    }
    Stream {
        state: Reg,
        /// The first of the varying registers that hold what was read ahead.
        records: Reg,
        /// One bit for each region that the kernel writes, any of which may turn out to share memory with the load's.
        written: u32,
    }
    Sum {
        result: Reg,
        /// The most turns that the loop is sure to take from this one on.
        turns: Reg,
        /// For each load, what a turn adds to its base and to its bias.
        steps: Reg[4],
        /// What is multiplied, which linking fills in.
        factors: u32[2],
    }
    /// An operation across a sub-group.
    Collective {
        result: Reg,
        value: Reg,
        /// The identity of a combination, or the lane that a shuffle reads.
        other: Reg,
        /// An encoded [`Reach`](super::Reach).
        reach: Reg,
    }
    Print {
        spec: Reg,
        /// A number, or for `s` the string's offset in the region.
        value: Reg,
        region: Reg,
        group: Reg,
        turn: Reg,
    }
    Probe {
        result: Reg,
        shown: Reg[6],
        number: u32,
    }
}

impl Memory {
    /// The borrowed register through which a load's result is read, or [`Reg::NONE`].
    #[inline(always)]
    pub const fn loan(&self) -> Reg {
        self.value
    }

    /// The value that a compare-and-exchange expects.
    #[inline(always)]
    pub const fn expected(&self) -> Reg {
        self.survey
    }
}
