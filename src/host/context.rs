//! The settings that programs, buffers and queues are made with.

use core::time::Duration;

use engine::exec::OutOfBounds;
use engine::limits::Limit;

use super::Device;

/// A device and its settings. Making one starts no threads and reads no environment variable.
///
/// Threads, chunk width, SIMD and the optimiser change how fast a race-free kernel runs, and never its results.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "some settings are for builds"))]
pub struct Context {
    device: Device,
    threads: usize,
    pub(super) chunk_width: usize,
    pub(super) simd: bool,
    pub(super) optimize: bool,
    #[cfg(feature = "std")]
    pub(super) flush_subnormals: bool,
    #[cfg(feature = "std")]
    pub(super) is_big_endian: bool,
    pub(super) memory_limit: usize,
    pub(super) out_of_bounds: OutOfBounds,
    clock: Option<fn() -> Duration>,
    /// The probes that programs are built with.
    #[cfg(feature = "check")]
    pub(super) detail: Option<compiler::probes::Detail>,
}

impl Default for Context {
    fn default() -> Self {
        Self::new(Device::FULL)
    }
}

impl Context {
    /// A context with the default settings.
    pub const fn new(device: Device) -> Self {
        Self {
            device,
            threads: 0,
            chunk_width: 0,
            simd: true,
            optimize: true,
            #[cfg(feature = "std")]
            flush_subnormals: false,
            #[cfg(feature = "std")]
            is_big_endian: false,
            memory_limit: usize::MAX,
            out_of_bounds: OutOfBounds::Fault,
            clock: None,
            #[cfg(feature = "check")]
            detail: None,
        }
    }

    /// The same settings with another device.
    #[must_use]
    pub const fn with_device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// The most threads that a launch uses, the caller's among them. The default, 0, means one for each core.
    /// Without `std` there is always one.
    #[must_use]
    pub const fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The most work-items that one instruction runs for. The default, 0, picks a width that suits each kernel.
    #[must_use]
    pub const fn with_chunk_width(self, chunk_width: usize) -> Self {
        Self { chunk_width, ..self }
    }

    /// Whether programs use SIMD instructions that have to be found at run time. On by default.
    #[must_use]
    pub const fn with_simd(self, simd: bool) -> Self {
        Self { simd, ..self }
    }

    /// Whether programs are optimised. On by default.
    #[must_use]
    pub const fn with_optimizer(self, optimize: bool) -> Self {
        Self { optimize, ..self }
    }

    /// Whether programs replace a subnormal `float` result of arithmetic or of a maths function with a zero of its sign,
    /// as `-cl-denorms-are-zero` permits. Off by default. It costs an instruction for each result.
    #[cfg(feature = "std")]
    #[must_use]
    pub const fn with_subnormals_flushed(self, flush_subnormals: bool) -> Self {
        Self { flush_subnormals, ..self }
    }

    /// Whether programs are built for a big-endian device. Typed buffers and arguments stay little-endian, so such a
    /// program is given only bytes. It serves the driver, and is not a stable interface.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    #[must_use]
    pub const fn with_big_endian_device(self, is_big_endian: bool) -> Self {
        Self { is_big_endian, ..self }
    }

    /// The most bytes that any one build, buffer or launch may allocate. Beyond it they fail with an error.
    /// A launch that prints keeps up to half for text that waits its turn, and the rest in a temporary file.
    #[must_use]
    pub const fn with_memory_limit(self, memory_limit: usize) -> Self {
        Self { memory_limit, ..self }
    }

    /// What an access out of bounds does.
    #[must_use]
    pub const fn with_out_of_bounds(self, out_of_bounds: OutOfBounds) -> Self {
        Self { out_of_bounds, ..self }
    }

    /// The clock that times events: the time since any fixed moment. With `std` the default is the system's.
    #[must_use]
    pub const fn with_clock(self, clock: fn() -> Duration) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// The device.
    pub const fn device(&self) -> Device {
        self.device
    }

    /// What an access out of bounds does.
    pub const fn out_of_bounds(&self) -> OutOfBounds {
        self.out_of_bounds
    }

    /// The most threads that a launch uses.
    pub fn threads(&self) -> usize {
        if self.threads == 0 || !cfg!(feature = "std") { self.device.compute_units() } else { self.threads }
    }

    /// The most bytes for a launch's workers.
    pub(super) fn working_limit(&self) -> usize {
        self.memory_limit.min(self.device.settings.get(Limit::WorkingMemory)).min(isize::MAX as usize)
    }

    /// Runs `work`, and says how long it took if there is a clock.
    pub(super) fn time<T>(&self, work: impl FnOnce() -> T) -> (T, Option<Duration>) {
        // In a browser `std` has no clock, and panics if asked.
        #[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
        if self.clock.is_none() {
            let start = std::time::Instant::now();
            return (work(), Some(start.elapsed()));
        }
        let start = self.clock.map(|now| now());
        (work(), self.clock.zip(start).map(|(now, start)| now().saturating_sub(start)))
    }
}
