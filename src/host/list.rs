//! A list of fixed length: on the heap where there is one, and otherwise in place, for at most `N` items.
//!
//! Neither kind looks at its items when it is dropped, so what they borrow is free after the list's last use.

use core::ops::{Deref, DerefMut};

#[derive(Clone)]
pub(super) struct List<T, const N: usize> {
    #[cfg(feature = "alloc")]
    items: alloc::vec::Vec<T>,
    #[cfg(not(feature = "alloc"))]
    items: [T; N],
    len: usize,
}

impl<T: Copy, const N: usize> List<T, N> {
    /// `len` copies of `item`, or `None` if there is no room for them.
    pub fn filled(item: T, len: usize) -> Option<Self> {
        #[cfg(feature = "alloc")]
        {
            let mut items = alloc::vec::Vec::new();
            items.try_reserve_exact(len).ok()?;
            items.resize(len, item);
            Some(Self { items, len })
        }
        #[cfg(not(feature = "alloc"))]
        (len <= N).then_some(Self { items: [item; N], len })
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.items.get(..self.len).unwrap_or_default()
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.items.get_mut(..self.len).unwrap_or_default()
    }
}
