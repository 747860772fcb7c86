//! A chunk's registers, as handlers read and write them.

use core::mem::MaybeUninit;

use super::mask::BLOCK;
use crate::SMALL;
use crate::bytecode::Reg;
use crate::ops::Word;

/// Where a chunk's registers are.
///
/// Every method requires a register that the chunk's code declares, of the form and width that the method implies,
/// and a lane below `lanes`.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub uniforms: *mut u64,
    /// Where lane 0 is, for each varying or borrowed register, by the bits of its name.
    #[cfg(not(small))]
    places: *mut *mut u32,
    #[cfg(small)]
    varyings: *mut u32,
    /// The chunk's width, rounded up to whole blocks.
    pub lanes: usize,
}

impl Registers {
    /// The pointers that each varying register has beside it.
    pub const PLACES: usize = if SMALL { 0 } else { 4 };

    /// There must be room for `count` varying registers, and for their [places](Self::PLACES).
    pub unsafe fn new(
        uniforms: *mut u64,
        places: *mut *mut u32,
        varyings: *mut u32,
        count: usize,
        lanes: usize,
    ) -> Self {
        for index in 0..count * Self::PLACES {
            // SAFETY: passed on from the caller.
            unsafe { places.add(index).write(varyings.add(index / 4 * lanes)) };
        }
        Self {
            uniforms,
            #[cfg(not(small))]
            places,
            #[cfg(small)]
            varyings,
            lanes,
        }
    }

    #[inline(always)]
    pub unsafe fn uniform(self, reg: Reg) -> u64 {
        // SAFETY: the caller names a declared register.
        unsafe { self.uniforms.byte_add(reg.0 as usize).read() }
    }

    #[inline(always)]
    pub unsafe fn set_uniform(self, reg: Reg, value: u64) {
        // SAFETY: the caller names a declared register.
        unsafe { self.uniforms.byte_add(reg.0 as usize).write(value) }
    }

    /// Points a borrowed register at the place of lane 0. Every live block from there must be readable, and aligned.
    #[inline(always)]
    pub unsafe fn lend<W: Word>(self, reg: Reg, lanes: *const W) {
        #[cfg(not(small))]
        // SAFETY: the caller names a declared register.
        unsafe {
            self.places.add(reg.0 as usize).write(lanes.cast_mut().cast())
        };
        let _ = (reg, lanes);
    }

    /// A name that no code has, which stands for `lanes` until the next call. `reg` must be varying.
    #[cfg(not(small))]
    #[inline(always)]
    pub unsafe fn stand_in<W: Word>(self, reg: Reg, lanes: *mut W) -> Reg {
        let name = Reg(reg.0 & !3);
        // SAFETY: a varying register has four places, and no name leads to its first.
        unsafe { self.lend(name, lanes) };
        name
    }

    /// The first lane of a varying register, or of a borrowed one, which may only be read.
    #[inline(always)]
    pub unsafe fn varying<W: Word>(self, reg: Reg) -> *mut W {
        // SAFETY: the caller names a declared register.
        unsafe {
            #[cfg(not(small))]
            return self.places.add(reg.0 as usize).read().cast();
            #[cfg(small)]
            self.varyings.byte_add((reg.0 & !3) as usize * self.lanes).cast()
        }
    }

    /// One lane of a register of any form and width.
    #[inline]
    pub unsafe fn get(self, reg: Reg, lane: usize) -> u64 {
        // SAFETY: each arm matches the form and width that the register itself records.
        unsafe {
            match (reg.is_varying(), reg.is_wide()) {
                (false, _) => self.uniform(reg),
                (true, false) => self.varying::<u32>(reg).add(lane).read().into(),
                (true, true) => self.varying::<u64>(reg).add(lane).read(),
            }
        }
    }

    /// Writes one lane of a register of any form and width.
    #[inline]
    pub unsafe fn set(self, reg: Reg, lane: usize, value: u64) {
        // SAFETY: as in `get`.
        unsafe {
            match (reg.is_varying(), reg.is_wide()) {
                (false, _) => self.set_uniform(reg, value),
                (true, false) => self.varying::<u32>(reg).add(lane).write(value as u32),
                (true, true) => self.varying::<u64>(reg).add(lane).write(value),
            }
        }
    }

    /// Lets a lane loop read a register of either form. A uniform value is spread over `spare`, which the loop then
    /// reads again for every block, so one loop serves every mix of forms. `spare` must outlive the feed.
    #[inline(always)]
    pub unsafe fn feed<W: Word>(self, reg: Reg, spare: &mut Spare<W>) -> Feed<W> {
        // SAFETY: the caller names a declared register of width `W`, unless `W` is `()` and nothing is read.
        unsafe {
            if W::WIDTH.is_some() && !reg.is_uniform() {
                return self.lanes_of(reg);
            }
            Feed { start: spare.0.write([self.fixed(reg).0; BLOCK]).as_ptr(), step: 0 }
        }
    }

    /// The same for a register that is varying or borrowed.
    #[inline(always)]
    pub unsafe fn lanes_of<W: Word>(self, reg: Reg) -> Feed<W> {
        // SAFETY: passed on from the caller.
        Feed { start: unsafe { self.varying(reg) }, step: 1 }
    }

    /// The same for a register that is uniform, or for none if `W` is `()`.
    #[inline(always)]
    pub unsafe fn fixed<W: Word>(self, reg: Reg) -> Fixed<W> {
        // SAFETY: passed on from the caller.
        Fixed(if W::WIDTH.is_some() { W::from_u64(unsafe { self.uniform(reg) }) } else { W::default() })
    }
}

