//! What the host API has for shaders alone: push constants as a block, and buffers that are reached by their addresses.

use engine::interface::{Param, Role};

use super::argument::Given;
use super::call::Bound;
use super::plan::ADDRESS_SPACE;
use super::{AddressRange, Buffer, Element, Kernel, Threading};
use crate::error::{ArgumentError, Complaint, Error};

/// What messages know of a buffer that is no argument.
#[cfg(feature = "std")]
pub(super) static REACHABLE: engine::interface::RegionInfo = super::shared::named("<buffer by address>");

/// What a shader reads among its argument bytes of the memory that a parameter is given.
pub(super) fn told(param: &Param, bound: &Bound) -> Option<u64> {
    match (param.slot()?.role, bound) {
        (Role::Measured, Bound::Memory(memory)) => Some(memory.len as u64),
        (Role::Address, Bound::Memory(memory)) => Some(memory.address.0),
        (Role::Measured | Role::Address, Bound::Null) => Some(0),
        _ => None,
    }
}

/// Whether this is an address for a push constant that is a pointer.
pub(super) fn is_address(param: &Param, given: &Given) -> bool {
    let is_integer = |scalar| !matches!(scalar, crate::Scalar::Float32 | crate::Scalar::Float64);
    param.slot().is_some_and(|slot| slot.role == Role::Address)
        && matches!(given, Given::Value([_, _, _, _, _, _, _, _], ty) if ty.and_then(|ty| ty.scalar()).is_none_or(is_integer))
}

/// Whether a shader takes an array of 2D images as the faces of cubes.
#[cfg(feature = "images")]
pub fn takes_cubes(param: &Param) -> bool {
    matches!(param.slot().map(|slot| slot.role), Some(Role::Texels(.., true)))
}

/// What is wrong with an image that would do for a kernel.
#[cfg(feature = "images")]
pub(super) fn check_image(param: &Param, image: &super::Image) -> Result<(), Complaint> {
    let (given, [width, height, layers]) = (image.desc().format().data_type, image.desc().size());
    if super::ImageFormat::declared_by(param).is_some_and(|wanted| wanted.data_type.is_integer() != given.is_integer())
    {
        return Err(Complaint::Texels(given));
    }
    if takes_cubes(param) && (width != height || !layers.is_multiple_of(6)) { Err(Complaint::NoCube) } else { Ok(()) }
}

#[cfg(feature = "images")]
impl super::ImageFormat {
    /// The format that a shader declares for an image, or else a usual one for its texels. An image of any other format
    /// will do, if that holds integers exactly when this does.
    pub fn declared_by(param: &Param) -> Option<Self> {
        if let Role::Texels(order, data_type, _) = param.slot()?.role { Some(Self { order, data_type }) } else { None }
    }
}

impl<S: Threading> Kernel<'_, S> {
    /// Sets all of a shader's push constants from the little-endian bytes of their block, as `vkCmdPushConstants` does.
    /// Bytes past [its size](crate::KernelInfo::push_constant_size) are not read.
    pub fn set_push_constants(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let info = &self.call.program.kernels[self.call.index].info;
        let wanted = info.push_constant_size();
        let (Some(given), Some(place)) = (bytes.get(..wanted), self.call.bytes.get_mut(..wanted)) else {
            let (kernel, complaint) = (info.name.clone(), Complaint::PushConstants { given: bytes.len(), wanted });
            let name = engine::storage::Text::Static("push_constants");
            return Err(Error::Argument(ArgumentError { kernel, index: None, name, wanted: None, complaint }));
        };
        place.copy_from_slice(given);
        for (param, argument) in info.params().iter().zip(&mut self.call.arguments) {
            if param.push_constant_offset().is_some() {
                *argument = Bound::Value;
            }
        }
        Ok(())
    }
}

#[cfg(feature = "std")]
impl<'a> Kernel<'a> {
    /// Lets the kernel follow [device addresses](Buffer::device_address) into memory that is not among its arguments:
    /// a [`Buffer::untyped`], or an [`Arg::memory`](crate::Arg::memory) that is [`within`](crate::Arg::within) a range.
    pub fn add_reachable(&mut self, memory: crate::Arg<'a>) -> Result<(), Error> {
        let Given::Memory(mut memory, _, home @ Some(_)) = memory.0 else {
            let (kernel, name) = (self.info().name.clone(), engine::storage::Text::NONE);
            let complaint = Complaint::NoAddress;
            return Err(Error::Argument(ArgumentError { kernel, index: None, name, wanted: None, complaint }));
        };
        if self.info().uses_addresses {
            let needed = memory.len;
            super::address::place(&self.call, usize::MAX, &mut memory, home).ok_or_else(|| no_addresses(needed))?;
            self.call.reachable.push(memory);
        }
        Ok(())
    }
}

impl AddressRange {
    /// The address of its first byte, as a shader sees it.
    pub fn device_address(&self) -> Result<u64, Error> {
        self.start(u64::MAX, false).ok_or_else(|| no_addresses(self.len))
    }
}

impl<T: Element> Buffer<'_, T> {
    /// The address of its first byte, as `vkGetBufferDeviceAddress` gives it. A shader can follow it in a launch that
    /// has the buffer as an argument, or among those that are reachable.
    pub fn device_address(&self) -> Result<u64, Error> {
        self.addresses.device_address()
    }
}

fn no_addresses(needed: usize) -> Error {
    Error::OutOfMemory { what: ADDRESS_SPACE, needed: needed as u64, limit: None }
}
