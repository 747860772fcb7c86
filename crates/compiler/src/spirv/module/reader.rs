//! The one pass over a module that finds its declarations.

use alloc::{format, vec::Vec};

use engine::interface::Site;
use engine::ops::Width;
use spirv::{AddressingModel, Decoration, ExecutionModel, Op};

use super::{Annotation, Definition, EntryPoint, Module};
use crate::limits::Exceeded;
use crate::spirv::census;
use crate::spirv::lines::Lines;
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::{Shape, Type};
use crate::spirv::words::{self, Inst};

#[derive(Default)]
pub struct Reader {
    pub in_function: bool,
    pub has_memory_model: bool,
    pub calls: Vec<u32>,
    /// The positions of the `OpDecorate`s so far, for the decoration groups among their targets.
    decorations: Vec<u32>,
    group_steps: usize,
}

impl Reader {
    pub fn read(&mut self, module: &mut Module, position: u32) -> Result<()> {
        #[cfg(feature = "shaders")]
        if module.is_shader() && module.read_in_shader(position, self.in_function)? {
            return Ok(());
        }
        let inst = module.inst(position)?;
        let first = inst.word(0);
        match inst.op() {
            Some(Op::Line) => return module.note_line(position, first?, inst.word(1)?, inst.word(2)?),
            Some(Op::NoLine) => module.lines.changes.push(Site { word: position, ..Lines::NOWHERE }),
            Some(Op::FunctionEnd) => {
                self.in_function = false;
                module.lines.changes.push(Site { word: position, ..Lines::NOWHERE });
            }
            Some(Op::Function) if self.in_function => return Err(inst.invalid("is inside a function")),
            Some(Op::Function) => {
                self.in_function = true;
                module.define(inst.word(1)?, Definition::Function(position))?;
                module.functions.push(position);
                module.check_parameters(position)?;
            }
            Some(Op::FunctionCall) => self.calls.push(position),
            _ if self.in_function => {}
            Some(Op::MemoryModel) => {
                if core::mem::replace(&mut self.has_memory_model, true) || !module.types.is_empty() {
                    return Err(inst.invalid("is out of place"));
                }
                match AddressingModel::from_u32(inst.word(0)?) {
                    Some(AddressingModel::Physical32) => module.address_width = Width::W32,
                    Some(AddressingModel::Physical64) => module.address_width = Width::W64,
                    #[cfg(feature = "shaders")]
                    _ => module.begin_shader(first?)?,
                    #[cfg(not(feature = "shaders"))]
                    _ => return Err(Problem::fatal(NO_SHADERS.into())),
                }
            }
            Some(Op::EntryPoint) if inst.word(0)? != ExecutionModel::Kernel as u32 && !module.is_shader() => {
                return Err(inst.invalid("is for a shader, in a module of kernels"));
            }
            Some(Op::EntryPoint) => {
                let entry = EntryPoint {
                    function: inst.word(1)?,
                    name: words::string(inst.rest(2)).0,
                    position,
                    instructions: 0,
                };
                module.entry_points.push(entry);
            }
            Some(Op::ExtInstImport) => module.define(first?, Definition::InstructionSet(position))?,
            Some(Op::String) => {
                if inst.rest(1).starts_with(&[*b"kern", *b"el_a"].map(u32::from_le_bytes)) {
                    module.add_spellings(&words::string(inst.rest(1)).0, position)?;
                }
                module.define(first?, Definition::String(position))?;
            }
            Some(Op::Name) => _ = module.annotations.insert((first?, Annotation::Name), position),
            Some(Op::ExecutionMode | Op::ExecutionModeId) => {
                let mode = Annotation::ExecutionMode(inst.word(1)?);
                module.annotations.insert((first?, mode), position);
            }
            Some(Op::Decorate) => {
                let key = (first?, decoration_of(&inst)?);
                module.annotations.insert(key, position);
                self.decorations.push(position);
            }
            Some(Op::GroupDecorate) => self.apply_group(module, position)?,
            Some(Op::Variable) => {
                let (id, index) = (inst.word(1)?, module.globals.len() as u32);
                module.define(id, Definition::Broken)?;
                module.read_global(position)?;
                module.define(id, Definition::Global(index))?;
            }
            Some(op) if op.is_constant() || op == Op::Undef => {
                module.define(inst.word(1)?, Definition::Constant(position))?
            }
            None => return Err(inst.unsupported()),
            Some(_) => declare_type(module, position)?,
        }
        Ok(())
    }

    fn apply_group(&mut self, module: &mut Module, position: u32) -> Result<()> {
        let group = module.inst(position)?;
        let (group, targets) = (group.word(0)?, group.rest(1).to_vec());
        for &member in &self.decorations {
            let inst = module.inst(member)?;
            if inst.word(0)? == group {
                let decoration = decoration_of(&inst)?;
                module.limits.hold(targets.len() * census::ANNOTATION)?;
                module.annotations.extend(targets.iter().map(|&target| ((target, decoration), member)));
                Exceeded::check("the number of decorations", module.annotations.len(), 2 * module.words.len())?;
                self.group_steps += targets.len();
            }
        }
        self.group_steps += self.decorations.len();
        Ok(module.limits.check_work(self.group_steps)?)
    }
}

#[cfg(not(feature = "shaders"))]
const NO_SHADERS: &str = "a Vulkan shader needs the `shaders` feature";

fn decoration_of(inst: &Inst) -> Result<Annotation> {
    Ok(match inst.word(1)? {
        kind if kind == Decoration::FuncParamAttr as u32 => Annotation::Attribute(inst.word(2)?),
        kind => Annotation::Decoration(kind),
    })
}

/// Anything else at module scope means nothing to a kernel's behaviour, or is a problem only if a kernel uses it.
fn declare_type(module: &mut Module, position: u32) -> Result<()> {
    let inst = module.inst(position)?;
    let (found, id) = match module.read_type(&inst) {
        Ok(None) => return Ok(()),
        Ok(Some(found)) => (Ok(found), inst.word(0)?),
        Err(problem) => (Err(problem), inst.word(0)?),
    };
    // Redefining anything but a pointer that was declared forward could make a type contain itself.
    let is_pointer = |ty: &Type| matches!(ty.shape, Shape::Pointer(..));
    let completes_pointer = module.declared_type(id).is_ok_and(is_pointer) && found.as_ref().is_ok_and(is_pointer);
    if module.definition(id) != Definition::None && !completes_pointer {
        return Err(Problem::fatal(format!("invalid SPIR-V: %{id} is defined twice")));
    }
    module.define(id, Definition::Broken)?;
    #[cfg(feature = "shaders")]
    let found = if module.is_shader() { module.lay_out(position, found?) } else { found };
    let index = module.add_type(found?);
    module.define(id, Definition::Type(index))
}
