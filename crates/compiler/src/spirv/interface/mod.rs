//! A shader's parameters: a descriptor at a time in the order of set and binding, and then each push constant.

mod bindings;
mod names;

use alloc::{format, string::String, vec, vec::Vec};

use engine::interface::{Grouping, KernelInfo, MaybeSlot, Origin, Param, ParamKind, RegionInfo, Role, Slot, Space};
use engine::interface::{Member, ValueType};
use spirv::{Decoration, ExecutionMode, Op, StorageClass};

use crate::collections::Numbers;
use crate::heap;
use crate::limits::Exceeded;
use crate::spirv::log::{Log, Problem, Result};
use crate::spirv::module::{Definition, EntryPoint, Module};
use crate::spirv::shader::Contents;
use crate::spirv::translate::Translator;
use crate::spirv::types::{Id, Shape};
use crate::spirv::variables::{Global, Storage};

const MAX_PARAMETERS: usize = 1024;
/// Vulkan promises 128.
const MAX_PUSH_BYTES: usize = 4096;

/// A parameter whose name is not settled.
struct Draft {
    /// What it could be called, best first. The last is its own for certain.
    names: Vec<String>,
    /// The variables through which the shader can use it.
    variables: Vec<Id>,
    /// Its declaration, before and after the name.
    declaration: [String; 2],
    kind: ParamKind,
    contents: Contents,
    is_const: bool,
    offset: u32,
    slot: Slot,
}

impl Draft {
    fn new(kind: ParamKind, offset: u32, variables: Vec<Id>) -> Self {
        let (aliases, members) = (Vec::new().into(), Vec::new().into());
        let declaration = String::new().into();
        let slot = Slot { binding: None, role: Role::Plain, is_optional: false, aliases, declaration, members };
        let (names, declaration) = Default::default();
        Self { names, variables, declaration, kind, contents: Contents::ANY, is_const: false, offset, slot }
    }
}

impl Module {
    pub(in crate::spirv) fn translate_shader(
        &self,
        entry: &EntryPoint,
        translator: &mut Translator,
        log: &mut Log,
    ) -> Result<KernelInfo> {
        let size = self.shader_group_size(entry, translator)?;
        translator.set_group_size(size);
        let variables = self.interface_variables(entry.function)?;
        let pushed = variables.iter().copied().find(is_pushed);
        let mut argument_bytes = pushed.map_or(Ok(0), |variable| self.push_constant_bytes(variable))?;
        let mut drafts = self.draft_bindings(&variables, translator, &mut argument_bytes, log)?;
        if let Some(variable) = pushed {
            self.draft_push_constants(variable, translator, &mut drafts)?;
        }
        names::settle(&mut drafts);
        for (index, draft) in drafts.iter().enumerate() {
            translator.name_argument(index as u32, &draft.names[0]);
        }

        translator.kernel(entry.function, &[], log)?;
        Ok(KernelInfo {
            name: entry.name.clone().into(),
            uses_addresses: drafts.iter().any(|draft| draft.slot.role == Role::Address),
            params: drafts.into_iter().map(|draft| finish(draft, translator)).collect::<Vec<_>>().into(),
            regions: Vec::new().into(),
            argument_bytes,
            required_size: Some(size),
            size_hint: None,
            grouping: Grouping::None,
            sub_group: translator.sub_group_size,
            requires_sub_group: false,
            prints: false,
            is_shader: true,
        })
    }

    /// The built-in constant overrides the execution modes.
    fn shader_group_size(&self, entry: &EntryPoint, translator: &mut Translator) -> Result<[u32; 3]> {
        let constant = self.shader.group_size.filter(|&id| matches!(self.definition(id), Definition::Constant(_)));
        let size = match constant {
            Some(id) => match translator.constant_scalars(id)?[..] {
                [x, y, z] => Some([x, y, z].map(|(.., bits)| bits.try_into().unwrap_or(u32::MAX))),
                _ => None,
            },
            None => self.group_size(entry, ExecutionMode::LocalSize, ExecutionMode::LocalSizeId)?,
        };
        match size.ok_or_else(|| Problem::invalid("a compute shader has no work-group size"))? {
            size @ [x, y, z] if size.contains(&0) => Err(Problem::found(format!(
                "the shader's work-group size is {x} x {y} x {z}; if specialisation constants give it, set them"
            ))),
            size => Ok(size),
        }
    }

    /// The variables that the host provides. Where there are several entry points, each has those that it can reach.
    fn interface_variables(&self, function: Id) -> Result<Vec<&Global>> {
        self.charge(self.globals.len());
        let given = self.globals.iter().filter(|variable| matches!(variable.storage, Storage::Given(_)));
        let is_alone = self.entry_points.len() + self.shader.other_stages.len() == 1;
        if is_alone && given.clone().filter(is_pushed).count() <= 1 {
            return Ok(given.collect());
        }
        let (mut reached, mut pending) = (Numbers::default(), vec![function]);
        while let Some(function) = pending.pop() {
            let Ok((position, _)) = self.function(function) else { continue };
            for inst in self.body(position) {
                let range = match inst.op() {
                    Some(Op::FunctionCall) => {
                        pending.extend(inst.word(2).ok().filter(|&callee| reached.insert(callee)));
                        3..usize::MAX
                    }
                    Some(Op::Store | Op::CopyMemory) => 0..2,
                    Some(Op::Select | Op::Phi | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff) => 2..usize::MAX,
                    Some(Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain) => 2..3,
                    Some(Op::Load | Op::ArrayLength | Op::CopyObject | Op::ImageTexelPointer) => 2..3,
                    _ => continue,
                };
                inst.operands.iter().take(range.end).skip(range.start).for_each(|&id| _ = reached.insert(id));
            }
            self.step()?;
        }
        Ok(given.filter(|variable| reached.contains(variable.id) || is_alone && !is_pushed(variable)).collect())
    }

