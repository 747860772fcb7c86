//! From an access instruction's operands to offsets, and the bounds checks that cover many lanes at once.

use core::marker::PhantomData;
use core::num::NonZeroU64;

use super::survey::{Pattern, RUN, difference};
use crate::SMALL;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::Isa;
use crate::exec::mask::{BLOCK, BlockBits, Mask};
use crate::exec::registers::{block_of, lane_mask};
use crate::ops::{Width, Word};

/// The CPU foresees by itself what is closer than this many bytes.
#[cfg(not(small))]
pub(super) const FAR: usize = 512;

/// The uniform parts of an address whose index has the width of `X`.
#[derive(Clone, Copy)]
pub(super) struct Address<X> {
    base: u64,
    bias: u64,
    scale: u32,
    mask: u64,
    index: PhantomData<X>,
}

/// `offset`, if `size` bytes there lie within `len`.
#[inline(always)]
pub(super) fn within(offset: u64, size: usize, len: usize) -> Option<usize> {
    (offset <= len.checked_sub(size)? as u64).then_some(offset as usize)
}

impl<X: Word> Address<X> {
    const IS_NARROW: bool = matches!(X::WIDTH, Some(Width::W32));

    /// `instr` must be an access instruction of the chunk's code.
    #[inline(always)]
    pub unsafe fn of(chunk: &Chunk, instr: &Instr) -> Self {
        let registers = chunk.registers;
        // SAFETY: verified to be uniform registers.
        let (base, bias) = unsafe { (registers.uniform(instr.memory().base), registers.uniform(instr.memory().bias)) };
        Self { base, bias, scale: instr.memory().scale, mask: chunk.shared().address_mask, index: PhantomData }
    }

    #[inline(always)]
    fn biased(&self, index: X) -> u64 {
        X::from_u64(self.bias.wrapping_add(index.to_u64())).to_u64()
    }

    #[inline(always)]
    fn scaled(&self, biased: u64) -> u64 {
        self.base.wrapping_add(biased.wrapping_mul(self.scale.into())) & self.mask
    }

    #[inline(always)]
    pub fn offset(&self, index: X) -> u64 {
        self.scaled(self.biased(index))
    }

    /// The same access's address when its operands had these values.
    #[inline(always)]
    pub fn with(self, base: u64, bias: u64) -> Self {
        Self { base, bias, ..self }
    }

    /// For an address to which each of `turns` turns adds `bytes` and `elements`: its lowest, the step from turn to turn,
    /// and how far its highest is from its lowest. It declines steps that are huge, or that pull opposite ways.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn over(self, bytes: u64, elements: i64, turns: i64) -> Option<(Self, isize, usize)> {
        let bytes = if self.mask == u64::MAX { i32::try_from(bytes as i64).ok()? } else { bytes as i32 };
        let (bytes, elements) = (i64::from(bytes), i64::from(i32::try_from(elements).ok()?));
        let step = i32::try_from(bytes + elements * i64::from(self.scale)).ok().filter(|_| bytes * elements >= 0)?;
        let reach = i32::try_from(i64::from(step).abs() * turns).ok()?;
        let back = if bytes < 0 || elements < 0 { turns } else { 0 };
        let lowest =
            self.with(self.base.wrapping_add_signed(bytes * back), self.bias.wrapping_add_signed(elements * back));
        Some((lowest, step as isize, reach as usize))
    }

    /// How many bytes, up to `most`, `other` points past this for any index that does not wrap between them.
    #[inline(always)]
    pub fn distance_to(self, other: Self, most: u64) -> Option<u64> {
        let elements = X::from_u64(other.bias.wrapping_sub(self.bias)).to_u64();
        let bytes = other.scaled(elements).wrapping_sub(self.base) & self.mask;
        (elements <= most && bytes <= most && self.scale == other.scale).then_some(bytes)
    }
}

/// An address with a varying index.
#[derive(Clone, Copy)]
pub(super) struct Addresses<X> {
    address: Address<X>,
    index: *const X,
}

/// The offset of lane `l` is `origin + l * step`, which wraps only for lanes outside the live span.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub origin: usize,
    pub step: isize,
}

impl Line {
    #[inline(always)]
    pub fn place(self, start: *mut u8, lane: usize) -> *mut u8 {
        start.wrapping_add(self.origin.wrapping_add_signed(self.step.wrapping_mul(lane as isize)))
    }
}

