//! What a module holds, and that it depends on nothing but its input.

use spirloom_clc::{NoFiles, Options, Source, Target, compile};
use spirv::{Decoration, LinkageType, Op};

use crate::{VARIED, build, device, module};

/// The operands of each instruction with an opcode.
fn instructions(module: &[u8], op: Op) -> Vec<Vec<u32>> {
    let words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut rest, mut found) = (&words[5..], Vec::new());
    while let Some(&first) = rest.first() {
        let instruction = rest.split_off(..first as usize >> 16).unwrap();
        found.extend((first & 0xffff == op as u32).then(|| instruction[1..].to_vec()));
    }
    found
}

fn text(words: &[u32]) -> String {
    String::from_utf8(words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()).unwrap()
}

fn strings(module: &[u8], op: Op) -> Vec<String> {
    instructions(module, op).iter().map(|operands| text(&operands[1..])).collect()
}

#[test]
fn the_same_source_gives_the_same_bytes() {
    // Each thread's hash tables get other seeds.
    let compile = || std::thread::spawn(|| module(VARIED, "-cl-std=CL3.0 -g")).join().unwrap();
    let first = compile();
    (0..4).for_each(|_| assert!(compile() == first));
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = module(VARIED, "-cl-std=CL3.0");
    let utf16: Vec<u8> = format!("\u{feff}{VARIED}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [
        VARIED.replace('\n', "\r\n").into_bytes(),
        VARIED.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{VARIED}").into_bytes(),
        [VARIED.as_bytes(), b"// caf\xe9\n/* \xff\xfe */\0"].concat(),
        VARIED.trim_end().into(),
        utf16,
    ] {
        assert!(module(&saved, "-cl-std=CL3.0") == clean);
    }
    module("kernel\u{a0}void\u{200b} größe(void) {}", "");
}

#[test]
fn only_what_a_kernel_reaches_is_emitted() {
    let source = "int missing(void); int unused(void) { return missing(); } constant int spare = 1;
                  int used(void) { if (0) return missing(); return 1; }
                  kernel void k(global int *out) { *out = used(); }";
    assert_eq!(strings(&module(source, ""), Op::Name), ["used", "out", "k", "out"]);
}

#[test]
fn a_unit_for_linking_exports_and_imports() {
    let source = "extern constant int theirs[]; constant int ours = 1; static constant int hidden = 2;
                  int other(int); static int own(void) { return hidden; } inline int small(void) { return 1; }
                  __attribute__((overloadable)) int shared(float2 v) { return other(theirs[1]) + own() + small(); }
                  kernel void k(void) {}";
    let module = compile(&Source::new("unit.cl", source), &Options::default().for_linking(), &device(), &mut NoFiles);
    let decorations = instructions(&module.spirv.unwrap(), Op::Decorate);
    let linked = decorations.iter().filter(|operands| operands[1] == Decoration::LinkageAttributes as u32);
    let mut linked: Vec<_> =
        linked.map(|it| (text(&it[2..]), it[it.len() - 1] == LinkageType::Export as u32)).collect();
    linked.sort();
    let expected = [("k", true), ("other", false), ("ours", true), ("shared(float2)", true), ("theirs", false)];
    assert_eq!(linked, expected.map(|(name, is_exported)| (name.to_owned(), is_exported)));
}

#[test]
fn arguments_keep_their_spelling() {
    let source = "typedef float4 Colour; struct Pair { int a, b; };
                  kernel void k(const global Colour *restrict a, constant unsigned int *b, struct Pair c,
                                volatile local char d[], write_only image2d_t e, const long f) {}";
    let strings = strings(&module(source, ""), Op::String);
    assert!(strings.contains(&"kernel_arg_type.k.Colour*,uint*,struct Pair,char*,image2d_t,long,".into()));
    assert!(strings.contains(&"kernel_arg_type_qual.k.restrict const,const,,volatile,,,".into()));
}

#[test]
fn lines_are_the_users() {
    let source = "#define STORE(p) *p = 1\nkernel void k(global int *p) {\n#line 40 \"other.cl\"\n  STORE(p);\n}";
    let module = module(source, "");
    assert!(strings(&module, Op::String).contains(&"other.cl".into()));
    let lines: Vec<_> = instructions(&module, Op::Line).iter().map(|line| (line[1], line[2])).collect();
    assert_eq!(lines, [(40, 9), (40, 3), (41, 1)]);
}

#[test]
fn a_product_and_a_sum_stay_apart_and_one_component_is_stored_alone() {
    let module = module("kernel void k(global float4 *p, float a) { p->y = a * a + a; }", "-cl-mad-enable");
    let counts = [Op::FMul, Op::FAdd, Op::ExtInst, Op::CompositeInsert].map(|op| instructions(&module, op).len());
    assert_eq!(counts, [1, 1, 0, 0]);
}

#[test]
fn the_device_decides_the_macros_and_the_types() {
    let log = |source, target: Target, options| {
        compile(&Source::new("test.cl", source), &Options::parse(options).unwrap(), &target, &mut NoFiles).log()
    };
    let bare = || Target::new([""; 0]);
    let nothing = "#if defined cl_khr_fp64 || defined __IMAGE_SUPPORT__ || defined M_PI\n#error\n#endif
                   _Static_assert(sizeof 1.0 == 4 && sizeof(size_t) == 4 && sizeof(global int *) == 4, \"\");";
    assert_eq!(log(nothing, bare().with_32_bit_addresses(), ""), "");
    for (source, extension) in [("double x;", "cl_khr_fp64"), ("void f(image2d_t i);", "__opencl_c_images")] {
        assert!(log(source, bare(), "").contains(&format!("needs `{extension}`, which the device does not have")));
    }
    let feature = "#ifdef __opencl_c_images\n#error defined\n#endif";
    assert_eq!(["", "-cl-std=CL3.0"].map(|options| build(feature, options).spirv.is_some()), [true, false]);
    module(
        "_Static_assert(sizeof 1.0 == 4 && __FAST_RELAXED_MATH__, \"\");",
        "-cl-single-precision-constant -cl-fast-relaxed-math",
    );
}
