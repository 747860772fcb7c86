//! Lowers `kernels.spv` into static data.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let source = spirloom::Lowering::new(&fs::read("kernels.spv")?).to_rust()?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("kernels.rs"), source)?;
    println!("cargo::rerun-if-changed=kernels.spv");
    // Lets the linker merge functions that compile to the same code.
    println!("cargo::rustc-link-arg=--icf=all");
    Ok(())
}
