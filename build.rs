//! Tells the command's build script where this library's sources and the engine's are: see `cli/build.rs`.

use std::env::{self, VarError};

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=folder={}", env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::metadata=engine_folder={}", env::var("DEP_SPIRLOOM_ENGINE_FOLDER")?);
    Ok(())
}