/// As [`Line`], with a step for each of lanes, runs and blocks.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    origin: usize,
    steps: [isize; 3],
}

impl Tiles {
    /// The step within a run.
    #[inline(always)]
    pub fn step(self) -> isize {
        self.steps[0]
    }

    /// Whether each lane's elements of `size` are neighbours from block to block, as when a tile is transposed; and no two
    /// lanes of the span have the same one.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn is_transposed(self, active: &Mask, size: usize) -> bool {
        let [lane, run, block] = self.steps;
        block == size as isize
            && run == lane.wrapping_mul(RUN as isize)
            && lane.unsigned_abs() >= active.span().len() / BLOCK * size
    }

    /// The place of a lane of a block, if the tiles are transposed.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn lane(self, start: *mut u8, block: usize, lane: usize) -> *mut u8 {
        self.run(start, block, 0).wrapping_offset(self.steps[0].wrapping_mul(lane as isize))
    }

    /// Asks for the rows that the same instruction will want next, if they are far apart and it goes on as it last moved.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn look_ahead<I: Isa>(self, chunk: &mut Chunk, instr: &Instr, start: *mut u8) {
        if self.steps[2].unsigned_abs() >= FAR {
            let ahead = start.wrapping_offset(chunk.movement(instr, self.origin));
            chunk.active.blocks().for_each(|block| I::prefetch(self.run(ahead, block, BLOCK / RUN - 1)));
        }
    }

    /// The start of a run of a block.
    #[inline(always)]
    pub fn run(self, start: *mut u8, block: usize, run: usize) -> *mut u8 {
        let distance =
            self.steps[2].wrapping_mul(block as isize).wrapping_add(self.steps[1].wrapping_mul(run as isize));
        start.wrapping_add(self.origin).wrapping_offset(distance)
    }
}

impl<X: Word> Addresses<X> {
    /// `instr` must be an access instruction of the chunk's code, with a varying index of width `X`.
    #[inline(always)]
    pub unsafe fn of(chunk: &Chunk, instr: &Instr) -> Self {
        // SAFETY: passed on from the caller.
        unsafe { Self { address: Address::of(chunk, instr), index: chunk.registers.varying(instr.memory().index) } }
    }

    #[cfg(not(small))]
    #[inline(always)]
    pub fn new(address: Address<X>, index: *const X) -> Self {
        Self { address, index }
    }

    /// For a linear index whose lanes are `size` bytes apart: the offset that lane 0 has, if the live span lies within `len`.
    /// It is the commonest case of [`line`](Self::line), in fewer steps.
    #[cfg(not(small))]
    #[inline(always)]
    pub unsafe fn row(&self, active: &Mask, size: usize, len: usize) -> Option<usize> {
        // SAFETY: `active` is the chunk's mask, as the caller requires.
        let (span, (step, first)) = (active.span(), unsafe { self.first_step(active) });
        let (biased, lanes) = (self.address.biased(first), span.end - span.start);
        let wraps = Address::<X>::IS_NARROW && biased > u64::from(u32::MAX) - (crate::exec::MAX_WIDTH * size) as u64;
        if step.wrapping_mul(self.address.scale.into()) != size as i64 || wraps {
            return None;
        }
        Some(within(self.address.scaled(biased), lanes * size, len)?.wrapping_sub(span.start * size))
    }

    /// The step between the indices of the first two lanes of the span of `active`, and the first index.
    #[inline(always)]
    unsafe fn first_step(&self, active: &Mask) -> (i64, X) {
        // SAFETY: a live block has at least two lanes.
        let [first, second] = unsafe { self.index.add(active.span().start).cast::<[X; 2]>().read() };
        (difference(first, second), first)
    }

