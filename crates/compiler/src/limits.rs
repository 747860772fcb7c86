//! The limits of one build, from the device's settings and the context's memory limit.

use core::fmt;

use engine::SMALL;
use engine::limits::{Limit, Settings};

/// The most loops that may lie inside one another.
pub const MAX_LOOP_DEPTH: usize = 128;

/// Upper estimates of the heap that a build takes for each unit of a kernel's size, and for each byte of a module.
const BYTES_PER_NODE: usize = 24 * size_of::<usize>() + 208;
const BYTES_PER_MODULE_BYTE: usize = 6;
/// What any build takes. A microcontroller's is less, and within the estimates above.
const BYTES_PER_BUILD: usize = if SMALL { 0 } else { 8 << 10 };
/// About the steps of reading that make one operation.
const STEPS_PER_OPERATION: usize = 16;

/// The kind of processor that bytecode is made for. It changes speed and size, and never results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// No SIMD and little memory: few loops are unrolled, a division stays one instruction, and no load lends.
    Microcontroller,
    /// Vector units and caches.
    Simd,
}

impl Tuning {
    pub const NATIVE: Self = if SMALL { Self::Microcontroller } else { Self::Simd };

    /// A microcontroller builds only for itself, and so can leave out the code for anything else.
    pub fn is_small(self) -> bool {
        SMALL || self == Self::Microcontroller
    }
}

/// What is left for a build.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    settings: Settings,
    /// The most bytes in a module that the memory allows.
    module_bytes: usize,
    /// The most IR nodes in a kernel once its calls are inlined.
    pub kernel_size: usize,
    /// The most bytes in any one allocation whose size a module chooses.
    pub memory: usize,
}

impl Limits {
    /// For building a module of `module_bytes` within `memory` bytes.
    pub fn new(settings: Settings, memory: usize, module_bytes: usize) -> Self {
        let memory = memory.saturating_sub(BYTES_PER_BUILD);
        let left = memory.saturating_sub(module_bytes.saturating_mul(BYTES_PER_MODULE_BYTE / 2));
        Self {
            settings,
            module_bytes: memory / BYTES_PER_MODULE_BYTE,
            kernel_size: settings.get(Limit::KernelSize).min(left / BYTES_PER_NODE),
            memory: left,
        }
    }

    /// Takes off what a finished kernel of `size` keeps, which on a microcontroller is its bytecode alone.
    pub fn spend(&mut self, size: usize) {
        self.memory = self.memory.saturating_sub(size.saturating_mul(BYTES_PER_NODE / if SMALL { 8 } else { 2 }));
        self.kernel_size = self.kernel_size.min(self.memory / BYTES_PER_NODE);
    }

    /// Holds `amount` to a setting, and to the `room` that the memory limit leaves for it.
    #[inline(always)]
    pub fn check_within(&self, setting: Limit, what: &'static str, amount: usize, room: usize) -> Result<(), Exceeded> {
        let limit = self.settings.get(setting);
        let outcome = Exceeded::check(what, amount, limit.min(room));
        #[cfg(feature = "std")]
        let outcome = outcome.map_err(|exceeded| Exceeded { setting: (limit <= room).then_some(setting), ..exceeded });
        outcome
    }

    #[inline(always)]
    pub fn check(&self, setting: Limit, what: &'static str, amount: usize) -> Result<(), Exceeded> {
        self.check_within(setting, what, amount, usize::MAX)
    }

    pub fn check_module_size(&self, bytes: usize) -> Result<(), Exceeded> {
        self.check_within(Limit::ModuleSize, "the module's size in bytes", bytes, self.module_bytes)
    }

    pub fn check_size(&self, size: usize) -> Result<(), Exceeded> {
        let what = "the kernel's size, in operations once its calls are inlined,";
        self.check_within(Limit::KernelSize, what, size, self.kernel_size)
    }

    pub fn check_program_size(&self, size: usize) -> Result<(), Exceeded> {
        self.check(Limit::ProgramSize, "the size of all the kernels, in operations once their calls are inlined,", size)
    }

    /// For analyses whose steps can grow faster than the kernel.
    pub fn check_work(&self, steps: usize) -> Result<(), Exceeded> {
        Exceeded::check("the number of steps to analyse the kernel", steps, self.kernel_size.saturating_mul(32))
    }

    /// For the steps of reading a module of this many words. They are counted in operations of a usual kernel.
    #[inline]
    pub fn check_reading(&self, steps: usize, words: usize) -> Result<(), Exceeded> {
        let what = "the work of reading the module, in operations,";
        self.check(Limit::ProgramSize, what, (steps / STEPS_PER_OPERATION).saturating_sub(words))
    }
}

/// A limit that a module went past.
#[derive(Clone, Copy, Debug)]
pub struct Exceeded {
    what: &'static str,
    limit: usize,
    /// The setting that would raise it, if one would.
    #[cfg(feature = "std")]
    setting: Option<Limit>,
}

impl Exceeded {
    #[inline]
    pub fn check(what: &'static str, amount: usize, limit: usize) -> Result<(), Self> {
        let exceeded = Self {
            what,
            limit,
            #[cfg(feature = "std")]
            setting: None,
        };
        if amount <= limit { Ok(()) } else { Err(exceeded) }
    }
}

impl fmt::Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is over the limit of {}", self.what, self.limit)?;
        #[cfg(feature = "std")]
        self.setting.map_or(Ok(()), |setting| write!(f, " (`{}`)", setting.name()))?;
        Ok(())
    }
}
