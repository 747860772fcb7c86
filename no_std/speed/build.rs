//! Lowers two of the corpus's kernels.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    for name in ["fir_q15", "sobel"] {
        let module = format!("../../spirv-tests/cases/race/spv/{name}.clang15-O0-32.spv");
        let source = spirloom::Lowering::new(&fs::read(&module)?).to_rust()?;
        fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{name}.rs")), source)?;
        println!("cargo::rerun-if-changed={module}");
    }
    Ok(())
}
