//! What a kernel looks like from outside: its parameters, the memory that it uses, and its faults. A compiler fills
//! these in, the host API checks launches against them, and observers read them.
//!
//! What is hidden from the documentation is public only for those crates, and for kernels in static data.

mod device;
mod fault;
#[cfg(feature = "images")]
mod image;
mod param;
#[cfg(feature = "shaders")]
mod shader;

pub use device::{
    DEFAULT_SUB_GROUP, Grouping, MAX_GROUP, MAX_SUB_GROUP, address_gap, first_buffer_address, sub_group_size,
};
pub use fault::{Fault, FaultKind, Location, MemoryAccess, Site};
#[cfg(all(feature = "images", feature = "shaders"))]
pub use image::Comparison;
#[cfg(feature = "images")]
pub use image::{Addressing, ChannelOrder, ChannelType, Descriptor, Filter, ImageType, Sampler};
pub use param::{Access, MaybeSlot, Param, ParamKind, Scalar, ValueType};
#[cfg(feature = "shaders")]
pub use shader::{Binding, Member};
#[cfg(feature = "shaders")]
#[doc(hidden)]
pub use shader::{Role, Slot};

use crate::storage::{Table, Text};

/// An address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Space {
    Global,
    Constant,
    Local,
    Private,
}

/// Where a region's memory comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nowhere: this is what null points into.
    Null,
    /// The argument with this index.
    Argument(u32),
    /// A program-scope variable.
    Variable {
        /// Its place in the program's constant or global data.
        offset: u32,
        /// Its flat address, which is fixed so that initialisers can hold it.
        address: u64,
    },
    /// A variable in local memory.
    Local,
    /// A variable in private memory.
    Private,
}

/// A buffer or variable that a kernel reaches.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct RegionInfo {
    pub origin: Origin,
    pub space: Space,
    /// In bytes, unless an argument gives it.
    pub size: u64,
    /// The size of an element, for messages.
    pub element: u32,
    pub name: Text,
}

impl RegionInfo {
    /// Every kernel's first region.
    pub const NULL: Self = Self { origin: Origin::Null, space: Space::Global, size: 0, element: 1, name: Text::NONE };

    /// Whether nothing can change it. A `constant` argument may be the same memory as a `global` one.
    pub fn is_immutable(&self) -> bool {
        self.space == Space::Constant && !matches!(self.origin, Origin::Argument(_))
    }

    /// The bytes that a local or private variable of `size` takes, so that the next one starts on a word.
    pub const fn padded(size: u64) -> u64 {
        size.saturating_add(3) & !3
    }
}

/// A kernel's name, parameters and needs.
#[derive(Debug)]
pub struct KernelInfo {
    #[doc(hidden)]
    pub name: Text,
    #[doc(hidden)]
    pub params: Table<Param>,
    #[doc(hidden)]
    pub regions: Table<RegionInfo>,
    /// The size of all by-value arguments together.
    #[doc(hidden)]
    pub argument_bytes: u32,
    #[doc(hidden)]
    pub required_size: Option<[u32; 3]>,
    #[doc(hidden)]
    pub size_hint: Option<[u32; 3]>,
    #[doc(hidden)]
    pub grouping: Grouping,
    /// The size of sub-group that it was built for.
    #[doc(hidden)]
    pub sub_group: u8,
    #[doc(hidden)]
    pub requires_sub_group: bool,
    /// Whether it calls `printf`.
    #[doc(hidden)]
    pub prints: bool,
    /// Whether it turns a pointer into a number or a number into a pointer, as keeping one in memory does.
    #[doc(hidden)]
    pub uses_addresses: bool,
    #[doc(hidden)]
    pub is_shader: bool,
}

impl KernelInfo {
    /// The name of the entry point.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parameters, in order.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The position of the parameter with this name. A shader's also answer to their aliases.
    pub fn position_of(&self, name: &str) -> Option<usize> {
        let position = self.params.iter().position(|param| param.name() == Some(name));
        #[cfg(feature = "shaders")]
        let position = position.or_else(|| self.params.iter().position(|param| param.aliases().any(|it| it == name)));
        position
    }

    /// Whether it is a Vulkan compute shader.
    pub const fn is_shader(&self) -> bool {
        self.is_shader
    }

    /// The only work-group size that the kernel runs with, if it states one.
    pub fn required_work_group_size(&self) -> Option<[usize; 3]> {
        self.required_size.map(|size| size.map(|items| items as usize))
    }

    /// The work-group size that the kernel's author suggests.
    pub fn work_group_size_hint(&self) -> Option<[usize; 3]> {
        self.size_hint.map(|size| size.map(|items| items as usize))
    }

    /// The work-items in each of its sub-groups: what it requires, or else what the device had when it was built.
    pub fn sub_group_size(&self) -> usize {
        self.sub_group.into()
    }

    /// The size of sub-group that the kernel runs with on any device, if it states one.
    pub fn required_sub_group_size(&self) -> Option<usize> {
        self.requires_sub_group.then(|| self.sub_group_size())
    }

    /// The bytes of local memory for each work-group, without what its arguments add.
    pub fn local_memory_size(&self) -> u64 {
        self.memory_from(Origin::Local)
    }

    /// The bytes of private memory for each work-item, without the variables that became registers.
    pub fn private_memory_size(&self) -> u64 {
        self.memory_from(Origin::Private)
    }

    /// Whether work-items wait for one another.
    pub fn uses_barriers(&self) -> bool {
        self.grouping >= Grouping::Barriers
    }

    fn memory_from(&self, origin: Origin) -> u64 {
        let sizes = self.regions.iter().filter(|region| region.origin == origin).map(|region| region.size);
        sizes.fold(0, u64::saturating_add)
    }
}
