//! Gives the OpenCL C compiler a source, after a byte that picks the options and the device. Its seeds are kernels.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    if let [choices, text @ ..] = input {
        spirloom_fuzz::source::check(*choices, text, &[]);
    }
});
