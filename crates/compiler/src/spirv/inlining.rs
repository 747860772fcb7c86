//! Counts what inlining would make of the kernels, so that calls that multiply are refused before any is translated.

use alloc::vec;

use spirv::Op;

use super::module::Module;
use super::types::Id;
use super::words;
use crate::collections::HashMap;
use crate::limits::Exceeded;

/// Translation counts this many instructions as an operation, even if they make none.
const INSTRUCTIONS_PER_OPERATION: usize = 4;

impl Module {
    pub fn check_inlining(&mut self) -> Result<(), Exceeded> {
        let (mut counts, mut total) = (HashMap::default(), 0usize);
        for index in 0..self.entry_points.len() {
            let instructions = self.inlined_instructions(self.entry_points[index].function, &mut counts);
            self.entry_points[index].instructions = instructions;
            let size = instructions / INSTRUCTIONS_PER_OPERATION;
            self.limits.check_size(size)?;
            total = total.saturating_add(size);
        }
        self.limits.check_program_size(total)
    }

    /// The instructions in a function once its calls are inlined. Recursive and undefined calls, which are reported
    /// elsewhere, count as one. `counts` has the functions that are counted already.
    fn inlined_instructions(&self, function: Id, counts: &mut HashMap<Id, usize>) -> usize {
        if let Some(&count) = counts.get(&function) {
            return count;
        }
        let start = |id: Id| self.function(id).map_or(u32::MAX, |(position, _)| position);
        counts.insert(function, 0);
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
