//! Gives the OpenCL C compiler a source and its headers, with a zero byte between each two. Its seeds are directives
//! and macros.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    let files: Vec<&[u8]> = input.split(|&byte| byte == 0).collect();
    spirloom_fuzz::source::check(0, files[0], &files[1..]);
});
