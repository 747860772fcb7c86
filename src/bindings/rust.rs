//! Writes a Rust function for each kernel. Every path in them is absolute, since a kernel may have any name.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::names::{Names, declaration, is_signed};
use crate::{KernelInfo, Param, ParamKind, Scalar, ValueType};

/// Keywords, the prelude's patterns, and the items of the generated file.
const RESERVED: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield Some None Ok Err PROGRAM SPIRV";

const ALLOW: &str = "#[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]";
const SUPPORT: &str = "::spirloom::bindings::support";

/// Where the functions find their program.
pub enum Origin<'a> {
    /// In static data, as this expression from [`Lowering`](crate::Lowering) gives it.
    Lowered(&'a str),
    /// In the module with this name, beside the generated file.
    Embedded(&'a str),
}

/// The kernels must be all of the program's, in its order, and `is_wanted` says which of them get a function.
pub fn file(origin: &Origin, kernels: &[&KernelInfo], is_wanted: impl Fn(&str) -> bool) -> String {
    let mut text = String::from("// Written by spirloom::Bindings. Do not edit.\n\n");
    text += &match origin {
        Origin::Lowered(parts) => format!(
            "/// The kernels, in static data.\n{ALLOW}\n\
             pub static PROGRAM: ::spirloom::Program = ::spirloom::__lowered::Parts::into_program(\n{parts});\n"
        ),
        Origin::Embedded(module) => format!(
            "/// The module, for a program that needs other settings than the default.\n\
             pub static SPIRV: &[u8] = ::core::include_bytes!({module:?});\n\n\
             static PROGRAM: {SUPPORT}::Embedded = {SUPPORT}::Embedded::new(SPIRV); // Needs spirloom's `std` feature.\n"
        ),
    };
    let mut names = Names::without(RESERVED);
    for (index, kernel) in kernels.iter().enumerate().filter(|(_, kernel)| is_wanted(kernel.name())) {
        let name = names.claim(kernel.name());
        text += &function(origin, index, kernel, &name);
        if let Origin::Lowered(_) = origin {
            text += &needs(index, kernel, &name);
        }
    }
    text
}

fn function(origin: &Origin, index: usize, kernel: &KernelInfo, name: &str) -> String {
    let mut names = Names::without(RESERVED);
    let params = kernel.params().iter().enumerate();
    let params: Vec<_> = params.map(|(index, param)| Parameter::of(param, &format!("A{index}"), &mut names)).collect();
    let all = |part: fn(&Parameter) -> &String| params.iter().map(part).cloned().collect::<Vec<_>>();
    let program = match origin {
        Origin::Lowered(_) => "&PROGRAM",
        Origin::Embedded(_) => "PROGRAM.get()?",
    };
    format!(
        "\n/// `{}`\n{ALLOW}\npub fn {name}<\n    'a,\n{}>(\n{}) -> \
         ::core::result::Result<::spirloom::KernelWith<'a, {}>, ::spirloom::Error> {{\n\
         {}    {SUPPORT}::bind(::core::convert::From::from({program}), {index}, {})\n}}\n",
        declaration(kernel),
        all(|it| &it.generic).concat(),
        all(|it| &it.declaration).concat(),
        tuple(&all(|it| &it.passed_type)),
        all(|it| &it.check).concat(),
        tuple(&all(|it| &it.passed)),
    )
}

/// What a kernel in static data needs is known as the firmware is compiled.
fn needs(index: usize, kernel: &KernelInfo, name: &str) -> String {
    let (count, bytes) = (kernel.params().len(), kernel.argument_bytes);
    format!(
        "\n/// What `{name}` needs.\n{ALLOW}\npub mod {name} {{\n    \
         const _: () = ::core::assert!({SUPPORT}::has_room_for({count}, {bytes}), \
         \"kernel `{name}` has too many arguments, or too large ones, for spirloom without its `alloc` feature\");\n\n    \
         /// How many bytes `Queue::with_memory` needs to run it over a range of any size.\n    \
         pub const fn working_memory(sizing: ::spirloom::Sizing) -> usize {{\n        \
         {SUPPORT}::working_memory_at(&super::PROGRAM, {index}, sizing)\n    }}\n}}\n"
    )
}

/// Nested where [`IntoArgs`](crate::IntoArgs) has no tuple that long.
fn tuple(items: &[String]) -> String {
    match items.len() {
        0..=12 => format!("({})", items.iter().map(|item| format!("{item}, ")).collect::<String>().trim_end()),
        _ => tuple(&items.chunks(12).map(tuple).collect::<Vec<_>>()),
    }
}

/// A parameter's share of each part of its function. The first three are whole lines, or empty.
#[derive(Default)]
struct Parameter {
    generic: String,
    declaration: String,
    check: String,
    passed: String,
    passed_type: String,
}

impl Parameter {
    /// `generic` is the name of its type, if it takes more than one.
    fn of(param: &Param, generic: &str, names: &mut Names) -> Self {
        let suffix = if let ParamKind::Local(_) = param.kind() { "_bytes" } else { "" };
        let name = names.claim(&format!("{}{suffix}", param.name().unwrap_or("unnamed")));
        let plain = |rust: &str| Self {
            declaration: format!("    {name}: {rust},\n"),
            passed: name.clone(),
            passed_type: rust.into(),
            ..Self::default()
        };
        let bounded = |bound: &str| Self { generic: format!("    {generic}: {bound},\n"), ..plain(generic) };
        let sized = |rust: &str, size: usize| {
            let message = format!("`{name}` takes a type of {size} bytes");
            format!("    const {{ ::core::assert!(::core::mem::size_of::<{rust}>() == {size}, {message:?}) }};\n")
        };
        match param.kind() {
            ParamKind::Value(value) => match (scalar(param, value), value.components()) {
                (Some(Ok(rust)), 1) => plain(&rust),
                (Some(Ok(rust)), length) => plain(&format!("[{rust}; {length}]")),
                (Some(Err(made_of)), _) => Self {
                    check: sized(generic, value.size()),
                    ..bounded(&format!("::spirloom::Element + ::spirloom::bindings::MadeOf<{made_of}>"))
                },
                (None, _) => Self {
                    check: sized(generic, value.size()) + &fields(param, generic, &name),
                    ..bounded("::spirloom::Element")
                },
            },
            ParamKind::Global(element) | ParamKind::Constant(element) => {
                let buffer = format!("::spirloom::bindings::{}", if param.is_const() { "Input" } else { "Output" });
                match (scalar(param, element), element.size()) {
                    (Some(Ok(rust) | Err(rust)), _) => {
                        bounded(&format!("{buffer}<'a, Element: ::spirloom::bindings::MadeOf<{rust}>>"))
                    }
                    (None, 0) => bounded(&format!("{buffer}<'a>")),
                    (None, size) => {
                        Self { check: sized(&format!("{generic}::Element"), size), ..bounded(&format!("{buffer}<'a>")) }
                    }
                }
            }
            ParamKind::Local(_) => Self {
                passed: format!("::spirloom::LocalBytes({name})"),
                passed_type: "::spirloom::LocalBytes".into(),
                ..plain("usize")
            },
            #[cfg(feature = "images")]
            ParamKind::Image(..) => plain("&'a ::spirloom::Image<'a>"),
            #[cfg(feature = "images")]
            ParamKind::Sampler => plain("::spirloom::Sampler"),
            _ => bounded("::spirloom::IntoArg<'a>"),
        }
    }
}

/// The check that an array stands for a by-value struct only if all its fields are of the array's scalar.
fn fields(param: &Param, generic: &str, name: &str) -> String {
    let first = param.fields().first().map(|&(_, scalar)| scalar);
    let only = first.filter(|&first| param.fields().iter().all(|&(_, scalar)| scalar == first));
    let arrays = only.map(|scalar| format!(" | ::core::option::Option::Some(::spirloom::Scalar::{scalar:?})"));
    format!(
        "    const {{ ::core::assert!(::core::matches!(<{generic} as ::spirloom::Element>::SCALAR, \
         ::core::option::Option::None{}), \"`{name}` takes a struct\") }};\n",
        arrays.unwrap_or_default()
    )
}

/// The Rust type of a parameter's scalars, or as an error the stand-in for an integer of either sign.
fn scalar(param: &Param, value: ValueType) -> Option<Result<String, String>> {
    let scalar = value.scalar()?;
    let bits = 8 * scalar.size();
    Some(match (scalar, is_signed(param)) {
        (Scalar::Float16, _) => Ok(format!("{SUPPORT}::f16")),
        (Scalar::Float32 | Scalar::Float64, _) => Ok(format!("f{bits}")),
        (_, Some(true)) => Ok(format!("i{bits}")),
        (_, Some(false)) => Ok(format!("u{bits}")),
        (_, None) => Err(format!("::spirloom::bindings::Integer<{bits}>")),
    })
}
