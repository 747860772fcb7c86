//! Containers that work with and without a heap, so that one set of types describes both a program built at run time
//! and one that was lowered into static data.

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, string::String, vec::Vec};
use core::{fmt, ops::Deref};

/// A fixed list, in static data or on the heap.
pub enum Table<T: 'static> {
    /// Part of the firmware image.
    Static(&'static [T]),
    /// Built at run time.
    #[cfg(feature = "alloc")]
    Owned(Box<[T]>),
}

impl<T> Table<T> {
    /// The items.
    pub const fn as_slice(&self) -> &[T] {
        match self {
            Self::Static(items) => items,
            #[cfg(feature = "alloc")]
            Self::Owned(items) => items,
        }
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

#[cfg(feature = "alloc")]
impl<T> From<Vec<T>> for Table<T> {
    fn from(items: Vec<T>) -> Self {
        Self::Owned(items.into_boxed_slice())
    }
}

impl<T: fmt::Debug> fmt::Debug for Table<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// A name, in static data or on the heap.
#[derive(Clone)]
pub enum Text {
    /// Part of the firmware image.
    Static(&'static str),
    /// Read from a module at run time.
    #[cfg(feature = "alloc")]
    Owned(Box<str>),
}

impl Text {
    /// Stands for a name that the module does not give.
    pub const NONE: Self = Self::Static("");

    /// Keeps a caller's string for an error message, which takes a heap.
    pub fn copied(text: &str) -> Self {
        #[cfg(feature = "alloc")]
        return Self::Owned(text.into());
        #[cfg(not(feature = "alloc"))]
        {
            let _ = text;
            Self::NONE
        }
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        match self {
            Self::Static(text) => text,
            #[cfg(feature = "alloc")]
            Self::Owned(text) => text,
        }
    }

    /// The text, unless it is [`NONE`](Self::NONE).
    pub fn known(&self) -> Option<&str> {
        Some(&**self).filter(|text| !text.is_empty())
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

#[cfg(feature = "alloc")]
impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::Owned(text.into_boxed_str())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
