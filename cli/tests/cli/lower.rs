//! What `spirloom lower` refuses before it compiles anything. `scripts/cross cmake` builds and runs what it writes.

use crate::Folder;

const LOWER: &str = "lower k.cl --target thumbv6m-none-eabi";

#[test]
fn what_firmware_cannot_run_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("k.cl", "kernel void picture(read_only image2d_t in) {}\nkernel void wide(long16 values) {}");
    folder.run(LOWER).exits(2, &["kernel `picture` takes an image"]);
    folder.run(&format!("{LOWER} -k wide")).exits(2, &["kernel `wide`", "64 bytes"]);
    folder.run(&format!("{LOWER} -k wid")).exits(2, &["`wid`", "`wide`"]);
    folder.run(&format!("{LOWER} --name 2d")).exits(2, &["`2d`", "--name"]);
    folder.run(&format!("{LOWER} --local 64,64")).exits(2, &["1024 work-items"]);
    folder.run("lower k.cl --target x86_64-unknown-linux-gnu").exits(2, &["has an operating system"]);
    folder.run("lower k.cl --target cortex").exits(2, &["\"cortex\""]);
    folder.write("k.cl", "kernel void k(global int *out) { *out = missing; }");
    folder.run(LOWER).exits(2, &["k.cl:1", "`missing`"]);
}

#[test]
fn no_header_is_lost() {
    let folder = Folder::new();
    folder.write("k.h", "#define ONE 1");
    folder.write("k.cl", "#include \"k.h\"\nkernel void k(global int *out) { *out = ONE; }");
    folder.run(LOWER).exits(2, &["k.h: it is part of the source"]);
    folder.write("k.cl", "kernel void k(global int *out) { *out = 1; }");
    folder.run(LOWER).exits(2, &["k.h: it is there, and not from this command"]);
    assert_eq!(folder.read("k.h"), b"#define ONE 1");
}

/// Whichever is included first declares it for both. `scripts/cross cmake` compiles them together.
#[test]
fn both_headers_have_the_same_shared_part() {
    let shared = |header: &'static str| header.split_once("#ifndef SPIRLOOM_TYPES_H").unwrap().1.split("#endif").next();
    let lowered = shared(include_str!("../../src/lower/header.h.in"));
    assert_eq!(lowered, shared(include_str!("../../../no_std/c/include/spirloom.h")));
}
