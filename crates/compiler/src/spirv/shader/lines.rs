//! Source lines from NonSemantic.Shader.DebugInfo.100. What is malformed in it is passed over.

use engine::interface::Site;
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};

use crate::heap::GROWING_BYTE;
use crate::spirv::lines::Lines;
use crate::spirv::log::Result;
use crate::spirv::module::{Definition, Module};
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

impl Module {
    pub(super) fn read_debug_line(&mut self, position: u32) -> Result<()> {
        let inst = self.inst(position)?;
        match (Debug::from_u32(inst.word(3)?), inst.word(1)?, inst.rest(4)) {
            (Some(Debug::DebugSource), id, &[file, ..]) => {
                self.limits.hold(crate::spirv::census::ANNOTATION)?;
                self.shader.files.insert(id, file);
            }
            (Some(Debug::DebugLine), _, &[source, line, _, column, ..]) => {
                let Some(&file) = self.shader.files.get(&source) else { return Ok(()) };
                let [line, column] = [line, column].map(|id| self.literal_of(id).unwrap_or(0));
                self.limits.hold(size_of::<Site>() * GROWING_BYTE)?;
                self.note_line(position, file, line, column)?;
            }
            (Some(Debug::DebugNoLine), ..) => {
                self.limits.hold(size_of::<Site>() * GROWING_BYTE)?;
                self.lines.changes.push(Site { word: position, ..Lines::NOWHERE });
            }
            _ => {}
        }
        Ok(())
    }

    /// The value of a plain constant of one word, which is how debug information gives its numbers.
    pub(in crate::spirv) fn literal_of(&self, id: Id) -> Option<u32> {
        let Definition::Constant(position) = self.definition(id) else { return None };
        Inst::at(&self.words, position).filter(|inst| inst.op() == Some(Op::Constant))?.operands.get(2).copied()
    }
}