    /// For a linear index: where the lanes are, if `size` bytes in each lane of the live span lie within `len`.
    /// Only the first two indices are read, so what this checks is what will be accessed, whatever the others are.
    #[inline(always)]
    pub unsafe fn line(&self, active: &Mask, size: usize, len: usize) -> Option<Line> {
        let span = active.span();
        let steps = span.len() as i64 - 1;
        // SAFETY: `active` is the chunk's mask, as the caller requires.
        let (index_step, first) = unsafe { self.first_step(active) };
        let index_step = i64::from(i32::try_from(index_step).ok()?);
        let step = i32::try_from(index_step * i64::from(self.address.scale)).ok()?;
        let biased = self.address.biased(first);
        if Address::<X>::IS_NARROW && u32::try_from(biased as i64 + index_step * steps).is_err() {
            return None;
        }
        let offset = self.address.scaled(biased);
        let start = within(offset, size, len)?;
        within(offset.wrapping_add_signed(i64::from(step) * steps), size, len)?;
        let step = step as isize;
        Some(Line { origin: start.wrapping_add_signed(step.wrapping_mul(span.start as isize).wrapping_neg()), step })
    }

    /// As [`line`](Self::line), for a tiled index with this step from block to block.
    #[inline(always)]
    pub unsafe fn tiles(&self, active: &Mask, block_step: i64, size: usize, len: usize) -> Option<Tiles> {
        let span = active.span();
        // SAFETY: `active` is the chunk's mask, as the caller requires.
        let lanes = unsafe { &*self.index.add(span.start).cast::<[X; BLOCK]>() };
        let index_steps = [difference(lanes[0], lanes[1]), difference(lanes[0], lanes[BLOCK - RUN]), block_step];
        let (biased, scale) = (self.address.biased(lanes[0]), i64::from(self.address.scale));
        // With steps of 24 bits, nothing below overflows.
        if scale == 0 || index_steps.iter().fold(0, |all, step| all | step.unsigned_abs()) >> 24 != 0 {
            return None;
        }
        let [lane, run, block] = index_steps;
        let reaches =
            [lane * (RUN as i64 - 1), run * ((BLOCK / RUN) as i64 - 1), block * ((span.len() / BLOCK) as i64 - 1)];
        let least = reaches[0].min(0) + reaches[1].min(0) + reaches[2].min(0);
        let most = reaches[0] + reaches[1] + reaches[2] - least;
        if Address::<X>::IS_NARROW && ((biased as i64 + least) | (biased as i64 + most)) >> 32 != 0 {
            return None;
        }
        let offset = self.address.scaled(biased);
        let lowest = within(offset.wrapping_add_signed(least * scale), size, len)?;
        within(lowest as u64 + ((most - least) * scale) as u64, size, len)?;
        let steps = [(lane * scale) as isize, (run * scale) as isize, (block * scale) as isize];
        let before = steps[2].wrapping_mul((span.start / BLOCK) as isize);
        Some(Tiles { origin: (offset as usize).wrapping_add_signed(before.wrapping_neg()), steps })
    }

    /// Refines a linear or tiled pattern into the blocks that are consecutive or equal, for when it is not all in bounds.
    #[inline(always)]
    pub unsafe fn by_block(&self, pattern: Pattern, active: &Mask) -> Pattern {
        if pattern.is_linear() || pattern.tiled().is_some() {
            // SAFETY: `active` is the chunk's mask, as the caller requires.
            Pattern::of_step(unsafe { self.first_step(active) }.0)
        } else {
            pattern
        }
    }

    /// Whether the bias can grow by `margin` without any index in the window wrapping.
    #[inline(always)]
    pub fn is_far_from_wrapping(&self, window: &Window<X>, margin: u64) -> bool {
        let first = X::from_u64(self.address.bias.wrapping_sub(window.shift.to_u64())).to_u64();
        !Address::<X>::IS_NARROW || first + window.last.to_u64() + margin <= u32::MAX.into()
    }

    /// The same as [`window`](Self::window), if every element in it is aligned to its size.
    #[inline(never)]
    pub fn aligned_window(&self, size: usize, len: usize) -> Option<Window<X>> {
        self.window(size, len).filter(|window| (window.origin | window.scale) & (size - 1) == 0)
    }

