//! Lets arithmetic write its result straight to memory, in place of a store that would copy it there.

use core::marker::PhantomData;

use crate::bytecode::forms::{Compute, Memory};
use crate::bytecode::{Instruction, Opcode, Path};
use crate::exec::chain::Chain;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa, Levels};
use crate::ops::{Width, Word};

/// How many cache lines of each stream are fetched between chunks.
const LINES_AHEAD: usize = 12;

/// The handler of a prefix for a lane operation and a store of all of its result.
pub(in crate::exec) fn phrase(members: &[Instruction]) -> Option<Levels> {
    let [operation, store] = members else { return None };
    let (Opcode::Store(Path::Varying, datum, index), width) = (store.opcode, operation.opcode.varying_result()?) else {
        return None;
    };
    let is_stored = operation.result() == Some(store.operands::<Memory>().value);
    (is_stored && datum.size() * 8 == width.bits() as usize).then_some(match (width, index) {
        (Width::W32, Width::W32) => Levels::of::<Direct<u32, u32>>(),
        (Width::W32, Width::W64) => Levels::of::<Direct<u32, u64>>(),
        (Width::W64, Width::W32) => Levels::of::<Direct<u64, u32>>(),
        (Width::W64, Width::W64) => Levels::of::<Direct<u64, u64>>(),
    })
}

/// If the store is of whole blocks to memory that is laid out like a register of `W`, this runs the operation into that.
struct Direct<W, X>(PhantomData<(W, X)>);

impl<W: Word, X: Word> Handler for Direct<W, X> {
    #[inline(always)]
    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> *const Instr {
        if cfg!(target_endian = "big") || !chunk.active.has_whole_blocks() {
            return next;
        }
        // SAFETY: `phrase` found the two instructions, and a borrowed source is verified to name a declared register. `row`
        // finds every live block writable, and a lane operation writes no others. A copy of one runs by itself.
        unsafe {
            let (registers, mut operation) = (chunk.registers, *next);
            let row = chunk.row::<X>(&*next.add(1), size_of::<W>(), true);
            let Some(row) = row.filter(|row| row.cast::<W>().is_aligned()) else { return next };
            let Compute { result, sources, .. } = *operation.of();
            operation.set(Compute { result: registers.stand_in(result, row.cast::<W>()), sources, named: [1, 0, 0] });
            (operation.handler)(chunk, &raw const operation, Chain::LAST);
            // The next chunk very likely goes on where this one ended. Let memory work while it is set up.
            let lent = sources.into_iter().filter(|reg| reg.is_borrowed());
            for start in lent.map(|reg| registers.varying::<u32>(reg).cast()).chain([row]) {
                let end = start.wrapping_add(registers.lanes * size_of::<W>());
                (0..LINES_AHEAD).for_each(|line| I::prefetch(end.wrapping_add(line * 64)));
            }
            next.add(2)
        }
    }
}
