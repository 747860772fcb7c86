//! Lets arithmetic write its result straight to memory, in place of a store that would copy it there.

use core::marker::PhantomData;
use core::ptr;

use super::address::Addresses;
use super::survey::Pattern;
use crate::bytecode::forms::Compute;
use crate::exec::chain::Chain;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::ops::Word;

/// How many cache lines of each stream are fetched between chunks.
const LINES_AHEAD: usize = 12;

/// Comes before a lane operation and the store that is the only use of its result, a `W`. If the store is of whole
/// blocks to memory that is laid out like a register, this runs the operation into that memory and skips the store.
pub struct Direct<W, X>(PhantomData<(W, X)>);

impl<W: Word, X: Word> Handler for Direct<W, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, operation: *const Instr) -> *const Instr {
        // SAFETY: the two instructions that follow are verified to be as described, and a borrowed source
        // to name a declared register. `line` finds every live block of the target to be writable, and a lane operation
        // writes no others.
        unsafe {
            let (registers, store) = (chunk.registers, &*operation.add(1));
            let region = chunk.region(registers.uniform(store.memory().region));
            if cfg!(target_endian = "little")
                && Pattern(registers.uniform(store.memory().survey)).is_linear()
                && region.group_stride == 0
                && chunk.active.has_whole_blocks()
                && let Some(line) =
                    Addresses::<X>::of(chunk, store).line(&chunk.active, size_of::<W>(), region.writable)
                && line.step == size_of::<W>() as isize
                && line.place(region.start, 0).cast::<W>().is_aligned()
            {
                chunk.direct = line.place(region.start, 0);
                if !chunk.direct.is_null() {
                    ((*operation).handler)(chunk, operation, Chain::LAST);
                    chunk.direct = ptr::null_mut();
                    // The next chunk very likely goes on where this one ended. Let memory work while it is set up.
                    let sources = (*operation).of::<Compute>().sources.into_iter().filter(|reg| reg.is_borrowed());
                    let ends =
                        sources.map(|reg| registers.varying::<u32>(reg).cast()).chain([line.place(region.start, 0)]);
                    for end in ends.map(|start| start.wrapping_add(registers.lanes * size_of::<W>())) {
                        (0..LINES_AHEAD).for_each(|line| I::prefetch(end.wrapping_add(line * 64)));
                    }
                    return operation.add(2);
                }
            }
        }
        operation
    }
}
