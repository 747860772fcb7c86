//! The types that operations take, and the words that hold them in registers.

/// The two sizes of register. Narrower integers and halves are held zero-extended, and floats as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    /// 32 bits.
    W32,
    /// 64 bits.
    W64,
}

impl Width {
    /// The narrowest register that holds `bits` bits.
    pub const fn holding(bits: u32) -> Self {
        if bits > 32 { Self::W64 } else { Self::W32 }
    }

    /// The size in bits.
    pub const fn bits(self) -> u32 {
        match self {
            Self::W32 => 32,
            Self::W64 => 64,
        }
    }

    /// The value with every bit set.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

/// What one lane of a register holds. `()` stands for an operand that an operation does not have.
pub trait Word: Copy + Default + PartialEq + 'static {
    /// The register size, if there is an operand.
    const WIDTH: Option<Width>;

    /// Keeps the low bits.
    fn from_u64(bits: u64) -> Self;

    /// Extends with zeros.
    fn to_u64(self) -> u64;
}

/// A type that appears in the table of operations.
pub trait Lane: Copy + 'static {
    /// The word that holds it.
    type Word: Word;
    /// Whether the crate's features include operations on this type.
    const ENABLED: bool = true;
    /// Whether this is a truth value, which a branch can test.
    const IS_BOOL: bool = false;

    /// Reads a register's bits as this type.
    fn from_word(word: Self::Word) -> Self;

    /// The bits to keep in a register.
    fn to_word(self) -> Self::Word;

    /// Whether this is the value by which a quick function gives up.
    #[inline(always)]
    fn is_nan(self) -> bool {
        false
    }
}

impl Word for () {
    const WIDTH: Option<Width> = None;

    #[inline(always)]
    fn from_u64(_: u64) {}

    #[inline(always)]
    fn to_u64(self) -> u64 {
        0
    }
}

impl Lane for () {
    type Word = ();

    #[inline(always)]
    fn from_word((): ()) {}

    #[inline(always)]
    fn to_word(self) {}
}

/// True is all ones, as SIMD comparisons give it, so that logic on truth values is the integer logic.
impl Lane for bool {
    type Word = u32;
    const IS_BOOL: bool = true;

    #[inline(always)]
    fn from_word(word: u32) -> bool {
        (word as i32) < 0
    }

    #[inline(always)]
    fn to_word(self) -> u32 {
        u32::from(self).wrapping_neg()
    }
}

macro_rules! words {
    ($($width:ident: $word:ty, $signed:ty, $float:ty => $enabled:expr;)*) => {$(
        impl Word for $word {
            const WIDTH: Option<Width> = Some(Width::$width);

            #[inline(always)]
            fn from_u64(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn to_u64(self) -> u64 {
                self.into()
            }
        }

        words!(@integer $word, $word);
        words!(@integer $signed, $word);

        impl Lane for $float {
            type Word = $word;
            const ENABLED: bool = $enabled;

            #[inline(always)]
            fn from_word(word: $word) -> Self {
                Self::from_bits(word)
            }

            #[inline(always)]
            fn to_word(self) -> $word {
                self.to_bits()
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                <$float>::is_nan(self)
            }
        }
    )*};
    (@integer $integer:ty, $word:ty) => {
        impl Lane for $integer {
            type Word = $word;

            #[inline(always)]
            fn from_word(word: $word) -> Self {
                word as Self
            }

            #[inline(always)]
            fn to_word(self) -> $word {
                self as $word
            }
        }
    };
}

words! {
    W32: u32, i32, f32 => true;
    W64: u64, i64, f64 => cfg!(feature = "f64");
}
