//! The limits of one build, from the device's settings and the context's memory limit.

use core::fmt;

use engine::SMALL;
use engine::limits::{Limit, Settings};

use crate::heap::{Heap, IS_BOARD};

/// The most loops that may lie inside one another.
pub const MAX_LOOP_DEPTH: usize = 128;

/// Upper estimates of the heap that a build on a host takes for each unit of a kernel's size, and for each byte of a module.
const BYTES_PER_NODE: usize = 24 * size_of::<usize>() + 208;
const BYTES_PER_MODULE_BYTE: usize = 6;
/// What any build takes.
const BYTES_PER_BUILD: usize = 8 << 10;
/// Where the [heap](crate::heap) is counted: the least that a unit of size takes, and what translating it usually does.
const BYTES_PER_UNIT: [usize; 2] = [32, 280];
/// About the steps of reading that make one operation.
const STEPS_PER_OPERATION: usize = 16;

/// The kind of processor that bytecode is made for. It changes speed and size, and never results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// What a microcontroller makes for itself: as the next, with fewer optimisations, and with its heap counted.
    Board,
    /// No SIMD and little memory: few loops are unrolled, a division stays one instruction, and no load lends.
    Microcontroller,
    /// Vector units and caches.
    Simd,
}

impl Tuning {
    pub const NATIVE: Self = if IS_BOARD {
        Self::Board
    } else if SMALL {
        Self::Microcontroller
    } else {
        Self::Simd
    };

    /// A microcontroller builds only for itself, and so can leave out the code for anything else.
    pub fn is_small(self) -> bool {
        SMALL || self != Self::Simd
    }

    /// Whether to do the optimisations that are not worth a microcontroller's flash.
    #[inline(always)]
    pub fn is_thorough(self) -> bool {
        !SMALL && self != Self::Board
    }

    #[inline(always)]
    pub fn counts_heap(self) -> bool {
        IS_BOARD || cfg!(feature = "std") && self == Self::Board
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
    /// What translation is tuned for.
    pub tuning: Tuning,
    /// Endless unless the tuning counts it.
    pub heap: Heap,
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
            tuning: Tuning::NATIVE,
            heap: Heap::ENDLESS,
        }
    }

    /// For a microcontroller's build, with what the module leaves of its heap.
    pub fn of_board(settings: Settings, heap: Heap) -> Self {
        let kernel_size = settings.get(Limit::KernelSize).min(heap.room() / 256);
        Self { settings, module_bytes: usize::MAX, kernel_size, memory: heap.room(), tuning: Tuning::Board, heap }
    }

    /// Counts bytes that are held until the build ends, if there is room for them.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Exceeded> {
        if self.tuning.counts_heap() {
            self.heap.check(bytes, bytes)?;
            self.heap = self.heap.holding(bytes);
        }
        Ok(())
    }

    /// Takes off what a host keeps of a finished kernel of `size`.
    pub fn spend(&mut self, size: usize) {
        self.memory = self.memory.saturating_sub(size.saturating_mul(BYTES_PER_NODE / 2));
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
        if self.tuning.counts_heap() {
            self.check(Limit::KernelSize, what, size)?;
            let [least, usual] = BYTES_PER_UNIT;
            return self.heap.check(size.saturating_mul(least), size.saturating_mul(usual));
        }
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
    /// Empty for a microcontroller's heap, and then `limit` is what should be enough.
    what: &'static str,
    limit: usize,
    /// The setting that would raise it, if one would.
    #[cfg(feature = "std")]
    setting: Option<Limit>,
}

impl Exceeded {
    pub fn heap(enough: usize) -> Self {
        Self {
            what: "",
            limit: enough,
            #[cfg(feature = "std")]
            setting: None,
        }
    }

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
        if self.what.is_empty() {
            let enough = self.limit.div_ceil(1 << 10);
            return write!(f, "the build's memory is over the limit; about {enough} KiB should be enough");
        }
        write!(f, "{} is over the limit of {}", self.what, self.limit)?;
        #[cfg(feature = "std")]
        self.setting.map_or(Ok(()), |setting| write!(f, " (`{}`)", setting.name()))?;
        Ok(())
    }
}
