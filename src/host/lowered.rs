//! Programs in static data, as [`Lowering`](crate::Lowering) writes them at build time.

use core::sync::atomic::AtomicU8;

use engine::exec::{Compiled, Target, Workspace};
use engine::interface::{Grouping, KernelInfo, Origin, RegionInfo};
use engine::storage::{Table, Text};

use super::{Program, address};

/// The [`Program`] in a file that [`Lowering`](crate::Lowering) wrote into `OUT_DIR`, for the value of a `static`.
///
/// ```ignore
/// static KERNELS: spirloom::Program = spirloom::include_program!("kernels.rs");
/// ```
///
/// The file's bytecode is verified as the firmware is compiled, so no file can make it unsafe.
#[macro_export]
macro_rules! include_program {
    ($file:literal) => {{
        let parts: $crate::__lowered::Parts = ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $file));
        parts.into_program()
    }};
}

/// What a generated file says of a shader's parameter.
#[cfg(feature = "shaders")]
#[doc(hidden)]
#[macro_export]
macro_rules! __slot {
    ($slot:expr) => {
        $crate::__lowered::MaybeSlot($crate::__lowered::Table::Static(&[$slot]))
    };
}

#[cfg(not(feature = "shaders"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __slot {
    ($slot:expr) => {
        ::core::compile_error!("a Vulkan shader needs spirloom's `shaders` feature")
    };
}

/// What a generated file evaluates to. Only a kernel's code is trusted, and that can be made only by verifying it.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the fields are those of `Program`")]
pub struct Parts {
    /// Of the library that wrote the file.
    pub version: &'static str,
    pub kernels: &'static [Compiled],
    pub constant_data: &'static [u8],
    pub global_data: &'static [AtomicU8],
    pub end_address: u64,
    pub has_wide_addresses: bool,
    pub files: &'static [Text],
}

impl Parts {
    /// Fails the firmware's compilation if another version of the library wrote the parts.
    pub const fn into_program(self) -> Program {
        assert!(
            is_same(self.version, crate::Platform::get().version()),
            "[dependencies] and [build-dependencies] must have the same version of spirloom"
        );
        let (mut placer, mut kernels) = (None, self.kernels);
        while let [first, rest @ ..] = kernels {
            if first.info.uses_addresses {
                placer = Some(address::place as address::Placer);
            }
            kernels = rest;
        }
        Program {
            placer,
            kernels: Table::Static(self.kernels),
            constant_data: Table::Static(self.constant_data),
            global_data: Table::Static(self.global_data),
            end_address: self.end_address,
            address_mask: if self.has_wide_addresses { u64::MAX } else { u32::MAX as u64 },
            files: Table::Static(self.files),
            log: Text::NONE,
            #[cfg(feature = "alloc")]
            variants: None,
            #[cfg(feature = "check")]
            probed: alloc::vec::Vec::new(),
        }
    }
}

/// The launches that working memory is sized for: see [`Program::working_memory`].
#[derive(Clone, Copy, Debug)]
pub struct Sizing {
    lanes: usize,
    group: [usize; 3],
    local_arguments: usize,
}

impl Sizing {
    /// For chunks of this many work-items. Wider chunks run faster and take more memory, unless the kernel has
    /// barriers: then a whole work-group is in memory at any width.
    pub const fn lanes(lanes: usize) -> Self {
        Self { lanes, group: [1; 3], local_arguments: 0 }
    }

    /// For work-groups of this size. It counts only for a kernel with barriers, sub-groups, or a loop that waits
    /// on an atomic or volatile variable.
    #[must_use]
    pub const fn with_group(self, group: [usize; 3]) -> Self {
        Self { group, ..self }
    }

    /// Adds room for one [`Arg::local`](crate::Arg::local) of this many bytes.
    #[must_use]
    pub const fn with_local(self, bytes: usize) -> Self {
        Self { local_arguments: self.local_arguments.saturating_add(padded(bytes as u64)), ..self }
    }
}

impl Program {
    /// How many bytes [`Queue::with_memory`](crate::Queue::with_memory) needs to run a kernel over a range of any size,
    /// or `None` if there is no such kernel. For a program in static data it can be the length of an array.
    pub const fn working_memory(&self, kernel: &str, sizing: Sizing) -> Option<usize> {
        let mut kernels = self.kernels.as_slice();
        while let [first, rest @ ..] = kernels {
            if is_same(first.info.name.as_str(), kernel) {
                return Some(working_memory(first, sizing));
            }
            kernels = rest;
        }
        None
    }
}

/// The same for the kernel at this position.
pub const fn working_memory_at(program: &Program, index: usize, sizing: Sizing) -> usize {
    working_memory(&program.kernels.as_slice()[index], sizing)
}

const fn working_memory(kernel: &Compiled, sizing: Sizing) -> usize {
    working_memory_on(&Target::NATIVE, cfg!(feature = "std"), kernel, sizing)
}

pub(super) const fn working_memory_on(
    target: &Target,
    has_std: bool,
    Compiled { info, code }: &Compiled,
    sizing: Sizing,
) -> usize {
    let width = match sizing.lanes {
        _ if info.prints && !has_std => 1,
        0 => target.block,
        lanes if lanes < target.max_width => lanes.next_multiple_of(target.block),
        _ => target.max_width,
    };
    let [x, y, z] = sizing.group;
    let (width, frames) = match info.grouping {
        Grouping::None | Grouping::Ids | Grouping::Memory => (width, 1),
        Grouping::Barriers | Grouping::Polling => {
            (if x < width { x } else { width }, x.div_ceil(width).saturating_mul(y).saturating_mul(z))
        }
        Grouping::SubGroups | Grouping::Independent => {
            let width = info.grouping.whole_sub_groups(info.sub_group, width);
            (width, x.saturating_mul(y).saturating_mul(z).div_ceil(width))
        }
    };
    let local = variables(info, true).saturating_add(sizing.local_arguments);
    Workspace::size_on(target, code, info.regions.as_slice().len(), [width, 1, frames], local, variables(info, false))
}

/// The bytes of a kernel's local or private variables.
const fn variables(info: &KernelInfo, local: bool) -> usize {
    let (mut regions, mut total) = (info.regions.as_slice(), 0usize);
    while let [region, rest @ ..] = regions {
        if matches!((region.origin, local), (Origin::Local, true) | (Origin::Private, false)) {
            total = total.saturating_add(padded(region.size));
        }
        regions = rest;
    }
    total
}

const fn padded(bytes: u64) -> usize {
    let bytes = RegionInfo::padded(bytes);
    if bytes > usize::MAX as u64 { usize::MAX } else { bytes as usize }
}

const fn is_same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([first, a_rest @ ..], [second, b_rest @ ..]) = (a, b)
        && *first == *second
    {
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
