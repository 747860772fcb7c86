//! Decides the profile. `cfg(small)` is the engine of a microcontroller, with narrow chunks and handlers that spare
//! flash. A target with no operating system has it, and the feature `small` selects it on any other.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(small)");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "none") || env::var_os("CARGO_FEATURE_SMALL").is_some() {
        println!("cargo::rustc-cfg=small");
    }
    // For the command's build script.
    println!("cargo::metadata=folder={}", env::var("CARGO_MANIFEST_DIR").unwrap_or_default());
    // See `exec/chain.rs`.
    println!("cargo::rustc-check-cfg=cfg(optimised, values(\"lightly\", \"fully\"))");
    match env::var("OPT_LEVEL").as_deref() {
        Ok("2" | "3") => println!("cargo::rustc-cfg=optimised=\"fully\""),
        Ok("1" | "s" | "z") => println!("cargo::rustc-cfg=optimised=\"lightly\""),
        _ => {}
    }
}
