//! Every read, write, copy and fill of a buffer or an image, as work on boxes of bytes; and
//! mapping and migration, which move nothing and concern only the checker.

use opencl_sys::*;
use spirloom::check::Mapping;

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

    pub fn all_of(storage: &Storage) -> Result<Place> {
        Place::new(storage, Shape::linear(0, storage.len())?)
    }

    pub fn whole_object(memory: &Ref<Memory>) -> Result<Place> {
        Ok(Place { _object: Some(memory.clone()), ..Place::all_of(&memory.storage)? })
    }

    pub fn in_object(memory: &Ref<Memory>, shape: Shape) -> Result<Place> {
        Ok(Place { _object: Some(memory.clone()), ..Place::new(&memory.storage, shape)? })
    }

    /// The host's address of its first byte.
    pub fn address(&self) -> usize {
        self.storage.address() + self.shape.start()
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

/// What the host writes through a mapping cannot be seen, so all that it may write counts as written.
pub fn map(place: Place, flags: cl_map_flags) -> Work {
    Work::new(None, move || {
        let (place, is_for_writing) = (place, flags != CL_MAP_READ);
        if let Some(notes) = place.storage.notes() {
            let rows = place.shape.rows().map(|row| place.storage.address() + row).take_while(|_| is_for_writing);
            rows.for_each(|row| notes.write(row..row + place.shape.size()[0], None));
            notes.map(Mapping { bytes: place.address()..place.storage.addresses().end, is_for_writing });
        }
        Ok(())
    })
}

/// Ends a mapping from `address` in this place.
pub fn unmap(place: Place, address: usize) -> Work {
    Work::new(None, move || {
        let place = place;
        place.storage.notes().into_iter().for_each(|notes| notes.unmap(address));
        Ok(())
    })
}

pub fn migrate(places: Vec<Place>, flags: cl_mem_migration_flags) -> Work {
    Work::new(None, move || {
        for place in places.iter().filter(|_| flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED != 0) {
            place.storage.notes().into_iter().for_each(|notes| notes.forget(place.storage.addresses()));
        }
        Ok(())
    })
}