    fn push_constant_bytes(&self, variable: &Global) -> Result<u32> {
        let size = self.ty(variable.pointee)?.size.try_into().unwrap_or(usize::MAX);
        Exceeded::check("the size of the push constants, in bytes,", size, MAX_PUSH_BYTES)?;
        Ok(size.next_multiple_of(8) as u32)
    }

    /// They are the first of the argument bytes. Some compilers wrap the struct of the source in a block of their own.
    fn draft_push_constants(
        &self,
        variable: &Global,
        translator: &mut Translator,
        drafts: &mut Vec<Draft>,
    ) -> Result<()> {
        let (mut block, mut start) = (variable.pointee, 0);
        let members = loop {
            let Shape::Struct(members) = &self.ty(block)?.shape else {
                return Err(Problem::invalid("the push constants are not a struct"));
            };
            match members[..] {
                [(only, offset)] if self.is_declared_by(only, Op::TypeStruct) => {
                    (block, start) = (only, start + offset)
                }
                _ => break members,
            }
        };
        let instance = self.short_name(variable.id);
        for (index, &(ty, offset)) in members.iter().enumerate() {
            let (declared, mut rows) = (self.ty(ty)?, Vec::new());
            match declared.shape {
                Shape::Pointer(_, pointee) if self.is_block(pointee) => self.list_members(pointee, "", 0, &mut rows)?,
                Shape::Pointer(..) => {}
                _ => self.list_member((block, index), self.member_label(block, index), start, &mut rows)?,
            }
            self.make_room(translator, drafts, &rows)?;
            let (kind, contents) = match declared.shape {
                Shape::Pointer(_, pointee) => {
                    // What is no block may be the first of an array.
                    let stride = self.decoration(ty, Decoration::ArrayStride).and_then(<[u32]>::first).copied();
                    let contents = self.contents(pointee, stride.filter(|_| !self.is_block(pointee)))?;
                    translator.add_buffer(region(drafts.len(), Space::Global, &contents));
                    (ParamKind::Global(contents.element), contents)
                }
                Shape::Number(_) | Shape::Vector(..) => {
                    let component = if let Shape::Vector(component, _) = declared.shape { component } else { ty };
                    let (value, type_name) = self.host_vector(component, declared.parts, declared.size)?;
                    (ParamKind::Value(value), Contents { type_name, ..Contents::ANY })
                }
                _ => {
                    let value = ValueType::new(None, 1, declared.size as u32);
                    let fields = self.fields(ty)?;
                    if fields.iter().any(|&(at, scalar)| at as usize + scalar.size() > value.size()) {
                        return Err(Problem::invalid(
                            "a push constant has a stride that is too short for its elements",
                        ));
                    }
                    (ParamKind::Value(value), Contents { fields, ..Contents::ANY })
                }
            };
            let mut draft = Draft { contents, ..Draft::new(kind, (start + offset) as u32, vec![variable.id]) };
            let ((type_name, lengths), name) = (self.spell_type(ty)?, self.member_name(block, index));
            let qualified =
                if instance.is_empty() || name.is_empty() { String::new() } else { format!("{instance}.{name}") };
            (draft.names, draft.declaration) = (vec![name, qualified, format!("push{index}")], [type_name, lengths]);
            if let ParamKind::Global(_) = kind {
                draft.slot.role = Role::Address;
            }
            draft.slot.members = rows.into();
            drafts.push(draft);
        }
        Ok(())
    }

    /// For one more parameter with these members.
    fn make_room(&self, translator: &mut Translator, drafts: &[Draft], members: &[Member]) -> Result<()> {
        Exceeded::check("the number of a shader's parameters", drafts.len() + 1, MAX_PARAMETERS)?;
        let bytes = description_bytes(members);
        self.charge(bytes);
        translator.hold(bytes)
    }
}

/// About what it takes to describe a parameter that has these members.
pub fn description_bytes(members: &[Member]) -> usize {
    let rows = members.iter().map(|member| size_of::<Member>() + member.path.len() + member.type_name.len());
    6 * heap::DESCRIPTION + rows.sum::<usize>()
}

fn is_pushed(variable: &&Global) -> bool {
    matches!(variable.storage, Storage::Given(StorageClass::PushConstant))
}

/// The memory of the parameter with this index. Its name comes later.
fn region(index: usize, space: Space, contents: &Contents) -> RegionInfo {
    RegionInfo { origin: Origin::Argument(index as u32), space, element: contents.stride, ..RegionInfo::NULL }
}

fn finish(draft: Draft, translator: &Translator) -> Param {
    let Draft { mut names, variables, declaration: [before, after], kind, contents, is_const, offset, mut slot } =
        draft;
    let name = names.remove(0);
    slot.is_optional |= !variables.iter().any(|&id| translator.has_used(id));
    slot.declaration = format!("{before} {name}{after}").into();
    slot.aliases = names.into_iter().map(Into::into).collect::<Vec<_>>().into();
    Param {
        name: name.into(),
        type_name: contents.type_name.into(),
        kind,
        qualifiers: [is_const, false, false],
        offset,
        fields: contents.fields.into(),
        slot: MaybeSlot(vec![slot].into()),
    }
}