    /// The indices at which `size` bytes lie within `len`, or `None` if there are none.
    #[inline(never)]
    pub fn window(&self, size: usize, len: usize) -> Option<Window<X>> {
        let Address { base, bias, scale, mask, .. } = self.address;
        let scale = NonZeroU64::new(scale.into())?;
        let divide = |n: u64| if scale.is_power_of_two() { n >> scale.trailing_zeros() } else { n / scale };
        // A 32-bit address has a signed index, which is biased by 2^31.
        let centre = if mask == u64::MAX { 0 } else { 1 << 31 };
        let at_centre = self.address.scaled(centre);
        let at_centre = if mask == u64::MAX { at_centre as i64 } else { (at_centre as i32).into() };
        // Only a narrow index in a wide address wraps apart from the address, so only there may the window not.
        let must_not_wrap = Address::<X>::IS_NARROW && mask == u64::MAX;
        let first = match at_centre {
            ..0 => centre + divide(at_centre.unsigned_abs() + scale.get() - 1),
            _ if must_not_wrap => 0,
            _ => centre.wrapping_sub(divide(at_centre as u64)),
        };
        let origin = within(base.wrapping_add(first.wrapping_mul(scale.get())) & mask, size, len)?;
        let mut last = divide((len - size - origin) as u64);
        if must_not_wrap {
            last = last.min(u64::from(u32::MAX).checked_sub(first)?);
        }
        let (shift, last) = (X::from_u64(bias.wrapping_sub(first)), X::from_u64(last));
        Some(Window { index: self.index, shift, last, origin, scale: scale.get() as usize })
    }
}

/// The indices that are in bounds, so that one comparison checks a lane and vector code can check a block.
/// A lane's *element* is its index plus `shift`. If that is at most `last`, its offset is `origin + element * scale`.
#[derive(Clone, Copy)]
pub(super) struct Window<X> {
    index: *const X,
    shift: X,
    last: X,
    pub origin: usize,
    pub scale: usize,
}

impl<X: Word> Window<X> {
    #[inline(always)]
    fn element(&self, index: X) -> X {
        X::from_u64(index.to_u64().wrapping_add(self.shift.to_u64()))
    }

    /// The element of one of the chunk's lanes, if it and the `more` after it are in bounds.
    #[inline(always)]
    pub unsafe fn lane(&self, lane: usize, more: usize) -> Option<usize> {
        // SAFETY: the index register has every lane of the chunk.
        let element = self.element(unsafe { self.index.add(lane).read() }).to_u64();
        (element < (self.last.to_u64() + 1).saturating_sub(more as u64)).then_some(element as usize)
    }

    /// The first element of each run of one of the chunk's blocks, if each and the `more` after it are in bounds.
    #[inline(always)]
    pub unsafe fn runs(&self, block: usize, more: usize) -> Option<[usize; BLOCK / RUN]> {
        let mut starts = [0; BLOCK / RUN];
        for (run, start) in starts.iter_mut().enumerate() {
            // SAFETY: passed on from the caller.
            *start = unsafe { self.lane(block * BLOCK + run * RUN, more) }?;
        }
        Some(starts)
    }

    /// The elements of one of the chunk's blocks, if those of the lanes in `bits` are in bounds. The rest are some that are.
    #[inline(always)]
    pub unsafe fn block(&self, block: usize, bits: BlockBits) -> Option<[X; BLOCK]> {
        // SAFETY: passed on from the caller.
        unsafe {
            let elements = self.elements(block);
            if !SMALL && self.has_all(&elements) { Some(elements) } else { self.block_of_only(block, bits) }
        }
    }

    /// The same, but the other lanes have element 0, which saves a load from fetching what nobody wants.
    #[inline(always)]
    pub unsafe fn block_of_only(&self, block: usize, bits: BlockBits) -> Option<[X; BLOCK]> {
        // SAFETY: passed on from the caller.
        let all = unsafe { self.elements(block) };
        let elements = block_of(
            #[inline(always)]
            |i| X::from_u64(all[i].to_u64() & lane_mask(bits.into(), i)),
        );
        self.has_all(&elements).then_some(elements)
    }

    #[inline(always)]
    unsafe fn elements(&self, block: usize) -> [X; BLOCK] {
        // SAFETY: the index register has every block of the chunk.
        let indices = unsafe { self.index.add(block * BLOCK).cast::<[X; BLOCK]>().read() };
        block_of(
            #[inline(always)]
            |i| self.element(indices[i]),
        )
    }

    #[inline(always)]
    fn has_all(&self, elements: &[X; BLOCK]) -> bool {
        let mut is_outside = false;
        for element in elements {
            is_outside |= element.to_u64() > self.last.to_u64();
        }
        !is_outside
    }
}
