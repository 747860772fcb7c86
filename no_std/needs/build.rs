//! Lowers the kernel that `KERNEL` names, as in `../keyword/keyword.cl:fft16`, and passes on what it is said to need.

use std::{env, error::Error, fs, path::Path};

use spirloom::{Context, Lowering, Source, needs};

fn main() -> Result<(), Box<dyn Error>> {
    let chosen = env::var("KERNEL").unwrap_or("../keyword/keyword.cl:fft16".into());
    let (file, name) = chosen.split_once(':').ok_or("KERNEL must be FILE:NAME")?;
    let source = Source::from_file(file)?.with_options("-cl-std=CL3.0");
    let module = source.with_32_bit_addresses().without_doubles().compile(&Context::default())?;
    let lowered = Lowering::new(module.spirv()).with_kernels(&[name]).to_rust()?;
    let kernel =
        needs::of(module.spirv())?.kernels.into_iter().find(|kernel| kernel.name == name).ok_or("no such kernel")?;
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("kernel.rs"), lowered)?;
    fs::write(Path::new(&out).join("memory.rs"), kernel.working_memory_lowered[1].to_string())?;
    println!("cargo::rustc-env=REPORT={name} ran; flash: {} and {}", needs::RUNTIME_FLASH, kernel.flash);
    println!("cargo::rerun-if-env-changed=KERNEL");
    println!("cargo::rerun-if-changed={file}");
    println!("cargo::rustc-link-arg=--icf=all");
    Ok(())
}
