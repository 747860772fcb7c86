//! Reads names and types from OpenCL.DebugInfo.100 and its kin for shaders, and where a module lacks that from its names and its own types.
//!
//! None of it is checked by a build, so whatever is malformed is passed over.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use spirv::{Op, OpenclDebuginfo100Op as Debug};

use crate::probes::symbols::{Declaration, Place, Symbols, Type};
use crate::spirv::module::{Definition, Module};
use crate::spirv::types::{Id, Number, Shape};
use crate::spirv::words::{self, HEADER_WORDS, Inst};

/// An instruction of the debug information, and its operands after the instruction's number.
pub type Remark<'a> = (Debug, &'a [Id]);

struct Reader<'m> {
    module: &'m Module,
    symbols: Symbols,
    /// Members of structs, and local variables that have yet to be tied to a value.
    members: BTreeMap<Id, (String, u64, Id)>,
    locals: BTreeMap<Id, Declaration>,
    /// The ids that are given a name by the debug information.
    described: BTreeSet<Id>,
    function: Id,
    /// Counts down from the top, for the inner arrays of one with several dimensions.
    spare_id: Id,
}

impl Module {
    pub fn symbols(&self) -> Symbols {
        let place = |site: &engine::interface::Site| Place { file: site.file, line: site.line, column: site.column };
        let symbols = Symbols {
            files: self.lines.files.iter().map(ToString::to_string).collect(),
            lines: self.lines.changes.iter().map(|site| (site.word, place(site))).collect(),
            listing: self.listing(),
            address_bytes: self.address_width.bits() as u8 / 8,
            is_big_endian: self.is_big_endian(),
            is_shader: self.is_shader(),
            ..Symbols::default()
        };
        let (members, locals, described) = Default::default();
        let mut reader = Reader { module: self, symbols, members, locals, described, function: 0, spare_id: Id::MAX };
        let all = || words::instructions(&self.words, HEADER_WORDS);
        // A struct may come before its members.
        let is_member = |inst: &Inst| matches!(self.remark(inst), Some((Debug::DebugTypeMember, _)));
        all().filter(is_member).chain(all()).for_each(|inst| _ = reader.read(&inst));
        let functions: BTreeSet<Id> = reader.symbols.variables.iter().map(|variable| variable.function).collect();
        all().for_each(|inst| _ = reader.read_name(&inst, &functions));
        #[cfg(feature = "shaders")]
        if self.is_shader() {
            self.add_shader_symbols(&mut reader.symbols);
        }
        reader.symbols
    }

    /// One of the module's own types, as if no integer were unsigned and no member had a name.
    pub(super) fn plain_type(&self, id: Id) -> Option<Type> {
        let ty = self.declared_type(id).ok()?;
        Some(match ty.shape {
            Shape::Number(Number::Bool) => Type::Bool,
            Shape::Number(number @ Number::Int(_)) => Type::Int { bytes: number.scalar().size() as u8, signed: true },
            Shape::Number(number) => Type::Float { bytes: number.bytes() as u8 },
            Shape::Vector(element, count) => Type::Vector(element, count.into()),
            Shape::Array(element, count) => Type::Array(element, count),
            Shape::Pointer(_, pointee) => Type::Pointer(pointee),
            Shape::Struct(ref members) => {
                let member = |(index, &(ty, offset))| (format!("m{index}"), offset, ty);
                Type::Struct(ty.size, members.iter().enumerate().map(member).collect())
            }
            _ => return None,
        })
    }

    pub(in crate::spirv) fn remark<'a>(&self, inst: &Inst<'a>) -> Option<Remark<'a>> {
        let (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), &[_, _, set, number, ref rest @ ..]) =
            (inst.op(), inst.operands)
        else {
            return None;
        };
        let Definition::InstructionSet(position) = self.definition(set) else { return None };
        let is_named = |wanted: &str| self.inst(position).is_ok_and(|inst| words::starts_with(inst.rest(1), wanted));
        if is_named("NonSemantic.Shader.DebugInfo.") {
            // It has the same operands as far as variables and scopes go. Its lines are read with the module.
            use Debug::{
                DebugDeclare, DebugGlobalVariable, DebugLexicalBlock, DebugLocalVariable, DebugNoScope, DebugScope,
            };
            let alike = match Debug::from_u32(number) {
                Some(
                    kind @ (DebugScope | DebugNoScope | DebugLexicalBlock | DebugLocalVariable | DebugGlobalVariable),
                ) => kind,
                // More operands would be the indices of a part of the variable.
                Some(kind @ (DebugDeclare | Debug::DebugValue)) if rest.len() == 3 => kind,
                _ => Debug::DebugInfoNone,
            };
            return Some((alike, rest));
        }
        (is_named("OpenCL.DebugInfo.100\0") || is_named("SPIRV.debug\0")).then_some((Debug::from_u32(number)?, rest))
    }
}

