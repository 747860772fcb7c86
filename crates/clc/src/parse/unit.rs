//! A whole translation unit: the names that it starts with, and the checks that need all of it.

use alloc::format;
use alloc::string::String;

use super::parser::Parser;
use super::scope::{Alias, Meaning, Names};
use crate::text::{Origin, Token, sym};
use crate::tree::{Linkage, Reached, Storage, Tree, reach};
use crate::types::{Access, Image, Scalar, Shape, Type, WIDTHS};

const ENUMERATORS: [(&str, u64); 11] = [
    ("memory_scope_work_item", 0),
    ("memory_scope_work_group", 1),
    ("memory_scope_device", 2),
    ("memory_scope_all_svm_devices", 3),
    ("memory_scope_all_devices", 3),
    ("memory_scope_sub_group", 4),
    ("memory_order_relaxed", 0),
    ("memory_order_acquire", 2),
    ("memory_order_release", 3),
    ("memory_order_acq_rel", 4),
    ("memory_order_seq_cst", 5),
];

impl Parser<'_, '_> {
    /// The tree can be emitted if no error was reported.
    pub fn run(mut self) -> (Tree, Reached) {
        self.predeclare();
        self.scopes.open();
        let mut searched = 0;
        while self.peek() != sym::END {
            let start = self.here();
            if self.peek() == sym::CLOSE_BRACE {
                self.error(start, "this `}` closes nothing");
                self.take();
            } else if !self.eat(sym::SEMICOLON)
                && !self.skip_stray_statements(&mut searched)
                && self.declaration().is_err()
            {
                self.recover(start);
            }
        }
        let reached = reach(&self.tree, self.dialect.options.is_for_linking);
        if self.reporter.errors() == 0 {
            self.check_uses(&reached);
        }
        (self.tree, reached)
    }

    fn predefine(&mut self, name: &str, meaning: Meaning) {
        self.scopes.bind(Names::Ordinary, self.text.symbols.intern(name.as_bytes()), None, meaning);
    }

    /// These are in a scope of their own, so a program that defines `uint` for the sake of C still builds.
    fn predeclare(&mut self) {
        let dialect = self.dialect;
        let exists = |&scalar: &Scalar| {
            (scalar != Scalar::Half || dialect.has_half) && (scalar != Scalar::Double || dialect.has_double)
        };
        for scalar in Scalar::numbers().filter(exists) {
            for ty in WIDTHS.map(|width| Type::number(scalar, width)) {
                self.predefine(&self.type_name(ty), Meaning::Type(ty.into()));
            }
            if dialect.version >= 200 && scalar.bytes() >= 4 {
                let ty = self.tree.types.intern(Shape::Atomic(scalar));
                self.predefine(&self.type_name(ty), Meaning::Type(ty.into()));
            }
        }
        for (name, is_signed) in [("size_t", false), ("uintptr_t", false), ("ptrdiff_t", true), ("intptr_t", true)] {
            let ty = self.tree.types.address(is_signed);
            self.predefine(name, Meaning::Type(Alias { is_address_sized: true, ..ty.into() }));
            if let Some(scalar) = ty.component().filter(|_| dialect.version >= 200) {
                let ty = self.tree.types.intern(Shape::Atomic(scalar));
                self.predefine(&format!("atomic_{name}"), Meaning::Type(ty.into()));
            }
        }
        let flag = self.tree.types.intern(Shape::AtomicFlag);
        for (name, ty, version) in [
            ("event_t", Type::EVENT, 100),
            ("cl_mem_fence_flags", Type::UINT, 100),
            ("memory_scope", Type::UINT, 100),
            ("memory_order", Type::UINT, 100),
            ("atomic_flag", flag, 200),
        ] {
            if dialect.version >= version {
                self.predefine(name, Meaning::Type(ty.into()));
            }
        }
        for (name, value) in ENUMERATORS {
            let constant = self.tree.constant(Type::INT, value);
            self.predefine(name, Meaning::Constant(constant));
        }
        if dialect.target.has("__opencl_c_images") {
            self.predefine("sampler_t", Meaning::Type(Type::SAMPLER.into()));
            for image in Image::ALL.into_iter().filter(|image| dialect.target.has(image.need())) {
                let ty = self.tree.types.intern(Shape::Image(image, Access::Read));
                self.predefine(image.name(), Meaning::Type(ty.into()));
            }
        }
    }

    /// What the module will use must be defined, unless another unit can do that, and must not recurse.
    fn check_uses(&mut self, reached: &Reached) {
        let can_import = |linkage| self.dialect.options.is_for_linking && linkage == Linkage::External;
        let functions = reached.functions.iter().map(|&(id, at)| (&self.tree.functions[id], at));
        let functions = functions.filter(|(function, _)| function.body.is_none() && !can_import(function.linkage));
        let variables = reached.variables.iter().filter_map(|&(id, at)| match self.tree.variables[id].storage {
            Storage::Static(linkage, None) if !can_import(linkage) => {
                Some(("variable", self.tree.variables[id].name?, at))
            }
            _ => None,
        });
        let missing: alloc::vec::Vec<_> =
            functions.map(|(it, at)| ("function", it.name, at)).chain(variables).collect();
        for (kind, name, at) in missing {
            let message = format!("the {kind} `{}` is declared but never defined", self.text.symbols.text(name.text));
            self.error_at_use(name, at, message, "define it, or compile this unit for linking with the one that does");
        }
        for &(function, at) in &reached.recursions {
            let name = self.tree.functions[function].name;
            let message =
                format!("`{}` is recursive, which OpenCL C does not allow", self.text.symbols.text(name.text));
            self.error_at_use(name, Some(at), message, "use a loop, with an array as a stack if it needs one");
        }
    }

    fn error_at_use(&mut self, name: Token, at: Option<u32>, message: String, help: &str) {
        let used = at.map_or(name, |offset| Token { origin: Origin { offset, expansion: 0 }, ..name });
        let declared = self.location(Some(name));
        self.reporter.error(self.text, Some([used; 2]), message).help(help).note(declared, "it is declared here");
    }
}
