//! The handler for `printf`. A call is a run of instructions, one for each conversion and each stretch of text.

use super::raw::Stored;
use super::region::{Placement, Region};
use super::single::proceed;
use crate::bytecode::forms;
use crate::exec::chunk::Chunk;
use crate::exec::code::Instr;
use crate::exec::isa::{Handler, Isa};
use crate::exec::mask::BLOCK;
use crate::ops::print::{Sink, Spec};

/// Takes a launch's output a piece at a time, each with its work-group and its turn within that. It gives false once
/// so much has been dropped that the rest of that turn is not worth counting.
#[cfg(feature = "std")]
pub type Printer<'a> = dyn Fn([u64; 2], &[u8]) -> bool + Sync + 'a;
#[cfg(not(feature = "std"))]
pub type Printer<'a> = dyn Fn([u64; 2], &[u8]) -> bool + 'a;

/// About the steps that it takes to print a byte.
const STEPS_PER_BYTE: i64 = 64;

/// Prints a value, or for `s` the string at that offset in the region.
///
/// It also runs the like instructions that follow it, so that one lane's text is out before the next lane's starts.
pub struct Print;

impl Handler for Print {
    const HAS_LOOPS: bool = false;

    unsafe fn run<I: Isa>(chunk: &mut Chunk, first: &Instr, next: *const Instr) -> *const Instr {
        let (mut end, mut bytes_written) = (next, 0);
        let outcome = chunk.each_lane(true, |chunk, lane| {
            end = chunk.at(chunk.pc_of(first));
            // SAFETY: the last instruction does not fall through, so another handler ends the run. Each instruction in
            // it is verified to have declared registers. The worker keeps the printer alive while it advances.
            unsafe {
                while core::ptr::fn_addr_eq((*end).handler, first.handler) {
                    let &forms::Print { spec, value, region, group, turn } = (*end).of();
                    let [spec, value, region, group, turn] =
                        [spec, value, region, group, turn].map(|reg| chunk.registers.get(reg, lane));
                    let printer = &*chunk.shared().printer;
                    if printer([group, turn], &[]) {
                        chunk.print(lane, Spec::unpack(spec), [value, region], &mut |bytes| {
                            bytes_written += bytes.len() as i64;
                            printer([group, turn], bytes);
                        });
                    }
                    end = end.add(1);
                }
            }
            Some(())
        });
        chunk.fuel -= bytes_written * STEPS_PER_BYTE;
        proceed(outcome, end)
    }
}

impl Chunk {
    /// A string ends at a zero, at its precision, or where its region does.
    fn print(&self, lane: usize, spec: Spec, [value, region]: [u64; 2], sink: Sink) {
        if spec.letter != b's' {
            return spec.write(value, sink);
        }
        // Private memory is side by side only for some chunks, and the text must not depend on that.
        let region = Some(self.region(region)).filter(|it| !matches!(it.placement, Placement::Private(_)));
        let region = region.unwrap_or(Region::NULL);
        let (start, offset) = (region.starts(self, 0)(lane / BLOCK), usize::try_from(value).unwrap_or(usize::MAX));
        let body = |sink: Sink| {
            let offsets = (offset..region.readable).take(spec.precision.map_or(usize::MAX, usize::from));
            // SAFETY: these bytes of the region are readable.
            let bytes = offsets.map(|offset| unsafe { u8::read(start.add(offset)) } as u8);
            let (mut bytes, mut piece) = (bytes.take_while(|&byte| byte != 0).fuse(), [0; 64]);
            while let len @ 1.. = piece.iter_mut().zip(&mut bytes).map(|(place, byte)| *place = byte).count() {
                sink(&piece[..len]);
            }
        };
        spec.text(&body, sink);
    }
}