impl Reader<'_> {
    fn string(&self, id: Id) -> Option<String> {
        match self.module.definition(id) {
            Definition::String(position) => Some(self.module.string(self.module.inst(position).ok()?.rest(1)).0),
            _ => None,
        }
    }

    fn bytes(&self, bits: Id) -> Option<u64> {
        Some(self.module.integer_constant(bits).ok()? / 8)
    }

    fn read(&mut self, inst: &Inst) -> Option<()> {
        self.module.step().ok()?;
        if let Some(remark) = self.module.remark(inst) {
            return self.read_remark(inst, remark);
        }
        if inst.op()? == Op::Source && !self.module.is_shader() {
            let Definition::File(file) = self.module.definition(inst.word(2).ok()?) else { return None };
            let text = self.module.string(inst.rest(3)).0;
            let (number, text) = text.strip_prefix("#line ")?.split_once('\n')?;
            self.symbols.excerpts.entry(file).or_default().push((number.parse().ok()?, text.into()));
        } else if inst.op()? == Op::Function {
            self.function = inst.word(1).ok()?;
            self.symbols.function_starts.push(inst.position);
            self.symbols.functions.entry(self.function).or_insert_with(|| self.module.name(self.function));
        } else if inst.op()?.is_type() {
            let id = inst.word(0).ok()?;
            self.symbols.types.insert(id, self.module.plain_type(id)?);
        }
        Some(())
    }

    fn read_remark(&mut self, inst: &Inst, remark: Remark) -> Option<()> {
        let id = inst.word(1).ok()?;
        let variable = |name, ty, scope, holder| Declaration { name, ty, scope, holder, ..Declaration::default() };
        match remark {
            (Debug::DebugTypeMember, &[name, ty, _, _, _, _, offset, ..]) => {
                self.members.insert(id, (self.string(name)?, self.bytes(offset)?, ty));
            }
            (Debug::DebugTypeTemplateParameter, &[name, actual, ..]) => {
                self.symbols.types.insert(name, Type::Alias(actual));
                self.symbols.type_names.insert(self.string(name)?, actual);
            }
            (Debug::DebugFunction, &[name, _, _, _, _, _, _, _, _, function, ..]) => {
                self.symbols.functions.insert(function, self.string(name)?);
            }
            (Debug::DebugLexicalBlock, &[_, _, _, parent, ..])
            | (Debug::DebugLexicalBlockDiscriminator, &[_, _, parent]) => {
                self.symbols.scopes.insert(id, parent);
            }
            (Debug::DebugGlobalVariable, &[name, ty, _, _, _, scope, _, holder, ..]) => {
                self.described.insert(holder);
                self.symbols.variables.push(variable(self.string(name)?, ty, scope, holder));
            }
            (Debug::DebugLocalVariable, &[name, ty, _, _, _, scope, _, ref argument @ ..]) => {
                let is_parameter = !argument.is_empty();
                self.locals.insert(id, Declaration { is_parameter, ..variable(self.string(name)?, ty, scope, id) });
            }
            (kind @ (Debug::DebugDeclare | Debug::DebugValue), &[local, value, ..]) => {
                let local = self.locals.remove(&local)?;
                let holder = if kind == Debug::DebugDeclare { value } else { local.holder };
                let place = self.symbols.place(inst.position);
                self.symbols.variables.push(Declaration { function: self.function, holder, place, ..local });
            }
            (Debug::DebugTypeEnum, &[name, base, _, _, _, _, _, _, ref constants @ ..]) => {
                let is_known = self.symbols.types.contains_key(&base);
                let ty = if is_known { Type::Alias(base) } else { Type::Int { bytes: 4, signed: true } };
                self.symbols.types.insert(id, ty);
                for &[value, name] in constants.as_chunks().0 {
                    let (bits, name) = (self.module.integer_constant(value).ok()?, self.string(name)?);
                    let known = self.symbols.enumerators.entry(name).or_insert(Some((bits, id)));
                    known.take_if(|known| known.0 != bits);
                }
                let name = self.string(name)?;
                self.symbols.type_names.entry(name).or_insert(id);
            }
            _ => {
                let ty = self.read_type(remark)?;
                self.symbols.types.insert(id, ty);
                if let (Debug::DebugTypedef | Debug::DebugTypeComposite, &[name, ..]) = remark {
                    self.symbols.type_names.insert(self.string(name)?.rsplit(' ').next()?.into(), id);
                }
            }
        }
        Some(())
    }

    fn read_type(&mut self, remark: Remark) -> Option<Type> {
        Some(match remark {
            // One with no encoding stands for the template parameter of its name, as Spirloom's compiler writes it.
            (Debug::DebugTypeBasic, &[name, _, 0]) if self.symbols.types.contains_key(&name) => Type::Alias(name),
            (Debug::DebugTypeBasic, &[_, size, encoding]) => {
                let bytes = self.bytes(size).filter(|bytes| (1..=8).contains(bytes))? as u8;
                // Boolean, Float, and then Signed and SignedChar.
                match encoding {
                    2 => Type::Bool,
                    3 => Type::Float { bytes },
                    _ => Type::Int { bytes, signed: matches!(encoding, 4 | 5) },
                }
            }
            (Debug::DebugTypePointer, &[pointee, ..]) => Type::Pointer(pointee),
            (Debug::DebugTypeQualifier, &[base, ..]) | (Debug::DebugTypedef, &[_, base, ..]) => Type::Alias(base),
            (Debug::DebugTypeVector, &[component, count]) => Type::Vector(component, count.into()),
            (Debug::DebugTypeArray, &[mut element, ref counts @ ..]) => {
                let counts: Vec<u64> = counts.iter().filter_map(|&id| self.module.integer_constant(id).ok()).collect();
                for &count in counts.get(1..)?.iter().rev() {
                    self.symbols.types.insert(self.spare_id, Type::Array(element, count));
                    (element, self.spare_id) = (self.spare_id, self.spare_id - 1);
                }
                Type::Array(element, *counts.first()?)
            }
            (Debug::DebugTypeComposite, &[_, _, _, _, _, _, _, size, _, ref members @ ..]) => {
                let members = members.iter().filter_map(|id| self.members.get(id));
                self.module.charge(members.clone().fold(0, |bytes, member| member.0.len().saturating_add(bytes)));
                Type::Struct(self.bytes(size)?, members.cloned().collect())
            }
            _ => return None,
        })
    }

    /// Takes the variables that only `OpName` describes, but not those of `functions`, which have better.
    fn read_name(&mut self, inst: &Inst, functions: &BTreeSet<Id>) -> Option<()> {
        self.module.step().ok()?;
        let (op, holder) = (inst.op()?, inst.word(1).ok()?);
        if op == Op::Function {
            self.function = holder;
        }
        let is_global = matches!(self.module.definition(holder), Definition::Global(_));
        let is_described =
            if is_global { self.described.contains(&holder) } else { functions.contains(&self.function) };
        if !matches!(op, Op::Variable | Op::FunctionParameter) || is_described {
            return None;
        }
        // clang calls a parameter's copy `name.addr`, and a variable at kernel scope `kernel.name`.
        let full = self.module.name(holder);
        let is_parameter = op == Op::FunctionParameter || full.ends_with(".addr");
        let name = full.trim_end_matches(".addr").rsplit('.').next().filter(|name| !name.is_empty())?.to_string();
        let function = if is_global { 0 } else { self.function };
        let variables = &mut self.symbols.variables;
        let copied = variables.iter_mut().rev().take_while(|other| other.function == function && !is_global);
        match copied.take(256).find(|other| other.name == name) {
            Some(parameter) => parameter.holder = holder,
            None if name.starts_with("__spirv") => {}
            None => {
                variables.push(Declaration { name, function, holder, is_parameter, ..Declaration::default() });
            }
        }
        Some(())
    }
}
