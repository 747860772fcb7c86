//! Gives a board its memory map, and a replay without the builder its lowered programs.

use std::path::PathBuf;
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let map = match env::var("TARGET")?.as_str() {
        // `scripts/cross` enlarges the memories of QEMU's micro:bit.
        "thumbv6m-none-eabi" => Some((0, 0x2000_0000u32)),
        "thumbv7em-none-eabihf" => Some((0, 0x2100_0000)),
        "riscv32imac-unknown-none-elf" => Some((0x8000_0000u32, 0x8100_0000)),
        _ => None,
    };
    if let Some((flash, ram)) = map {
        let regions = [
            ("TEXT", "FLASH"),
            ("RODATA", "FLASH"),
            ("DATA", "RAM"),
            ("BSS", "RAM"),
            ("HEAP", "RAM"),
            ("STACK", "RAM"),
        ];
        let aliases = regions.map(|(alias, region)| format!("REGION_ALIAS(\"REGION_{alias}\", {region});\n")).concat();
        let memory =
            format!("MEMORY {{ FLASH : ORIGIN = {flash}, LENGTH = 4M\n RAM : ORIGIN = {ram}, LENGTH = 16M }}\n");
        fs::write(out.join("memory.x"), memory + &aliases)?;
        println!("cargo::rustc-link-search={}", out.display());
    }
    println!("cargo::rerun-if-env-changed=LOWERED_CASES");
    if env::var_os("CARGO_FEATURE_BUILDER").is_none() {
        let folder = env::var("LOWERED_CASES")?;
        println!("cargo::rerun-if-changed={folder}");
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            fs::copy(entry.path(), out.join(entry.file_name()))?;
        }
    }
    Ok(())
}
