//! Counts what inlining would make of a kernel, so that one whose calls multiply is refused before any is translated.

use alloc::vec;

use spirv::Op;

use super::module::Module;
use super::types::Id;
use super::words;
use crate::collections::HashMap;

impl Module {
    /// The instructions in a function once its calls are inlined. Recursive and undefined calls, which are reported
    /// elsewhere, count as one.
    pub(super) fn inlined_instructions(&self, function: Id) -> usize {
        let start = |id: Id| self.function(id).map_or(u32::MAX, |(position, _)| position);
        let mut counts = HashMap::<Id, usize>::from_iter([(function, 0)]);
        // The functions that are being counted, each with the position of its next instruction and its count so far.
        let mut path = vec![(function, start(function), 0usize)];
        while let Some((id, position, count)) = path.last_mut() {
            let Some(inst) =
                words::Inst::at(&self.words, *position).filter(|inst| inst.opcode != Op::FunctionEnd as u16)
            else {
                counts.insert(*id, *count);
                path.pop();
                continue;
            };
            let callee = inst.operands.get(2).filter(|_| inst.opcode == Op::FunctionCall as u16);
            match callee.map_or(Ok(0), |callee| counts.get(callee).copied().ok_or(*callee)) {
                Ok(inlined) => (*position, *count) = (inst.end(), count.saturating_add(inlined).saturating_add(1)),
                Err(callee) => {
                    counts.insert(callee, 0);
                    path.push((callee, start(callee), 0));
                }
            }
        }
        counts[&function]
    }
}
