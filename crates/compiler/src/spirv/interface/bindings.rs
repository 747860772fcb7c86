//! The parameters for a shader's descriptors. Variables on one binding share one, unless they need different kinds.

use alloc::{format, string::String, vec, vec::Vec};

use engine::interface::{Binding, ParamKind, Role, Space};
use spirv::{Decoration, Op, StorageClass};

use super::{Contents, Draft, MAX_PARAMETERS, region};
use crate::ir::Value;
use crate::limits::Exceeded;
use crate::spirv::log::{Log, Problem, Result};
use crate::spirv::module::Module;
use crate::spirv::shader::Descriptors;
use crate::spirv::translate::Translator;
use crate::spirv::types::{Id, Shape};
use crate::spirv::variables::{Global, Storage};

/// How many descriptors an array has whose length the shader leaves open. Any of them may be left unset.
const OPEN_ARRAY: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Buffer,
    /// With the number of its type.
    #[cfg(feature = "images")]
    Image(u8),
    #[cfg(feature = "images")]
    Sampler,
}

/// One variable's view of one descriptor.
#[derive(Clone, Copy)]
struct View<'m> {
    binding: Binding,
    kind: Kind,
    variable: &'m Global,
    /// The block, image or sampler.
    ty: Id,
    is_open: bool,
}

impl View<'_> {
    fn key(&self) -> [u32; 3] {
        [self.binding.set, self.binding.binding, self.binding.element.unwrap_or(0)]
    }
}

impl Module {
    /// Also tells the translator what each variable stands for. `end` is that of the argument bytes.
    pub(super) fn draft_bindings(
        &self,
        variables: &[&Global],
        translator: &mut Translator,
        end: &mut u32,
        log: &mut Log,
    ) -> Result<Vec<Draft>> {
        let mut views = Vec::new();
        for variable in variables {
            self.add_views(variable, &mut views)?;
        }
        crate::collections::sort_by_key(&mut views, |view| (view.key(), view.kind, view.variable.position));
        let (mut drafts, mut descriptors) = (Vec::new(), Descriptors::default());
        for alike in views.chunk_by(|a, b| (a.key(), a.kind) == (b.key(), b.kind)) {
            let (mut draft, parts) = match alike[0].kind {
                Kind::Buffer => self.draft_buffer(alike, drafts.len(), translator, end)?,
                #[cfg(feature = "images")]
                Kind::Image(_) | Kind::Sampler => self.draft_opaque(alike, drafts.len(), translator, end)?,
            };
            self.warn_of_clash(alike, log);
            self.make_room(translator, &drafts, &draft.slot.members)?;
            for view in alike {
                let (elements, index) = (descriptors.entry(view.variable.id).or_default(), view.key()[2] as usize);
                elements.resize(elements.len().max(index + 1), Vec::new());
                elements[index].extend(&parts);
            }
            draft.slot.binding = Some(alike[0].binding);
            draft.slot.is_optional |= alike.iter().all(|view| view.is_open);
            draft.names = self.names_of(alike, &drafts);
            drafts.push(draft);
        }
        translator.bind(descriptors);
        Ok(drafts)
    }

