//! SIMD levels. A handler is written once, as plain loops over blocks, and compiled once for each level.

use core::fmt;
use core::ptr::NonNull;

use super::chain::Chain;
use super::chunk::Chunk;
use super::code::Instr;
use super::mask::{BLOCK, BlockBits, MAX_BLOCKS, Ones};
use super::memory::Stored;
use super::registers::block_of;
use crate::ops::Word;

/// A build that makes no vectors would only take longer for another level.
#[cfg(all(target_arch = "x86_64", not(small)))]
const HAS_AVX512: bool = cfg!(optimised = "fully");

/// The instructions that the lane loops use. Results never depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// Whatever the compiler makes of plain loops for the target's baseline.
    Portable,
    /// AVX2 with FMA, BMI1 and BMI2, found at run time.
    Avx2,
    /// NEON, which every 64-bit Arm CPU has.
    Neon,
    /// WebAssembly's 128-bit SIMD, if it was enabled at compile time.
    Simd128,
    /// AVX-512 (F, CD, DQ, BW and VL) as well as AVX2, found at run time. Only a fully optimised build has it.
    Avx512,
}

impl Simd {
    /// The size of a vector, or 0 if that is up to the compiler.
    #[doc(hidden)]
    pub const fn vector_bytes(self) -> usize {
        match self {
            Self::Portable => 0,
            Self::Avx2 => 32,
            Self::Avx512 => 64,
            Self::Neon | Self::Simd128 => 16,
        }
    }

    /// The best level that this CPU has.
    #[doc(hidden)]
    pub fn detect() -> Self {
        #[cfg(all(target_arch = "x86_64", not(small)))]
        {
            cpufeatures::new!(avx2_level, "avx2", "fma", "bmi1", "bmi2", "popcnt");
            cpufeatures::new!(avx512_level, "avx512f", "avx512cd", "avx512dq", "avx512bw", "avx512vl");
            if avx2_level::get() {
                return if HAS_AVX512 && avx512_level::get() { Self::Avx512 } else { Self::Avx2 };
            }
        }
        if cfg!(all(target_arch = "aarch64", target_feature = "neon")) {
            Self::Neon
        } else if cfg!(all(target_family = "wasm", target_feature = "simd128")) {
            Self::Simd128
        } else {
            Self::Portable
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
            Self::Neon => "NEON",
            Self::Simd128 => "SIMD128",
        })
    }
}

/// What differs between levels beyond what the compiler finds by itself.
pub(super) trait Isa {
    /// Whether a fused multiply-add is one instruction.
    const FUSES: bool;
    /// Whether cheap operations get a loop for each mix of uniform and varying operands. That is most of the time that they
    /// take to compile, so it is left to the levels that most CPUs have.
    const SPECIALISES: bool;

    /// The smallest element that [`write_where`](Self::write_where) stores with no branch for each lane.
    const MASKS_FROM: usize = usize::MAX;

    /// Writes the lanes that `bits` selects, each as a `T` and side by side from lane 0 at `first`.
    ///
    /// # Safety
    /// The CPU must have this level, and those lanes' places must be writable.
    #[inline(always)]
    unsafe fn write_where<T: Stored>(first: *mut u8, bits: BlockBits, values: &[T::Word; BLOCK]) {
        // SAFETY: passed on from the caller.
        unsafe { write_each::<T>(first, bits, values) }
    }

    /// Whether each lane is its like in `from` times `factor`, plus the distance for its half of the block.
    ///
    /// # Safety
    /// The CPU must have this level.
    #[inline(always)]
    unsafe fn follows<X: Word>(lanes: &[X; BLOCK], from: &[X; BLOCK], factor: u64, distances: [u64; 2]) -> bool {
        follows_each(lanes, from, factor, distances)
    }

    /// One bit from each of a block's truth values.
    ///
    /// # Safety
    /// The CPU must have this level.
    unsafe fn pack(truths: [u32; BLOCK]) -> BlockBits;

    /// Reads four little-endian words at each lane's `place`, and writes a block with each of the first `blocks.len()`.
    ///
    /// # Safety
    /// The CPU must have this level, 16 bytes at each place must be readable, and each block must have room for a block.
    #[inline(always)]
    unsafe fn read_quads(place: impl Fn(usize) -> *mut u8, blocks: &[*mut u32]) {
        for lane in 0..BLOCK {
            // SAFETY: passed on from the caller.
            let quad = unsafe { place(lane).cast::<[u32; 4]>().read_unaligned() };
            // SAFETY: likewise.
            blocks.iter().zip(quad).for_each(|(block, word)| unsafe { block.add(lane).write(u32::from_le(word)) });
        }
    }

