//! An entry point: its parameters, its execution modes, and its body as IR.

use alloc::string::String;
use alloc::vec::Vec;

use engine::interface::{Grouping, KernelInfo, Origin, Param, ParamKind, RegionInfo, Space, ValueType};
use engine::interface::{MAX_SUB_GROUP, MaybeSlot, sub_group_size};
use spirv::{Decoration, ExecutionMode, FunctionParameterAttribute as Attribute, Op, StorageClass};

use super::log::{Log, Problem, Result, named};
use super::module::{EntryPoint, Module};
use super::translate::{Operand, Translator};
use super::types::{Id, Number, Shape};
use super::words::Inst;
use crate::collections::HashMap;
use crate::ir::Function;
use crate::limits::Exceeded;

const MAX_ARGUMENT_BYTES: usize = 16 << 10;

/// The modes that would change a kernel's results or the order in which kernels run.
const UNSUPPORTED_MODES: [ExecutionMode; 6] = [
    ExecutionMode::Initializer,
    ExecutionMode::Finalizer,
    ExecutionMode::SubgroupsPerWorkgroupId,
    ExecutionMode::SubgroupsPerWorkgroup,
    ExecutionMode::DenormFlushToZero,
    ExecutionMode::RoundingModeRTZ,
];

impl Module {
    pub fn kernel_count(&self) -> usize {
        self.entry_points.len()
    }

    /// Translates an entry point. Its regions and grouping are left for the passes to settle. `None` means that it
    /// has problems, which are in `log`.
    pub fn kernel(&self, index: usize, optimize: bool, log: &mut Log) -> Option<(KernelInfo, Function)> {
        let mut translator = Translator::new(self, optimize);
        Some((self.entry_point(index, &mut translator, log)?, translator.finish()))
    }

    pub(super) fn entry_point(&self, index: usize, translator: &mut Translator, log: &mut Log) -> Option<KernelInfo> {
        let entry = self.entry_points.get(index)?;
        translator.progress = [0, entry.instructions];
        let had_errors = core::mem::take(&mut log.has_errors);
        let info =
            self.translate(entry, translator, log).map_err(|problem| log.report(problem, &self.lines, entry.position));
        let info = info.ok().filter(|_| !log.has_errors);
        // A kernel that fails is not counted in the program's size.
        self.charge(if info.is_none() { 4 * translator.operations() } else { entry.name.len() });
        log.has_errors |= had_errors;
        info
    }

    fn translate(&self, entry: &EntryPoint, translator: &mut Translator, log: &mut Log) -> Result<KernelInfo> {
        for mode in UNSUPPORTED_MODES.into_iter().filter(|&mode| self.execution_mode(entry.function, mode).is_some()) {
            let what = named(ExecutionMode::from_u32, mode as u32);
            log.report(Problem::unsupported(format_args!("the execution mode {what}")), &self.lines, entry.position);
        }
        let required_sub_group = self.execution_mode(entry.function, ExecutionMode::SubgroupSize);
        if let Some(&[items]) = required_sub_group {
            match sub_group_size(items as usize) {
                Some(size) => translator.sub_group_size = size,
                None => {
                    let message = alloc::format!(
                        "the kernel requires sub-groups of {items}, and their size is a power of two up to {MAX_SUB_GROUP}"
                    );
                    log.report(Problem::found(message), &self.lines, entry.position);
                }
            }
        }
        let (position, has_body) = self.function(entry.function)?;
        if !has_body {
            return Err(super::module::undefined("kernel", &entry.name));
        }
        #[cfg(feature = "shaders")]
        if self.is_shader() {
            return self.translate_shader(entry, translator, log);
        }
        let [type_names, qualifiers] =
            ["kernel_arg_type", "kernel_arg_type_qual"].map(|key| self.spellings(key, &entry.name));
        let (mut type_names, mut qualifiers) = (type_names.split_terminator([',']), qualifiers.split_terminator([',']));
        let (mut params, mut arguments, mut argument_bytes) = (Vec::new(), Vec::new(), 0);
        for inst in self.parameters(position) {
            Exceeded::check("the number of a kernel's parameters", arguments.len() + 1, MAX_ARGUMENT_BYTES)?;
            translator.check_size(0)?;
            let spelling = [type_names.next().unwrap_or(""), qualifiers.next().unwrap_or("")];
            match self.parameter(translator, &inst, params.len() as u32, &mut argument_bytes, spelling) {
                Ok((param, argument)) => {
                    params.push(param);
                    arguments.push(Some(argument));
                }
                Err(problem) => {
                    log.report(problem, &self.lines, inst.position).then_some(()).ok_or(Problem::Follows)?;
                    arguments.push(None);
                }
            }
        }
        translator.kernel(entry.function, &arguments, log)?;
        Ok(KernelInfo {
            name: entry.name.clone().into(),
            params: params.into(),
            regions: Vec::new().into(),
            argument_bytes,
            required_size: self.group_size(entry, ExecutionMode::LocalSize, ExecutionMode::LocalSizeId)?,
            size_hint: self.group_size(entry, ExecutionMode::LocalSizeHint, ExecutionMode::LocalSizeHintId)?,
            grouping: Grouping::None,
            sub_group: translator.sub_group_size,
            requires_sub_group: required_sub_group.is_some(),
            prints: false,
            uses_addresses: false,
            is_shader: false,
        })
    }

