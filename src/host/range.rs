//! The index space of a launch.

use engine::exec::Geometry;
use engine::interface::KernelInfo;

use super::Device;
use crate::error::{Error, RangeError};

/// The largest work-group that is picked when none is given.
const DEFAULT_GROUP: usize = 256;

/// The work-items of a launch, in one to three dimensions. It is checked when it is launched.
///
/// Without a local size, a launch takes the one that the kernel requires, or else the largest divisor of each global
/// size in turn that keeps a work-group within 256 work-items and the device's limit. That choice is the same on
/// every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NdRange {
    global: Sizes,
    local: Option<Sizes>,
    offset: Option<Sizes>,
    non_uniform: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Sizes {
    dimensions: usize,
    values: [usize; 3],
}

impl Sizes {
    fn new(given: &[usize], rest: usize) -> Self {
        Self { dimensions: given.len(), values: [0, 1, 2].map(|d| given.get(d).copied().unwrap_or(rest)) }
    }
}

impl NdRange {
    /// A range of this global size. A size of zero runs nothing.
    pub fn new<const N: usize>(global: [usize; N]) -> Self {
        Self { global: Sizes::new(&global, 1), local: None, offset: None, non_uniform: false }
    }

    /// With this size of work-group, which must divide the global size.
    #[must_use]
    pub fn with_local<const N: usize>(self, local: [usize; N]) -> Self {
        Self { local: Some(Sizes::new(&local, 1)), ..self }
    }

    /// With global ids that start here.
    #[must_use]
    pub fn with_offset<const N: usize>(self, offset: [usize; N]) -> Self {
        Self { offset: Some(Sizes::new(&offset, 0)), ..self }
    }

    /// Lets the local size not divide the global size. The last work-group along each dimension is then smaller.
    #[must_use]
    pub fn non_uniform(self) -> Self {
        Self { non_uniform: true, ..self }
    }

    /// A range whose number of dimensions is known only at run time.
    pub fn from_slices(global: &[usize], local: Option<&[usize]>, offset: Option<&[usize]>) -> Result<Self, Error> {
        let (local, offset) = (local.map(|local| Sizes::new(local, 1)), offset.map(|offset| Sizes::new(offset, 0)));
        let range = Self { global: Sizes::new(global, 1), local, offset, non_uniform: false };
        range.dimensions().map_err(Error::InvalidRange)?;
        Ok(range)
    }

    fn dimensions(&self) -> Result<u8, RangeError> {
        let global = self.global.dimensions;
        let other = self.local.iter().chain(&self.offset).map(|sizes| sizes.dimensions).find(|&other| other != global);
        match (global, other) {
            (1..=3, None) => Ok(global as u8),
            _ => Err(RangeError::Dimensions { global, other: other.unwrap_or(global) }),
        }
    }

    /// Checks the range for a kernel whose `size_t` has the bits of `address_mask`. The host's limits it too.
    #[inline(never)]
    pub(super) fn resolve(
        &self,
        device: Device,
        kernel: &KernelInfo,
        address_mask: u64,
    ) -> Result<Geometry, RangeError> {
        let (dimensions, global) = (self.dimensions()?, self.global.values);
        let offset = self.offset.map_or([0; 3], |offset| offset.values);
        let items = global.into_iter().try_fold(1, usize::checked_mul);
        let ends = (0..3).map(|d| global[d].checked_add(offset[d]));
        let largest = usize::try_from(address_mask).unwrap_or(usize::MAX);
        if !ends.chain([items]).all(|number| number.is_some_and(|number| number <= largest)) {
            return Err(RangeError::Overflow { bits: largest.count_ones() });
        }

        let required = kernel.required_work_group_size();
        let local = self.local.map(|local| local.values).or(required).unwrap_or_else(|| default_local(device, global));
        if let Some(required) = kernel.required_size.filter(|_| required != Some(local)) {
            return Err(RangeError::RequiredSize { required });
        }
        let (items, limit) = (local.into_iter().fold(1, usize::saturating_mul), device.max_work_group_size());
        if items > limit {
            return Err(RangeError::LocalTooLarge { items: items as u64, limit });
        }
        for (dimension, (global, local)) in global.into_iter().zip(local).enumerate() {
            match global.checked_rem(local) {
                None => return Err(RangeError::LocalZero { dimension }),
                Some(1..) if !self.non_uniform => {
                    return Err(RangeError::NotDivisible { dimension, global: global as u64, local: local as u64 });
                }
                Some(_) => {}
            }
        }
        Ok(Geometry::new(dimensions, global, offset, local, kernel))
    }
}

fn default_local(device: Device, global: [usize; 3]) -> [usize; 3] {
    let mut room = DEFAULT_GROUP.min(device.max_work_group_size());
    global.map(|size| {
        let divisor = (1..=room.min(size)).rev().find(|&divisor| size.is_multiple_of(divisor)).unwrap_or(1);
        room /= divisor;
        divisor
    })
}

impl From<usize> for NdRange {
    fn from(global: usize) -> Self {
        Self::new([global])
    }
}

impl<const N: usize> From<[usize; N]> for NdRange {
    fn from(global: [usize; N]) -> Self {
        Self::new(global)
    }
}
