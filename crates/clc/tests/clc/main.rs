//! Tests that need only Rust. Modules are run in the workspace's `spirv-tests`.

mod bad_input;
mod headers;
mod messages;
mod modules;

use spirloom_clc::{Compilation, NoFiles, Options, Source, Target, compile};

/// A program that uses most of the language.
const VARIED: &str = include_str!("varied.cl");

fn device() -> Target {
    Target::new(include_str!("device.txt").lines())
}

fn build(text: &(impl AsRef<[u8]> + ?Sized), options: &str) -> Compilation {
    compile(&Source::new("test.cl", text), &Options::parse(options).unwrap(), &device(), &mut NoFiles)
}

/// The module of a program that must build with nothing said about it.
#[track_caller]
fn module(text: &(impl AsRef<[u8]> + ?Sized), options: &str) -> Vec<u8> {
    let compilation = build(text, options);
    assert_eq!(compilation.log(), "");
    compilation.spirv.unwrap()
}