/// Room for one block. A vector that is stored across two cache lines cannot be read back until it has reached them.
#[cfg_attr(not(small), repr(align(64)))]
pub(super) struct Spare<W>(MaybeUninit<[W; BLOCK]>);

impl<W> Spare<W> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }
}

/// An operand of a lane loop.
#[derive(Clone, Copy)]
pub(super) struct Feed<W> {
    start: *const W,
    /// 0 for a uniform value, and 1 for a varying one.
    step: usize,
}

/// Something that gives a lane loop an operand, a block at a time.
pub(super) trait Blocks<W>: Copy {
    /// The first `N` lanes of a block, which must be live.
    unsafe fn part<const N: usize>(self, block: usize) -> [W; N];

    /// `block` must be live.
    #[inline(always)]
    unsafe fn block(self, block: usize) -> [W; BLOCK] {
        // SAFETY: passed on from the caller.
        unsafe { self.part(block) }
    }
}

impl<W: Word> Blocks<W> for Feed<W> {
    #[inline(always)]
    unsafe fn part<const N: usize>(self, block: usize) -> [W; N] {
        const { assert!(N <= BLOCK) };
        // SAFETY: a varying or borrowed register has every live block, and a spare has the one block that is read.
        unsafe { self.start.wrapping_add(block * BLOCK * self.step).cast::<[W; N]>().read() }
    }
}

/// A uniform operand, which a loop can keep in one of the CPU's registers.
#[derive(Clone, Copy, Default)]
pub(super) struct Fixed<W>(W);

impl<W: Word> Blocks<W> for Fixed<W> {
    #[inline(always)]
    unsafe fn part<const N: usize>(self, _: usize) -> [W; N] {
        [self.0; N]
    }
}

impl<W: Word> Feed<W> {
    /// A placeholder, which must not be read.
    pub const NONE: Self = Self { start: core::ptr::null(), step: 0 };

    /// As [`block`](Blocks::block), in place. Nothing may write the register while the reference is held.
    #[inline(always)]
    pub unsafe fn lanes<'a>(self, block: usize) -> &'a [W; BLOCK] {
        // SAFETY: as in `block`.
        unsafe { &*self.start.wrapping_add(block * BLOCK * self.step).cast() }
    }

    /// `lane` must be in a live block, or the feed uniform.
    #[inline(always)]
    pub unsafe fn lane(self, lane: usize) -> W {
        // SAFETY: as in `block`.
        unsafe { self.start.wrapping_add(lane * self.step).read() }
    }
}

/// Writes one of the chunk's blocks in the varying register that starts at `register`.
#[inline(always)]
pub(super) unsafe fn write_block<W: Word>(register: *mut W, block: usize, values: [W; BLOCK]) {
    // SAFETY: a varying register has every block of the chunk.
    unsafe { register.wrapping_add(block * BLOCK).cast::<[W; BLOCK]>().write(values) };
    end_block();
}

/// Ends the work on a block, and takes no instruction. Without it the compiler may make vectors across blocks, or across
/// the arms of a branch, which it can fill only a lane at a time.
#[inline(always)]
pub(super) fn end_block() {
    if !SMALL {
        core::hint::black_box(());
    }
}

/// All ones if a lane's bit is set. Choosing with it keeps the compiler from branching for each lane.
#[inline(always)]
pub(super) fn lane_mask(bits: u32, lane: usize) -> u64 {
    /// Computed in a loop over lanes, the masks come out as a jumble of scalar and vector code.
    static SPREAD: [[i8; 8]; 256] = {
        let (mut table, mut index) = ([[0; 8]; 256], 0);
        while index < 256 * 8 {
            table[index / 8][index % 8] = -((index / 8) as i8 >> (index % 8) & 1);
            index += 1;
        }
        table
    };
    if !SMALL {
        SPREAD[usize::from((bits >> (lane & !7)) as u8)][lane % 8] as u64
    } else {
        u64::from(bits & (1 << lane) != 0).wrapping_neg()
    }
}

/// A block that scalar code reads a lane at a time. Left to itself, the compiler would keep it in vectors and take
/// them apart, which costs more than going through memory.
#[derive(Clone, Copy)]
pub(super) struct InMemory<'a, W>(&'a [W; BLOCK]);

impl<'a, W: Word> InMemory<'a, W> {
    #[inline(always)]
    pub fn new(block: [W; BLOCK], spare: &'a mut Spare<W>) -> Self {
        Self(core::hint::black_box(spare.0.write(block)))
    }

    #[inline(always)]
    pub fn get(self, lane: usize) -> W {
        // SAFETY: a reference is aligned, initialised and readable.
        unsafe { core::ptr::read_volatile(&self.0[lane]) }
    }
}

/// Builds a block. Unlike `array::from_fn`, this is certain to be inlined, and so to get its caller's SIMD features.
#[inline(always)]
pub(super) fn block_of<W: Word>(lane: impl FnMut(usize) -> W) -> [W; BLOCK] {
    lanes_from(lane)
}

/// The same for any number of lanes.
#[inline(always)]
pub(super) fn lanes_from<W: Word, const N: usize>(mut lane: impl FnMut(usize) -> W) -> [W; N] {
    let mut block = [W::default(); N];
    for (index, value) in block.iter_mut().enumerate() {
        *value = lane(index);
    }
    block
}
