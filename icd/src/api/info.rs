//! The answers of `clGet*Info`, and the one place where they meet the client's size convention.

use opencl_sys::*;

use super::pointer::{Out, Room};
use crate::objects::{Handle, Ref};
use crate::{Result, ensure};

/// The bytes of an answer. Each constructor names the C type, so no literal gets its width by accident.
pub struct Info(Vec<u8>);

/// Where the client wants an answer.
pub struct Reply<'a> {
    pub value: Room<'a, u8>,
    pub size: Out<'a, usize>,
}

impl<'a> Reply<'a> {
    pub fn new(value: Room<'a, u8>, size: Out<'a, usize>) -> Reply<'a> {
        Reply { value, size }
    }

    /// Checks that there is room for an answer of `len` bytes, and gives the client that size.
    pub fn announce(&self, len: usize) -> Result {
        ensure(self.value.is_null() || self.value.len() >= len, CL_INVALID_VALUE)?;
        self.size.set(len);
        Ok(())
    }

    pub fn send(self, info: Info) -> Result {
        self.announce(info.0.len()).map(|()| self.value.fill(info.0))
    }
}

impl Info {
    pub fn list<T: bytemuck::NoUninit>(values: &[T]) -> Info {
        Info(bytemuck::cast_slice(values).to_vec())
    }

    pub fn int(value: cl_int) -> Info {
        Info::list(&[value])
    }

    pub fn uint(value: cl_uint) -> Info {
        Info::list(&[value])
    }

    pub fn ulong(value: cl_ulong) -> Info {
        Info::list(&[value])
    }

    pub fn size(value: usize) -> Info {
        Info::list(&[value])
    }

    pub fn flag(value: bool) -> Info {
        Info::uint(value.into())
    }

    pub fn handle<T>(handle: Handle<T>) -> Info {
        Info::size(handle.address())
    }

    pub fn handles<T>(objects: &[Ref<T>]) -> Info {
        Info::list(&objects.iter().map(|object| object.handle().address()).collect::<Vec<_>>())
    }

    pub fn text(text: impl AsRef<[u8]>) -> Info {
        Info([text.as_ref(), &[0]].concat())
    }

    /// An array of `cl_name_version`.
    pub fn versioned<'a>(entries: impl IntoIterator<Item = (&'a str, cl_version)>) -> Info {
        let mut bytes = Vec::new();
        for (name, version) in entries {
            bytes.extend(version.to_ne_bytes());
            bytes.extend(name.bytes().chain(std::iter::repeat(0)).take(CL_NAME_VERSION_MAX_NAME_SIZE));
        }
        Info(bytes)
    }
}
