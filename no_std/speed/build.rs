//! Lowers two of the corpus's kernels and those of `keyword` and of this folder, and leaves `keyword.spv` for the board to build.

use std::{env, error::Error, fs, path::PathBuf};

use spirloom::{Context, Lowering, Source};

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
    Ok(())
}
