//! Compiles OpenCL C 1.0 to 3.0 to Kernel SPIR-V. It needs only `alloc`, and no file system.
//!
//! ```
//! use spirloom_clc::{NoFiles, Options, Source, Target, compile};
//!
//! let source = Source::new("scale.cl", "kernel void scale(global float *x) { x[get_global_id(0)] *= FACTOR; }");
//! let (options, target) = (Options::parse("-D FACTOR=2.0f")?, Target::new(["cl_khr_fp64"]));
//! assert!(compile(&source, &options, &target, &mut NoFiles).spirv.is_some());
//!
//! let failed = compile(&source, &Options::default(), &target, &mut NoFiles);
//! assert!(failed.log().starts_with("error: `FACTOR` is not declared\n --> scale.cl:1:61"));
//! # Ok::<(), spirloom_clc::InvalidOptions>(())
//! ```
//!
//! # Layout
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `options`, `target`, `source`, `dialect`, [`limits`] | What the caller gives, and the language that follows |
//! | `float` | Rounding, for literals and constant expressions |
//! | `text` | Files, tokens, literals, and the way from a token back to its line and its macro |
//! | `diagnostic` | Messages as data and as text |
//! | `preprocess` | Directives and macros |
//! | `types` | Types and their layout |
//! | `tree` | The checked program, with its constants folded |
//! | `builtins` | The table of built-in functions, and what each becomes |
//! | `parse` | The grammar and the rules of the language, in one pass |
//! | `emit` | SPIR-V |
//!
//! # The language
//!
//! Beyond the standard it takes what real programs use: attributes, statement expressions, `__typeof__`, `a ?: b`,
//! casts to a union, ranges in `case` and in designators, `_Generic`, `_Static_assert`, `#pragma pack`,
//! `#include_next`, `__VA_OPT__`, `long long` as `long`, the common `__builtin_` functions, and the `__has_` tests.
//! Plain `inline` defines a function for its own unit. Pipes, blocks, device-side enqueue, multisampled images, assembly and
//! C++ are refused by name.
//!
//! It lacks definitions in the style of K&R, `__auto_type`, `__label__`, an enum with a stated type, and `#pragma
//! diagnostic`. A parameter's type cannot name an earlier parameter. A constant's initial value can hold an address,
//! but no number that is made of one.
//!
//! A function of the program's takes part in overloading with the built-in ones of its name. One that is not
//! `overloadable` is called wherever it can be.
//!
//! # The module
//!
//! It has the lowest version of SPIR-V that holds its instructions, and only the functions that a kernel or an export
//! reaches. Nothing is optimised or contracted. It always has lines, names, and the types of kernels' arguments as they
//! are spelled. `-g` adds scopes and types. The same input gives the same bytes on every host, so `__DATE__` and
//! `__TIME__` are fixed.
//!
//! spirv-val refuses one thing that Spirloom runs: variables whose initial values point to one another in a circle,
//! which SPIR-V cannot express.
//!
//! # Bad input
//!
//! No source makes it panic or need more than 256 KiB of stack. [`limits`] lists what it refuses.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod builtins;
mod compile;
mod diagnostic;
mod dialect;
mod emit;
#[cfg(feature = "std")]
pub mod file_system;
mod float;
pub mod limits;
mod options;
mod parse;
mod preprocess;
mod source;
mod target;
mod text;
mod tree;
mod types;

pub use compile::{Compilation, compile};
pub use diagnostic::{Diagnostic, Location, Note, Severity};
pub use options::{InvalidOptions, Options};
pub use source::{Files, NoFiles, Source};
pub use target::Target;
pub use text::decode;