    /// A variable of a type that is not supported gets none, and is a problem only if it is used.
    fn add_views<'m>(&self, variable: &'m Global, views: &mut Vec<View<'m>>) -> Result<()> {
        let (ty, count) = match self.declared_type(variable.pointee)?.shape {
            Shape::Array(element, count) => (element, Some(count)),
            _ => (variable.pointee, None),
        };
        let kinds = match (variable.storage, &self.declared_type(ty)?.shape) {
            (Storage::Given(StorageClass::StorageBuffer | StorageClass::Uniform), Shape::Struct(_)) => {
                vec![Kind::Buffer]
            }
            #[cfg(feature = "images")]
            (Storage::Given(StorageClass::UniformConstant), &Shape::Opaque(opaque)) => match opaque {
                crate::spirv::image::Opaque::Image(kind, _) => vec![Kind::Image(kind as u8)],
                crate::spirv::image::Opaque::SampledImage(kind) => vec![Kind::Image(kind as u8), Kind::Sampler],
                crate::spirv::image::Opaque::Sampler => vec![Kind::Sampler],
            },
            _ => return Ok(()),
        };
        let number = |decoration| self.decoration(variable.id, decoration).and_then(<[u32]>::first).copied();
        let (set, binding) = (number(Decoration::DescriptorSet).unwrap_or(0), number(Decoration::Binding));
        let binding = binding.ok_or_else(|| {
            Problem::invalid(format_args!(
                "the variable `{}` (%{}) has no binding",
                self.short_name(variable.id),
                variable.id
            ))
        })?;
        let is_open = count == Some(0);
        for index in 0..if is_open { OPEN_ARRAY } else { count.unwrap_or(1) } {
            let binding = Binding { set, binding, element: count.map(|_| index as u32) };
            views.extend(kinds.iter().map(|&kind| View { binding, kind, variable, ty, is_open }));
            Exceeded::check("the number of a shader's descriptors", views.len(), 8 * MAX_PARAMETERS)?;
        }
        Ok(())
    }

    fn is_uniform(&self, view: &View) -> bool {
        matches!(view.variable.storage, Storage::Given(StorageClass::Uniform))
            && self.decoration(self.original(view.ty), Decoration::BufferBlock).is_none()
    }

    /// HLSL's `t0`, `u0` and `b0` all become binding 0 unless the compiler is told to shift them.
    fn warn_of_clash(&self, views: &[View], log: &mut Log) {
        let first = &views[0];
        let differs = |other: &&View| {
            self.is_uniform(other) != self.is_uniform(first)
                || self.shader.has_registers
                    && self.is_all(other, Decoration::NonWritable) != self.is_all(first, Decoration::NonWritable)
        };
        if let Some(other) = views.iter().find(differs).filter(|_| first.key()[2] == 0 && !log.is_full()) {
            let [a, b] = [first, other].map(|view| {
                Some(self.short_name(view.variable.id))
                    .filter(|name| !name.is_empty())
                    .unwrap_or_else(|| self.short_name(view.ty))
            });
            log.warning(&format!(
                "`{a}` and `{b}` are both on binding {}, and so are the same memory; if they are HLSL registers of \
                 different kinds, have the compiler shift those apart",
                first.binding
            ));
        }
    }

    /// Whether a variable has a decoration, itself or on every member of its block.
    fn is_all(&self, view: &View, decoration: Decoration) -> bool {
        let count = match self.declared_type(view.ty).map(|ty| &ty.shape) {
            Ok(Shape::Struct(members)) => members.len(),
            _ => 0,
        };
        self.charge(count);
        self.decoration(view.variable.id, decoration).is_some()
            || count > 0 && (0..count).all(|index| self.member_decoration(view.ty, index, decoration).is_some())
    }

    fn draft_buffer(
        &self,
        views: &[View],
        index: usize,
        translator: &mut Translator,
        end: &mut u32,
    ) -> Result<(Draft, Vec<Value>)> {
        let (first, mut contents) = (views[0], self.contents(views[0].ty, None)?);
        for view in &views[1..] {
            let other = self.contents(view.ty, None)?;
            if other.element.scalar().is_none() && other != contents
                || other.element.scalar() != contents.element.scalar()
            {
                contents = Contents::ANY;
            }
        }
        let is_uniform = views.iter().all(|view| self.is_uniform(view));
        let is_all = |decoration| views.iter().all(|view| self.is_all(view, decoration));
        let (kind, space, keyword) = match is_uniform {
            true => (ParamKind::Constant(contents.element), Space::Constant, "uniform"),
            false if is_all(Decoration::NonWritable) => {
                (ParamKind::Global(contents.element), Space::Global, "readonly buffer")
            }
            false if is_all(Decoration::NonReadable) => {
                (ParamKind::Global(contents.element), Space::Global, "writeonly buffer")
            }
            false => (ParamKind::Global(contents.element), Space::Global, "buffer"),
        };
        let start = translator.add_buffer(region(index, space, &contents));
        let variables = views.iter().map(|view| view.variable.id).collect();
        let mut draft = Draft {
            contents,
            is_const: is_uniform || is_all(Decoration::NonWritable),
            ..Draft::new(kind, *end, variables)
        };
        if self.shader.measures && !is_uniform {
            translator.measure(start, *end);
            (draft.slot.role, *end) = (Role::Measured, *end + 8);
        }
        let (name, lengths) = self.spell_type(self.only_member(first.ty).unwrap_or(first.ty))?;
        draft.declaration =
            [format!("{keyword} {name}"), if first.binding.element.is_some() { String::new() } else { lengths }];
        let mut rows = Vec::new();
        match self.short_name(first.variable.id) {
            name if !name.is_empty() && self.is_wrapper(first.ty) => {
                self.list_member((first.ty, 0), name, 0, &mut rows)?
            }
            _ => self.list_members(first.ty, "", 0, &mut rows)?,
        }
        draft.slot.members = rows.into();
        Ok((draft, start.into()))
    }

    fn only_member(&self, block: Id) -> Option<Id> {
        let Shape::Struct(members) = &self.declared_type(block).ok()?.shape else { return None };
        if let [(only, _)] = members[..] { Some(only) } else { None }
    }

    #[cfg(feature = "images")]
    fn draft_opaque(
        &self,
        views: &[View],
        index: usize,
        translator: &mut Translator,
        end: &mut u32,
    ) -> Result<(Draft, Vec<Value>)> {
        use engine::interface::Access;
        let (offset, variables) = (*end, views.iter().map(|view| view.variable.id).collect());
        if views[0].kind == Kind::Sampler {
            let mut draft = Draft::new(ParamKind::Sampler, offset, variables);
            (draft.declaration[0], draft.slot.is_optional, *end) = ("sampler".into(), !self.shader.samples, offset + 4);
            return Ok((draft, vec![translator.argument_word(offset)]));
        }
        let image = self.image_declaration(views[0].ty)?;
        let (ParamKind::Image(kind, _), parts) = translator.add_image(image.word(0)?, index as u32, end)? else {
            return Err(Problem::Follows);
        };
        let is_storage = |view: &View| self.image_declaration(view.ty).is_ok_and(|image| image.word(6).ok() == Some(2));
        let access = match views.iter().all(|view| !is_storage(view) || self.is_all(view, Decoration::NonWritable)) {
            true => Access::ReadOnly,
            false if views.iter().all(|view| self.is_all(view, Decoration::NonReadable)) => Access::WriteOnly,
            false => Access::ReadWrite,
        };
        let mut draft = Draft::new(ParamKind::Image(kind, access), offset, variables);
        (draft.declaration[0], draft.slot.role) = self.describe_image(&image, access)?;
        Ok((draft, parts))
    }

    /// What the source calls each variable, its block and the members that it puts in scope; and then the binding.
    fn names_of(&self, views: &[View], earlier: &[Draft]) -> Vec<String> {
        let Binding { set, binding, element } = views[0].binding;
        let mut names = Vec::new();
        for view in views {
            let instance = self.short_name(view.variable.id);
            let count = match self.declared_type(view.ty).map(|ty| &ty.shape) {
                Ok(Shape::Struct(members)) if instance.is_empty() || members.len() == 1 => members.len().min(16),
                _ => 0,
            };
            let block = self.is_declared_by(view.ty, Op::TypeStruct).then(|| self.short_name(view.ty));
            let members = (0..count).map(|index| self.member_name(view.ty, index));
            names.push(instance);
            names.extend(if count == 1 {
                members.chain(block).collect()
            } else {
                block.into_iter().chain(members).collect::<Vec<_>>()
            });
        }
        names.push(if set == 0 { format!("binding{binding}") } else { format!("set{set}_binding{binding}") });
        names.push(format!("{set}.{binding}"));
        let index = element.map(|index| format!("[{index}]")).unwrap_or_default();
        let is_second = earlier.last().is_some_and(|draft| draft.slot.binding == Some(views[0].binding));
        let suffix = match views[0].kind {
            #[cfg(feature = "images")]
            Kind::Sampler if is_second => ".sampler",
            _ if is_second => ".other",
            _ => "",
        };
        let is_own = |name: &String| {
            is_second && earlier.last().is_some_and(|draft| !draft.names.contains(&format!("{name}{index}")))
        };
        names.retain(|name| !name.is_empty());
        names.iter().map(|name| format!("{name}{index}{}", if is_own(name) { "" } else { suffix })).collect()
    }
}
