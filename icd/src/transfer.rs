//! Boxes of bytes in pitched memory. Every read, write, copy and fill of a buffer or an image comes down to these.

use opencl_sys::*;

use crate::ffi::{HostPointer, In};
use crate::memory::Memory;
use crate::object::Ref;
use crate::queue::Command;
use crate::storage::Storage;
use crate::{Result, ensure};

/// A position or a size: bytes along a row, rows, and slices.
pub type Triple = [usize; 3];

pub fn triple(values: In<Triple>) -> Result<Triple> {
    values.get().ok_or(CL_INVALID_VALUE)
}

/// A box's size, and where its rows lie.
#[derive(Clone, Copy)]
pub struct Shape {
    start: usize,
    end: usize,
    size: Triple,
    /// The distances between rows and between slices.
    pub pitches: [usize; 2],
}

impl Shape {
    /// A pitch of 0 means that there are no gaps.
    pub fn new(origin: Triple, size: Triple, [row, slice]: [usize; 2]) -> Result<Shape> {
        ensure(!size.contains(&0), CL_INVALID_VALUE)?;
        let row = if row == 0 { size[0] } else { row };
        let least_slice = row.checked_mul(size[1]).ok_or(CL_INVALID_VALUE)?;
        let slice = if slice == 0 { least_slice } else { slice };
        ensure(row >= size[0] && slice >= least_slice, CL_INVALID_VALUE)?;
        let offset = |[x, y, z]: Triple| x.checked_add(y.checked_mul(row)?)?.checked_add(z.checked_mul(slice)?);
        let start = offset(origin).ok_or(CL_INVALID_VALUE)?;
        let end = offset([size[0], size[1] - 1, size[2] - 1]).and_then(|span| start.checked_add(span));
        Ok(Shape { start, end: end.ok_or(CL_INVALID_VALUE)?, size, pitches: [row, slice] })
    }

    /// One row, which may be empty.
    pub fn linear(start: usize, len: usize) -> Result<Shape> {
        Ok(Shape { start, end: start.checked_add(len).ok_or(CL_INVALID_VALUE)?, size: [len, 1, 1], pitches: [len; 2] })
    }

    pub fn start(&self) -> usize {
        self.start
    }

    pub fn size(&self) -> Triple {
        self.size
    }

    /// The offset of each row, ascending.
    fn rows(self) -> impl Iterator<Item = usize> {
        let [row, slice] = self.pitches;
        (0..self.size[2]).flat_map(move |z| (0..self.size[1]).map(move |y| self.start + z * slice + y * row))
    }
}

/// A box that is known to lie within its memory.
pub struct Place {
    storage: Storage,
    shape: Shape,
    /// Delays the object's destructor callbacks, which may free the bytes, until the command is over.
    _object: Option<Ref<Memory>>,
}

impl Place {
    pub fn new(storage: &Storage, shape: Shape) -> Result<Place> {
        Ok(Place { storage: storage.slice(0, shape.end)?, shape, _object: None })
    }

    pub fn in_object(memory: &Ref<Memory>, shape: Shape) -> Result<Place> {
        Ok(Place { _object: Some(memory.clone()), ..Place::new(&memory.storage, shape)? })
    }

    pub fn on_host(pointer: HostPointer, shape: Shape) -> Result<Place> {
        Place::new(&Storage::borrowed(pointer, shape.end)?, shape)
    }

    /// Copies a box of the same size.
    pub fn copy_from(&self, source: &Place) -> Result {
        let mut rows = self.shape.rows().zip(source.shape.rows());
        rows.try_for_each(|(to, from)| self.storage.copy_from(to, &source.storage, from, self.shape.size[0]))
    }

    /// Whether two boxes of the same size share a byte.
    fn overlaps(&self, other: &Place) -> bool {
        let [(a, a_base), (b, b_base)] = [self, other].map(|place| (place.shape, place.storage.address().0));
        if a_base + a.end <= b_base + b.start || b_base + b.end <= a_base + a.start {
            return false;
        }
        let mut others = b.rows().map(|row| b_base + row).peekable();
        a.rows().map(|row| a_base + row).any(|row| {
            while others.next_if(|other| other + b.size[0] <= row).is_some() {}
            others.peek().is_some_and(|&other| other < row + a.size[0])
        })
    }
}

/// Enqueues a copy to or from the client's memory.
pub fn copy(command: Command, kind: cl_command_type, from: Place, to: Place) -> Result {
    command.submit(kind, move || to.copy_from(&from))
}

/// Enqueues a copy between memory objects, which must not overlap.
pub fn copy_apart(command: Command, kind: cl_command_type, from: Place, to: Place) -> Result {
    ensure(!from.overlaps(&to), CL_MEM_COPY_OVERLAP)?;
    copy(command, kind, from, to)
}

pub fn fill(command: Command, kind: cl_command_type, place: Place, pattern: Vec<u8>) -> Result {
    command.submit(kind, move || {
        // Naming the whole place keeps its object in the closure.
        let place = place;
        place.shape.rows().try_for_each(|row| place.storage.fill(row, place.shape.size[0], &pattern))
    })
}
