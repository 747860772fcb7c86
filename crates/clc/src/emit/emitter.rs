//! The emitter's state, and the module as a whole.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::{vec, vec::Vec};

use hashbrown::{HashMap, HashSet};
use spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionModel, MemoryModel, Op, SourceLanguage, StorageClass,
};

use super::debug::Debug;
use super::excerpts::Excerpts;
use super::writer::{Id, Writer, push, string};
use crate::dialect::Dialect;
use crate::text::Text;
use crate::tree::{FunctionId, Reached, Tree, VariableId};
use crate::types::Type;

pub struct Emitter<'a> {
    pub tree: &'a Tree,
    pub text: &'a Text,
    pub dialect: Dialect<'a>,
    pub out: Writer,
    /// OpenCL.std.
    pub library: Id,
    pub types: HashMap<Type, Id>,
    /// Whether a constant of each type can be written with the type's own structure.
    pub is_regular: HashMap<Type, bool>,
    /// The constants that hold addresses, which SPIR-V counts as specialisation constants.
    pub computed: HashSet<Id>,
    /// By node, its id, or 0 before it has been evaluated. A literal has its word.
    pub values: Vec<Id>,
    /// Each variable's id, and the type of that pointer.
    pub variables: HashMap<VariableId, (Id, Id)>,
    pub functions: HashMap<FunctionId, Id>,
    /// By their numbers and types.
    pub specializations: HashMap<(u32, Id), Id>,
    pub inputs: BTreeMap<u32, Id>,
    pub debug: Option<Debug>,
    /// The last file that a line was in, and its string.
    file: Option<(&'a Rc<str>, Id)>,
    excerpts: Excerpts,
}

/// The program must have had no errors.
pub fn emit(tree: &Tree, reached: &Reached, text: &Text, dialect: Dialect) -> Vec<u8> {
    let mut out = Writer::default();
    let library = out.id();
    push(&mut out.preamble, Op::ExtInstImport, &[&[library], &string("OpenCL.std")]);
    let (types, is_regular, computed, variables, functions, specializations, inputs) = Default::default();
    let values = vec![0; tree.node_count()];
    let mut emitter = Emitter {
        tree,
        text,
        dialect,
        out,
        library,
        types,
        is_regular,
        computed,
        values,
        variables,
        functions,
        specializations,
        inputs,
        debug: None,
        file: None,
        excerpts: Excerpts::default(),
    };
    emitter.module(reached);
    emitter.out.finish()
}

impl Emitter<'_> {
    fn module(&mut self, reached: &Reached) {
        self.start();
        for &(variable, _) in &reached.variables {
            self.variables.insert(variable, (self.out.id(), 0));
        }
        reached.variables.iter().for_each(|&(variable, _)| self.global(variable));
        let bodies = reached.functions.iter().filter_map(|&(function, _)| self.tree.functions[function].body.as_ref());
        let called: HashSet<FunctionId> = bodies.flat_map(|body| &body.calls).map(|&(function, _)| function).collect();
        let mut entries = Vec::new();
        for &(function, _) in &reached.functions {
            self.functions.insert(function, self.out.id());
            entries.extend(self.function(function, called.contains(&function)).map(|id| (function, id)));
        }
        reached.variables.iter().for_each(|&(variable, _)| self.describe_global(variable));
        if entries.is_empty() {
            self.out.require(Capability::Linkage);
        }
        let interface: Vec<Id> = self.inputs.values().copied().collect();
        entries.sort_by_key(|&(function, _)| function);
        for (function, id) in entries {
            let name = string(self.text.symbols.text(self.tree.functions[function].symbol()));
            push(
                &mut self.out.entry_points,
                Op::EntryPoint,
                &[&[ExecutionModel::Kernel as u32, id], &name, &interface],
            );
        }
    }

    fn start(&mut self) {
        self.out.require(Capability::Addresses);
        self.out.require(Capability::Kernel);
        if self.dialect.options.has("-g") {
            self.start_debug();
        }
        let model =
            if self.tree.types.pointer_bytes == 4 { AddressingModel::Physical32 } else { AddressingModel::Physical64 };
        push(&mut self.out.preamble, Op::MemoryModel, &[&[model as u32, MemoryModel::OpenCL as u32]]);
        let version = self.dialect.version / 100 * 100_000 + self.dialect.version % 100 * 100;
        push(&mut self.out.strings, Op::Source, &[&[SourceLanguage::OpenCL_C as u32, version]]);
    }

    /// The built-in variable that holds a value of type `ty`.
    pub(super) fn input(&mut self, built_in: BuiltIn, ty: Id) -> Id {
        if let Some(&known) = self.inputs.get(&(built_in as u32)) {
            return known;
        }
        let pointer = self.pointer_type(StorageClass::Input, ty);
        let id = self.out.fresh(Op::Variable, Some(pointer), &[StorageClass::Input as u32]);
        self.out.decorate(id, Decoration::BuiltIn, &[built_in as u32]);
        self.out.decorate(id, Decoration::Constant, &[]);
        self.out.require_for_input(built_in);
        self.inputs.insert(built_in as u32, id);
        id
    }

    /// The file's name, the line and the column of a place in the text.
    pub(super) fn position(&mut self, at: u32) -> [u32; 3] {
        let position = self.text.map.position(at);
        if (self.debug.is_some() || self.dialect.options.keeps_renumbered_lines)
            && let Some(stretch) = self.text.map.stretch(at)
        {
            return [
                self.excerpts.file(&mut self.out, position.file, stretch),
                position.line,
                position.indent as u32 + 1,
            ];
        }
        let known = self.file.filter(|(name, _)| Rc::ptr_eq(name, position.file));
        let (_, file) = *self.file.insert(known.unwrap_or_else(|| (position.file, self.out.string(position.file))));
        [file, position.line, position.indent as u32 + 1]
    }
}
