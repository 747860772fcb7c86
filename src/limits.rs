//! The limits that keep a build's time and memory bounded, whatever the module.

use core::fmt;

/// The most loops that may lie inside one another.
pub const MAX_LOOP_DEPTH: usize = 128;
/// The most types that may lie inside one another.
pub const MAX_TYPE_DEPTH: u32 = if cfg!(target_os = "none") { 16 } else { 64 };
/// The bound on ids that every SPIR-V consumer must accept.
pub const MAX_ID_BOUND: usize = 4_194_303;

/// Whether the compiler includes the optimisations that gain too little to be worth a microcontroller's flash.
/// Kernels that are lowered at build time have them all.
pub const HAS_ROOM: bool = !cfg!(target_os = "none");

const MAX_KERNEL_SIZE: usize = 2_000_000;
const MAX_MODULE_BYTES: usize = 256 << 20;
/// Upper estimates of the heap that a build takes for each unit of a kernel's size, and for each byte of a module.
const BYTES_PER_NODE: usize = 24 * size_of::<usize>() + 208;
const BYTES_PER_MODULE_BYTE: usize = 6;
/// What any build takes. A microcontroller's is less, and within the estimates above.
const BYTES_PER_BUILD: usize = if HAS_ROOM { 8 << 10 } else { 0 };

/// The kind of processor that bytecode is made for. It changes speed and size, and never results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// No SIMD and little memory: few loops are unrolled, a division stays one instruction, and no load lends.
    Microcontroller,
    /// Vector units and caches.
    Simd,
}

impl Tuning {
    pub const NATIVE: Self = if cfg!(target_os = "none") { Self::Microcontroller } else { Self::Simd };

    /// A microcontroller builds only for itself, and so can leave out the code for anything else.
    pub fn is_small(self) -> bool {
        cfg!(target_os = "none") || self == Self::Microcontroller
    }
}

/// The limits that follow from a context's memory limit.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes in a module.
    pub module_bytes: usize,
    /// The most IR nodes in a kernel once its calls are inlined.
    pub kernel_size: usize,
    /// The most bytes in any one allocation whose size a module chooses.
    pub memory: usize,
}

impl Limits {
    /// For building a module of `module_bytes` within `memory` bytes.
    pub fn new(memory: usize, module_bytes: usize) -> Self {
        let memory = memory.saturating_sub(BYTES_PER_BUILD);
        let left = memory.saturating_sub(module_bytes.saturating_mul(BYTES_PER_MODULE_BYTE / 2));
        Self {
            module_bytes: MAX_MODULE_BYTES.min(memory / BYTES_PER_MODULE_BYTE),
            kernel_size: MAX_KERNEL_SIZE.min(left / BYTES_PER_NODE),
            memory: left,
        }
    }

    /// Takes off what a finished kernel of `size` keeps, which on a microcontroller is its bytecode alone.
    pub fn spend(&mut self, size: usize) {
        self.memory = self.memory.saturating_sub(size.saturating_mul(BYTES_PER_NODE / if HAS_ROOM { 2 } else { 8 }));
        self.kernel_size = self.kernel_size.min(self.memory / BYTES_PER_NODE);
    }

    pub fn check_size(&self, size: usize) -> Result<(), Exceeded> {
        Exceeded::check("the kernel's size, in operations once its calls are inlined,", size, self.kernel_size)
    }

    /// For analyses whose steps can grow faster than the kernel.
    pub fn check_work(&self, steps: usize) -> Result<(), Exceeded> {
        Exceeded::check("the number of steps to analyse the kernel", steps, self.kernel_size.saturating_mul(32))
    }
}

/// A limit that a module went past.
#[derive(Clone, Copy, Debug)]
pub struct Exceeded {
    what: &'static str,
    limit: usize,
}

impl Exceeded {
    pub fn check(what: &'static str, amount: usize, limit: usize) -> Result<(), Self> {
        if amount <= limit { Ok(()) } else { Err(Self { what, limit }) }
    }
}

impl fmt::Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is over the limit of {}", self.what, self.limit)
    }
}
