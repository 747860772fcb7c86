//! Handles and reference counts.
//!
//! A handle is an object's address, as the loader requires, but the driver never follows one: it looks it up in a table
//! of live objects. A stale, foreign or mistyped handle is therefore an error code and not a crash. The client's
//! references are counted apart from the driver's, so releasing too often cannot free what a command still uses.

use std::any::Any;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use opencl_sys::{cl_int, cl_uint};

use crate::{Result, lock};

/// A kind of reference-counted object.
pub trait Kind: Send + Sync + 'static {
    /// The error for a handle that is not one of these.
    const INVALID: cl_int;
}

/// What a handle points at. The loader reads the first field.
#[repr(C)]
pub struct Object<T> {
    /// The table of entry points, from the time that the client has a handle.
    dispatch: AtomicPtr<()>,
    body: T,
}

/// The driver's own reference to an object.
pub type Ref<T> = Arc<Object<T>>;
pub type WeakRef<T> = Weak<Object<T>>;

/// A `cl_context`, `cl_mem` or the like.
#[repr(transparent)]
pub struct Handle<T>(usize, PhantomData<fn() -> T>);

struct Entry {
    object: Weak<dyn Any + Send + Sync>,
    /// Its [`Kind::INVALID`].
    kind: cl_int,
    client_references: cl_uint,
    /// Set while the client holds a reference.
    keep_alive: Option<Arc<dyn Any + Send + Sync>>,
}

/// No object may be dropped while this is locked: dropping one takes the lock, and may call the client.
static LIVE: Mutex<BTreeMap<usize, Entry>> = Mutex::new(BTreeMap::new());

impl<T> Object<T> {
    /// An object that is not counted, for a `static`.
    pub const fn fixed<D>(dispatch: &'static D, body: T) -> Object<T> {
        Object { dispatch: AtomicPtr::new(std::ptr::from_ref(dispatch).cast_mut().cast()), body }
    }

    pub fn new(body: T) -> Ref<T> {
        Arc::new(Object { dispatch: AtomicPtr::default(), body })
    }

    pub fn handle(&self) -> Handle<T> {
        Handle::from_address(std::ptr::from_ref(self).expose_provenance())
    }

    /// The count that `CL_*_REFERENCE_COUNT` reports. The driver's references together count as one, if they are all
    /// that is left.
    pub fn reference_count(&self) -> cl_uint {
        lock(&LIVE).get(&self.handle().0).map_or(0, |entry| entry.client_references).max(1)
    }
}

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}

impl<T> Drop for Object<T> {
    fn drop(&mut self) {
        lock(&LIVE).remove(&self.handle().0);
    }
}

/// Gives the client its first reference to a new object.
pub fn publish<T: Kind, D>(dispatch: &'static D, object: Ref<T>) -> Handle<T> {
    object.dispatch.store(std::ptr::from_ref(dispatch).cast_mut().cast(), Ordering::Release);
    let handle = object.handle();
    let object: Arc<dyn Any + Send + Sync> = object;
    let entry =
        Entry { object: Arc::downgrade(&object), kind: T::INVALID, client_references: 1, keep_alive: Some(object) };
    lock(&LIVE).insert(handle.0, entry);
    handle
}

/// While this lives, no other thread is in the middle of using the table.
pub struct Still {
    _table: MutexGuard<'static, BTreeMap<usize, Entry>>,
}

pub fn hold_still() -> Still {
    Still { _table: lock(&LIVE) }
}

/// How many objects the client has yet to release, by [`Kind::INVALID`].
pub fn held_by_client() -> BTreeMap<cl_int, usize> {
    let mut held = BTreeMap::new();
    for entry in lock(&LIVE).values().filter(|entry| entry.client_references > 0) {
        *held.entry(entry.kind).or_default() += 1;
    }
    held
}

impl<T> Handle<T> {
    pub fn from_address(address: usize) -> Handle<T> {
        Handle(address, PhantomData)
    }

    pub fn address(self) -> usize {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == 0
    }
}

impl<T: Kind> Handle<T> {
    pub fn get(self) -> Result<Ref<T>> {
        let object = lock(&LIVE).get(&self.0).and_then(|entry| entry.object.upgrade());
        object.and_then(|object| object.downcast().ok()).ok_or(T::INVALID)
    }

    pub fn retain(self) -> Result {
        let object = self.get()?;
        let mut live = lock(&LIVE);
        let entry = live.get_mut(&self.0).ok_or(T::INVALID)?;
        entry.client_references = entry.client_references.saturating_add(1);
        entry.keep_alive = Some(object.clone());
        Ok(())
    }

    pub fn release(self) -> Result {
        // Declared first, so that it outlives the lock.
        let _object = self.get()?;
        let mut live = lock(&LIVE);
        let entry = live.get_mut(&self.0).ok_or(T::INVALID)?;
        entry.client_references = entry.client_references.checked_sub(1).ok_or(T::INVALID)?;
        if entry.client_references == 0 {
            entry.keep_alive = None;
        }
        Ok(())
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Handle<T> {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Default for Handle<T> {
    fn default() -> Handle<T> {
        Handle::from_address(0)
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Handle<T>) -> bool {
        self.0 == other.0
    }
}
