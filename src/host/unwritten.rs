//! Memory that starts with no contents, as a new buffer does in OpenCL, so that the checker can report its use.

use compiler::probes::Detail;
use engine::interface::{Origin, RegionInfo};
use observe::unwritten::Tracked;

use super::argument::{Given, Memory};
use super::call::{Bound, Call};
use super::{Arg, Buffer, Context, Element};
use crate::Error;
use crate::check::Unwritten;

impl<T: Element> Buffer<'static, T> {
    /// `len` elements that have yet to be written. They are zeros, but in a context [for](Context::for_observer) a
    /// [`Checker`](crate::check::Checker) each byte counts as unset until the host or a kernel writes it.
    pub fn unset(context: &Context, len: usize) -> Result<Self, Error> {
        let (mut buffer, bytes) = (Self::zeroed(context, len)?, len * size_of::<T>());
        if context.detail == Some(Detail::Check) {
            let refused = Error::OutOfMemory { what: "tracking unset values", needed: bytes as u64 / 8, limit: None };
            buffer.unwritten = Some(Unwritten::new(bytes).ok_or(refused)?);
        }
        Ok(buffer)
    }
}

impl<'a> Arg<'a> {
    /// Says that this memory lies `offset` bytes into the allocation that `record` is kept for. A checker counts what
    /// nobody has written there as unset.
    #[must_use]
    pub fn tracked(self, record: &'a Unwritten, offset: usize) -> Self {
        let Given::Memory(memory, element, home) = self.0 else { return self };
        Self(Given::Memory(Memory { unwritten: Some(Tracked { record, start: offset }), ..memory }, element, home))
    }
}

#[cfg(feature = "images")]
impl<'a> super::Image<'a> {
    /// As [`Arg::tracked`], for the memory that it views.
    #[must_use]
    pub fn tracked(mut self, record: &'a Unwritten, offset: usize) -> Self {
        self.memory.unwritten = Some(Tracked { record, start: offset });
        self
    }
}

impl Call<'_> {
    /// If it is built for a checker, whether somebody has written all of each argument that it reads.
    pub(super) fn is_all_written(&self) -> Option<bool> {
        let probed = self.program.probed.get(self.index).filter(|probed| probed.detail == Detail::Check)?;
        let is_written = |region: &RegionInfo| match region.origin {
            Origin::Argument(index) => !matches!(
                self.arguments.get(index as usize),
                Some(Bound::Memory(Memory { unwritten: Some(tracked), .. })) if tracked.record.count() > 0
            ),
            _ => true,
        };
        Some(self.info().regions.iter().zip(&probed.asked).all(|(region, &is_asked)| !is_asked || is_written(region)))
    }

    /// Only a checker sees what a kernel writes, so without one all that it could write must count as written.
    pub(super) fn give_up_tracking(&self, context: &Context) {
        for argument in self.arguments.iter().filter(|_| context.detail != Some(Detail::Check)) {
            if let Bound::Memory(Memory { is_writable: true, unwritten: Some(tracked), len, .. }) = *argument {
                tracked.write(0..len);
            }
        }
    }
}
