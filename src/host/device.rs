//! The one platform and its one device. Nothing here can fail: a CPU that is not recognised gets the portable path.

use core::ops::RangeInclusive;

use engine::exec::Simd;
use engine::interface::{DEFAULT_SUB_GROUP, MAX_GROUP, MAX_SUB_GROUP, Scalar};
use engine::limits::{Limit, Settings};

use super::extensions::{EXTENSIONS, FEATURES, present};

/// The Spirloom platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Platform;

impl Platform {
    /// The platform, which is always there.
    pub const fn get() -> Self {
        Self
    }

    /// `Spirloom`.
    pub const fn name(self) -> &'static str {
        "Spirloom"
    }

    /// Who makes it.
    pub const fn vendor(self) -> &'static str {
        "The Spirloom project"
    }

    /// The version of this library.
    pub const fn version(self) -> &'static str {
        env!("CARGO_PKG_VERSION")
    }

    /// The device, which is always there.
    pub const fn device(self) -> Device {
        Device::FULL
    }
}

/// The interpreter, on this machine's CPU. Its limits are the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    pub(crate) settings: Settings,
    #[cfg(feature = "check")]
    work_group: u32,
    #[cfg(all(feature = "alloc", feature = "collectives"))]
    sub_group: u8,
}

impl Default for Device {
    fn default() -> Self {
        Self::FULL
    }
}

#[cfg(feature = "std")]
impl Device {
    /// The value of a limit.
    pub const fn limit(self, limit: Limit) -> u64 {
        self.settings.get(limit) as u64
    }

    /// With a limit raised or lowered, or `None` if `value` is more than [`Limit::most`].
    ///
    /// ```
    /// use spirloom::{Context, Device, Limit};
    ///
    /// let device = Device::default().with_limit(Limit::LocalMemory, 1 << 20).unwrap();
    /// assert_eq!(Context::new(device).device().local_memory_size(), 1 << 20);
    /// ```
    pub fn with_limit(self, limit: Limit, value: u64) -> Option<Self> {
        Some(Self { settings: self.settings.with(limit, value)?, ..self })
    }

    /// With the limits in a list such as `local-memory=1M,type-depth=100`. It serves the command and the driver, and
    /// is not a stable interface.
    #[doc(hidden)]
    pub fn with_listed_limits(self, list: &str) -> Result<Self, alloc::string::String> {
        use alloc::{format, vec::Vec};
        list.split(',').filter(|item| !item.trim().is_empty()).try_fold(self, |device, item| {
            let (name, value) = item.split_once('=').map_or((item.trim(), ""), |(a, b)| (a.trim(), b.trim()));
            let names = || Limit::ALL.iter().map(|limit| limit.name()).collect::<Vec<_>>().join(", ");
            let limit = Limit::ALL.iter().copied().find(|limit| limit.name() == name);
            let limit = limit.ok_or_else(|| format!("there is no limit `{name}`; they are {}", names()))?;
            let scaled =
                |(unit, shift): (char, u32)| Some((value.strip_suffix([unit, unit.to_ascii_lowercase()])?, shift));
            let (digits, shift) = [('K', 10), ('M', 20), ('G', 30)].into_iter().find_map(scaled).unwrap_or((value, 0));
            let value = digits.parse::<u64>().ok().and_then(|number| number.checked_mul(1 << shift));
            let changed = value.and_then(|value| device.with_limit(limit, value));
            changed.ok_or_else(|| format!("give `{name}=N` with N from 0 to {}; N may end in K, M or G", limit.most()))
        })
    }
}

impl Device {
    pub(crate) const FULL: Self = Self {
        settings: Settings::DEFAULT,
        #[cfg(feature = "check")]
        work_group: MAX_GROUP as u32,
        #[cfg(all(feature = "alloc", feature = "collectives"))]
        sub_group: DEFAULT_SUB_GROUP,
    };

    /// With at most this many work-items in a work-group, to find out whether a program would run on a smaller device.
    /// It gives `None` for 0, or for more than the default.
    #[cfg(feature = "check")]
    pub fn with_max_work_group_size(self, items: usize) -> Option<Self> {
        (1..=MAX_GROUP).contains(&items).then_some(Self { work_group: items as u32, ..self })
    }

