//! Moves a **record**, a few neighbouring elements, for each lane at once.
//!
//! When lanes are far apart in memory, an element at a time costs a scalar access each. A record is read whole, and
//! those of a block are then turned on their side, so that each of their words fills a varying register.

use super::address::{Address, Addresses, Line, Window};
use super::raw::Stored;
use super::region::Region;
use super::survey::{Pattern, is_ramp};
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::Isa;
use crate::exec::mask::BLOCK;
use crate::exec::registers::{InMemory, Spare, block_of};
use crate::ops::Word;

/// The most bytes in a record.
pub(super) const MAX_RECORD: usize = 64;

/// Work that is done on each live block.
pub(super) trait Visitor {
    /// `place` gives the record of each of the block's lanes. That of an inactive lane is some record in bounds.
    unsafe fn visit<I: Isa>(&mut self, block: usize, place: impl Fn(usize) -> *mut u8);
}

/// Records that start where an access instruction points, and are in bounds for every active lane.
pub(super) struct Records<X> {
    region: Region,
    window: Window<X>,
    line: Option<Line>,
}

impl<X: Word> Records<X> {
    /// Finds records of `bytes` for an instruction of the chunk's code that has a uniform region, a varying index of
    /// width `X` and elements of `size`. It declines if neighbouring lanes have neighbouring elements, or the same
    /// one, as the instruction is faster by itself then.
    #[inline(always)]
    pub unsafe fn find(chunk: &Chunk, instr: &Instr, size: usize, bytes: usize, writes: bool) -> Option<Self> {
        // SAFETY: passed on from the caller; only live blocks of the index are read.
        unsafe {
            let region = chunk.region(chunk.registers.uniform(instr.memory().region));
            let pattern = Pattern(chunk.registers.uniform(instr.memory().survey));
            let (addresses, len) = (Addresses::<X>::of(chunk, instr), region.usable(writes));
            let window = addresses
                .window(bytes, len)
                .filter(|window| addresses.is_far_from_wrapping(window, MAX_RECORD as u64))?;
            let by_block = addresses.by_block(pattern, &chunk.active);
            let consecutive = if window.scale <= size { by_block.consecutive_blocks() } else { 0 };
            if (consecutive | by_block.equal_blocks()) & chunk.active.live() != 0 {
                return None;
            }
            let is_linear = pattern.is_linear() && region.group_stride == 0;
            let line = if is_linear { addresses.line(&chunk.active, bytes, len) } else { None };
            for block in chunk.active.blocks().take_while(|_| line.is_none()) {
                window.block(block, chunk.active.bits(block))?;
            }
            Some(Self { region, window, line })
        }
    }

    /// Visits the live blocks in order. Records that are exactly `dense` bytes apart get a loop of their own.
    /// The active lanes, and the index in blocks that are yet to come, must be as they were found.
    #[inline(always)]
    pub unsafe fn visit<I: Isa>(&self, chunk: &Chunk, dense: Option<usize>, visitor: &mut impl Visitor) {
        // SAFETY: `find` checked the line's live span, or else the window for every active lane.
        unsafe {
            match (self.line, dense) {
                (Some(line), Some(step)) if line.step == step as isize => {
                    self.visit_line::<I>(chunk, Line { step: step as isize, ..line }, visitor);
                }
                (Some(line), _) => self.visit_line::<I>(chunk, line, visitor),
                (None, _) => {
                    let (start_of, scale) = (self.region.starts(chunk, self.window.origin), self.window.scale);
                    let spacing = dense.unwrap_or(0) >> scale.trailing_zeros();
                    for block in chunk.active.blocks() {
                        let Some(elements) = self.window.block(block, chunk.active.bits(block)) else { continue };
                        if let Some(step) = dense.filter(|&step| spacing * scale == step)
                            && elements[0].to_u64() < elements[BLOCK - 1].to_u64()
                            && is_ramp::<X, I>(&elements, spacing as u64)
                        {
                            let first = start_of(block).add(elements[0].to_u64() as usize * scale);
                            visitor.visit::<I>(block, |lane| first.add(lane * step));
                            continue;
                        }
                        let mut spare = Spare::new();
                        let (start, elements) = (start_of(block), InMemory::new(elements, &mut spare));
                        visitor.visit::<I>(
                            block,
                            #[inline(always)]
                            |lane| start.add(elements.get(lane).to_u64() as usize * scale),
                        );
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn visit_line<I: Isa>(&self, chunk: &Chunk, line: Line, visitor: &mut impl Visitor) {
        for block in chunk.active.blocks() {
            let first = line.place(self.region.start, block * BLOCK);
            // Small records that lie side by side very likely go on in the next chunk.
            let bytes = if (1..=16).contains(&line.step) { line.step as usize } else { 0 };
            let ahead = first.wrapping_add(bytes * chunk.registers.lanes);
            (0..bytes * BLOCK).step_by(64).for_each(|byte| I::prefetch(ahead.wrapping_add(byte)));
            // SAFETY: passed on from the caller.
            unsafe { visitor.visit::<I>(block, |lane| first.offset(lane as isize * line.step)) };
        }
    }
}

/// How many bytes `to` points past `from` in every lane, for addresses with one index whose records were found.
#[inline(always)]
pub(super) fn distance<X: Word>(from: Address<X>, to: Address<X>) -> Option<usize> {
    from.distance_to(to, MAX_RECORD as u64).map(|bytes| bytes as usize)
}

/// The `T` that starts at `byte` of each word in a block, as a load would extend it.
#[inline(always)]
pub(super) fn extract<T: Stored<Word = u32>>(words: &[u32; BLOCK], byte: usize) -> [u32; BLOCK] {
    let (left, right) = (32 - 8 * (T::SIZE + byte) as u32, 32 - 8 * T::SIZE as u32);
    block_of(
        #[inline(always)]
        |lane| match T::SIGNED {
            true => ((words[lane].wrapping_shl(left) as i32) >> right) as u32,
            false => words[lane].wrapping_shl(left) >> right,
        },
    )
}
