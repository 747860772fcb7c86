//! The build options that a program keeps through links and binaries.

use std::ffi::CStr;

use crate::client::*;
use crate::programs::{CALLEE, binary_of, link, loaded, reloaded};

const FLUSH: &CStr = c"-cl-denorms-are-zero";
const UNIFORM: &CStr = c"-cl-uniform-work-group-size";

/// Whether kernels.cl, as built, takes uneven groups, and whether it flushes subnormal results.
fn behaviour(client: &Client, program: cl_program) -> (bool, bool) {
    let kernel = kernel_of(program, c"add");
    set(kernel, 0, client.buffer(&[0; 7]));
    set(kernel, 1, 1);
    let status = cl!(clEnqueueNDRangeKernel(client.queue, kernel, 1, null(), &7, &4, 0, null(), null_mut()));
    assert!(matches!(status, CL_SUCCESS | CL_INVALID_WORK_GROUP_SIZE));
    (status == CL_SUCCESS, client.apply(program, c"halve", [f32::MIN_POSITIVE.to_bits() as i32]) == [0])
}

fn built(program: cl_program, options: &CStr) -> cl_program {
    assert_eq!(build(program, options), CL_SUCCESS, "{}", log(program));
    program
}

/// A compiled object that has been through a binary.
fn object(client: &Client, module: &[u8], options: &CStr) -> cl_program {
    let program = client.il(module);
    ok!(clCompileProgram(program, 0, null(), options.as_ptr(), 0, null(), null_mut(), None, null_mut()));
    reloaded(client, program)
}

#[test]
fn a_binary_behaves_as_it_was_built_and_so_does_its_own_binary() {
    let client = Client::new();
    for (options, expected) in [(c"", (true, false)), (UNIFORM, (false, false)), (FLUSH, (true, true))] {
        let first = built(client.il(KERNELS), options);
        let second = built(reloaded(&client, first), c"");
        let third = built(reloaded(&client, second), c"-cl-std=CL3.0");
        assert_eq!([first, second, third].map(|program| behaviour(&client, program)), [expected; 3], "{options:?}");
        assert_eq!(binary_of(first), binary_of(third));
    }
}

#[test]
fn a_binary_with_no_marks_goes_by_the_options_that_it_is_given() {
    let client = Client::new();
    for (options, expected) in [(c"", (false, false)), (c"-cl-std=CL3.0", (true, false)), (FLUSH, (false, true))] {
        assert_eq!(behaviour(&client, built(loaded(&client, KERNELS), options)), expected, "{options:?}");
    }
}

#[test]
fn a_link_does_what_all_of_its_inputs_allow() {
    let client = Client::new();
    for (kernels, helper, options, expected) in [
        (c"", c"", c"", (true, false)),
        (c"", UNIFORM, c"", (false, false)),
        (FLUSH, FLUSH, c"", (true, true)),
        (c"", FLUSH, c"", (true, false)),
        (c"", c"", FLUSH, (true, true)),
    ] {
        let (linked, _) = link(&client, options, &[object(&client, KERNELS, kernels), object(&client, CALLEE, helper)]);
        let both = [linked, built(reloaded(&client, linked), c"")].map(|program| behaviour(&client, program));
        assert_eq!(both, [expected; 2], "{kernels:?} {helper:?} {options:?}");
    }
}

#[test]
fn link_options_reach_only_a_library_that_enables_them() {
    let client = Client::new();
    for (compile, library, options, expected) in [
        (c"", c"-create-library", FLUSH, (true, false)),
        (UNIFORM, c"-create-library -enable-link-options", FLUSH, (false, true)),
        (FLUSH, c"-create-library", c"", (true, true)),
    ] {
        let made = reloaded(&client, link(&client, library, &[object(&client, KERNELS, compile)]).0);
        assert_eq!(behaviour(&client, link(&client, options, &[made]).0), expected, "{compile:?} {library:?}");
    }
}

#[test]
fn a_binary_from_source_keeps_its_languages_groups() {
    let client = Client::new();
    for (options, expected) in [(c"", (false, false)), (c"-cl-std=CL3.0 -cl-denorms-are-zero", (true, true))] {
        let binary = binary_of(built(client.source(include_str!("../kernels/kernels.cl")), options));
        assert_eq!(behaviour(&client, built(loaded(&client, &binary), c"")), expected, "{options:?}");
    }
}

/// llvm-spirv's own debug information is not valid, so one module has none and the other loses it in a link.
#[test]
#[ignore = "needs spirv-val"]
fn a_binary_with_marks_is_valid() {
    let client = Client::new();
    let executable = built(client.il(include_bytes!("../kernels/constant.spv")), FLUSH);
    let library = link(&client, c"-create-library", &[object(&client, KERNELS, UNIFORM)]).0;
    for program in [executable, library] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, binary_of(program)).unwrap();
        assert!(std::process::Command::new("spirv-val").arg(file.path()).status().unwrap().success());
    }
}