    /// With sub-groups of this many work-items, in the kernels that it builds and that require no other size. It gives
    /// `None` unless that is a power of two, and no more than [`max_sub_group_size`](Self::max_sub_group_size).
    #[cfg(all(feature = "alloc", feature = "collectives"))]
    pub fn with_sub_group_size(self, items: usize) -> Option<Self> {
        Some(Self { sub_group: engine::interface::sub_group_size(items)?, ..self })
    }

    /// `Spirloom interpreter`.
    pub const fn name(self) -> &'static str {
        "Spirloom interpreter"
    }

    /// The best SIMD level that this CPU has.
    pub fn simd(self) -> Simd {
        Simd::detect()
    }

    /// The cores that the process may use, or 1 without `std`.
    pub fn compute_units(self) -> usize {
        #[cfg(feature = "std")]
        {
            use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
            // Asking reads several files.
            static CORES: AtomicUsize = AtomicUsize::new(0);
            if CORES.load(Relaxed) == 0 {
                CORES.store(std::thread::available_parallelism().map_or(1, usize::from), Relaxed);
            }
            CORES.load(Relaxed)
        }
        #[cfg(not(feature = "std"))]
        1
    }

    /// The most work-items in a work-group, along any one dimension or in all.
    pub const fn max_work_group_size(self) -> usize {
        #[cfg(feature = "check")]
        return self.work_group as usize;
        #[cfg(not(feature = "check"))]
        MAX_GROUP
    }

    /// The work-items in a sub-group, unless a kernel requires another size. They have consecutive linear local ids, and
    /// a work-group's last may have fewer.
    pub const fn sub_group_size(self) -> usize {
        #[cfg(all(feature = "alloc", feature = "collectives"))]
        return self.sub_group as usize;
        #[cfg(not(all(feature = "alloc", feature = "collectives")))]
        return DEFAULT_SUB_GROUP as usize;
    }

    /// The largest sub-group that a kernel or a setting can ask for. Every smaller power of two is a size too.
    pub const fn max_sub_group_size(self) -> usize {
        MAX_SUB_GROUP
    }

    /// The most bytes of local memory for one work-group.
    pub const fn local_memory_size(self) -> u64 {
        self.settings.get(Limit::LocalMemory) as u64
    }

    /// The most bytes of private memory for one work-item.
    pub const fn private_memory_size(self) -> u64 {
        self.settings.get(Limit::PrivateMemory) as u64
    }

    /// The most bytes in a buffer. The machine may well have fewer.
    pub const fn max_buffer_size(self) -> u64 {
        if usize::BITS < 64 { isize::MAX as u64 / 2 } else { 1 << 40 }
    }

    /// The most bytes that one launch prints. The rest are dropped, and counted in its event. It is `usize::MAX`, and
    /// nothing is dropped, unless the limit has been lowered.
    pub const fn printf_limit(self) -> usize {
        if self.settings.get(Limit::PrintfOutput) as u64 == u32::MAX as u64 {
            usize::MAX
        } else {
            self.settings.get(Limit::PrintfOutput)
        }
    }

    /// How many such scalars one of this CPU's vectors holds, or 0 for a type that this build lacks. Kernels need not
    /// use vector types for speed: the lanes of a vector are different work-items.
    pub fn vector_width(self, scalar: Scalar) -> usize {
        match scalar {
            Scalar::Float16 if !cfg!(feature = "f16") => 0,
            Scalar::Float64 if !cfg!(feature = "f64") => 0,
            _ => (self.simd().vector_bytes() / scalar.size()).clamp(1, 16),
        }
    }

    /// The OpenCL extensions that kernels may use.
    pub fn extensions(self) -> impl Iterator<Item = &'static str> {
        present(EXTENSIONS)
    }

    /// The optional features of OpenCL C 3.0 that kernels may use, by the names of their macros.
    pub fn features(self) -> impl Iterator<Item = &'static str> {
        present(FEATURES)
    }

    /// The versions of SPIR-V that it reads, as major and minor.
    pub const fn spirv_versions(self) -> RangeInclusive<(u8, u8)> {
        (1, 0)..=(1, 6)
    }
}