    /// The `OpFunctionParameter`s of the function at `position`.
    pub(super) fn parameters(&self, position: u32) -> impl Iterator<Item = Inst<'_>> {
        let head =
            self.instructions(position).take_while(|inst| !matches!(inst.op(), Some(Op::Label | Op::FunctionEnd)));
        head.filter(|inst| inst.op() == Some(Op::FunctionParameter))
    }

    pub(super) fn group_size(
        &self,
        entry: &EntryPoint,
        literal: ExecutionMode,
        by_id: ExecutionMode,
    ) -> Result<Option<[u32; 3]>> {
        let size = |id: Id| Ok::<_, Problem>(self.integer_constant(id)?.try_into().unwrap_or(u32::MAX));
        Ok(match (self.execution_mode(entry.function, literal), self.execution_mode(entry.function, by_id)) {
            (Some(&[x, y, z]), _) => Some([x, y, z]),
            (_, Some(&[x, y, z])) => Some([size(x)?, size(y)?, size(z)?]),
            _ => None,
        })
    }

    /// clang's own back end works a pointer's type out from its uses. It makes one that has none point to bytes, and
    /// casts one whose uses disagree.
    fn is_placeholder(&self, param: &Inst, pointee: Id) -> bool {
        const LLVM_BACK_END: u32 = 43;
        let (guesses, is_bytes) =
            (self.words[2] >> 16 == LLVM_BACK_END, matches!(self.numbers(pointee), Ok((Number::Int(8), 1))));
        if !guesses && !is_bytes {
            return false;
        }
        let body = self.body(param.end());
        let (mut derived, mut is_used) = (HashMap::<Id, u32>::default(), false);
        derived.insert(param.operands.get(1).copied().unwrap_or_default(), 0);
        for inst in body {
            is_used |= inst.operands.iter().any(|id| derived.contains_key(id));
            match (inst.op(), inst.operands) {
                (Some(Op::PtrAccessChain | Op::InBoundsPtrAccessChain), &[_, id, base, _])
                    if derived.contains_key(&base) =>
                {
                    derived.insert(id, 0);
                }
                (Some(Op::Bitcast), &[_, _, from]) if guesses && derived.contains_key(&from) => {
                    return true;
                }
                _ => {}
            }
        }
        !is_used && is_bytes
    }

    /// Describes a parameter, and makes the value that the kernel sees.
    fn parameter(
        &self,
        translator: &mut Translator,
        inst: &Inst,
        index: u32,
        argument_bytes: &mut u32,
        [type_name, qualifiers]: [&str; 2],
    ) -> Result<(Param, Operand)> {
        let (ty, id, offset) = (inst.word(0)?, inst.word(1)?, *argument_bytes);
        let name = self.name(id);
        let mut fields = Vec::new();
        let (kind, operand) = match self.ty(ty)?.shape {
            Shape::Pointer(class, pointee) if class != StorageClass::Function => {
                let element = if type_name == "void*" || type_name.is_empty() && self.is_placeholder(inst, pointee) {
                    ValueType::new(None, 1, 0)
                } else {
                    self.value_type(pointee)?
                };
                let (kind, space) = match class {
                    StorageClass::CrossWorkgroup | StorageClass::Generic => (ParamKind::Global(element), Space::Global),
                    StorageClass::UniformConstant => (ParamKind::Constant(element), Space::Constant),
                    StorageClass::Workgroup => (ParamKind::Local(element), Space::Local),
                    _ => return Err(inst.invalid("of a kernel points into a storage class that a host cannot provide")),
                };
                let (origin, element) = (Origin::Argument(index), element.size() as u32);
                (
                    kind,
                    translator
                        .add_region(ty, RegionInfo { origin, space, size: 0, element, name: name.clone().into() }),
                )
            }
            #[cfg(feature = "images")]
            Shape::Opaque(_) => {
                Exceeded::check("the size of a kernel's arguments", offset as usize, MAX_ARGUMENT_BYTES)?;
                translator.opaque_argument(ty, index, &name, argument_bytes)?
            }
            ref shape => {
                let passed = if let &Shape::Pointer(_, pointee) = shape { pointee } else { ty };
                let size = usize::try_from(self.ty(passed)?.size).unwrap_or(usize::MAX);
                Exceeded::check(
                    "the size of a kernel's arguments",
                    size.saturating_add(offset as usize),
                    MAX_ARGUMENT_BYTES,
                )?;
                *argument_bytes += size as u32;
                let mut described = self.value_type(passed)?;
                if matches!(self.ty(passed)?.shape, Shape::Struct(_) | Shape::Array(..)) {
                    described = ValueType::new(None, 1, size as u32);
                    fields.extend(
                        self.leaves(passed)?.into_iter().map(|(leaf, at)| (at as u32, self.leaf_number(leaf).scalar())),
                    );
                }
                let operand = if passed == ty {
                    translator.argument(ty, offset)
                } else {
                    translator.argument_copy(id, ty, offset)
                }?;
                (ParamKind::Value(described), operand)
            }
        };
        let says = |qualifier: &str| qualifiers.split([' ']).any(|word| word == qualifier);
        let qualifiers = [
            says("const") || matches!(kind, ParamKind::Constant(_)),
            says("restrict") || self.has_attribute(id, Attribute::NoAlias),
            says("volatile") || self.decoration(id, Decoration::Volatile).is_some(),
        ];
        let type_name = String::from(type_name).into();
        Ok((
            Param {
                name: name.into(),
                type_name,
                kind,
                qualifiers,
                offset,
                fields: fields.into(),
                slot: MaybeSlot::NONE,
            },
            operand,
        ))
    }
}
