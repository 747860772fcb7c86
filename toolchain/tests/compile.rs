//! The real tools, run on small sources.

use std::fs;

use spirloom_toolchain::{Compiler, Error, Module, Options, Source, Target, assemble};

const MAGIC: [u8; 4] = 0x0723_0203u32.to_le_bytes();

fn compiler() -> Compiler {
    Compiler::find(Target::new(["cl_khr_fp64", "cl_khr_il_program"])).unwrap().with_cache(None)
}

fn compile(text: &str, options: &str) -> Result<Module, Error> {
    compiler().compile(&Source::new("test.cl", text), &Options::parse(options)?)
}

fn mentions(module: &Module, text: &str) -> bool {
    module.spirv.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
#[ignore = "needs clang"]
fn a_long_log_is_whole_and_names_the_source() {
    let text: String = (0..500).map(|n| format!("void f{n}(void) {{ unknown_{n} = 1; }}\n")).collect();
    let log = compile(&text, "").unwrap_err().to_string();
    assert!(log.contains("test.cl:1:") && log.contains("test.cl:500:") && log.contains("unknown_499"), "{log}");
}

#[test]
#[ignore = "needs clang"]
fn only_the_targets_macros_are_defined() {
    let text = "#if __OPENCL_VERSION__ != 300 || !cl_khr_fp64 || !cl_khr_il_program
        #error missing
        #endif
        #if cl_khr_fp16 || cl_khr_subgroup_ballot || cl_intel_subgroups || __IMAGE_SUPPORT__ || __opencl_c_pipes
        #error unearned
        #endif
        kernel void k(global double* x) { *x = sqrt(*x); }";
    for options in ["-Werror", "-Werror -cl-std=CL3.0"] {
        assert_eq!(compile(text, options).unwrap().spirv[..4], MAGIC);
    }
}

#[test]
#[ignore = "needs clang"]
fn an_inline_function_leaves_no_import() {
    let module =
        compile("inline int twice(int x) { return 2 * x; } kernel void k(global int* x) { *x = twice(*x); }", "");
    // A LinkageAttributes decoration ends with the padded name and the linkage type, where 1 is Import.
    assert!(!mentions(&module.unwrap(), "twice\0\0\0\x01\0\0\0"));
}

#[test]
#[ignore = "needs clang"]
fn a_constant_may_be_reinterpreted_as_a_vector() {
    let module = compile("kernel void k(global uchar4* x) { *x += as_uchar4(0x102u); }", "").unwrap();
    assert_eq!((&module.spirv[..4], module.log.as_str()), (&MAGIC[..], ""));
}

#[test]
#[ignore = "needs clang"]
fn embedded_headers_are_found_under_any_name() {
    for name in ["a.h", "deep/a.h", "../../a.h", "/no/such/folder/a.h"] {
        let source = Source::new("test.cl", format!("#include \"{name}\"\nkernel void NAME(void) {{}}"))
            .with_header(name, "#define NAME first")
            .with_header(name, "#define NAME second");
        assert!(mentions(&compiler().compile(&source, &Options::default()).unwrap(), "first"), "{name}");
    }
}

#[test]
#[ignore = "needs clang"]
fn the_cache_notices_changed_and_hidden_headers() {
    let root = tempfile::tempdir().unwrap();
    let [near, far, cache] = ["near by", "far", "cache"].map(|name| root.path().join(name));
    let compiler = compiler().with_cache(Some(cache.clone()));
    let options = Options::parse(&format!("-I \"{}\" -I {}", near.display(), far.display())).unwrap();
    let source = Source::new("test.cl", "#include <name.h>\nkernel void NAME(void) {}");
    for (folder, name) in [(&far, "alpha"), (&far, "gamma"), (&near, "delta"), (&near, "delta")] {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("name.h"), format!("#define NAME {name}\n")).unwrap();
        assert!(mentions(&compiler.compile(&source, &options).unwrap(), name), "{name}");
    }
    let entries = cache.read_dir().unwrap().flat_map(|folder| folder.unwrap().path().read_dir().unwrap());
    assert_eq!(entries.count(), 3);
}

#[test]
#[ignore = "needs clang"]
fn concurrent_writers_and_an_unwritable_cache_do_no_harm() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("file"), "").unwrap();
    let source = Source::new("test.cl", "#warning kept\nkernel void k(void) {}");
    let expected = compiler().compile(&source, &Options::default()).unwrap();
    assert!(expected.log.contains("kept"));
    for cache in ["cache", "cache", "file/cache"] {
        let compiler = compiler().with_cache(Some(root.path().join(cache)));
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(compiler.compile(&source, &Options::default()).unwrap(), expected));
            }
        });
    }
}

#[test]
#[ignore = "needs spirv-as"]
fn assembly_keeps_its_version_and_errors_name_the_source() {
    let text = "; Version: 1.2\nOpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical64 OpenCL";
    assert_eq!(assemble(&Source::new("a.spvasm", text)).unwrap().spirv[4..8], [0, 2, 1, 0]);
    let log = assemble(&Source::new("a.spvasm", "OpNonsense")).unwrap_err().to_string();
    assert!(log.contains("a.spvasm") && log.contains("OpNonsense"), "{log}");
}
