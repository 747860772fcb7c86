//! Scalar accesses to an element of an array, which most are. Linking works out all of the address but the index.

use core::marker::PhantomData;

use super::load::LoadUniform;
use super::raw::Stored;
use super::region::Region;
use super::store::StoreUniform;
use crate::bytecode::forms::{self, Memory, Words};
use crate::bytecode::{Bytecode, Datum, Instruction, Opcode, Path, Reg};
use crate::exec::chain::Chain;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa, Levels};
use crate::ops::{Width, Word};

// A region's place in the table must not pass for a register that is varying or borrowed.
const _: () = assert!(size_of::<Region>().is_multiple_of(4));

/// The operands of such an access, if its region and base are among the code's constants and its scale is its size. Two words that
/// a scalar access has no use for get the region's place in its table, and the base in elements.
pub(in crate::exec) fn operands(access: &Instruction, code: &Bytecode) -> Option<Words> {
    let (Opcode::Load(Path::Uniform, datum, Width::W32) | Opcode::Store(Path::Uniform, datum, Width::W32)) =
        access.opcode
    else {
        return None;
    };
    let (memory, size) = (*access.operands::<Memory>(), datum.size() as i64);
    let constant = |reg: Reg| code.constants.get(reg.index() as usize).copied();
    let region = Reg(u32::try_from(constant(memory.region)?).ok()?.checked_mul(size_of::<Region>() as u32)?);
    let mut base = constant(memory.base)? as i64;
    if code.extent.has_narrow_addresses {
        // Of the bases that wrap to this one, take that for which an index with the usual bias of 2^31 is in bounds.
        base = i64::from(base.wrapping_add(size << 31) as u32) - (size << 31);
    }
    let first = i32::try_from(base / size).ok().filter(|_| base % size == 0 && i64::from(memory.scale) == size)?;
    let memory = Memory { survey: Reg(first as u32), ..memory };
    Some(forms::encode(match access.opcode {
        Opcode::Load(..) => Memory { value: region, ..memory },
        _ => Memory { result: region, ..memory },
    }))
}

/// The handler for an access that has [`operands`].
pub(in crate::exec) fn handler(access: Opcode) -> Option<Levels> {
    macro_rules! among {
        ($($datum:ident $type:ty),*; $($signed:ident $signed_type:ty),*) => {
            Some(match access {
                $(Opcode::Load(_, Datum::$datum, _) => Levels::of::<LoadElement<$type>>(),
                Opcode::Store(_, Datum::$datum, _) => Levels::of::<StoreElement<$type>>(),)*
                $(Opcode::Load(_, Datum::$signed, _) => Levels::of::<LoadElement<$signed_type>>(),)*
                _ => return None,
            })
        };
    }
    among!(U8 u8, U16 u16, U32 u32, U64 u64; I8 i8, I16 i16)
}

/// Where an access with [`operands`] points with this index, if that is in bounds.
#[inline(always)]
unsafe fn place<T: Stored>(chunk: &Chunk, memory: &Memory, index: u64, writes: bool) -> Option<*mut u8> {
    let (regions, at) = (chunk.shared().regions, if writes { memory.result } else { memory.value }.0 as usize);
    if at >= chunk.shared().region_bytes {
        return None;
    }
    // SAFETY: linking made it a multiple of a region's size, and it is within the table. The bias is a uniform register.
    let (region, bias) = unsafe { (&*regions.cast::<Region>().byte_add(at), chunk.registers.uniform(memory.bias)) };
    let element =
        u64::from((index as u32).wrapping_add(bias as u32)).wrapping_add_signed((memory.survey.0 as i32).into());
    let count = region.usable(writes) / T::SIZE;
    (element < count as u64).then(|| region.start.wrapping_add(element as usize * T::SIZE))
}

pub struct LoadElement<T>(PhantomData<T>);

impl<T: Stored> LoadElement<T> {
    /// Runs such an instruction of the chunk's code with this for its index, if that is in bounds.
    #[inline(always)]
    pub(in crate::exec) unsafe fn at(chunk: &mut Chunk, instr: &Instr, index: u64) -> Option<()> {
        // SAFETY: the result is verified to be a uniform register, and the element is found to be readable.
        unsafe {
            let value = T::read(place::<T>(chunk, instr.memory(), index, false)?);
            chunk.registers.set_uniform(instr.memory().result, value.to_u64());
        }
        Some(())
    }
}

impl<T: Stored> Handler for LoadElement<T> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        // SAFETY: passed on from the caller.
        unsafe { Self::at(chunk, instr, chunk.registers.uniform(instr.memory().index)).map(|()| next) }
    }

    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: passed on from the caller. The instruction is the one before the next.
        unsafe { LoadUniform::<T, u32>::portable_link(chunk, next.sub(1), Chain::LAST) }
    }
}

pub struct StoreElement<T>(PhantomData<T>);

impl<T: Stored> Handler for StoreElement<T> {
    const HAS_LOOPS: bool = false;
    const IS_LINK: bool = true;

    #[inline(always)]
    unsafe fn quick<I: Isa>(chunk: &mut Chunk, instr: &Instr, next: *const Instr) -> Option<*const Instr> {
        let (registers, memory) = (chunk.registers, instr.memory());
        // SAFETY: verified to be uniform registers, and the element is found to be writable.
        unsafe {
            let place = place::<T>(chunk, memory, registers.uniform(memory.index), true)?;
            T::write(place, Word::from_u64(registers.uniform(memory.value)));
        }
        Some(next)
    }

    unsafe fn run<I: Isa>(chunk: &mut Chunk, _: &Instr, next: *const Instr) -> *const Instr {
        // SAFETY: as for a load.
        unsafe { StoreUniform::<T, u32>::portable_link(chunk, next.sub(1), Chain::LAST) }
    }
}
