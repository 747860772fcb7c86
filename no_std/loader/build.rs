//! Stands in for whoever sends the firmware its modules: it compiles those in `inbox` into `target/inbox`. Firmware that
//! has a real sender needs only the last line of this.

use std::{error::Error, fs};

use spirloom::{Context, Source};

fn main() -> Result<(), Box<dyn Error>> {
    fs::create_dir_all("target/inbox")?;
    for name in ["kernels", "printing", "large"] {
        let source = Source::from_file(format!("inbox/{name}.cl"))?.with_32_bit_addresses();
        let module = source.compile(&Context::default())?;
        fs::write(format!("target/inbox/{name}.spv"), module.spirv())?;
        if name == "kernels" {
            fs::write("target/inbox/cut.spv", &module.spirv()[..module.spirv().len() / 2])?;
        }
    }
    println!("cargo::rerun-if-changed=inbox");
    // Lets the linker merge functions that compile to the same code.
    println!("cargo::rustc-link-arg=--icf=all");
    Ok(())
}
