//! The bytes behind memory objects and transfers.
//!
//! OpenCL lets the client, sub-buffers and kernels all refer to the same bytes, so they are reached only through raw
//! pointers and cells, never through `&[u8]` or `&mut [u8]`. Nothing here orders the accesses. That is the
//! client's duty, by events, so only the API can make a `Storage`, on the client's word.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::Cell;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use opencl_sys::*;

use super::notes::Notes;
use super::os;
use crate::{Result, ensure};

/// The size of `long16`, the largest type.
pub const ALIGNMENT: usize = 128;

enum Allocation {
    Heap(NonNull<u8>, Layout),
    Pages(NonNull<u8>, usize),
}

// SAFETY: the pointer is used only to free the block, which any thread may do.
unsafe impl Send for Allocation {}
// SAFETY: a shared reference gives access to nothing.
unsafe impl Sync for Allocation {}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: a constructor of `Storage` got just this block, and its last user has gone.
        unsafe {
            match *self {
                Allocation::Heap(start, layout) => dealloc(start.as_ptr(), layout),
                Allocation::Pages(start, len) => os::unmap_pages(start, len),
            }
        }
    }
}

/// Something of the client's that a command uses.
pub enum Loan {
    /// Memory that it only reads.
    Read(Range<usize>),
    /// Memory that it writes, or a function that it calls.
    Other,
}

impl Loan {
    /// A program that ends without waiting has often lent the stack of `main`, or memory that it has freed since.
    pub fn is_safe_at_exit(&self) -> bool {
        matches!(self, Loan::Read(bytes) if os::is_mapped(bytes))
    }
}

/// A range of bytes that stays valid as long as this value: by `owner`, or else by the client's promise.
#[derive(Clone)]
pub struct Storage {
    start: NonNull<u8>,
    len: usize,
    owner: Option<Arc<dyn Send + Sync>>,
    /// Those of the whole allocation, if there is a checker. Every copy and fill keeps them up to date.
    notes: Option<Arc<Notes>>,
}

// SAFETY: the bytes belong to no thread, and each constructor's caller has promised that accesses do not race.
unsafe impl Send for Storage {}
// SAFETY: as for `Send`.
unsafe impl Sync for Storage {}

impl Storage {
    /// # Safety
    ///
    /// No thread may write a byte, through this or any copy of it, while another uses that byte.
    pub unsafe fn zeroed(len: usize) -> Result<Storage> {
        // Aligned here and not by the allocator, which would then write every page instead of mapping zeros lazily.
        let layout =
            Layout::array::<u8>(len.saturating_add(ALIGNMENT)).map_err(|_| CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        // SAFETY: the layout is not empty.
        let block = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        let whole = Storage {
            start: block,
            len: layout.size(),
            owner: Some(Arc::new(Allocation::Heap(block, layout))),
            notes: None,
        };
        whole.slice(block.addr().get().wrapping_neg() % ALIGNMENT, len)
    }

    /// The same, far from the addresses of a launch's variables, and with no other allocation at its end.
    ///
    /// # Safety
    ///
    /// As for [`Storage::zeroed`].
    pub unsafe fn apart(len: usize) -> Result<Storage> {
        let size = len.saturating_add(1);
        let start = os::map_pages(size).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        Ok(Storage { start, len, owner: Some(Arc::new(Allocation::Pages(start, size))), notes: None })
    }

    /// The client's memory. Null is an error.
    ///
    /// # Safety
    ///
    /// As for [`Storage::zeroed`]. Also, `len` bytes from `start` must stay valid while any copy of this is in use, and
    /// must be writable unless they are only ever read.
    pub unsafe fn borrowed(start: *mut u8, len: usize) -> Result<Storage> {
        ensure(isize::try_from(len).is_ok(), CL_INVALID_VALUE)?;
        Ok(Storage { start: NonNull::new(start).ok_or(CL_INVALID_VALUE)?, len, owner: None, notes: None })
    }

    /// Starts to keep notes, unless it has some.
    pub fn noted(mut self, is_written: bool) -> Result<Storage> {
        if self.notes.is_none() {
            let notes = Notes::new(self.addresses()).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
            if is_written {
                notes.write(self.addresses(), None);
            }
            self.notes = Some(Arc::new(notes));
        }
        Ok(self)
    }

    pub fn notes(&self) -> Option<&Notes> {
        self.notes.as_deref()
    }

    pub fn addresses(&self) -> Range<usize> {
        self.address()..self.address() + self.len
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn address(&self) -> usize {
        self.start.as_ptr().expose_provenance()
    }

    /// What a command owes to the client for using these bytes.
    pub fn loan(&self, writes: bool) -> Option<Loan> {
        self.owner.is_none().then_some(if writes { Loan::Other } else { Loan::Read(self.addresses()) })
    }

    fn at(&self, offset: usize, len: usize) -> Result<NonNull<u8>> {
        ensure(offset <= self.len && len <= self.len - offset, CL_INVALID_VALUE)?;
        // SAFETY: the offset was just found to be within the range.
        Ok(unsafe { self.start.add(offset) })
    }

    pub fn slice(&self, offset: usize, len: usize) -> Result<Storage> {
        Ok(Storage { start: self.at(offset, len)?, len, owner: self.owner.clone(), notes: self.notes.clone() })
    }

    pub fn cells(&self) -> &[Cell<u8>] {
        // SAFETY: the range is valid while `self` lives, and cells allow every other view of it.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr().cast(), self.len) }
    }

    pub fn copy_from(&self, offset: usize, source: &Storage, source_offset: usize, len: usize) -> Result {
        let (from, to) = (source.at(source_offset, len)?, self.at(offset, len)?);
        // SAFETY: both ranges were checked, and `copy_to` allows them to overlap.
        unsafe { from.copy_to(to, len) };
        if let Some(notes) = self.notes() {
            let source = source.notes().map(|notes| (notes, from.addr().get()));
            notes.write(to.addr().get()..to.addr().get() + len, source);
        }
        Ok(())
    }

    /// Repeats `pattern` over `len` bytes.
    pub fn fill(&self, offset: usize, len: usize, pattern: &[u8]) -> Result {
        /// Copies grow to this size and no further, so that their source stays in the cache.
        const BLOCK: usize = 1 << 14;
        let mut range = self.slice(offset, len)?;
        if let Some(notes) = range.notes.take() {
            notes.write(range.addresses(), None);
        }
        range.cells().iter().zip(pattern).for_each(|(cell, &byte)| cell.set(byte));
        let (mut done, mut step) = (pattern.len(), pattern.len());
        while 0 < done && done < len {
            range.copy_from(done, &range, 0, step.min(len - done))?;
            done += step;
            step = if step < BLOCK { done } else { step };
        }
        Ok(())
    }
}
