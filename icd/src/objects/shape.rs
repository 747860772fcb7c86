//! Boxes of bytes in pitched memory.

use opencl_sys::*;

use crate::{Result, ensure};

/// A position or a size: bytes along a row, rows, and slices.
pub type Triple = [usize; 3];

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

    /// The offset after its last byte.
    pub fn end(&self) -> usize {
        self.end
    }

    pub fn size(&self) -> Triple {
        self.size
    }

    /// The offset of each row, ascending.
    pub fn rows(self) -> impl Iterator<Item = usize> {
        let [row, slice] = self.pitches;
        (0..self.size[2]).flat_map(move |z| (0..self.size[1]).map(move |y| self.start + z * slice + y * row))
    }
}
