//! An index of a module's declarations.

mod reader;

use alloc::string::String;
use alloc::{format, vec::Vec};
use core::cell::Cell;

use engine::ops::Width;
use reader::Reader;
use spirv::{Decoration, LinkageType, Op};

use super::census::Census;
use super::lines::Lines;
use super::log::{Log, Problem, Result};
use super::types::{Id, Shape, Type};
use super::variables::{Data, Global};
use super::words::{self, HEADER_WORDS, Inst};
use crate::collections::HashMap;
use crate::heap;
use crate::limits::{Exceeded, Limits};

/// What an id at module scope stands for. Numbers are positions of instructions, or indices into the module's lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Definition {
    None,
    /// Its declaration had a problem.
    Broken,
    Type(u32),
    Constant(u32),
    Global(u32),
    Function(u32),
    String(u32),
    /// A string that an `OpLine` has named, as an index into the files.
    File(u32),
    InstructionSet(u32),
}

pub(super) struct EntryPoint {
    pub function: Id,
    pub name: String,
    pub position: u32,
    /// How many instructions it has once its calls are inlined.
    pub instructions: usize,
}

/// A specialisation constant.
#[derive(Clone, Debug)]
pub struct Constant {
    pub id: u32,
    /// In bytes.
    pub size: usize,
    /// Empty if it has none.
    pub name: String,
    /// In a shader, its type as OpenCL C spells it. A kernel's module does not tell whether an integer is signed.
    pub type_name: String,
    /// Its bits, unless it is given others.
    pub default: u64,
}

pub struct Module {
    pub(super) words: Vec<u32>,
    pub address_width: Width,
    pub limits: Limits,
    /// The steps that reading it has taken.
    pub(super) work: Cell<usize>,
    pub lines: Lines,
    pub data: Data,
    /// For kernels that require none.
    pub sub_group_size: u8,
    /// Whether `float` results that are subnormal become zeros.
    #[cfg(feature = "std")]
    pub flushes_subnormals: bool,
    #[cfg(feature = "std")]
    is_big_endian: bool,
    pub(super) specializations: Vec<(u32, u64)>,
    definitions: Vec<Definition>,
    types: Vec<Type>,
    functions: Vec<u32>,
    pub(super) globals: Vec<Global>,
    pub(super) entry_points: Vec<EntryPoint>,
    /// For each id and kind of annotation, the position of the instruction that gives it.
    annotations: HashMap<(Id, Annotation), u32>,
    /// The positions of the strings that spell kernels' argument types.
    pub(super) spellings: HashMap<u32, u32>,
    #[cfg(feature = "shaders")]
    pub(super) shader: super::shader::Shader,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Annotation {
    Name,
    Decoration(u32),
    /// A parameter can have several attributes.
    Attribute(u32),
    ExecutionMode(u32),
}

impl Module {
    /// `specializations` gives the bits of specialisation constants by their ids. Problems go to `log`, and `None`
    /// means that nothing more can be learned from the module.
    pub fn read(
        bytes: &[u8],
        specializations: &[(u32, u64)],
        limits: Limits,
        #[cfg(feature = "std")] is_big_endian: bool,
        log: &mut Log,
    ) -> Option<Self> {
        let words = words::decode(bytes, &limits).map_err(|problem| log.report(problem, &Lines::default(), 0)).ok()?;
        let mut module = Self {
            words,
            address_width: Width::W64,
            limits,
            work: Cell::new(0),
            lines: Lines::default(),
            data: Data::default(),
            sub_group_size: engine::interface::DEFAULT_SUB_GROUP,
            #[cfg(feature = "std")]
            flushes_subnormals: false,
            #[cfg(feature = "std")]
            is_big_endian,
            specializations: specializations.to_vec(),
            definitions: Vec::new(),
            types: Vec::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            entry_points: Vec::new(),
            annotations: HashMap::default(),
            spellings: HashMap::default(),
            #[cfg(feature = "shaders")]
            shader: Default::default(),
        };
        if engine::SMALL {
            module.lines.changes.reserve_exact(Census::of(bytes).lines);
            module.definitions.reserve_exact(module.words.len().min(module.words[3] as usize));
        }
        let mut reader = Reader::default();
        let mut position = HEADER_WORDS;
        while let Some(end) = Inst::at(&module.words, position).map(|inst| inst.end()) {
            if let Err(problem) = module.inst(position).and_then(|inst| inst.check_operands(&module)) {
                log.report(problem, &module.lines, position);
                return None;
            }
            if let Err(problem) = reader.read(&mut module, position) {
                log.report(problem, &module.lines, position).then_some(())?;
            }
            position = end;
        }
        if reader.in_function || !reader.has_memory_model {
            log.report(Problem::invalid("the module is cut short, or has no OpMemoryModel"), &module.lines, 0);
            return None;
        }
        let outcome = match module.is_shader() {
            #[cfg(feature = "shaders")]
            true => module.finish_shader(log),
            _ => super::lost::check(&module.words).map(drop),
        };
        if let Err(problem) = outcome {
            log.report(problem, &module.lines, 0).then_some(())?;
        }
        module.initialize_globals(log)?;
        for position in reader.calls {
            if let Err(problem) = module.check_callee(position) {
                log.report(problem, &module.lines, position).then_some(())?;
            }
        }
        Some(module)
    }

