//! Lowers two of the corpus's kernels and those of `keyword` and of this folder. It also compiles modules for the board
//! to build, and lists them with what `spirloom inspect` says that they need.

use std::{env, error::Error, fs, path::PathBuf};

use spirloom::{Context, Lowering, Source, needs};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for name in ["fir_q15", "sobel"] {
        let module = format!("../../spirv-tests/cases/race/spv/{name}.clang15-O0-32.spv");
        fs::write(out.join(format!("{name}.rs")), Lowering::new(&fs::read(&module)?).to_rust()?)?;
        println!("cargo::rerun-if-changed={module}");
    }
    for (name, path) in [("keyword", "../keyword/keyword.cl"), ("slices", "slices.cl")] {
        let source = Source::from_file(path)?.with_options("-cl-std=CL3.0");
        let module = source.with_32_bit_addresses().without_doubles().compile(&Context::default())?;
        fs::write(out.join(format!("{name}.rs")), Lowering::new(module.spirv()).to_rust()?)?;
        fs::write(out.join(format!("{name}.spv")), module.spirv())?;
        println!("cargo::rerun-if-changed={path}");
    }
    let mut list = String::new();
    for (name, text) in sources_to_build(&fs::read_to_string("../keyword/keyword.cl")?) {
        let module = Source::new(name, text).with_32_bit_addresses().without_doubles().compile(&Context::default())?;
        let needs = needs::of(module.spirv())?;
        let memories: Vec<_> = needs.kernels.iter().map(|kernel| kernel.working_memory_built).collect();
        let (spirv, heap) = (module.spirv(), needs.heap);
        list += &format!("Module {{ name: {name:?}, spirv: &{spirv:?}, heap: {heap}, memories: &{memories:?} }},");
    }
    Ok(fs::write(out.join("modules.rs"), format!("&[{list}]"))?)
}

/// The keyword kernels, and kernels that each make much of one thing in the builder.
fn sources_to_build(keyword: &str) -> Vec<(&'static str, String)> {
    let times = |count, piece: &dyn Fn(usize) -> String| (0..count).map(piece).collect::<String>();
    let kernel = |body: String| {
        format!("kernel void k(global uint *d, global uchar16 *v) {{ uint x = d[0]; {body} d[0] = x; }}")
    };
    vec![
        ("keyword.cl", keyword.into()),
        ("fft16", keyword[keyword.find("kernel void fft16").unwrap_or(0)..].into()),
        ("sums", kernel(times(33, &|_| "x = (x ^ x >> 7) * 77 + 1;".into()))),
        ("loops", kernel(times(17, &|i| format!("while (x & ({i} + 1)) x = d[x];")))),
        ("cases", kernel(format!("switch (x) {{ {} }}", times(33, &|i| format!("case {i}: x *= {i}; break;"))))),
        ("jumps", kernel(times(8, &|i| format!("l{i}: if (d[{i}]) goto l{};", (i * 5 + 3) % 8)))),
        ("copies", kernel(times(4, &|i| format!("v[x + {i}] = v[x * x + {i}];")))),
        ("shuffle", kernel("v[0].lo = shuffle2(v[1].lo, v[2].lo, v[3].lo);".into())),
        ("kernels", times(17, &|i| format!("kernel void k{i}(global int *a, int b) {{ a[0] = b; }}"))),
    ]
}
