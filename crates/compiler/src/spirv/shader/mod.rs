//! The declarations of the second dialect: Vulkan's compute shaders. Their instructions are in `translate::shader`.
//!
//! A shader comes out of the reader as a kernel whose parameters are its bindings and its push constants, so nothing
//! after the reader knows of the dialect.

#[cfg(feature = "images")]
mod image;
mod layout;
mod lines;
mod spelling;
mod tables;

use alloc::{format, string::String, vec::Vec};

use engine::interface::{Origin, RegionInfo, Space};
use spirv::{AddressingModel, BuiltIn, Decoration, ExecutionModel, Op, SourceLanguage, StorageClass};

#[cfg(feature = "images")]
pub(super) use image::is_cube;
pub(super) use layout::FIRST_VARIANT;
pub(super) use spelling::Contents;

use super::log::{Log, Problem, Result, named};
use super::module::{Definition, Module};
use super::types::{Id, Shape};
use super::variables::{Global, Storage};
use super::words::{self, Inst};
use crate::collections::HashMap;

/// Stands in for a decoration, under which a member's name is filed.
const NAME: u32 = u32::MAX;

/// What is noted of a shader's module beyond what is of a kernel's.
#[derive(Default)]
pub(super) struct Shader {
    /// Whether the module is one.
    pub is_present: bool,
    /// One for each of the module's types.
    declared: Vec<layout::Declared>,
    /// What the variants of types have added to those, in types and members.
    copied: usize,
    /// For a struct, a member's index and a decoration, the position of the instruction that gives it.
    members: HashMap<[u32; 3], u32>,
    /// Each type of element with each `ArrayStride` that an array of it has.
    strides: HashMap<[u32; 2], ()>,
    /// The constant that is the built-in `WorkgroupSize`.
    pub group_size: Option<Id>,
    /// The positions of the entry points that are not for compute.
    pub other_stages: Vec<u32>,
    /// The string that names the file of each `DebugSource`.
    files: HashMap<Id, Id>,
    /// Where the text of each format is kept, by its `OpString`.
    pub formats: HashMap<Id, RegionInfo>,
    /// The empty memory that an index past the end of an array of descriptors leads to, if there is such an array.
    pub beyond: Option<RegionInfo>,
    /// Whether any arithmetic is `NoContraction`. glslang marks that around a `precise` `fma`, but not the call itself.
    pub is_precise: bool,
    /// Whether anything is declared volatile or coherent.
    pub has_volatile: bool,
    /// Whether the source was HLSL or Slang, whose registers of different kinds have numbers of their own.
    pub has_registers: bool,
    /// Whether any function asks for the length of an array, and whether any reads through a sampler.
    pub measures: bool,
    pub samples: bool,
}

/// For each variable, the parts of each of its descriptors.
pub(super) type Descriptors = HashMap<Id, Vec<Vec<crate::ir::Value>>>;

/// The extended instruction sets of shaders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Set {
    Glsl,
    Printf,
    DebugInfo,
}

