//! Every read, write, copy and fill of a buffer or an image, as work on boxes of bytes.

use opencl_sys::*;

use super::Work;
use crate::objects::Ref;
use crate::objects::memory::Memory;
use crate::objects::shape::Shape;
use crate::system::Storage;
use crate::{Result, ensure};

/// A box that is known to lie within its memory.
pub struct Place {
    storage: Storage,
    shape: Shape,
    /// Delays the object's destructor callbacks, which may free the bytes, until the command is over.
    _object: Option<Ref<Memory>>,
}

impl Place {
    pub fn new(storage: &Storage, shape: Shape) -> Result<Place> {
        Ok(Place { storage: storage.slice(0, shape.end())?, shape, _object: None })
    }

    pub fn in_object(memory: &Ref<Memory>, shape: Shape) -> Result<Place> {
        Ok(Place { _object: Some(memory.clone()), ..Place::new(&memory.storage, shape)? })
    }

    /// Copies a box of the same size.
    pub fn copy_from(&self, source: &Place) -> Result {
        let mut rows = self.shape.rows().zip(source.shape.rows());
        rows.try_for_each(|(to, from)| self.storage.copy_from(to, &source.storage, from, self.shape.size()[0]))
    }

    /// Whether two boxes of the same size share a byte.
    fn overlaps(&self, other: &Place) -> bool {
        let [(a, a_base), (b, b_base)] = [self, other].map(|place| (place.shape, place.storage.address()));
        if a_base + a.end() <= b_base + b.start() || b_base + b.end() <= a_base + a.start() {
            return false;
        }
        let mut others = b.rows().map(|row| b_base + row).peekable();
        a.rows().map(|row| a_base + row).any(|row| {
            while others.next_if(|other| other + b.size()[0] <= row).is_some() {}
            others.peek().is_some_and(|&other| other < row + a.size()[0])
        })
    }
}

pub fn copy(from: Place, to: Place) -> Work {
    Work::new(from.storage.loan(false).into_iter().chain(to.storage.loan(true)), move || to.copy_from(&from))
}

/// A copy between memory objects, which must not overlap.
pub fn copy_apart(from: Place, to: Place) -> Result<Work> {
    ensure(!from.overlaps(&to), CL_MEM_COPY_OVERLAP)?;
    Ok(copy(from, to))
}

pub fn fill(place: Place, pattern: Vec<u8>) -> Work {
    Work::new(place.storage.loan(true), move || {
        // Naming the whole place keeps its object in the closure.
        let place = place;
        place.shape.rows().try_for_each(|row| place.storage.fill(row, place.shape.size()[0], &pattern))
    })
}
