//! Gives a shader the constant memory that it cannot declare: tables, and the formats of `debugPrintfEXT`.
//!
//! GLSL's `const float table[256]` becomes a variable that is filled wherever it is indexed, by every invocation. So an
//! array that is only ever given one constant is made a constant variable, as in a kernel.

use alloc::vec::Vec;

use engine::interface::{Origin, RegionInfo, Space};
use spirv::Op;

use super::Set;
use crate::collections::HashMap;
use crate::spirv::log::Result;
use crate::spirv::module::{Definition, Module};
use crate::spirv::types::Id;
use crate::spirv::variables::{Global, Storage};
use crate::spirv::words::{self, HEADER_WORDS};

/// A private array.
struct Candidate {
    variable: Global,
    /// Whether anything else may be written to it than its initialiser, which may be a store's value.
    is_written: bool,
}

impl Module {
    pub(super) fn keep_tables(&mut self) -> Result<()> {
        let (candidates, formats) = self.find_tables()?;
        let mut kept = HashMap::<Id, Storage>::default();
        for Candidate { mut variable, is_written } in candidates {
            let Some(constant) = variable.initializer.filter(|_| !is_written) else { continue };
            variable.storage = match kept.get(&constant) {
                Some(&storage) => {
                    variable.initializer = None;
                    storage
                }
                None => self.allocate(variable.pointee, Space::Constant)?,
            };
            kept.insert(constant, variable.storage);
            match self.definition(variable.id) {
                Definition::Global(index) => self.globals[index as usize] = variable,
                _ => {
                    self.define(variable.id, Definition::Global(self.globals.len() as u32))?;
                    self.globals.push(variable);
                }
            }
        }
        formats.into_iter().try_for_each(|id| self.keep_format(id))
    }

    /// Also gives the ids of the formats.
    fn find_tables(&self) -> Result<(Vec<Candidate>, Vec<Id>)> {
        let (mut candidates, mut formats) = (Vec::<Candidate>::new(), Vec::new());
        // For each pointer into a candidate, that candidate's index.
        let mut roots = HashMap::<Id, u32>::default();
        let type_of_constant = |id: Id| match self.definition(id) {
            Definition::Constant(position) => self.inst(position).ok()?.word(0).ok(),
            _ => None,
        };
        for inst in words::instructions(&self.words, HEADER_WORDS) {
            let escaping = match (inst.op(), inst.operands) {
                (Some(Op::Variable), &[pointer, id, _, ref rest @ ..]) => {
                    let Ok((class, pointee)) = self.pointer(pointer) else { continue };
                    let is_private = matches!(class, spirv::StorageClass::Function | spirv::StorageClass::Private);
                    let initializer = rest.first().copied();
                    let is_constant = initializer.is_none_or(|id| type_of_constant(id) == Some(pointee));
                    let is_new = matches!(self.definition(id), Definition::None | Definition::Global(_));
                    if is_private && is_constant && is_new && self.is_declared_by(pointee, Op::TypeArray) {
                        let (storage, position) = (Storage::Imported, inst.position);
                        let variable = Global { id, pointer, pointee, storage, initializer, position };
                        roots.insert(id, candidates.len() as u32);
                        candidates.push(Candidate { variable, is_written: false });
                    }
                    continue;
                }
                (Some(Op::AccessChain | Op::InBoundsAccessChain), &[_, id, base, ..]) => {
                    roots.get(&base).copied().map(|root| roots.insert(id, root));
                    continue;
                }
                (Some(Op::Store), &[target, value, ..]) => {
                    if let Some(&root) = roots.get(&target) {
                        let Candidate { variable, is_written } = &mut candidates[root as usize];
                        *is_written |= target != variable.id
                            || type_of_constant(value) != Some(variable.pointee)
                            || *variable.initializer.get_or_insert(value) != value;
                    }
                    &inst.operands[1..2]
                }
                (Some(Op::ExtInst), &[_, _, _, _, format, ..]) if self.set_of(&inst) == Some(Set::Printf) => {
                    formats.push(format);
                    continue;
                }
                (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), _)
                    if self.set_of(&inst) == Some(Set::DebugInfo) =>
                {
                    continue;
                }
                (Some(op), _) if op.is_constant() || op.is_type() || op == Op::NoLine => continue,
                _ => crate::spirv::operands::possible_pointers(&inst),
            };
            for &root in escaping.iter().filter_map(|id| roots.get(id)) {
                candidates[root as usize].is_written = true;
            }
        }
        Ok((candidates, formats))
    }

    /// Each call is a message of its own, and so ends a line. `%ul` is the validation layers' other way to write `%lu`.
    fn keep_format(&mut self, id: Id) -> Result<()> {
        let (Definition::String(position), false) = (self.definition(id), self.shader.formats.contains_key(&id)) else {
            return Ok(());
        };
        let mut text = self.string(self.inst(position)?.rest(1)).0.replace("%ul", "%lu");
        if !text.ends_with('\n') {
            text.push('\n');
        }
        if let Storage::Region(origin @ Origin::Variable { offset, .. }, space) =
            self.allocate_bytes(text.len(), Space::Constant)?
        {
            self.data.constant[offset as usize..][..text.len()].copy_from_slice(text.as_bytes());
            self.shader.formats.insert(id, RegionInfo { origin, space, size: text.len() as u64, ..RegionInfo::NULL });
        }
        Ok(())
    }
}