impl Module {
    /// Takes an `OpMemoryModel`'s addressing model that is not a kernel's.
    pub(super) fn begin_shader(&mut self, addressing: u32) -> Result<()> {
        match AddressingModel::from_u32(addressing) {
            Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64) => self.shader.is_present = true,
            _ => return Err(Problem::fatal(format!("invalid SPIR-V: there is no addressing model {addressing}"))),
        }
        Ok(())
    }

    /// Sees each instruction of a shader before the reader of kernels does, and gives whether that is all it needs.
    pub(super) fn read_in_shader(&mut self, position: u32, in_function: bool) -> Result<bool> {
        let inst = self.inst(position)?;
        let is_among = |first: Op, last: Op| (first as u16..=last as u16).contains(&inst.opcode);
        let decoration = match (inst.op(), inst.operands) {
            (Some(Op::Decorate), &[_, kind, ..]) | (Some(Op::MemberDecorate), &[_, _, kind, ..]) => {
                Decoration::from_u32(kind)
            }
            _ => None,
        };
        let is_volatile = matches!(decoration, Some(Decoration::Volatile | Decoration::Coherent));
        match (inst.op(), inst.operands) {
            (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), _) if self.set_of(&inst) == Some(Set::DebugInfo) => {
                self.read_debug_line(position)?
            }
            (Some(Op::ArrayLength), _) => self.shader.measures = true,
            _ if is_among(Op::ImageSampleImplicitLod, Op::ImageDrefGather) && inst.op() != Some(Op::ImageFetch) => {
                self.shader.samples = true;
            }
            _ if in_function => {}
            (Some(Op::EntryPoint), &[model, ..]) if model != ExecutionModel::GLCompute as u32 => {
                self.shader.other_stages.push(position);
                return Ok(true);
            }
            (Some(Op::Source), &[language, ..]) => {
                self.shader.has_registers =
                    [SourceLanguage::HLSL as u32, SourceLanguage::Slang as u32].contains(&language);
            }
            (Some(Op::MemberName), &[ty, index, ..]) => _ = self.shader.members.insert([ty, index, NAME], position),
            (Some(Op::MemberDecorate), &[ty, index, kind, ..]) => {
                self.shader.members.insert([ty, index, kind], position);
            }
            (Some(Op::Decorate), &[_, kind]) if kind == Decoration::NoContraction as u32 => {
                self.shader.is_precise = true
            }
            (Some(Op::GroupMemberDecorate), _) => self.decorate_members(position)?,
            (Some(Op::Decorate), &[id, kind, built_in])
                if [kind, built_in] == [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32] =>
            {
                self.shader.group_size = Some(id);
            }
            _ => {}
        }
        self.shader.has_volatile |= is_volatile;
        Ok(false)
    }

    /// Gives members those of a group's decorations that mean anything here.
    fn decorate_members(&mut self, position: u32) -> Result<()> {
        use Decoration::{Coherent, MatrixStride, NonWritable, Offset, RowMajor, Volatile};
        let inst = self.inst(position)?;
        let (group, targets) = (inst.word(0)?, inst.rest(1).as_chunks().0.to_vec());
        for kind in [Offset, MatrixStride, RowMajor, NonWritable, Volatile, Coherent] {
            let Some(given) = self.decoration_position(group, kind) else { continue };
            self.limits.hold(targets.len() * super::census::ANNOTATION)?;
            self.shader.members.extend(targets.iter().map(|&[ty, index]| ([ty, index, kind as u32], given)));
        }
        Ok(())
    }

    pub(super) fn read_shader_global(&mut self, position: u32) -> Result<()> {
        let inst = self.inst(position)?;
        let (pointer, id, class, initializer) = (inst.word(0)?, inst.word(1)?, inst.word(2)?, inst.word(3).ok());
        let declaration = self.declaration(pointer).filter(|inst| inst.op() == Some(Op::TypePointer));
        let pointee = declaration.ok_or_else(|| self.is_not(pointer, "a pointer type"))?.word(2)?;
        use StorageClass::{Private, PushConstant, StorageBuffer, Uniform, UniformConstant, Workgroup};
        let storage = match (self.decoration(id, Decoration::BuiltIn), StorageClass::from_u32(class)) {
            (Some(&[built_in, ..]), _) => Storage::BuiltIn(built_in),
            (_, Some(Workgroup)) => Storage::Region(Origin::Local, Space::Local),
            (_, Some(Private)) => Storage::Region(Origin::Private, Space::Private),
            (_, Some(class @ (StorageBuffer | Uniform | UniformConstant | PushConstant))) => Storage::Given(class),
            _ => Storage::Unsupported(class),
        };
        self.globals.push(Global { id, pointer, pointee, storage, initializer, position });
        Ok(())
    }

    /// Comes after the last instruction. Other stages are an error only if they are all that there is.
    pub(super) fn finish_shader(&mut self, log: &mut Log) -> Result<()> {
        for &position in &self.shader.other_stages {
            let inst = self.inst(position)?;
            let (stage, name) = (stage(inst.word(0)?), self.string(inst.rest(2)).0);
            let message = format!("`{name}` is a {stage}, and Spirloom runs only compute shaders");
            if self.entry_points.is_empty() {
                log.report(Problem::found(message), &self.lines, 0).then_some(()).ok_or(Problem::Follows)?;
            } else if !log.is_full() {
                log.warning(&format!("{message}, so it is left out"));
            }
        }
        let is_array = |variable: &Global| {
            matches!(variable.storage, Storage::Given(_))
                && self.declared_type(variable.pointee).is_ok_and(|ty| matches!(ty.shape, Shape::Array(..)))
        };
        if self.globals.iter().any(is_array)
            && let Storage::Region(origin, space) = self.allocate_bytes(0, Space::Constant)?
        {
            self.shader.beyond = Some(RegionInfo { origin, space, element: 0, ..RegionInfo::NULL });
        }
        self.keep_tables()
    }

    /// The operands of a decoration on a struct's member.
    pub(super) fn member_decoration(&self, ty: Id, index: usize, decoration: Decoration) -> Option<&[u32]> {
        let position = *self.shader.members.get(&[self.original(ty), index as u32, decoration as u32])?;
        let inst = Inst::at(&self.words, position)?;
        Some(inst.rest(if inst.op() == Some(Op::Decorate) { 2 } else { 3 }))
    }

    /// Empty if it has none.
    pub(super) fn member_name(&self, ty: Id, index: usize) -> String {
        let position = self.shader.members.get(&[self.original(ty), index as u32, NAME]);
        let inst = position.and_then(|&position| Inst::at(&self.words, position));
        inst.map(|inst| spelling::shortened(self.string(inst.rest(2)).0)).unwrap_or_default()
    }

    /// The set of an `OpExtInst`, if it is one that shaders have.
    pub(super) fn set_of(&self, inst: &Inst) -> Option<Set> {
        let Definition::InstructionSet(position) = self.definition(*inst.operands.get(2)?) else { return None };
        let name = Inst::at(&self.words, position)?.rest(1);
        let sets = [
            ("GLSL.std.450\0", Set::Glsl),
            ("NonSemantic.DebugPrintf\0", Set::Printf),
            ("NonSemantic.Shader.DebugInfo.", Set::DebugInfo),
        ];
        sets.into_iter().find(|(start, _)| words::starts_with(name, start)).map(|(_, set)| set)
    }
}

fn stage(model: u32) -> String {
    use ExecutionModel::*;
    let stage = match ExecutionModel::from_u32(model) {
        Some(Vertex) => "vertex",
        Some(TessellationControl) => "tessellation control",
        Some(TessellationEvaluation) => "tessellation evaluation",
        Some(Geometry) => "geometry",
        Some(Fragment) => "fragment",
        Some(TaskNV | TaskEXT) => "task",
        Some(MeshNV | MeshEXT) => "mesh",
        Some(RayGenerationKHR) => "ray generation",
        Some(IntersectionKHR) => "ray intersection",
        Some(AnyHitKHR) => "ray any-hit",
        Some(ClosestHitKHR) => "ray closest-hit",
        Some(MissKHR) => "ray miss",
        Some(CallableKHR) => "callable",
        _ => return format!("{} entry point with logical addresses", named(ExecutionModel::from_u32, model)),
    };
    format!("{stage} shader")
}
