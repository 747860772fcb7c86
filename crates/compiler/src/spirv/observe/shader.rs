//! What a shader's symbols have beyond a kernel's.
//!
//! Its own types say all that there is to know, and its debug information often gives no offsets. So that is asked only
//! for names and scopes.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;

use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};

use crate::probes::symbols::{Declaration, Symbols, Type};
use crate::spirv::module::{Definition, Module};
use crate::spirv::shader::{FIRST_VARIANT, Set};
use crate::spirv::types::{Id, Shape};
use crate::spirv::variables::Storage;
use crate::spirv::words::{self, HEADER_WORDS, Inst};

impl Module {
    pub(super) fn add_shader_symbols(&self, symbols: &mut Symbols) {
        self.add_shader_types(symbols);
        self.add_named_values(symbols);
        self.add_embedded_source(symbols);
        // glslang adds the types of a function's parameters to its name, and passes each through a variable of its own.
        symbols.functions.values_mut().for_each(|name| name.truncate(name.find('(').unwrap_or(name.len())));
        let declared = core::mem::take(&mut symbols.variables);
        for variable in declared.into_iter().filter(|variable| variable.name != "param" || variable.scope != 0) {
            let is_block = self.block_of_variable(variable.holder).is_some();
            symbols.variables.extend((!is_block).then_some(Declaration { ty: 0, ..variable }));
        }
        for variable in &self.globals {
            self.add_block_variables(variable.id, symbols);
        }
    }

    fn add_shader_types(&self, symbols: &mut Symbols) {
        symbols.types.clear();
        symbols.type_names.clear();
        for variant in FIRST_VARIANT.. {
            let Ok(ty) = self.declared_type(variant) else { break };
            let original = self.original(variant);
            let id = if self.definition(original) == self.definition(variant) { original } else { variant };
            let found = match ty.shape {
                Shape::Struct(ref members) => {
                    let member = |(index, &(member, offset))| (self.member_label(id, index), offset, member);
                    symbols.type_names.entry(self.name(original)).or_insert(original);
                    Type::Struct(ty.size, members.iter().enumerate().map(member).collect())
                }
                _ => match self.plain_type(id) {
                    Some(Type::Int { bytes, .. }) => Type::Int { bytes, signed: self.is_signed(id) },
                    Some(found) => found,
                    None => continue,
                },
            };
            symbols.types.insert(id, found);
            symbols.sizes.insert(id, ty.size);
        }
    }

    /// WGSL's `let` is a value that has a name, and no variable.
    fn add_named_values(&self, symbols: &mut Symbols) {
        let mut function = 0;
        let has_better: BTreeSet<Id> =
            symbols.variables.iter().filter(|it| it.scope != 0).map(|it| it.function).collect();
        for inst in words::instructions(&self.words, HEADER_WORDS) {
            match (inst.op(), inst.operands) {
                (Some(Op::Function), &[_, id, ..]) => function = id,
                (Some(Op::Variable | Op::FunctionParameter), _) => {}
                (_, &[ty, holder, ..])
                    if function != 0 && !has_better.contains(&function) && self.declared_type(ty).is_ok() =>
                {
                    let name = self.name(holder);
                    if !name.is_empty() && self.definition(holder) == Definition::None {
                        symbols.variables.push(Declaration { name, function, holder, ..Declaration::default() });
                    }
                }
                _ => {}
            }
        }
    }

    /// The members of a buffer, of the push constants or of a block in work-group memory.
    fn block_of_variable(&self, id: Id) -> Option<(Id, &[(Id, u64)])> {
        let Definition::Global(index) = self.definition(id) else { return None };
        let variable = &self.globals[index as usize];
        let Shape::Struct(members) = &self.declared_type(variable.pointee).ok()?.shape else { return None };
        (matches!(variable.storage, Storage::Given(_)) || self.is_block(variable.pointee))
            .then_some((variable.pointee, members))
    }

    /// A block with no name puts its members in scope, and one that only wraps what the source declared stands for that.
    fn add_block_variables(&self, holder: Id, symbols: &mut Symbols) {
        let Some((block, members)) = self.block_of_variable(holder) else { return };
        let mut add = |name: String, (ty, offset): (Id, u64)| {
            symbols.variables.push(Declaration { name, ty, holder, offset, ..Declaration::default() });
        };
        match (self.name(holder), members) {
            (name, _) if name.is_empty() => {
                let named = members.iter().enumerate().map(|(index, &member)| (self.member_name(block, index), member));
                self.charge(members.len());
                named
                    .take_while(|_| self.step().is_ok())
                    .filter(|(name, _)| !name.is_empty())
                    .for_each(|(name, member)| add(name, member));
            }
            (name, &[only]) if self.is_wrapper(block) => add(name, only),
            (name, _) => add(name, (block, 0)),
        }
    }

    /// The text that was compiled, where the module has it.
    fn add_embedded_source(&self, symbols: &mut Symbols) {
        let (mut texts, mut latest) = (BTreeMap::<u32, String>::new(), None);
        let string = |id: Id| match self.definition(id) {
            Definition::String(position) => Inst::at(&self.words, position).map(|inst| inst.rest(1)),
            _ => None,
        };
        for inst in words::instructions(&self.words, HEADER_WORDS).take_while(|_| self.step().is_ok()) {
            let remark = inst
                .operands
                .get(3)
                .filter(|_| inst.op() == Some(Op::ExtInst) && self.set_of(&inst) == Some(Set::DebugInfo));
            let (file, text) = match (inst.op(), remark.and_then(|&number| Debug::from_u32(number)), inst.operands) {
                (Some(Op::Source), _, &[_, _, file, ref text @ ..]) => (Some(file), Some(text)),
                (Some(Op::SourceContinued), _, text) => (None, Some(text)),
                (_, Some(Debug::DebugSource), &[_, _, _, _, file, ref text @ ..]) => {
                    (Some(file), text.first().and_then(|&id| string(id)))
                }
                (_, Some(Debug::DebugSourceContinued), &[.., text]) => (None, string(text)),
                _ => continue,
            };
            if let Some(file) = file {
                let index = if let Definition::File(index) = self.definition(file) { Some(index) } else { None };
                latest = index.filter(|index| texts.get(index).is_none_or(String::is_empty));
            }
            if let Some((index, text)) = latest.zip(text) {
                texts.entry(index).or_default().push_str(&self.string(text).0);
            }
        }
        texts.retain(|_, text| !text.is_empty());
        symbols.excerpts =
            texts.into_iter().map(|(index, text)| (index, [(1, without_preamble(text))].into())).collect();
    }
}

/// For an old SPIR-V, glslang notes its settings before the source, and then sets the line back.
fn without_preamble(text: String) -> String {
    let rest = text.starts_with("// OpModuleProcessed").then(|| text.split_once("#line 1\n")).flatten();
    rest.map(|(_, source)| source.into()).unwrap_or(text)
}