    #[inline(always)]
    pub(super) fn is_shader(&self) -> bool {
        #[cfg(feature = "shaders")]
        return self.shader.is_present;
        #[cfg(not(feature = "shaders"))]
        false
    }

    /// Whether the device that the module is built for is.
    pub(super) fn is_big_endian(&self) -> bool {
        #[cfg(feature = "std")]
        return self.is_big_endian;
        #[cfg(not(feature = "std"))]
        false
    }

    pub fn specialization_constants(&self) -> Vec<Constant> {
        let describe = |id: Id| {
            let Definition::Constant(position) = self.definition(id) else { return None };
            let (inst, number) = (self.inst(position).ok()?, *self.decoration(id, Decoration::SpecId)?.first()?);
            let type_name = match self.is_shader() {
                #[cfg(feature = "shaders")]
                true => self.host_scalar_name(inst.word(0).ok()?)?,
                _ => String::new(),
            };
            let default = if inst.op() == Some(Op::SpecConstantTrue) { 1 } else { words::literal(inst.rest(2)) };
            let (size, name) = (self.ty(inst.word(0).ok()?).ok()?.size as usize, self.name(id));
            Some(Constant { id: number, size, name, type_name, default })
        };
        let mut constants: Vec<Constant> = (0..self.definitions.len() as Id).filter_map(describe).collect();
        if self.is_shader() {
            // glslang declares those of the work-group's size twice.
            constants.sort_by_key(|constant| (constant.id, constant.name.is_empty()));
            constants.dedup_by_key(|constant| constant.id);
        }
        constants
    }

    pub(super) fn inst(&self, position: u32) -> Result<Inst<'_>> {
        self.step()?;
        Inst::at(&self.words, position).ok_or_else(|| Problem::invalid("a function runs past the end of the module"))
    }

    pub(super) fn definition(&self, id: Id) -> Definition {
        #[cfg(feature = "shaders")]
        if let Some(index) = id.checked_sub(super::shader::FIRST_VARIANT).filter(|_| self.is_shader()) {
            return if (index as usize) < self.types.len() { Definition::Type(index) } else { Definition::None };
        }
        self.definitions.get(id as usize).copied().unwrap_or(Definition::None)
    }

    /// Gives its index.
    pub(super) fn add_type(&mut self, ty: Type) -> u32 {
        self.types.push(ty);
        self.types.len() as u32 - 1
    }

    /// From the instruction at `word` on, the code is that of this line of the file that the string `id` names.
    pub(super) fn note_line(&mut self, word: u32, id: Id, line: u32, column: u32) -> Result<()> {
        if let Definition::String(position) = self.definition(id) {
            let name = words::string(self.inst(position)?.rest(1)).0;
            self.define(id, Definition::File(self.lines.files.len() as u32))?;
            self.lines.files.push(name.into());
        }
        // Compilers give line 0 to code that they made up, which is best blamed on what came before it.
        if let (Definition::File(file), 1..) = (self.definition(id), line) {
            self.lines.changes.push(engine::interface::Site { pc: 0, word, file, line, column });
        }
        Ok(())
    }

    pub(super) fn define(&mut self, id: Id, definition: Definition) -> Result<()> {
        if id >= self.words[3] {
            return Err(Problem::invalid(format_args!("the id %{id} is not below the module's bound")));
        }
        if self.definitions.len() <= id as usize {
            if !self.limits.tuning.counts_heap() {
                Exceeded::check("the module's bound on ids", id as usize, self.limits.memory / 64)?;
            } else if id as usize >= self.words.len() {
                // The census counts no more ids than there are words.
                let more = id as usize + 1 - self.definitions.len();
                self.limits.hold(more.saturating_mul(size_of::<Definition>() * heap::GROWING_BYTE))?;
            }
            self.definitions.resize(id as usize + 1, Definition::None);
        }
        self.definitions[id as usize] = definition;
        Ok(())
    }

