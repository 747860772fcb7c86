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
    /// Whether `global` is the number of work-groups.
    #[cfg(feature = "shaders")]
    counts_groups: bool,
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
        Self::of(Sizes::new(&global, 1))
    }

    fn of(global: Sizes) -> Self {
        Self {
            global,
            local: None,
            offset: None,
            non_uniform: false,
            #[cfg(feature = "shaders")]
            counts_groups: false,
        }
    }

    /// A range of this many work-groups, as `vkCmdDispatch` takes it. Their size is the one that the shader or the
    /// kernel requires, or that [`with_local`](Self::with_local) gives, or else 1.
    #[cfg(feature = "shaders")]
    pub fn groups<const N: usize>(groups: [usize; N]) -> Self {
        Self { counts_groups: true, ..Self::new(groups) }
    }

    /// The same range in work-items, held to the rules for shaders if it is for one.
    #[cfg(feature = "shaders")]
    fn in_work_items(mut self, kernel: &KernelInfo) -> Result<Self, RangeError> {
        let required = kernel.required_work_group_size();
        let local = self.local.map(|local| local.values).or(required).unwrap_or([1; 3]);
        if self.counts_groups {
            let used = local.iter().rposition(|&size| size > 1).map_or(0, |last| last + 1);
            let dimensions = usize::from(self.dimensions()?).max(used);
            let [x, y, z] = [0, 1, 2].map(|d| self.global.values[d].checked_mul(local[d]));
            let (Some(x), Some(y), Some(z)) = (x, y, z) else { return Err(RangeError::Overflow { bits: usize::BITS }) };
            self.global = Sizes { dimensions, values: [x, y, z] };
            self.local = Some(Sizes { dimensions, values: local });
            self.offset = self.offset.map(|offset| Sizes { dimensions, ..offset });
        }
        if !kernel.is_shader() || required != Some(local) {
            return Ok(self);
        }
        if self.offset.is_some_and(|offset| offset.values != [0; 3]) {
            return Err(RangeError::ShaderOffset);
        }
        for (dimension, (global, local)) in self.global.values.into_iter().zip(local).enumerate() {
            if u32::try_from(global).is_err() {
                return Err(RangeError::Overflow { bits: u32::BITS });
            } else if !global.is_multiple_of(local) {
                return Err(RangeError::PartialGroup { dimension, global: global as u64, local: local as u64 });
            }
        }
        Ok(self)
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
        let range = Self { local, offset, ..Self::of(Sizes::new(global, 1)) };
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
        let range = self;
        #[cfg(feature = "shaders")]
        let range = range.in_work_items(kernel)?;
        let (dimensions, global) = (range.dimensions()?, range.global.values);
        let offset = range.offset.map_or([0; 3], |offset| offset.values);
        let items = global.into_iter().try_fold(1, usize::checked_mul);
        let ends = (0..3).map(|d| global[d].checked_add(offset[d]));
        let largest = usize::try_from(address_mask).unwrap_or(usize::MAX);
        if !ends.chain([items]).all(|number| number.is_some_and(|number| number <= largest)) {
            return Err(RangeError::Overflow { bits: largest.count_ones() });
        }

        let required = kernel.required_work_group_size();
        let local = range.local.map(|local| local.values).or(required).unwrap_or_else(|| default_local(device, global));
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
                Some(1..) if !range.non_uniform => {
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