    /// Writes at each lane's `place` its word from each of three or four blocks.
    ///
    /// # Safety
    /// The CPU must have this level, and each place must have room for those words.
    #[inline(always)]
    unsafe fn write_quads(place: impl Fn(usize) -> *mut u8, blocks: &[&[u32; BLOCK]]) {
        for lane in 0..BLOCK {
            let start = place(lane).cast::<u32>();
            for (word, block) in blocks.iter().enumerate() {
                // SAFETY: passed on from the caller.
                unsafe { start.add(word).write_unaligned(block[lane].to_le()) };
            }
        }
    }

    /// The two little-endian words at each lane's `place`, as a block of each.
    ///
    /// # Safety
    /// The CPU must have this level, and 8 bytes at each place must be readable.
    #[inline(always)]
    unsafe fn read_pairs(place: impl Fn(usize) -> *mut u8) -> [[u32; BLOCK]; 2] {
        // SAFETY: passed on from the caller.
        let both = block_of(|lane| u64::from_le(unsafe { place(lane).cast::<u64>().read_unaligned() }));
        [block_of(|lane| both[lane] as u32), block_of(|lane| (both[lane] >> 32) as u32)]
    }

    /// Each lane's words from two blocks, side by side.
    ///
    /// # Safety
    /// The CPU must have this level.
    #[inline(always)]
    unsafe fn pair_up(low: [u32; BLOCK], high: [u32; BLOCK]) -> [u64; BLOCK] {
        block_of(|lane| u64::from(high[lane]) << 32 | u64::from(low[lane]))
    }

    /// Asks for the cache line of any address, valid or not.
    #[inline(always)]
    fn prefetch(_place: *const u8) {}

    /// One bit for each block that is not empty.
    ///
    /// # Safety
    /// The CPU must have this level.
    #[inline(always)]
    unsafe fn occupied(blocks: &[BlockBits; MAX_BLOCKS]) -> u32 {
        blocks.iter().rev().fold(0, |occupied, &bits| occupied << 1 | u32::from(bits != 0))
    }
}

/// What [`Isa::follows`] does if there is no better way.
#[inline(always)]
fn follows_each<X: Word>(lanes: &[X; BLOCK], from: &[X; BLOCK], factor: u64, distances: [u64; 2]) -> bool {
    let mut stray = X::default();
    for lane in 0..BLOCK {
        let expected = from[lane].to_u64().wrapping_mul(factor).wrapping_add(distances[lane / (BLOCK / 2)]);
        stray = X::from_u64(stray.to_u64() | lanes[lane].to_u64() ^ expected);
    }
    stray == X::default()
}

/// What [`Isa::write_where`] does if there is no better way.
#[inline(always)]
unsafe fn write_each<T: Stored>(first: *mut u8, bits: BlockBits, values: &[T::Word; BLOCK]) {
    for lane in Ones(bits.into()) {
        // SAFETY: passed on from the caller.
        unsafe { T::write(first.wrapping_add(lane * T::SIZE), values[lane % BLOCK]) };
    }
}

/// Runs an instruction and gives the next one, or null once the chunk has recorded why it stops.
pub(super) type HandlerFn = unsafe fn(&mut Chunk, *const Instr, Chain) -> *const Instr;

/// The methods of [`Handler`] that are like `portable` and `portable_link`, for a CPU with these features.
macro_rules! x86_level {
    ($plain:ident, $link:ident, $isa:ty, $features:literal) => {
        /// # Safety
        /// As for [`run`](Self::run), on a CPU that has these features.
        #[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
        #[target_feature(enable = $features)]
        #[inline(never)]
        unsafe fn $plain(chunk: &mut Chunk, instr: *const Instr, chain: Chain) -> *const Instr {
            // SAFETY: passed on from the caller.
            unsafe { plain::<Self, $isa>(chunk, instr, chain) }
        }

        /// # Safety
        /// Likewise.
        #[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
        #[target_feature(enable = $features)]
        unsafe fn $link(chunk: &mut Chunk, instr: *const Instr, chain: Chain) -> *const Instr {
            // SAFETY: passed on from the caller.
            unsafe { link::<Self, $isa>(chunk, instr, chain, Self::$plain) }
        }
    };
}

/// The behaviour of an instruction.
pub(super) trait Handler {
    /// Whether it has lane loops, and so gains from being compiled for each level.
    #[allow(dead_code, reason = "some builds have one level")]
    const HAS_LOOPS: bool = true;
    /// Whether it has a [`quick`](Self::quick) way. A microcontroller makes no use of that.
    const IS_LINK: bool = false;
    /// Whether [`run`](Self::run) never stops the chunk, so that a chain can go on after it too.
    const GOES_ON: bool = false;

    /// Runs `instr`, and gives `next` unless it jumps or stops.
    ///
    /// # Safety
    /// `instr` must be an instruction of the verified code that `chunk` was laid out for, at least one lane must be
    /// active, and the CPU must have the level `I`.
    unsafe fn run<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> *const Instr;