    /// The problem with using `id` as something that it is not.
    pub(super) fn is_not(&self, id: Id, what: &str) -> Problem {
        match self.definition(id) {
            Definition::Broken => Problem::Follows,
            _ => Problem::invalid(format_args!("%{id} is used as {what} and is not defined as one")),
        }
    }

    pub(super) fn declared_type(&self, id: Id) -> Result<&Type> {
        self.step()?;
        match self.definition(id) {
            Definition::Type(index) => Ok(&self.types[index as usize]),
            _ => Err(self.is_not(id, "a type")),
        }
    }

    /// The operands of an annotation, after its target.
    fn annotation(&self, id: Id, annotation: Annotation) -> Option<&[u32]> {
        Some(Inst::at(&self.words, *self.annotations.get(&(id, annotation))?)?.rest(1))
    }

    pub(super) fn name(&self, id: Id) -> String {
        self.annotation(id, Annotation::Name).map(|name| self.string(name).0).unwrap_or_default()
    }

    /// The operands of a decoration.
    pub(super) fn decoration(&self, id: Id, decoration: Decoration) -> Option<&[u32]> {
        self.annotation(id, Annotation::Decoration(decoration as u32))?.get(1..)
    }

    #[cfg(feature = "shaders")]
    pub(super) fn decoration_position(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.annotations.get(&(id, Annotation::Decoration(decoration as u32))).copied()
    }

    pub(super) fn has_attribute(&self, id: Id, attribute: spirv::FunctionParameterAttribute) -> bool {
        self.annotation(id, Annotation::Attribute(attribute as u32)).is_some()
    }

    /// The operands of an execution mode.
    pub(super) fn execution_mode(&self, function: Id, mode: spirv::ExecutionMode) -> Option<&[u32]> {
        self.annotation(function, Annotation::ExecutionMode(mode as u32))?.get(1..)
    }

    /// The name under which `id` is imported, if it is.
    pub(super) fn import_name(&self, id: Id) -> Option<String> {
        let (name, rest) = self.string(self.decoration(id, Decoration::LinkageAttributes)?);
        (rest.first() == Some(&(LinkageType::Import as u32))).then_some(name)
    }

    /// The position of a function's `OpFunction`, and whether it has a body.
    pub(super) fn function(&self, id: Id) -> Result<(u32, bool)> {
        let Definition::Function(position) = self.definition(id) else { return Err(self.is_not(id, "a function")) };
        let mut rest = self.instructions(position).map(|inst| inst.op());
        Ok((position, rest.find(|op| matches!(op, Some(Op::Label | Op::FunctionEnd))) == Some(Some(Op::Label))))
    }

    /// The position of the last `OpFunction` before a word.
    pub(super) fn function_around(&self, position: u32) -> u32 {
        self.functions[..self.functions.partition_point(|&start| start < position)].last().copied().unwrap_or(position)
    }

    fn check_parameters(&self, function: u32) -> Result<()> {
        let inst = self.inst(function)?;
        match self.declared_type(inst.word(3)?)?.shape {
            Shape::Function(count) if count == self.parameters(function).count() => Ok(()),
            _ => Err(inst.invalid("has another number of parameters than its type")),
        }
    }

    /// The instructions of the function at `position`, up to its `OpFunctionEnd`.
    pub(super) fn body(&self, position: u32) -> impl Iterator<Item = Inst<'_>> {
        self.instructions(position).take_while(|inst| inst.op() != Some(Op::FunctionEnd))
    }
}

/// The name and the encoded parameters in an Itanium-mangled symbol.
pub(super) fn demangle(symbol: &str) -> Option<(&str, &str)> {
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at_checked(rest.bytes().take_while(u8::is_ascii_digit).count())?;
    rest.split_at_checked(length.parse().ok()?)
}

pub(super) fn undefined(kind: &str, symbol: &str) -> Problem {
    Problem::found(match demangle(symbol) {
        Some((name, _)) => format!("the {kind} `{name}` ({symbol}) is declared but never defined"),
        None => format!("the {kind} `{symbol}` is declared but never defined"),
    })
}