    /// Does the same where that is simple, and gives the next instruction; or else does nothing. It makes no call and
    /// keeps nothing on the stack, so that it can be a link of a [`Chain`].
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    #[inline(always)]
    unsafe fn quick<I: Isa>(_chunk: &mut Chunk, _instr: &Instr, _next: *const Instr) -> Option<*const Instr> {
        None
    }

    /// The handler for any CPU. As methods, this and the next ones are compiled with their handler's module, which
    /// spreads the thousands of them over the compiler's threads.
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    #[inline(never)]
    unsafe fn portable(chunk: &mut Chunk, instr: *const Instr, chain: Chain) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { plain::<Self, Baseline>(chunk, instr, chain) }
    }

    /// # Safety
    /// As for [`run`](Self::run).
    unsafe fn portable_link(chunk: &mut Chunk, instr: *const Instr, chain: Chain) -> *const Instr {
        // SAFETY: passed on from the caller.
        unsafe { link::<Self, Baseline>(chunk, instr, chain, Self::portable) }
    }

    x86_level!(avx2, avx2_link, x86::Avx<false>, "avx2,fma,bmi1,bmi2,popcnt");
    x86_level!(
        avx512,
        avx512_link,
        x86::Avx<true>,
        "avx2,fma,bmi1,bmi2,popcnt,avx512f,avx512cd,avx512dq,avx512bw,avx512vl"
    );
}

/// Runs an instruction of `H` in the way that always serves.
#[inline(always)]
unsafe fn plain<H: Handler + ?Sized, I: Isa>(chunk: &mut Chunk, instr: *const Instr, chain: Chain) -> *const Instr {
    // SAFETY: the caller passes an instruction of the chunk's code, and one past any instruction is a valid pointer.
    unsafe {
        let next = H::run::<I>(chunk, &*instr, instr.add(1));
        if const { H::GOES_ON } { chain.follow(chunk, NonNull::new_unchecked(next.cast_mut())) } else { next }
    }
}

/// Runs an instruction of `H` the quick way and follows the chain, or else leaves it to `otherwise`.
#[inline(always)]
unsafe fn link<H: Handler + ?Sized, I: Isa>(
    chunk: &mut Chunk,
    instr: *const Instr,
    chain: Chain,
    otherwise: HandlerFn,
) -> *const Instr {
    // SAFETY: as in `plain`; what `quick` gives is an instruction.
    unsafe {
        match H::quick::<I>(chunk, &*instr, instr.add(1)) {
            Some(next) => chain.follow(chunk, NonNull::new_unchecked(next.cast_mut())),
            None => otherwise(chunk, instr, chain),
        }
    }
}

struct Baseline;

impl Isa for Baseline {
    const FUSES: bool = cfg!(target_arch = "aarch64");
    const SPECIALISES: bool = cfg!(target_arch = "aarch64");

    #[inline(always)]
    unsafe fn pack(truths: [u32; BLOCK]) -> BlockBits {
        static WEIGHTS: [u32; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
        // A compiler that knows the numbers treats the first lanes in another way, and not in vectors.
        let (weights, mut bits) = (if crate::SMALL { &WEIGHTS } else { core::hint::black_box(&WEIGHTS) }, 0);
        for (truth, weight) in truths.iter().zip(weights) {
            bits |= truth & weight;
        }
        bits as BlockBits
    }
}

#[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
mod x86;

/// A handler, compiled for each level that has to be found at run time.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    portable: HandlerFn,
    #[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
    avx2: HandlerFn,
    #[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
    avx512: HandlerFn,
}

impl Levels {
    pub const fn of<H: Handler>() -> Self {
        let portable = if const { H::IS_LINK && !crate::SMALL } { H::portable_link } else { H::portable };
        Self {
            portable,
            #[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
            avx2: if const { !H::HAS_LOOPS } {
                portable
            } else if const { H::IS_LINK } {
                H::avx2_link
            } else {
                H::avx2
            },
            #[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
            avx512: if const { !H::HAS_LOOPS || !HAS_AVX512 } {
                portable
            } else if const { H::IS_LINK } {
                H::avx512_link
            } else {
                H::avx512
            },
        }
    }

    pub const fn portable(self) -> HandlerFn {
        self.portable
    }

    /// The best for this CPU if `simd` is set, and otherwise the one for any CPU.
    #[cfg(feature = "alloc")]
    pub fn pick(self, simd: bool) -> HandlerFn {
        #[cfg(all(feature = "alloc", target_arch = "x86_64", not(small)))]
        match Simd::detect() {
            Simd::Avx2 if simd => return self.avx2,
            Simd::Avx512 if simd => return self.avx512,
            _ => {}
        }
        let _ = simd;
        self.portable
    }
}
